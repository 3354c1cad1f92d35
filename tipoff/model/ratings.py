"""Opponent-adjusted team ratings for every day of a season."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tipoff.model.kalman import TeamFilter
from tipoff.model.season import Arrays, Season
from tipoff.model.settings import Settings

# What each filter follows: a side's statistic minus the other's, the two added, and the pace they share.
SIGNS = {"edge": -1, "steady": -1, "level": 1, "pace": 1}
FORM_HALF_LIFE = 4  # games
HOME_RECORD_CARRY = 0.9
WEAK_SHARE = 0.2
LONG_RUN_CARRY = 0.82


def carried(last: Arrays, name: str, season: Season) -> np.ndarray:
    """Last season's values in this season's team order, NaN for a new member."""
    rows = pd.Index(last["team_ids"]).get_indexer(pd.Index(season.teams["team_id"]))
    values = last[name][rows].astype(float)
    values[rows < 0] = np.nan
    return values


@dataclass
class Preseason:
    # By team, then last season, the one before and the long run, then statistic: closing ratings less the average.
    past: np.ndarray
    conference: np.ndarray  # `past`, averaged over today's conference mates
    state: np.ndarray


def preseason(name: str, columns: int, season: Season, last: Arrays, settings: Settings) -> Preseason:
    count = len(season.teams)
    if not last:
        return Preseason(np.zeros((count, 3, columns)), np.zeros((count, 3, columns)), np.zeros((count + 1, columns)))
    past = carried(last, f"{name}_past", season)
    if SIGNS[name] < 0:
        # Teams that move up are weak, so they start as last season's weak teams were.
        strength = last["edge_past"][:, 0, 0]
        weak = last[f"{name}_past"][strength <= np.quantile(strength, WEAK_SHARE)]
        past[np.isnan(past).any(axis=(1, 2))] = weak.mean(axis=0)
    past = np.nan_to_num(past)
    conference = np.tensordot(season.conference_mates / season.conference_mates.sum(axis=1, keepdims=True), past, 1)
    teams = np.einsum("tys,y->ts", past, settings.carry) + settings.conference_carry * conference[:, 0]
    average, home = last[f"{name}_league"]
    return Preseason(past, conference, np.vstack([teams + average, home]))


class Ratings:
    """Walk through a season: `today()` knows only the days that `play` has been given."""

    def __init__(self, season: Season, statistics: Arrays, last: Arrays, settings: Settings) -> None:
        self.season, self.settings, self.first_season = season, settings, not last
        count = len(season.teams)
        difference = statistics["home"] - statistics["away"]
        self.seen = {
            "edge": difference,
            "steady": difference,
            "level": statistics["home"] + statistics["away"],
            "pace": statistics["pace"][:, None],
        }
        self.start = {name: preseason(name, seen.shape[1], season, last, settings) for name, seen in self.seen.items()}
        self.filters = {}
        for name, sign in SIGNS.items():
            start = self.start[name]
            followed = np.eye(count) if name == "edge" else start.past[:, :2, 0]
            leaning = np.vstack([followed, np.zeros(followed.shape[1])])
            belief = getattr(settings, name)
            self.filters[name] = TeamFilter(start.state, belief, season.conference_mates, sign, not last, leaning)
        edge = self.start["edge"]
        self.priors = np.column_stack([edge.state[:-1, 0], edge.past[:, :, 0], edge.conference[:, :, 0]])
        self.home, self.away = season.games["home"].to_numpy(), season.games["away"].to_numpy()
        self.at_home = (~season.games["neutral"]).to_numpy(np.float32)
        self.outsiders = np.zeros((count, 2))  # summed margins against non-members, and those games
        self.form = np.zeros((count, len(SIGNS)))  # each filter's recent surprises
        # Surprises at home less surprises away, and the games they came from.
        self.home_record = np.nan_to_num(carried(last, "home_record", season)) if last else np.zeros((count, 2))

    def today(self) -> Arrays:
        edge, steady, level, pace = self.filters.values()
        everyone = (len(self.form), 1)
        return {
            **{name: one.state[:-1].copy() for name, one in (("edge", edge), ("steady", steady), ("level", level))},
            "pace": pace.state[:-1, 0].copy(),
            "priors": self.carry_to_today(self.priors),
            "level_priors": np.hstack([level.leaning[:-1], pace.leaning[:-1]]),
            "unproven": edge.leaning.diagonal().copy(),
            "outsiders": self.carry_to_today(self._against_outsiders()),
            "form": self.form[:, 0].copy(),
            "scoring_form": self.form[:, 2:].copy(),
            "home_split": self.home_record[:, 0] / (self.home_record[:, 1] + self.settings.home_games),
            # The home court in points of margin, its lift to scoring, and the average team's half of the pace.
            "league": np.tile([edge.state[-1, 1], level.state[-1, 0], pace.state[:-1].mean()], everyone),
            "league_level": np.tile(level.state[:-1].mean(axis=0), everyone),
        }

    def carry_to_today(self, preseason_values: np.ndarray) -> np.ndarray:
        """What today's ratings would gain if these had been added to the pre-season ones."""
        return self.filters["edge"].leaning[:-1] @ preseason_values.astype(np.float32)

    def _against_outsiders(self) -> np.ndarray:
        """How much more each team beat non-members by than others of its rating did, and whether it met any."""
        margin, games = self.outsiders.T
        trust = games / (games + 1)
        beyond = margin / games.clip(min=1) - self.filters["edge"].state[:-1, 0]
        return np.column_stack([trust * (beyond - np.average(beyond, weights=trust + 1e-9)), trust])

    def play(self, day: slice, days_since: int) -> None:
        """Take in one day, given as rows of the season's games."""
        rows = np.arange(day.start, day.stop)
        games, unrated = rows[self.season.rated[day]], rows[~self.season.rated[day]]
        for teams, sign in ((self.home, 1), (self.away, -1)):
            met = unrated[teams[unrated] >= 0]
            self.outsiders[teams[met]] += np.column_stack([sign * self.seen["edge"][met, 0], np.ones(len(met))])
        for one in self.filters.values():
            one.wait(days_since)
        if not len(games):
            return
        home, away, at_home = self.home[games], self.away[games], self.at_home[games]
        surprises = np.column_stack(
            [one.observe(home, away, at_home, self.seen[name][games]) for name, one in self.filters.items()]
        )
        for teams, signs in ((home, 1), (away, np.array(list(SIGNS.values())))):
            self.form[teams] += (1 - 0.5 ** (1 / FORM_HALF_LIFE)) * (signs * surprises - self.form[teams])
            # The host's good night is the visitor's bad one, and both widen a home-and-away split.
            self.home_record[teams] += np.column_stack([surprises[:, 0] * at_home, at_home])

    def performances(self, games: slice) -> tuple[np.ndarray, np.ndarray]:
        """For the away and home side of each game: its opponent's rating, and the rating that it played to."""
        state = self.filters["edge"].state[:, 0]
        opposition = np.column_stack([state[self.home[games]], state[self.away[games]]])
        opposition[~self.season.rated[games]] = np.nan
        on_neutral_floor = self.seen["edge"][games, 0] - self.at_home[games] * state[-1]
        return opposition, opposition + np.column_stack([-on_neutral_floor, on_neutral_floor])

    def closing(self) -> Arrays:
        """What next season starts from."""
        closing = {
            "team_ids": self.season.teams["team_id"].to_numpy(),
            "home_record": HOME_RECORD_CARRY * self.home_record,
        }
        for name, one in self.filters.items():
            average = one.state[:-1].mean(axis=0)
            latest = (one.state[:-1] - average)[:, None]
            past = np.repeat(latest, 3, axis=1) if self.first_season else self.start[name].past
            long_run = LONG_RUN_CARRY * past[:, 2:] + (1 - LONG_RUN_CARRY) * latest
            closing[f"{name}_past"] = np.concatenate([latest, past[:, :1], long_run], axis=1)
            closing[f"{name}_league"] = np.stack([average if SIGNS[name] > 0 else 0 * average, one.state[-1]])
        return closing
