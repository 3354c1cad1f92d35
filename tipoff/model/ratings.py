"""Opponent-adjusted team ratings for every day of a season."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tipoff.model.columns import Columns, named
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
OUTSIDERS = ["outsiders_margin", "outsiders_met"]
FORM_HALF_LIFE = 4  # games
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
        self.preseason_rating = self.rating.copy()
        past = np.column_stack([self.start["edge"].past[when][:, EFFICIENCY] for when in PAST])
        self.priors = np.column_stack([self.preseason_rating, past, conference_average(season, past)])
        self.home, self.away = season.games["home"].to_numpy(), season.games["away"].to_numpy()
        self.at_home = (~season.games["neutral"]).to_numpy(np.float32)
        self.outsiders = np.zeros((count, 2))  # summed margins against non-members, and those games
        self.form = {name: np.zeros(count) for name in SIGNS}  # each filter's recent surprises
        # Surprises at home less surprises away, and the games they came from.
        self.home_record = np.nan_to_num(carried(last, "home_record", season)) if last else np.zeros((count, 2))

    @property
    def rating(self) -> np.ndarray:
        return self.filters["edge"].teams[:, EFFICIENCY]

    def today(self) -> Columns:
        """Each team's columns, in points per 100 possessions unless they say otherwise. Valid until the next `play`.

        edge_*, steady_*    its statistic minus an average opponent's, in the statistic's unit; `steady` moves slower
        level_*, pace       its half of the two sides' statistic added up, and of the game's possessions
        prior_*             what is left in today's rating of the pre-season one, and of each of `PAST`
        conference_*        the same, of its conference's average
        LEVEL_PRIORS        what is left of the last two seasons in its scoring level and its pace (possessions)
        unproven            the share of its rating that is still its own pre-season value
        outsiders_*         its margin over non-members beyond others of its rating, and from 0 to 1 for having met any
        *form               its recent surprises in margin, scoring and pace (possessions)
        home_split          how much better it has been at home than the league's home court explains
        league_*            the average team's level and pace, and the home court in points a game
        home_scoring_lift   what a home floor adds to the two sides' scoring
        """
        edge, steady, level, pace = self.filters.values()
        levels = named(LEVEL, level.teams) | named(["pace"], pace.teams)
        home_surprises, home_games = self.home_record.T
        league = {f"league_{name}": values.mean() for name, values in levels.items()}
        league |= {"league_home_edge": edge.home_court[POINTS], "home_scoring_lift": level.home_court[EFFICIENCY]}
        return {
            **named(EDGE, edge.teams),
            **named(STEADY, steady.teams),
            **levels,
            **named(["prior_rating", *EARLIER_SEASONS], self.carry_to_today(self.priors)),
            **named(LEVEL_PRIORS, np.hstack([level.prior_weight, pace.prior_weight])[:-1]),
            "unproven": edge.prior_weight.diagonal(),
            **named(OUTSIDERS, self.carry_to_today(self._against_outsiders())),
            "form": self.form["edge"],
            "scoring_form": self.form["level"],
            "pace_form": self.form["pace"],
            "home_split": home_surprises / (home_games + self.settings.home_games),
            **league,
        }

    def carry_to_today(self, preseason_values: np.ndarray) -> np.ndarray:
        """What today's ratings would gain if these had been added to the pre-season ones."""
        return self.filters["edge"].prior_weight[:-1] @ preseason_values.astype(np.float32)

    def _against_outsiders(self) -> np.ndarray:
        """How much more each team beat non-members by than others of its rating did, and whether it met any."""
        margin, games = self.outsiders.T
        trust = games / (games + 1)
        beyond = margin / games.clip(min=1) - self.rating
        return np.column_stack([trust * (beyond - np.average(beyond, weights=trust + 1e-9)), trust])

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
        for name, one in self.filters.items():
            surprises, form = one.observe(home, away, at_home, self.seen[name][games]), self.form[name]
            for teams, sign in ((home, 1), (away, one.sign)):
                form[teams] += (1 - 0.5 ** (1 / FORM_HALF_LIFE)) * (sign * surprises - form[teams])
                if name == "edge":
                    # The host's good night is the visitor's bad one, and both widen a home-and-away split.
                    self.home_record[teams] += np.column_stack([surprises * at_home, at_home])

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
