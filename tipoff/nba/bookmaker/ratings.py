"""Running ratings of past lines: a Kalman filter that follows what the bookmaker thinks of each team."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tipoff.model.columns import Columns, named
from tipoff.model.kalman import kalman_update


@dataclass(frozen=True)
class Drift:
    """How one kind of line moves. Sizes are standard deviations in points, by the day unless they say otherwise."""

    sign: int  # -1 where the away team's rating counts against the home team's, as in a spread
    noise: float  # of one line about the ratings
    lasting: float  # change in a team that stays
    passing: float  # change that fades, such as an injury
    fade: float  # the share of it left a day later
    league: float  # change in the level of all lines
    summer: float  # change in a team between seasons
    summer_league: float
    carry: float  # the share of a team's rating that survives the summer
    floor: float  # between teams' own home floors
    reaction: float  # how far each team's next line moves for each point by which the result beat this one
    league_reaction: float
    floor_of: str = "home"  # or "away", for a habit that a team takes on the road


# Fitted by least squares to the NBA's lines from 2014 to February 2018.
SPREAD = Drift(
    sign=-1, noise=1.2, lasting=0.09, passing=0.36, fade=0.95, league=0.007, summer=2.4, summer_league=0.15,
    carry=0.72, floor=0.3, reaction=0.028, league_reaction=0.0008,
)  # fmt: skip
TOTAL = Drift(
    sign=1, noise=1.5, lasting=0.23, passing=0.55, fade=0.94, league=0.24, summer=2.4, summer_league=2.5,
    carry=0.62, floor=0.28, reaction=0.041, league_reaction=0.0027,
)  # fmt: skip
# The second-half total, less half the game's. It differs most by visitor, whose coach picks the end to attack first.
SECOND_HALF = Drift(
    sign=1, noise=1.5, lasting=0.033, passing=0.16, fade=0.966, league=0.043, summer=0.1, summer_league=0.34,
    carry=0.5, floor=5.9, reaction=0.0, league_reaction=0.0, floor_of="away",
)  # fmt: skip
UNKNOWN_LEVEL_SD = 100.0
UNKNOWN_EFFECT_SD = 3.0
LONGEST_BREAK = 10  # days: teams change little more over a longer one


def running_rating(games: pd.DataFrame, line: np.ndarray, result: np.ndarray, drift: Drift) -> Columns:
    """For each game, from earlier days alone, in points: the expected `line`, its `sd`, and the sides' passing parts.

    `games` is in date order, with teams numbered from 0 in `home` and `away`. `line` and `result` may hold NaN.
    """
    home, away = games["home"].to_numpy(), games["away"].to_numpy()
    teams = max(home.max(), away.max()) + 1
    sides = np.column_stack([home, away])
    hosted = 1.0 - games["neutral"].to_numpy()
    tired = [(games[f"{side}_rest"] == 1).to_numpy() for side in ("home", "away")]
    one = np.ones(len(games))
    # The state: each team's lasting part, passing part and floor, then the level, home court and two back-to-backs.
    lasting, passing, floors = (np.arange(teams) + block * teams for block in range(3))
    level = 3 * teams
    shared_slots = np.tile(level + np.arange(4), (len(games), 1))
    slots = np.column_stack([sides, passing[sides], floors[games[drift.floor_of]], shared_slots])
    loads = np.column_stack([*[one, drift.sign * one] * 2, hosted, one * (drift.sign > 0), hosted, *tired])
    moving = level if drift.sign > 0 else level + 1

    state = np.zeros(level + 4)
    team_sd = np.repeat([drift.summer * 2, drift.passing, drift.floor], teams)
    covariance = np.diag(np.r_[team_sd, UNKNOWN_LEVEL_SD, [UNKNOWN_EFFECT_SD] * 3] ** 2)
    daily, summer, kept = np.zeros((3, len(state)))
    daily[lasting], daily[passing], daily[moving] = drift.lasting**2, drift.passing**2, drift.league**2
    summer[lasting], summer[floors], summer[moving] = drift.summer**2, drift.floor**2 / 10, drift.summer_league**2

    days, seasons = games["day"].to_numpy(), games["season"].to_numpy()
    starts = np.flatnonzero(np.diff(days, prepend=-1)).tolist()
    known = np.empty((len(games), 4))
    for start, end in zip(starts, [*starts[1:], len(games)], strict=True):
        before = max(start - 1, 0)
        gap = min(days[start] - days[before], LONGEST_BREAK)
        new_season = seasons[start] != seasons[before]
        kept[:] = 1
        kept[passing], kept[lasting] = (0, drift.carry) if new_season else (drift.fade**gap, 1)
        state *= kept
        covariance *= np.outer(kept, kept)
        covariance.flat[:: len(state) + 1] += gap * daily + new_season * summer

        today = slice(start, end)
        design = np.zeros((end - start, len(state)))
        np.put_along_axis(design, slots[today], loads[today], axis=1)
        expected = design @ state
        shared = design @ covariance
        line_covariance = shared @ design.T + drift.noise**2 * np.eye(end - start)
        known[today] = np.column_stack([expected, np.sqrt(line_covariance.diagonal()), state[passing[sides[today]]]])

        posted = ~np.isnan(line[today])
        gain = kalman_update(covariance, shared[posted], line_covariance[posted][:, posted])
        state += gain @ (line[today] - expected)[posted]
        beaten_by = np.nan_to_num(result[today] - np.where(posted, line[today], expected))
        state[:teams] += drift.reaction * beaten_by @ design[:, :teams]
        state[moving] += drift.league_reaction * beaten_by.sum()
    return named(["line", "sd", "home_passing", "away_passing"], known)
