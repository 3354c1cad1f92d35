"""Scores by matrix completion: what each team would score on each other, and at what pace, from the games so far."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from tipoff.data.seasons import fragments
from tipoff.data.store import Store
from tipoff.errors import TipoffError
from tipoff.model.season import Season, read_season
from tipoff.model.statistics import EFFICIENCY, game_statistics
from tipoff.nba.completion.solvers import maximum_margin, soft_impute

Solver = Callable[[np.ndarray, np.ndarray, float], np.ndarray]
SOLVERS: dict[str, Solver] = {"completion": soft_impute, "completion-max-margin": maximum_margin}
STRENGTHS = (0.95, 0.85, 0.7, 0.5)  # the penalties to choose from
HELD_OUT_SHARE = 0.3  # the end of the season before
SEASONS_BEFORE = 3
FEWEST_GAMES = 20
COLUMNS = ["game_id", "margin", "total", "margin_sd", "total_sd"]


@dataclass(frozen=True)
class Memory:
    """Chosen on 2019."""

    half_life: float  # days
    carry: float  # the share of a team's level that lasts the summer
    prior_games: float  # what that is worth
    league_games: float = 20  # the same for the league's average
    home_games: float = 1000  # and for the home floor


COLLEGE, NBA = Memory(half_life=120, carry=0.9, prior_games=4.5), Memory(half_life=60, carry=0.7, prior_games=8.0)


class Matrices:
    """A season's games as cells of its two matrices: a game fills (home, away) and (away, home)."""

    def __init__(self, season: Season, last: "Matrices | None") -> None:
        self.season, self.memory = season, COLLEGE if season.league.college else NBA
        statistics = {name: values[season.rated] for name, values in game_statistics(season).items()}
        self.games = games = season.games[season.rated]
        self.size = size = len(season.teams)
        self.team, self.opponent = np.r_[games["home"], games["away"]], np.r_[games["away"], games["home"]]
        venue = np.outer([1, -1], ~games["neutral"]).ravel()
        self.day = np.tile(games["date"].to_numpy("datetime64[D]").astype(int), 2)
        pace = np.tile(statistics["possessions"] / statistics["length"], 2)
        self.values = [np.r_[statistics["home"][:, EFFICIENCY], statistics["away"][:, EFFICIENCY]], pace]
        self.length = statistics["length"]
        teams, league = sparse.eye_array(size, format="csr"), np.column_stack([np.ones(len(venue)), venue])
        self.design = sparse.hstack([teams[self.team], teams[self.opponent], league], format="csr")
        self.priors = [self.carried(last, index) for index in range(2)]
        self.firmness = np.r_[[self.memory.prior_games] * 2 * size, self.memory.league_games, self.memory.home_games]
        if last is None:
            self.firmness[-2:] = 1e-3

    def carried(self, last: "Matrices | None", index: int) -> np.ndarray:
        if last is None:
            return np.zeros(2 * self.size + 2)
        closing = last.center(index, last.weights(last.day.max() + 1))
        rows = pd.Index(last.season.teams["team_id"]).get_indexer(pd.Index(self.season.teams["team_id"]))
        teams = closing[:-2].reshape(2, -1)[:, rows] * (rows >= 0)
        return np.r_[self.memory.carry * teams.ravel(), closing[-2:]]

    def weights(self, day: int) -> np.ndarray:
        """What each cell counts for on the morning of `day`: nothing, unless it was played earlier."""
        return (self.day < day) * 0.5 ** ((day - self.day).clip(0) / self.memory.half_life)

    def center(self, index: int, weights: np.ndarray) -> np.ndarray:
        """Rows and columns are centered first, as is usual: a team's level is too well known to be penalized to zero.

        The result holds each row's level, each column's, the league's, and the home floor's.
        """
        weighted = self.design.T * weights
        normal = (weighted @ self.design + sparse.diags_array(self.firmness)).tocsr()
        unexplained = weighted @ (self.values[index] - self.design @ self.priors[index])
        scaling = sparse.diags_array(1 / normal.diagonal())
        return self.priors[index] + sparse.linalg.cg(normal, unexplained, rtol=1e-8, M=scaling)[0]

    def complete(self, index: int, day: int, solver: Solver, strength: float) -> np.ndarray:
        """The offensive rating or the pace of each game's two cells, from the games before `day`."""
        weights, cell = self.weights(day), self.team * self.size + self.opponent

        def gathered(values: np.ndarray) -> np.ndarray:
            return np.bincount(cell, values, self.size**2).reshape(self.size, self.size)

        centered = self.design @ self.center(index, weights)
        if not weights.any():
            return centered
        counts = gathered(weights)
        means = gathered(weights * (self.values[index] - centered)) / np.where(counts > 0, counts, 1)
        return centered + solver(means.astype("float32"), counts.astype("float32"), strength).ravel()[cell]

    def forecast(self, games: np.ndarray, day: int, solver: Solver, strength: float) -> np.ndarray:
        """The margin and total of each of `games`, a mask, from the games before `day`."""
        rating, pace = (self.complete(index, day, solver, strength).reshape(2, -1)[:, games] for index in range(2))
        home, away = rating * pace.mean(axis=0) / 100
        return np.column_stack([home - away, home + away])


def choose_penalty(last: Matrices, solver: Solver) -> tuple[float, np.ndarray]:
    """The strength that best forecast the held-out end of a season, and its typical miss on margin and total."""
    days = last.day[: len(last.games)]
    cut = int(np.quantile(days, 1 - HELD_OUT_SHARE))
    held_out = days >= cut
    home, away = last.games[["home_score", "away_score"]].to_numpy(float)[held_out].T
    actual = np.column_stack([home - away, home + away])
    errors = {at: ((last.forecast(held_out, cut, solver, at) - actual) ** 2).mean(axis=0) for at in STRENGTHS}
    best = min(errors, key=lambda strength: errors[strength].sum())
    return best, np.sqrt(errors[best])


def season_matrices(store: Store, year: int) -> tuple[Matrices, Matrices]:
    """The latest earlier season's matrices, and this one's."""
    last = None
    whole = sorted(season for season in set(store.seasons()) - fragments(store) if season < year)
    for earlier in whole[-SEASONS_BEFORE:]:
        season = read_season(store, earlier)
        if season.rated.sum() >= FEWEST_GAMES:
            last = Matrices(season, last)
    if last is None:
        raise TipoffError(f"Matrix completion chooses its penalty on the season before {year}, and none is stored.")
    return last, Matrices(read_season(store, year), last)


def complete_season(
    store: Store, year: int, model: str = "completion", frozen_on: datetime.date | None = None
) -> pd.DataFrame:
    """`COLUMNS` for each played game between members, from earlier days only.

    With `frozen_on`, only the games after that day, all forecast from the games up to it.
    """
    last, matrices = season_matrices(store, year)
    strength, (margin_sd, total_sd) = choose_penalty(last, SOLVERS[model])
    days = matrices.day[: len(matrices.games)]
    wanted = np.ones(len(days), bool)
    if frozen_on:
        first = np.datetime64(frozen_on, "D").astype(int) + 1
        wanted, days = days >= first, days.clip(max=first)
    forecasts = np.zeros((len(days), 2))
    for day in np.unique(days[wanted]):
        forecasts[days == day] = matrices.forecast(days == day, day, SOLVERS[model], strength)
    margin, total = forecasts.T * last.length.mean()  # pace is for regulation, and some games run longer
    return matrices.games.assign(margin=margin, total=total, margin_sd=margin_sd, total_sd=total_sd)[wanted][COLUMNS]
