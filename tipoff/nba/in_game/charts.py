"""A game's win chance play by play, for a stored game or an ESPN summary, and the site's charts of the latest games."""

import datetime
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from tipoff.data.plays import PLAYS
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, LINES, TEAMS
from tipoff.errors import TipoffError
from tipoff.forecast.files import published_path, write_published
from tipoff.forecast.format import FORMAT
from tipoff.leagues import LEAGUES
from tipoff.nba.in_game.inputs import seconds_played
from tipoff.nba.in_game.published import (
    CHARTS_FILE,
    PERIOD_SECONDS,
    ChartedGame,
    ChartedTeam,
    InGameCharts,
    Moment,
    Swing,
    period_name,
)
from tipoff.nba.in_game.training import InGameModel, Played, current_model, games_with_plays, prepared, win_chances
from tipoff.scraper import espn
from tipoff.scraper.documents import read_document
from tipoff.scraper.plays import plays_from_summary

LATEST_GAMES = 12
SWINGS = 5
MOST_PLAYS = 5000  # a game with six overtimes has under 900
MOST_PERIODS = 20
LEAST_CHANCE = 0.0001  # rounding must not make a game look over
SHOT_WORDS = {1: "free throw", 2: "basket", 3: "three-pointer"}
PLAY_WORDS = {
    "jump_shot": "missed jump shot",
    "close_shot": "miss at the rim",
    **dict.fromkeys(["free_throw", "first_of_three", "last_free_throw", "extra_free_throw"], "missed free throw"),
    "other": "stoppage",
    "end_period": "end of the period",
    "end_game": "end of the game",
}


def clock_of(play: Mapping[Any, Any]) -> str:
    minutes, seconds = divmod(int(play["clock"]), 60)
    return f"{period_name(play['period'])} {minutes}:{seconds:02}"


def describe(play: Mapping[Any, Any], home: ChartedTeam, away: ChartedTeam) -> str:
    words = SHOT_WORDS.get(play["points"]) or PLAY_WORDS.get(play["kind"], play["kind"].replace("_", " "))
    return f"{(home if play['side'] > 0 else away).abbreviation} {words}" if play["side"] else words.capitalize()


def charted_games(model: InGameModel, played: Played, sides: Mapping[int, ChartedTeam]) -> list[ChartedGame]:
    # A row before each game's first play gives the chance at tip-off.
    tip_offs = played.plays.drop_duplicates("game_id", ignore_index=True).assign(
        number=0, period=1, clock=PERIOD_SECONDS, kind="other", side=0, points=0, home_score=0, away_score=0
    )
    starts = Played(played.games, tip_offs)
    plays = pd.concat([part.plays.assign(p_home=win_chances(model, part)) for part in (starts, played)])
    undecided = ~plays["p_home"].isin([0, 1])
    plays["p_home"] = plays["p_home"].round(4).clip(undecided * LEAST_CHANCE, 1 - undecided * LEAST_CHANCE)
    plays["seconds"] = seconds_played(plays).astype(float).round(1)
    games = []
    for game in played.games.to_dict("records"):
        rows = plays[plays["game_id"] == game["game_id"]].to_dict("records")
        home, away = sides[game["home_id"]], sides[game["away_id"]]
        changes = np.diff([row["p_home"] for row in rows], prepend=rows[0]["p_home"]).round(4)
        biggest = [at for at in np.argsort(-np.abs(changes), kind="stable")[:SWINGS].tolist() if changes[at]]
        games.append(
            ChartedGame(
                id=game["game_id"],
                date=game["date"].date(),
                home=home,
                away=away,
                final=game["played"],
                clock=clock_of(rows[-1]),
                home_spread=None if pd.isna(game["home_spread"]) else game["home_spread"],
                moments=[Moment(*(row[name] for name in Moment.__struct_fields__)) for row in rows],
                swings=[
                    Swing(
                        play=at,
                        clock=clock_of(rows[at]),
                        what=describe(rows[at], home, away),
                        change=changes[at].item(),
                    )
                    for at in biggest
                ],
            )
        )
    return games


def stored_sides(store: Store, year: int) -> dict[int, ChartedTeam]:
    teams = store.read(TEAMS, [year]).rename(columns={"team_id": "id"})
    teams["name"] = (teams["name"] + " " + teams["mascot"]).str.strip()
    return {side.id: side for side in msgspec.convert(teams.to_dict("records"), list[ChartedTeam])}


