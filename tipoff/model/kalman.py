"""A Kalman filter over every team at once, so that each result also moves the teams linked to it."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from tipoff.model.settings import Belief

UNKNOWN = 100.0  # the variance of a league-wide value before any season has shown it


class TeamFilter:
    """Follows `home + sign * away + home court` for several statistics, one a column, which share one covariance.

    The state's last row is the home court. `leaning` starts as columns of pre-season values and becomes how much of
    them is left in each rating. Started as the identity, it carries any other pre-season guess to today.
    """

    def __init__(
        self, prior: np.ndarray, belief: Belief, mates: np.ndarray, sign: int, first_season: bool, leaning: np.ndarray
    ) -> None:
        count = len(mates)
        self.belief, self.sign = belief, sign
        self.state = prior.astype(np.float32)
        self.leaning = leaning.astype(np.float32)
        self.covariance = np.zeros((count + 1, count + 1), np.float32)
        league = UNKNOWN if first_season and sign > 0 else belief.league
        self.covariance[:-1, :-1] = belief.team * np.eye(count) + belief.conference * mates + league
        self.covariance[:-1, :-1] += belief.stretch * np.outer(prior[:-1, 0], prior[:-1, 0])
        self.covariance[-1, -1] = 1.0 if first_season else belief.home

    def wait(self, days: int) -> None:
        teams = np.arange(len(self.state) - 1)
        self.covariance[teams, teams] += self.belief.drift * days
        if self.belief.league_drift:
            self.covariance[:-1, :-1] += self.belief.league_drift * days

    def observe(self, home: np.ndarray, away: np.ndarray, at_home: np.ndarray, seen: np.ndarray) -> np.ndarray:
        """Take in one day's games and return how far each one's first statistic was from expectation."""

        def expect(rows: np.ndarray) -> np.ndarray:
            return rows[home] + self.sign * rows[away] + at_home[:, None] * rows[-1]

        surprise = np.nan_to_num(seen - expect(self.state)).astype(np.float32)
        shared = expect(self.covariance)
        factor = cho_factor(expect(shared.T) + np.eye(len(home), dtype=np.float32), check_finite=False)
        gain = cho_solve(factor, shared, check_finite=False).T
        self.state += gain @ surprise
        self.leaning -= gain @ expect(self.leaning)
        self.covariance -= gain @ shared
        return surprise[:, 0]
