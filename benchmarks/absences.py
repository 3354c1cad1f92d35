"""What absences cost against what Tipoff shows, and who comes back: python -m benchmarks.absences HOME [--fit]

HOME holds the three leagues, scraped from the development data. With --fit it fits the weights first: on the early
seasons, which are then judged on the later ones, and on all of them, which are the ones to ship.
"""

import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.optimize import least_squares

from tipoff.data.store import Store
from tipoff.forecast import lineups
from tipoff.forecast.players import Player
from tipoff.leagues import selection_sunday
from tipoff.model.absences import WEIGHTS, bench_worth
from tipoff.model.history import History
from tipoff.model.profiles import Profiles
from tipoff.model.rosters import REGULAR_SHARE, Rosters
from tipoff.model.season import Arrays
from tipoff.model.timeline import Timeline
from tipoff.publish.players import ROTATION_SHARE

EARLY = {"mbb": [2016, 2017, 2019], "wbb": [2021, 2022], "nba": [2016, 2017, 2018, 2019, 2020, 2021]}
LATER = {"mbb": [2025, 2026], "wbb": [2023, 2024, 2025, 2026], "nba": [2022, 2023, 2024, 2025]}
EARLY_WEIGHTS = {"mbb": (0.56, 1.18), "wbb": (0.72, 1.51), "nba": (0.3, 2.37)}  # as --fit gives them
BLANK = dict.fromkeys(["games", "minutes", "points", "rebounds", "assists", "worth", "total_worth"], 0)
ROUNDS = 6
Weights = tuple[float, float]


class Morning(NamedTuple):
    """One side's rotation on the day of a game, and who then played."""

    game: int
    sign: int
    rotation: Arrays
    pace: np.ndarray
    replacement: float

    def players(self, weights: Weights) -> list[Player]:
        one = self.rotation
        facts = zip(one["chance"], one["missed"], one["usual"], bench_worth(one, self.pace, weights), strict=True)
        return [
            Player(id=number, name="", chance=chance, missed=missed, share=share, bench_worth=worth, **BLANK)
            for number, (chance, missed, share, worth) in enumerate(facts)
        ]

    @property
    def regulars(self) -> np.ndarray:
        return self.rotation["usual"] >= REGULAR_SHARE


@dataclass
class Seasons:
    doubtful: list[Morning] = field(default_factory=list)  # with a regular who is absent, or has been
    best: list[Morning] = field(default_factory=list)  # of the day's top 25
    misses: dict[int, float] = field(default_factory=dict)  # by how much the home team beat the walk-forward forecast
    returns: list[tuple] = field(default_factory=list)  # games missed, games ahead, in the postseason, shown, played


def replayed(history: History, year: int) -> tuple[Timeline, list[Arrays]]:
    """The season, and for each of its days the rotations of the teams that played."""
    days, turnout = [], Rosters.turnout

    def noting(rosters, games, stints):
        rows = slice(*np.searchsorted(rosters.box_game, [games.start, games.stop]))
        listed = (stints["usual"] >= ROTATION_SHARE) & np.isin(rosters.team, rosters.box_team[rows]) & rosters.active
        number = np.arange(len(listed))
        known = {"stint": number, "team": rosters.team, "missed": rosters.missed}
        known["played"] = np.isin(number, rosters.box_stint[rows])
        days.append({name: values[listed] for name, values in (stints | known).items()})
        return turnout(rosters, games, stints)

    history.closing(year)  # so that no earlier season is replayed under the patch
    with patch.object(Rosters, "turnout", noting):
        return history.timeline(year), days


def seasons(home: Path, league: str, years: list[int]) -> Seasons:
    history, found = History(Store(home, league)), Seasons()
    for year in years:
        timeline, days = replayed(history, year)
        profiles, season, rosters = Profiles(timeline, history.model(year)), timeline.season, timeline.rosters
        teams, games = profiles.by_day, season.games[season.rated]
        costs = [lineups.replacement_costs(day.tolist()) for day in teams["rating"] - teams["lineup"]]
        margins = games.set_index("game_id").eval("home_score - away_score").astype(float)
        found.misses |= (margins - profiles.played_forecasts.set_index("game_id")["margin"]).to_dict()
        schedules = pd.Series(rosters.box_game).groupby(rosters.box_team).unique()
        appearances = set(zip(rosters.box_stint.tolist(), rosters.box_game.tolist(), strict=True))
        for game, step in zip(games.itertuples(), season.steps_before(games["date"]), strict=True):
            for team, sign in ((game.home, 1), (game.away, -1)):
                one = {name: values[days[step]["team"] == team] for name, values in days[step].items()}
                side = Morning(game.game_id, sign, one, teams["pace"][step, team], costs[step][team])
                if (side.regulars & (~one["played"] | (one["missed"] > 0))).any():
                    found.doubtful.append(side)
                if len(one["usual"]) and (teams["rating"][step] > teams["rating"][step, team]).sum() < 25:
                    found.best.append(side)
                for number in np.flatnonzero(side.regulars & (one["missed"] > 0)):
                    missing = Player(id=0, name="", chance=one["chance"][number], missed=one["missed"][number], **BLANK)
                    march = season.league.college and game.date.date() > selection_sunday(year)
                    for ahead, later in enumerate(schedules[team][schedules[team] >= game.Index][:ROUNDS].tolist()):
                        played = (one["stint"][number], later) in appearances
                        found.returns.append(
                            (missing.missed, ahead, march, lineups.later_chance(missing, ahead), played)
                        )
    return found


