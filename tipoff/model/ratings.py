"""Opponent-adjusted team ratings for every day of a season."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tipoff.model.columns import Columns
from tipoff.model.kalman import TeamFilter
from tipoff.model.season import Arrays, Season
from tipoff.model.settings import Settings
from tipoff.model.statistics import EFFICIENCY, POINTS, STATISTICS

# What each filter follows: a side's statistic minus the other's, the two added, and the pace they share.
SIGNS = {"edge": -1, "steady": -1, "level": 1, "pace": 1}
EDGE, STEADY, LEVEL = ([f"{kind}_{name}" for name in STATISTICS] for kind in ("edge", "steady", "level"))
PAST = ["last_season", "season_before", "long_run"]
EARLIER_SEASONS = [f"{whose}_{when}" for whose in ("prior", "conference") for when in PAST]
LEVEL_PRIORS = [f"{kind}_{when}" for kind in ("scoring", "pace") for when in ("last_season", "season_before")]
COLUMNS = [
    *EDGE, *STEADY, *LEVEL, "pace", *LEVEL_PRIORS, "unproven", "form", "scoring_form", "pace_form", "home_split",
    "league_home_edge", "home_scoring_lift", "prior_rating", *EARLIER_SEASONS, "outsiders",
]  # fmt: skip
FORM_RATE = 1 - 0.5 ** (1 / 4)  # a half-life of four games
HOME_RECORD_CARRY = 0.9  # the share of a team's home record that is kept over a summer
LONG_RUN_CARRY = 0.82  # likewise, of its long-run rating
WEAK_SHARE = 0.2  # of the teams


def carried(last: Arrays, name: str, season: Season) -> np.ndarray:
    """Last season's values in this season's team order, NaN for a new member."""
    rows = pd.Index(last["team_ids"]).get_indexer(pd.Index(season.teams["team_id"]))
    values = last[name][rows].astype(float)
    values[rows < 0] = np.nan
    return values


@dataclass
class Preseason:
    past: Arrays  # for each of `PAST`, by team and statistic: closing ratings less the average
    state: np.ndarray


def conference_average(season: Season, values: np.ndarray) -> np.ndarray:
    return season.conference_mates @ values / season.conference_mates.sum(axis=1, keepdims=True)


def preseason(name: str, columns: int, season: Season, last: Arrays, settings: Settings) -> Preseason:
    count = len(season.teams)
    if not last:
        return Preseason(dict.fromkeys(PAST, np.zeros((count, columns))), np.zeros((count + 1, columns)))
    # Teams that move up are weak, so they start as last season's weak teams were.
    strength = last["edge_last_season"][:, EFFICIENCY]
    weak = strength <= np.quantile(strength, WEAK_SHARE)
    past = {}
    for when in PAST:
        values = carried(last, f"{name}_{when}", season)
        past[when] = np.where(np.isnan(values), last[f"{name}_{when}"][weak].mean(axis=0) * (SIGNS[name] < 0), values)
    teams = sum(getattr(settings.carry, when) * past[when] for when in PAST)
    teams += settings.carry.conference * conference_average(season, past["last_season"])
    return Preseason(past, np.vstack([teams + last[f"{name}_average"], last[f"{name}_home_court"]]))


def league_columns(teams: Columns) -> Columns:
    """The average team's level and pace, from columns by step and team."""
    return {
        f"league_{name}": np.broadcast_to(teams[name].mean(axis=1, keepdims=True), teams[name].shape)
        for name in [*LEVEL, "pace"]
    }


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
        self.margins = difference[:, EFFICIENCY]
        self.start = {name: preseason(name, seen.shape[1], season, last, settings) for name, seen in self.seen.items()}
        self.filters = {}
        for name, sign in SIGNS.items():
            start = self.start[name]
            two_seasons = [start.past[when][:, EFFICIENCY] for when in ("last_season", "season_before")]
            followed = np.pad(np.eye(count) if name == "edge" else np.column_stack(two_seasons), ((0, 1), (0, 0)))
            variances = getattr(settings, name)
            self.filters[name] = TeamFilter(start.state, variances, season.conference_mates, sign, not last, followed)
        past = np.column_stack([self.start["edge"].past[when][:, EFFICIENCY] for when in PAST])
        self.priors = np.column_stack([self.rating, past, conference_average(season, past)])
        self.home, self.away = season.games["home"].to_numpy(), season.games["away"].to_numpy()
        self.at_home = (~season.games["neutral"]).to_numpy(np.float32)
        self.first_game = np.full(count, len(season.games))  # each team's first against a member
        for teams in (self.home, self.away):
            np.minimum.at(self.first_game, teams[season.rated], np.flatnonzero(season.rated))
        self.outsiders = np.zeros((count, 2))  # summed margins against non-members, and those games
        self.form = {name: np.zeros(count) for name in SIGNS}  # each filter's recent surprises
        # Surprises at home less surprises away, and the games they came from.
        self.home_record = np.nan_to_num(carried(last, "home_record", season)) if last else np.zeros((count, 2))

    @property
    def rating(self) -> np.ndarray:
        return self.filters["edge"].teams[:, EFFICIENCY]

    def today(self, corrections: np.ndarray) -> np.ndarray:
        """Each team's `COLUMNS`, then what is left today of these `corrections` to its preseason rating.

        The columns, with those of `league_columns`, are in points per 100 possessions unless they say otherwise.

        edge_*, steady_*    its statistic minus an average opponent's, in the statistic's unit; `steady` moves slower
        level_*, pace       its half of the two sides' statistic added up, and of the game's possessions
        prior_*             what is left in today's rating of the preseason one, and of each of `PAST`
        conference_*        the same, of its conference's average
        LEVEL_PRIORS        what is left of the last two seasons in its scoring level and its pace (possessions)
        unproven            the share of its rating that is still its own preseason value
        outsiders           its margin over non-members beyond others of its rating
        *form               its recent surprises in margin, scoring and pace (possessions)
        home_split          how much better it has been at home than the league's home court explains
        league_*            the average team's level and pace, and the home court in points a game
        home_scoring_lift   what a home floor adds to the two sides' scoring
        """
        edge, _, level, pace = self.filters.values()
        home_surprises, home_games = self.home_record.T
        preseason_values = np.column_stack([self.priors, self._against_outsiders(), corrections]).astype(np.float32)
        columns = [
            *(one.teams for one in self.filters.values()),
            *(one.prior_weight[:-1] for one in (level, pace)),
            edge.prior_weight.diagonal(),
            *(self.form[name] for name in ("edge", "level", "pace")),
            home_surprises / (home_games + self.settings.home_games),
            np.broadcast_to([edge.home_court[POINTS], level.home_court[EFFICIENCY]], (len(home_games), 2)),
            edge.prior_weight[:-1] @ preseason_values,
        ]
        return np.column_stack(columns)

    def _against_outsiders(self) -> np.ndarray:
        """How much more each team beat non-members by than others of its rating did."""
        margin, games = self.outsiders.T
        trust = games / (games + 1)
        beyond = margin / games.clip(min=1) - self.rating
        return trust * (beyond - np.average(beyond, weights=trust + 1e-9))

    def opening(self, day: slice) -> np.ndarray:
        """The teams whose first game against a member is among these."""
        return np.flatnonzero((self.first_game >= day.start) & (self.first_game < day.stop))

    def expect_change(self, opening: np.ndarray, unfamiliar: np.ndarray) -> None:
        """A team that gives many minutes to unfamiliar players may be far from its rating, so it is learned faster."""
        factor = np.nan_to_num(self.settings.familiar_variance + self.settings.unfamiliar_variance * unfamiliar, nan=1)
        for name in ("edge", "steady"):
            self.filters[name].scale_prior(opening, factor)

    def play(self, day: slice, days_since: int) -> None:
        """Take in one day, given as rows of the season's games."""
        rows = np.arange(day.start, day.stop)
        games, unrated = rows[self.season.rated[day]], rows[~self.season.rated[day]]
        for teams, sign in ((self.home, 1), (self.away, -1)):
            met = unrated[teams[unrated] >= 0]
            self.outsiders[teams[met]] += np.column_stack([sign * self.margins[met], np.ones(len(met))])
        for one in self.filters.values():
            one.wait(days_since)
        if not len(games):
            return
        home, away, at_home = self.home[games], self.away[games], self.at_home[games]
        both = np.concatenate([home, away])
        for name, one in self.filters.items():
            surprises, form = one.observe(home, away, at_home, self.seen[name][games]), self.form[name]
            form[both] += FORM_RATE * (np.concatenate([surprises, one.sign * surprises]) - form[both])
            if name == "edge":
                # The host's good night is the visitor's bad one, and both widen a home-and-away split.
                self.home_record[both] += np.tile(np.column_stack([surprises * at_home, at_home]), (2, 1))

    def performances(self, games: slice) -> tuple[np.ndarray, np.ndarray]:
        """For the away and home side of each game: its opponent's rating, and the rating that it played to."""
        opposition = np.column_stack([self.rating[self.home[games]], self.rating[self.away[games]]])
        opposition[~self.season.rated[games]] = np.nan
        on_neutral_floor = self.margins[games] - self.at_home[games] * self.filters["edge"].home_court[EFFICIENCY]
        return opposition, opposition + np.column_stack([-on_neutral_floor, on_neutral_floor])

    def closing(self) -> Arrays:
        """What next season starts from."""
        closing = {
            "team_ids": self.season.teams["team_id"].to_numpy(),
            "home_record": HOME_RECORD_CARRY * self.home_record,
        }
        for name, one in self.filters.items():
            average = one.teams.mean(axis=0)
            latest = one.teams - average
            past = dict.fromkeys(PAST, latest) if self.first_season else self.start[name].past
            closing |= {
                f"{name}_last_season": latest,
                f"{name}_season_before": past["last_season"],
                f"{name}_long_run": LONG_RUN_CARRY * past["long_run"] + (1 - LONG_RUN_CARRY) * latest,
                f"{name}_average": average * (one.sign > 0),
                f"{name}_home_court": one.home_court,
            }
        return closing
