"""A season replayed a day at a time, noting what was known of every team before each day's games."""

import datetime
from dataclasses import dataclass

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from tipoff.model.columns import Columns, joined, named
from tipoff.model.features import LINEUP, ROSTER
from tipoff.model.pairings import Pairings
from tipoff.model.ratings import Ratings, carried
from tipoff.model.rosters import COLUMNS, Rosters
from tipoff.model.schedule import closing_homes, rest_and_travel
from tipoff.model.season import Arrays, Season
from tipoff.model.settings import Settings
from tipoff.model.statistics import game_statistics


@dataclass
class Timeline:
    season: Season
    by_day: Columns  # by step and team; the last step is after the last game
    regulars: Arrays  # a row for each regular of each team on each `step` that it played: see `Rosters.turnout`
    ratings: Ratings
    rosters: Rosters
    stints: Arrays  # of each player on each team, after the last game
    homes: np.ndarray
    closing: Arrays

    @property
    def today(self) -> Columns:
        return {name: values[-1] for name, values in self.by_day.items()}

    def teams_at(self, steps: np.ndarray | int, teams: np.ndarray) -> Columns:
        return {name: values[steps, teams] for name, values in self.by_day.items()}

    def pairings(self, games: pd.DataFrame, steps: np.ndarray) -> Pairings:
        """Games between members, each seen from its step. Rest needs the season's earlier games among `games` too."""
        home, away = games["home"].to_numpy(), games["away"].to_numpy()
        schedule = rest_and_travel(games, self.homes)
        facts = {
            "id": games["game_id"].to_numpy(),
            "season": games["season"].to_numpy(),
            "at_home": (~games["neutral"]).to_numpy(np.float32),
            "postseason": games["postseason"].to_numpy(np.float32),
            "margin": (games["home_score"] - games["away_score"]).to_numpy(np.float32, na_value=np.nan),
            "total": (games["home_score"] + games["away_score"]).to_numpy(np.float32, na_value=np.nan),
        }
        everyone = Pairings(self.teams_at(steps, home) | schedule[0], self.teams_at(steps, away) | schedule[1], facts)
        return everyone.take((home >= 0) & (away >= 0))

    def played(self) -> Pairings:
        """The played games as seen on their mornings, with `turnout_*`: how each `LINEUP` column then differed."""
        games = self.season.games
        steps = self.season.steps_before(games["date"])
        regulars = self.regulars
        turnout = np.zeros((*self.by_day["pace"].shape, len(LINEUP)), np.float32)
        surprise = (regulars["played"] - regulars["chance"])[:, None] * regulars["worth"]
        np.add.at(turnout, (regulars["step"], regulars["team"]), surprise)
        played = self.pairings(games, steps)
        for side, name in ((played.a, "home"), (played.b, "away")):
            side |= named((f"turnout_{column}" for column in LINEUP), turnout[steps, games[name]][self.season.rated])
        return played

    def after(self, day: datetime.date) -> Pairings:
        """The played games after `day`, all as seen at its end."""
        games = self.season.games
        step = np.searchsorted(self.season.days, np.datetime64(day), "right")
        later = (games["date"] > pd.Timestamp(day)).to_numpy()
        return self.pairings(games, np.full(len(games), step)).take(later[self.season.rated])


def player_columns(players: Arrays, ratings: Ratings) -> Columns:
    """A roster is known only once it has played, so it corrects the pre-season rating in hindsight.

    `roster_superseded` is the part of that rating which the roster's own record replaces.
    """
    superseded = players["roster_known"] * ratings.preseason_rating
    columns = {name: values for group in COLUMNS for name, values in named(COLUMNS[group], players[group]).items()}
    in_hindsight = ratings.carry_to_today(np.column_stack([players["roster"], superseded, players["depth"]]))
    return columns | named([*ROSTER, *COLUMNS["depth"]], in_hindsight)


def replay(season: Season, last: Arrays, settings: Settings) -> Timeline:
    """`last` is the closing state of the season before, or empty."""
    statistics = game_statistics(season)
    ratings, rosters = Ratings(season, statistics, last, settings), Rosters(season, statistics, last, settings)
    steps = len(season.days)
    starts = np.searchsorted(season.steps_before(season.games["date"]), np.arange(steps + 2))
    gaps = np.diff(season.days, prepend=season.days[:1]).astype(int)
    by_day: Columns = {}
    regulars = []
    # The matrices are small: a second thread only waits for the first, and changes the last digits.
    with threadpool_limits(1, "blas"):
        for step in range(steps + 1):
            players, stints = rosters.today()
            for name, values in (ratings.today() | player_columns(players, ratings)).items():
                if not step:
                    by_day[name] = np.empty((steps + 1, len(season.teams)), np.float32)
                by_day[name][step] = values
            games = slice(starts[step], starts[step + 1])
            turnout = rosters.turnout(games, stints)
            regulars.append(turnout | {"step": np.full(len(turnout["team"]), step)})
            if step < steps:
                ratings.play(games, gaps[step])
                rosters.play(games, *ratings.performances(games))
    homes = carried(last, "homes", season) if last else np.full((len(season.teams), 2), np.nan)
    closing = ratings.closing() | rosters.closing() | {"homes": closing_homes(season.games, homes)}
    return Timeline(season, by_day, joined(regulars), ratings, rosters, stints, homes, closing)
