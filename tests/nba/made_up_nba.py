"""Lines and plays for the made-up NBA."""

import numpy as np
import pandas as pd

from tests.made_up_espn import event
from tests.made_up_releases import made_up_season, write_releases
from tipoff.data.plays import PLAYS
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, LINES
from tipoff.scraper.plays import plays_from_release
from tipoff.scraper.releases import SCHEDULE

SEASONS = range(2023, 2026)


def made_up_lines(games):
    """A bookmaker who holds that the lower ids are the stronger and faster teams."""
    random = np.random.default_rng(0)
    spread = 0.5 * (games["home_id"] - games["away_id"]) - 3 + random.normal(0, 0.7, len(games))
    level = (games["home_score"] + games["away_score"]).mean()
    total = level - 0.3 * (games["home_id"] + games["away_id"] - 31) + random.normal(0, 1, len(games))
    price = np.round(100 * np.exp(0.16 * spread.abs())) * np.sign(spread)
    return games[["game_id", "season"]].assign(
        home_spread=spread, total=total, home_moneyline=price, away_moneyline=-price, second_half_total=total / 2
    )


def release_plays(game):
    """The game's points in a random order, as a release file would list them."""
    random = np.random.default_rng(game["game_id"])
    baskets = [
        (side, points)
        for side in ("home", "away")
        for points in [3] * (game[f"{side}_score"] // 3) + [game[f"{side}_score"] % 3]
    ]
    rows, scores = [], {"home_score": 0, "away_score": 0}
    for number, at in enumerate([*random.permutation(len(baskets)), None], start=1):
        side, points = (None, 0) if at is None else baskets[at]
        period, played = divmod(min(2880 * number // (len(baskets) + 1), 2879), 720)
        if side:
            scores[f"{side}_score"] += points
        clock = divmod(720 - played, 60) if side else (0, 0)
        rows.append(
            {
                "game_id": game["game_id"], "game_play_number": number, "period_number": period + 1,
                "clock_minutes": clock[0], "clock_seconds": clock[1], "type_text": "Jump Shot" if side else "End Game",
                "team_id": game.get(f"{side}_id"), "home_team_id": game["home_id"], "scoring_play": points > 0,
                "score_value": points, **scores,
            }
        )  # fmt: skip
    return rows


def made_up_summary(plays=None, season=2025):
    """The season's last game as ESPN would give it: finished, or after so many plays."""
    game = made_up_season("nba", season)[SCHEDULE].sort_values(["game_date", "game_id"]).to_dict("records")[-1]
    status = {"status_type_name": "STATUS_IN_PROGRESS"} if plays is not None else {}
    listed = [
        {
            "type": {"text": row["type_text"]}, "period": {"number": row["period_number"]},
            "clock": {"displayValue": f"{row['clock_minutes']}:{row['clock_seconds']:02}"},
            "team": {"id": row["team_id"] and str(row["team_id"])}, "scoringPlay": row["scoring_play"],
            "scoreValue": row["score_value"], "homeScore": row["home_score"], "awayScore": row["away_score"],
        }
        for row in release_plays(game)[:plays]
    ]  # fmt: skip
    return {"header": event(game | status), "boxscore": {"teams": [], "players": []}, "plays": listed}


def fill_store(folder, run, seasons=SEASONS, games_with_plays=60):
    """A home with lines for every game, and plays for the last games of each season."""
    mirror = write_releases(folder / "mirror", "nba", seasons)
    run("--home", folder, "scrape", "--league", "nba", "--seasons", f"{seasons[0]}-{seasons[-1]}", "--mirror", mirror)
    store = Store(folder, "nba")
    for season in seasons:
        games = store.read(GAMES, [season]).sort_values(["date", "game_id"])
        plays = [row for game in games.tail(games_with_plays).to_dict("records") for row in release_plays(game)]
        store.write(season, [(LINES, made_up_lines(games)), (PLAYS, plays_from_release(pd.DataFrame(plays), season))])
    return store