def stored_game(store: Store, game_id: int | None) -> tuple[Played, dict[int, ChartedTeam]]:
    """The game with this id, or the latest that has plays."""
    for year in reversed(store.seasons(PLAYS)):
        games, plays = games_with_plays(store, year)
        games = games.tail(1) if game_id is None else games[games["game_id"] == game_id]
        if not games.empty:
            return prepared(store, games, plays), stored_sides(store, year)
    if game_id is None or not store.seasons(PLAYS):
        raise TipoffError("No plays are stored. Give an ESPN summary file, or first run: tipoff scrape --league nba")
    raise TipoffError(f"No plays are stored for game {game_id}. To see ids: tipoff live --list YYYY-MM-DD")


def games_on(store: Store, day: datetime.date) -> list[tuple[int, str]]:
    """The id and score line of each of the day's games that has plays."""
    found = []
    for year in {day.year, day.year + 1} & set(store.seasons(PLAYS)):
        games, sides = games_with_plays(store, year)[0], stored_sides(store, year)
        for game in games[games["date"] == pd.Timestamp(day)].to_dict("records"):
            scores = (f"{sides[game[f'{side}_id']].name} {game[f'{side}_score']}" for side in ("away", "home"))
            found.append((game["game_id"], " at ".join(scores)))
    return found


def summary_game(store: Store, path: Path) -> tuple[Played, dict[int, ChartedTeam]]:
    """The game in a saved ESPN summary, finished or in progress. The store says what was known before it."""
    reply = espn.parse_reply(str(path), read_document(path))
    with espn.known_format(str(path), "summary"):
        if (slug := reply["header"].get("league", {}).get("slug", "nba")) != "nba":
            raise TipoffError(f"{path} is about {slug}, and the in-game model knows only the NBA.")
        event = espn.read_summary(str(path), reply, LEAGUES["nba"])
        plays, row = plays_from_summary(reply), event.row
    if plays.empty:
        raise TipoffError(f"{path} has no plays{'' if event.final else ' yet: the game has not started'}.")
    if len(plays) > MOST_PLAYS or plays["period"].max() > MOST_PERIODS:
        raise TipoffError(f"{path} has more than {MOST_PLAYS:,} plays or {MOST_PERIODS} periods.")
    game = {
        **{name: row[name] for name in ("game_id", "season", "home_id", "away_id")},
        "date": pd.Timestamp(row["game_date"]),
        "neutral": row["neutral_site"],
        "postseason": row["season_type"] == 3,
        "state": row["venue_address_state"] or "",
        "played": event.final,
        "home_spread": event.line.get("home_spread", stored_spread(store, row)),
    }
    sides = {
        row[f"{side}_id"]: ChartedTeam(
            id=row[f"{side}_id"],
            name=" ".join(str(row[f"{side}_{part}"] or "") for part in ("location", "name")).strip(),
            abbreviation=str(row[f"{side}_abbreviation"] or side.upper()),
            color=str(row[f"{side}_color"] or ""),
        )
        for side in ("home", "away")
    }
    return prepared(store, pd.DataFrame([game]), plays), sides


def stored_spread(store: Store, row: Mapping[str, Any]) -> float:
    """Sources disagree on ids, so the game is found by its date and teams."""
    games = store.read(GAMES, [row["season"]]).merge(store.read(LINES, [row["season"]]), on="game_id")
    same = games["date"].eq(pd.Timestamp(row["game_date"])) & games["home_id"].eq(row["home_id"])
    return games.loc[same & games["away_id"].eq(row["away_id"]), "home_spread"].mean()


def refresh_charts(store: Store, as_of: datetime.date | None = None) -> int:
    """Publish the latest games with plays, up to `as_of`, that the model did not learn from. Returns how many."""
    for year in reversed(store.seasons(PLAYS)):
        model = current_model(store.home)
        games, plays = games_with_plays(store, year)
        days = games["date"].dt.date
        games = games[(days > model.through) & (days <= (as_of or datetime.date.max))].tail(LATEST_GAMES)
        if not games.empty:
            charted = charted_games(model, prepared(store, games, plays), stored_sides(store, year))
            charted.sort(key=lambda game: (game.date, abs(game.swings[0].change) if game.swings else 0), reverse=True)
            charts = InGameCharts(format=FORMAT, as_of=charted[0].date, trained_on=model.seasons, games=charted)
            write_published(published_path(store.home, CHARTS_FILE), charts)
            return len(charted)
    return 0