def shown(found: Seasons, weights: Weights, back: bool = False) -> pd.DataFrame:
    """By game: how far marking its absent regulars out (or its returning ones in) moves the home margin."""
    rows = []
    for side in found.doubtful:
        one = side.rotation
        marked = side.regulars & ((one["played"] & (one["missed"] > 0)) if back else ~one["played"])
        if ids := np.flatnonzero(marked).tolist():
            move, _ = lineups.shift(side.players(weights), side.replacement, *(((), ids) if back else (ids, ())))
            rows.append((side.game, side.sign * move, (one["chance"][marked] > 0.5).sum(), len(ids)))
    games = pd.DataFrame(rows, columns=["game", "move", "newly_out", "out"]).groupby("game")
    games = games.agg({"move": "sum", "newly_out": "max", "out": "max"})
    return games.assign(miss=games.index.map(found.misses))


def through_origin(games: pd.DataFrame) -> tuple[float, float]:
    """The slope, and half of its 95% interval."""
    move, miss = games["move"], games["miss"]
    slope = move @ miss / (move @ move)
    return slope, 1.96 * np.sqrt(((move * (miss - slope * move)) ** 2).sum()) / (move @ move)


def fitted(data: dict[str, Seasons]) -> dict[str, Weights]:
    """The colleges share the ratio of the two weights, which neither has the games to settle alone."""

    def left_over(league: str, *weights: float) -> np.ndarray:
        return shown(data[league], weights).eval("miss - move").to_numpy()

    def college(x: np.ndarray) -> np.ndarray:
        return np.concatenate([left_over("mbb", x[0], x[0] * x[2]), left_over("wbb", x[1], x[1] * x[2])])

    men, women, ratio = least_squares(college, [0.6, 0.8, 1.5], ftol=1e-6, diff_step=0.01).x
    nba = least_squares(lambda x: left_over("nba", *x), [0.3, 2], ftol=1e-6, diff_step=0.01).x
    pairs = {"mbb": [men, men * ratio], "wbb": [women, women * ratio], "nba": nba}
    return {league: tuple(np.round(pair, 2).tolist()) for league, pair in pairs.items()}


def without_five(side: Morning, weights: Weights) -> tuple[int, float]:
    """How many of the top five by minutes were expected to play, and the points that marking all five out costs."""
    five = np.argsort(-side.rotation["usual"])[:5]
    move, _ = lineups.shift(side.players(weights), side.replacement, five.tolist(), ())
    return (side.rotation["chance"][five] > 0.5).sum(), -move


def report(league: str, found: Seasons, early_weights: Weights) -> None:
    for fit, weights in {"early": early_weights, "shipped": WEIGHTS[league]}.items():
        games = shown(found, weights)
        cases = {name: games.query(name) for name in ("out >= 1", "newly_out >= 1", "out >= 2", "newly_out >= 2")}
        for title, chosen in (cases | {"marked in": shown(found, weights, back=True)}).items():
            slope, error = through_origin(chosen)
            print(f"{league} {LATER[league]}, {fit} weights, {title}: {len(chosen):,} games, {slope:.3f} ± {error:.2f}")
    five = [without_five(side, WEIGHTS[league]) for side in found.best]
    print(pd.DataFrame(five, columns=["playing", "cost"]).groupby("playing")["cost"].describe([0.01, 0.5]).round(1))
    returns = pd.DataFrame(found.returns, columns=["missed", "ahead", "march", "shown", "played"])
    returns["missed"] = pd.cut(returns["missed"], [0, 1, 3, 100], labels=["1", "2-3", "4+"])
    for rows, by in ((returns, ["missed", "ahead"]), (returns.query("march"), ["ahead"])):
        groups = rows.groupby(by, observed=True)
        means = groups[["shown", "played"]].mean().round(2).assign(cases=groups.size())
        print(means.T.to_string(float_format="%g") if len(rows) else "")


if __name__ == "__main__":
    home, early = Path(sys.argv[1]), EARLY_WEIGHTS
    if "--fit" in sys.argv:
        early = fitted({league: seasons(home, league, years) for league, years in EARLY.items()})
        every = fitted({league: seasons(home, league, years + LATER[league]) for league, years in EARLY.items()})
        print(f"Early seasons: {early}\nAll seasons: {every}")
    for league, years in LATER.items():
        report(league, seasons(home, league, years), early[league])
