"""The results and box totals in Kaggle's download, as one more source for the store."""

import numpy as np
import pandas as pd

from tipoff.data.checks import meetings, sound_games, sound_team_boxes
from tipoff.data.games import KAGGLE
from tipoff.data.merge import Batch, merge
from tipoff.data.report import Report, spans
from tipoff.data.seasons import fragments
from tipoff.data.stand_ins import real_ids
from tipoff.data.store import Store
from tipoff.data.tables import BOX_COUNTS, GAMES, TEAM_BOXES, TEAMS
from tipoff.kaggle.folder import KaggleLeague
from tipoff.scraper.kaggle_teams import KaggleTeams, numbers

GAME = ["Season", "DayNum", "WTeamID", "LTeamID"]
PHASES = ["RegularSeason", "NCAATourney", "SecondaryTourney"]
BOX_HEADINGS = ["FGM", "FGA", "FGM3", "FGA3", "FTM", "FTA", "OR", "DR", "Ast", "Stl", "Blk", "TO", "PF"]
SAME_GAME_DAYS = 2  # two sources' days for one game have differed by this much


def read_results(files: KaggleLeague) -> pd.DataFrame:
    """A row a game, in Kaggle's columns, with the box totals where there are any."""
    boxes = [f"{side}{heading}" for side in "WL" for heading in BOX_HEADINGS]
    parts = [
        numbers(files, name, [*GAME, "WScore", "LScore", "NumOT", *extra], ["WLoc"]).assign(phase=phase)
        for phase in PHASES
        for kind, extra in (("Detailed", boxes), ("Compact", []))
        if files.has(name := f"{phase}{kind}Results")
    ]
    if not parts:
        return pd.DataFrame(columns=GAME)
    results = pd.concat(parts, ignore_index=True).drop_duplicates(GAME)
    results = results.reindex(columns=results.columns.union(boxes))
    seasons = files.sheet("Seasons", "Season", "DayZero")
    day_zero = pd.Series(pd.to_datetime(seasons.dates("DayZero", day_first=False)), seasons.integers("Season"))
    results["date"] = results["Season"].map(day_zero) + pd.to_timedelta(results["DayNum"], unit="D")
    events = numbers(files, "ConferenceTourneyGames", GAME) if files.has("ConferenceTourneyGames") else results[:0]
    results = results.merge(events[GAME].drop_duplicates().assign(event=True), "left", GAME)
    if not (files.has("GameCities") and files.download.named("Cities.")):
        return results.assign(city="", state="")
    cities = files.download.sheet(files.download.named("Cities.")[0], {"CityID": (), "City": (), "State": ()})
    places = {"CityID": cities.integers("CityID"), "city": cities.texts("City"), "state": cities.texts("State", True)}
    played_in = numbers(files, "GameCities", [*GAME, "CityID"]).drop_duplicates(GAME).merge(pd.DataFrame(places))
    return results.merge(played_in, "left", GAME).fillna({"city": "", "state": ""})


def games_and_boxes(results: pd.DataFrame, ids: pd.Series, seeds: dict[int, str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    winner, loser, site = results["WTeamID"], results["LTeamID"], results["WLoc"].str.upper()
    # Kaggle lists the winner first, so on a neutral floor the lower id stands as the home team.
    winner_home = site.eq("H") | (site.eq("N") & winner.lt(loser))
    low, high = np.minimum(winner, loser) % 1000, np.maximum(winner, loser) % 1000
    game_ids = ((results["Season"] * 1000 + results["DayNum"]) * 1000 + low) * 1000 + high
    tournament, postseason = results["phase"].eq("NCAATourney"), results["phase"].ne("RegularSeason")
    games = results[["date", "city", "state"]].assign(
        game_id=game_ids,
        season=results["Season"],
        neutral=site.eq("N"),
        played=True,
        status="final",
        overtimes=results["NumOT"],
        postseason=postseason,
        tournament=tournament,
        event=results["event"].notna() | postseason,
        headline="",
    )
    for side, won in (("home", winner_home), ("away", ~winner_home)):
        team = winner.where(won, loser)
        games[f"{side}_id"] = team.map(ids)
        games[f"{side}_score"] = results["WScore"].where(won, results["LScore"]).astype(float)
        games[f"{side}_seed"] = team.map({team: int(seed[1:3]) for team, seed in seeds.items()}).where(tournament)
    boxes = pd.concat(
        results[[side + heading for heading in BOX_HEADINGS]]
        .set_axis(BOX_COUNTS, axis=1)
        .assign(game_id=game_ids, team_id=results[f"{side}TeamID"].map(ids))
        .dropna()
        for side in "WL"
    )
    return games, boxes.reset_index(drop=True)


def on_stored_days(games: pd.DataFrame, stored: pd.DataFrame) -> pd.DataFrame:
    """A stored game of the same teams with the same score, or within two days, is this game: take its day."""

    def keyed(rows: pd.DataFrame) -> pd.DataFrame:
        return meetings(rows).assign(score=rows["home_score"] * rows["away_score"]).astype({"score": float})

    ours, theirs = keyed(games).reset_index(), keyed(stored[stored["status"].ne("off")])
    pairs = ours.merge(theirs, on=["low", "high"], suffixes=("", "_stored"))
    pairs = pairs.assign(apart=(pairs["date"] - pairs["date_stored"]).dt.days.abs())
    pairs = pairs.assign(other_score=pairs["score"].ne(pairs["score_stored"]))
    pairs = pairs[pairs["apart"].le(SAME_GAME_DAYS) | ~pairs["other_score"]].sort_values(["other_score", "apart"])
    pairs = pairs.drop_duplicates("index").drop_duplicates(["low", "high", "date_stored"]).set_index("index")
    return games.assign(date=pairs["date_stored"].reindex(games.index).fillna(games["date"]))


def import_results(store: Store, files: KaggleLeague, report: Report) -> None:
    results = read_results(files)
    if results.empty:
        return
    teams, whole = KaggleTeams(store, files), set(store.seasons()) - fragments(store)
    # A tournament alone cannot rate a season's teams.
    seasons = sorted(set(results.loc[results["phase"].eq("RegularSeason") | results["Season"].isin(whole), "Season"]))
    seeds = files.seeds if files.has("NCAATourneySeeds") else {}
    # A school whose name fits no team may still be stored, under a name that Kaggle does not list.
    teams.ids = teams.ids.replace(real_ids(games_and_boxes(results, teams.ids, {})[0], store.read(GAMES)))
    for done, season in enumerate(seasons):
        report.progress(f"Kaggle's {season} results", done, len(seasons))
        rows = results[results["Season"] == season]
        games, boxes = games_and_boxes(rows, teams.ids, seeds.get(season, {}))
        games = on_stored_days(games.dropna(subset=["home_id", "away_id"]), store.read(GAMES, [season]))
        games = GAMES.typed(sound_games(games, report.aside))
        tables = {
            GAMES: games,
            TEAMS: teams.table(season, pd.concat([rows["WTeamID"], rows["LTeamID"]])),
            TEAM_BOXES: sound_team_boxes(boxes, games, report.aside),
        }
        report.added.update(merge(store, Batch(KAGGLE, season, tables), report.warnings))
    if seasons:
        report.notes.append(f"Read Kaggle's results for {spans(seasons)}.")
