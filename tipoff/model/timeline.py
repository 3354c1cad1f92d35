"""A season replayed a day at a time, noting what was known of every team before each day's games."""

import datetime
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from tipoff.model.columns import Columns, joined, named
from tipoff.model.features import LINEUP
from tipoff.model.pairings import Pairings
from tipoff.model.pedigree import CORRECTIONS
from tipoff.model.ratings import COLUMNS as RATING_COLUMNS
from tipoff.model.ratings import Ratings, carried, league_columns
from tipoff.model.rosters import COLUMNS as PLAYER_COLUMNS
from tipoff.model.rosters import Rosters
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


def replay(season: Season, last: Arrays, settings: Settings) -> Timeline:
    """`last` is the closing state of the season before, or empty."""
    statistics = game_statistics(season)
    ratings = Ratings(season, statistics, last, settings)
    rosters = Rosters(season, statistics, last, ratings.start["edge"], settings)
    steps = len(season.days)
    starts = np.searchsorted(season.steps_before(season.games["date"]), np.arange(steps + 2))
    gaps = np.diff(season.days, prepend=season.days[:1]).astype(int)
    names = [*chain(*PLAYER_COLUMNS.values()), *RATING_COLUMNS, *CORRECTIONS]
    table = np.empty((len(names), steps + 1, len(season.teams)), np.float32)
    regulars = []
    # The matrices are small: a second thread only waits for the first, and changes the last digits.
    with threadpool_limits(1, "blas"):
        players, corrections, stints = rosters.today()
        for step in range(steps + 1):
            # A roster is known only once it has played, so it corrects the preseason rating in hindsight.
            table[:, step] = np.hstack([players, ratings.today(corrections)]).T
            games = slice(starts[step], starts[step + 1])
            turnout = rosters.turnout(games, stints)
            regulars.append(turnout | {"step": np.full(len(turnout["team"]), step)})
            if step == steps:
                break
            if len(opening := ratings.opening(games)):
                ratings.expect_change(opening, rosters.unfamiliar(opening, games))
            ratings.play(games, gaps[step])
            if rosters.box_game[rosters.box_rows(games)].size:
                rosters.play(games, *ratings.performances(games))
                players, corrections, stints = rosters.today()
    by_day = dict(zip(names, table, strict=True))
    by_day |= league_columns(by_day)
    homes = carried(last, "homes", season) if last else np.full((len(season.teams), 2), np.nan)
    closing = ratings.closing() | rosters.closing() | {"homes": closing_homes(season.games, homes)}
    return Timeline(season, by_day, joined(regulars), ratings, rosters, stints, homes, closing)
