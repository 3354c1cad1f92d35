"""Past outlooks against what happened: `python -m benchmarks.season_accuracy HOME [--save]`, on a scraped home.

`--save` writes the calibration that the record page shows.
"""

import datetime
import sys
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
from msgspec.structs import replace

from benchmarks.season_replays import OUT, kaggle, real_seeds, replayed
from tipoff.bracket.outlook import season_rows
from tipoff.bracket.projection import project_field
from tipoff.data.conference_games import in_conference_tournament
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, TEAMS
from tipoff.evaluate.measures import calibration
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.season import Calibration, Reliability
from tipoff.leagues import LEAGUES, selection_sunday
from tipoff.publish.season.outlook import CALIBRATION, season_outlook

SEASONS = range(2023, 2027)
SUNDAYS = range(2022, 2027)
DAYS = {
    "October 15": (10, 15), "November 15": (11, 15), "December 15": (12, 15), "January 15": (1, 15),
    "February 15": (2, 15), "March 1": (3, 1),
}  # fmt: skip
CHANCES = ("p_bid", "p_conference", "p_automatic")


def outlook_on(store: Store, day: datetime.date) -> Forecast:
    forecast = replayed(store, day)
    return Forecast(replace(forecast.dictionary, outlook=season_outlook(store, forecast)))


def decided_on(store: Store, season: int) -> datetime.date:
    if LEAGUES[store.league].college:
        return selection_sunday(season)
    games = store.read(GAMES, [season])
    return games.loc[games["postseason"], "date"].min().date() + datetime.timedelta(days=10)


def what_happened(store: Store, final: Forecast) -> pd.DataFrame:
    """By team id. Wins are counted from the store and college bids are Kaggle's. Titles are by the final standings."""
    games = store.read(GAMES, [final.season])
    happened = pd.DataFrame(map(msgspec.structs.asdict, final.dictionary.outlook.teams)).set_index("id")[list(CHANCES)]
    regular = games["played"] & ~games["postseason"]
    if final.league.college:
        regular &= ~in_conference_tournament(games, store.read(TEAMS, [final.season]))
        regular &= games["date"] <= pd.Timestamp(final.as_of)
        happened["p_bid"] = 1.0 * (real_seeds(final) < OUT)
    games = games[regular]
    winners = games["home_id"].where(games["home_score"] > games["away_score"], games["away_id"])
    # A source that lacks a tournament's end leaves its automatic bid unknown.
    happened["p_automatic"] = happened["p_automatic"].where(happened["p_automatic"].isin([0, 1]))
    return happened.assign(wins=winners.value_counts()).fillna({"wins": 0})


def graded(forecast: Forecast, happened: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(season_rows(forecast)).join(happened.add_prefix("real_"), on="id")


def bracket_matrix_score(final: Forecast) -> tuple[int, int]:
    """The score, and how many of the field were named."""
    real = dict(zip((team.id for team in final.teams), real_seeds(final), strict=True))
    misses = [abs(real[one.team_id] - one.seed) for one in project_field(final).entrants if real[one.team_id] < OUT]
    return int(sum(3 + (miss <= 1) + 2 * (miss == 0) for miss in misses)), len(misses)


def champions_recognized(final: Forecast) -> tuple[int, int]:
    """Of the winners of Kaggle's conference finals who were eligible: those that have the automatic bid, and all."""
    games = kaggle(final.league.code, "ConferenceTourneyGames").query(f"Season == {final.season}")
    champions = set(games.sort_values("DayNum").groupby("ConfAbbrev")["WTeamID"].last())
    chances = [team.p_automatic for team in final.dictionary.outlook.teams if team.id in champions and team.eligible]
    return chances.count(1), len(chances)


def reliability(rows: pd.DataFrame, name: str) -> Reliability:
    said, happened = rows[[name, f"real_{name}"]].dropna().to_numpy().T
    bands = [
        replace(band, forecast=round(band.forecast, 4), happened=round(band.happened, 4))
        for band in calibration(said, happened)
    ]
    return Reliability(brier=round(float(np.mean((said - happened) ** 2)), 4), bands=bands)


def judge(store: Store) -> Calibration:
    college = LEAGUES[store.league].college
    finals = {season: outlook_on(store, decided_on(store, season)) for season in (SUNDAYS if college else SEASONS)}
    for season, final in finals.items() if college else ():
        print(
            "{} {}: Bracket Matrix score {}, {} of the field named, {} of {} champions recognized".format(
                store.league, season, *bracket_matrix_score(final), *champions_recognized(final)
            )
        )
    happened = {season: what_happened(store, finals[season]) for season in SEASONS}
    days = []
    for name, (month, day) in DAYS.items():
        replays = (outlook_on(store, datetime.date(season - (month > 8), month, day)) for season in SEASONS)
        days.append(rows := pd.concat([graded(forecast, happened[forecast.season]) for forecast in replays]))
        ratio = np.sqrt(((rows["wins"] - rows["real_wins"]) ** 2).sum() / (rows["wins_sd"] ** 2).sum())
        briers = ", ".join(f"{chance} {reliability(rows, chance).brier:.4f}" for chance in CHANCES)
        own = (rows["p_bid"] * (1 - rows["p_bid"])).mean()  # what p_bid would score on average if it were true
        print(f"{store.league} {name}: miss over spread {ratio:.3f}; Brier {briers}; expected {own:.4f}", flush=True)
    return Calibration(
        seasons=list(SEASONS),
        days=list(DAYS),
        last_day=finals[SEASONS[-1]].as_of,
        **{name: reliability(pd.concat(days), name) for name in CHANCES},
    )


if __name__ == "__main__":
    calibrations = {league: judge(Store(Path(sys.argv[1]), league)) for league in LEAGUES}
    if "--save" in sys.argv:
        CALIBRATION.write_bytes(msgspec.json.format(msgspec.json.encode(calibrations), indent=1) + b"\n")
