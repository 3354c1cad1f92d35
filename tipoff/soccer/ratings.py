"""Club ratings: a bank of Kalman filters, each following one signal from day to day."""

from dataclasses import astuple, dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from tipoff.model.kalman import kalman_update
from tipoff.soccer.matches import club_numbers, day_numbers, is_played

LONGEST_DRIFT_DAYS = 180
LEAGUE_PRIOR_MATCHES = 20


@dataclass(frozen=True)
class Rating:
    """A signal is read as the league's level plus the home club's rating plus `away_sign` times the away club's."""

    start: float  # variance of a new club's rating
    drift: float  # variance gained a day
    noise: float  # variance of one match's signal
    league_rate: float  # the share of each miss that moves the league's level
    promotion: float = 0  # variance gained on changing league
    kept: float = 1  # the share of the rating that lasts to the next match
    away_sign: float = -1


def rate(matches: pd.DataFrame, ratings: list[Rating], signals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What each rating expected of each match on the eve of its day, and the variance of that.

    `matches` is in date order. `signals` has a column for each rating, with NaN where there is nothing to learn.
    """
    start, drift, noise, league_rate, promotion, kept, away_sign = np.array([astuple(each) for each in ratings]).T
    signs = np.stack([np.ones_like(away_sign), away_sign])[:, None]
    clubs, days, played = club_numbers(matches), day_numbers(matches), is_played(matches).to_numpy()
    leagues = matches.groupby(["country", "league"]).ngroup().to_numpy()
    seen, signals = ~np.isnan(signals), np.nan_to_num(signals)

    mean = np.zeros((clubs.max() + 1, len(ratings)))
    variance = mean + start
    last_day, last_league = np.full(len(mean), -np.inf), np.full(len(mean), -1)
    level, level_matches = np.zeros((2, leagues.max() + 1, len(ratings)))
    expected, expected_variance = np.empty_like(signals), np.empty_like(signals)

    for first, end in pairwise([0, *np.flatnonzero(np.diff(days)) + 1, len(days)]):
        today = slice(first, end)
        pair, league = clubs[:, today], leagues[today]
        idle = np.minimum(days[first] - last_day[pair], LONGEST_DRIFT_DAYS)
        pair_mean = mean[pair] * kept
        pair_variance = variance[pair] + idle[..., None] * drift + (last_league[pair] != league)[..., None] * promotion
        expected[today] = level[league] + (signs * pair_mean).sum(axis=0)
        expected_variance[today] = pair_variance.sum(axis=0)

        miss = (signals[today] - expected[today]) * seen[today]
        # Each match and rating is a filter of its own, over the two clubs.
        covariance = np.moveaxis(pair_variance, 0, -1)[..., None] * np.eye(2)
        with_state = np.moveaxis(signs * pair_variance * seen[today], 0, -1)[..., None, :]
        gain = kalman_update(covariance, with_state, (expected_variance[today] + noise)[..., None, None])
        done = played[today]  # a fixture, which may be postponed, leaves no trace
        pair, league = pair[:, done], league[done]
        mean[pair] = (pair_mean + np.einsum("mrco,mr->cmr", gain, miss))[:, done]
        variance[pair] = np.einsum("mrcc->cmr", covariance)[:, done]
        last_day[pair], last_league[pair] = days[first], league
        # A league's level starts as a running mean, then follows slow change.
        np.add.at(level_matches, league, seen[today][done])
        step = np.maximum(league_rate, 1 / (level_matches[league] + LEAGUE_PRIOR_MATCHES))
        np.add.at(level, league, miss[done] * step)
    return expected, expected_variance
