"""The Kalman update, and a filter over every team at once, so that each result also moves the teams linked to it."""

import numpy as np

from tipoff.model.settings import PriorVariances

UNKNOWN = 100.0  # the variance of a league-wide value before any season has shown it


def kalman_update(covariance: np.ndarray, with_state: np.ndarray, among_themselves: np.ndarray) -> np.ndarray:
    """Shrink the state's `covariance` in place for some observations, and return the gain to put on their surprises.

    The other two are the observations' covariances, the second with their noise. Leading axes hold separate filters.
    """
    # Through the Cholesky factor the covariance stays symmetric, without which single precision drifts apart.
    whiten = np.linalg.inv(np.linalg.cholesky(among_themselves))
    whitened = whiten @ with_state
    covariance -= whitened.mT @ whitened
    return whitened.mT @ whiten


class TeamFilter:
    """Follows `home + sign * away + home court` for several statistics, one a column, which share one covariance.

    The state's last row is the home court. `prior_weight` starts as columns of preseason values and becomes how much
    of them is left in each rating. Started as the identity, it carries any other preseason guess to today.
    """

    def __init__(
        self,
        prior: np.ndarray,
        variances: PriorVariances,
        mates: np.ndarray,
        sign: int,
        first_season: bool,
        prior_weight: np.ndarray,
    ) -> None:
        count = len(mates)
        self.variances, self.sign = variances, sign
        self.state = prior.astype(np.float32)
        self.prior_weight = prior_weight.astype(np.float32)
        self.covariance = np.zeros((count + 1, count + 1), np.float32)
        league = UNKNOWN if first_season and sign > 0 else variances.league
        self.covariance[:-1, :-1] = variances.team * np.eye(count) + variances.conference * mates + league
        self.covariance[:-1, :-1] += variances.stretch * np.outer(self.teams[:, 0], self.teams[:, 0])
        self.covariance[-1, -1] = 1.0 if first_season else variances.home

    @property
    def teams(self) -> np.ndarray:
        return self.state[:-1]

    @property
    def home_court(self) -> np.ndarray:
        return self.state[-1]

    def wait(self, days: int) -> None:
        np.einsum("ii->i", self.covariance)[:-1] += self.variances.drift * days
        if self.variances.league_drift:
            self.covariance[:-1, :-1] += self.variances.league_drift * days

    def scale_prior(self, teams: np.ndarray, factor: np.ndarray) -> None:
        """Multiply the variance that these teams started with. Exact, as long as none of them has been observed."""
        self.covariance[teams, teams] += self.variances.team * (factor - 1)

    def observe(self, home: np.ndarray, away: np.ndarray, at_home: np.ndarray, seen: np.ndarray) -> np.ndarray:
        """Take in one day's games and return how far each one's first statistic was from expectation."""

        def expect(rows: np.ndarray) -> np.ndarray:
            return rows[home] + self.sign * rows[away] + at_home[:, None] * rows[-1]

        surprise = np.nan_to_num(seen - expect(self.state)).astype(np.float32)
        with_state = expect(self.covariance)
        gain = kalman_update(self.covariance, with_state, expect(with_state.T) + np.eye(len(home), dtype=np.float32))
        self.state += gain @ surprise
        self.prior_weight -= gain @ expect(self.prior_weight)
        return surprise[:, 0]
