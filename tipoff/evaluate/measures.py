"""The two statistics behind every verdict: a mean with its interval, and a calibration table."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from tipoff.forecast.record import Decile, Estimate

TENTHS = np.arange(1, 10) / 10


def mean_interval(values: ArrayLike, groups: ArrayLike | None = None, weights: ArrayLike = 1.0) -> Estimate:
    """The weighted mean and its 95% Student's t interval. For a paired interval, pass each game's difference.

    Values in one of `groups` share their luck, as a day's bets or a game's plays do, so the error is cluster-robust.
    """
    values, weights = np.broadcast_arrays(np.asarray(values, float), weights)
    mean = float(np.average(values, weights=weights))
    group = np.arange(len(values)) if groups is None else np.unique(groups, return_inverse=True)[1]
    misses = np.bincount(group, weights * (values - mean)) / weights.sum()
    freedom = len(misses) - 1
    error = np.sqrt(misses @ misses * len(misses) / freedom) if freedom else abs(mean)
    reach = float(stdtrit(max(freedom, 1), 0.975) * error)
    return Estimate(mean, mean - reach, mean + reach)


def calibration(chances: ArrayLike, happened: ArrayLike, edges: ArrayLike = TENTHS) -> list[Decile]:
    """How often the event happened, for each band of chances that was used. `edges` are where the bands meet."""
    said, outcome = np.ravel(chances), np.ravel(happened)
    band = np.digitize(said, np.asarray(edges))
    bins = (band == each for each in np.unique(band))
    return [Decile(int(rows.sum()), float(said[rows].mean()), float(outcome[rows].mean())) for rows in bins]
