"""Scores by matrix completion: what each team would score on each other, and at what pace, from the games so far."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import cg

from tipoff.data.seasons import fragments
from tipoff.data.store import Store
from tipoff.errors import TipoffError
from tipoff.model.season import Season, read_season
from tipoff.model.statistics import game_statistics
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
    half_life: float  # days
    carry: float  # the share of a team's level that lasts the summer
    prior_games: float  # what that is worth
    league_games: float = 20  # the same for the league's average
    home_games: float = 1000  # and for the home floor


COLLEGE, NBA = Memory(120, 0.9, 4.5), Memory(60, 0.7, 8.0)  # chosen on 2019


@dataclass(frozen=True)
class Completed:
    """One full matrix. Cell (i, j) is team i's figure against team j on a neutral floor."""

    cells: np.ndarray
    centre: np.ndarray  # each row's level, each column's, the league's, and the home floor's

    def at(self, team: np.ndarray, opponent: np.ndarray, venue: np.ndarray) -> np.ndarray:
        return self.cells[team, opponent] + venue * self.centre[-1]


class Matrices:
    """A season's games as cells of its two matrices: a game fills (home, away) and (away, home)."""

    def __init__(self, season: Season, last: "Matrices | None") -> None:
        self.season, self.memory = season, COLLEGE if season.league.college else NBA
        statistics = {name: values[season.rated] for name, values in game_statistics(season).items()}
        self.games = games = season.games[season.rated]
        self.size = size = len(season.teams)
        self.team, self.opponent = np.r_[games["home"], games["away"]], np.r_[games["away"], games["home"]]
        self.venue = np.outer([1, -1], ~games["neutral"]).ravel()
        self.day = np.tile(games["date"].to_numpy("datetime64[D]").astype(int), 2)
        pace = np.tile(statistics["possessions"] / statistics["length"], 2)
        self.values = [np.r_[statistics["home"][:, 0], statistics["away"][:, 0]], pace]
        self.length = statistics["length"]
        ones = np.ones(len(self.team), int)
        places = np.column_stack([self.team, size + self.opponent, 2 * size * ones, (2 * size + 1) * ones])
        loads = np.column_stack([ones, ones, ones, self.venue]).astype(float)
        self.design = csr_array(
            (loads.ravel(), places.ravel(), np.arange(len(ones) + 1) * 4), (len(ones), 2 * size + 2)
        )
        self.priors = [self.carried(last, index) for index in range(2)]
        self.firmness = np.r_[[self.memory.prior_games] * 2 * size, self.memory.league_games, self.memory.home_games]
        if last is None:
            self.firmness[-2:] = 1e-3

    def carried(self, last: "Matrices | None", index: int) -> np.ndarray:
        if last is None:
            return np.zeros(2 * self.size + 2)
        closing = last.centre(index, last.weights(last.day.max() + 1))
        rows = pd.Index(last.season.teams["team_id"]).get_indexer(pd.Index(self.season.teams["team_id"]))
        teams = closing[:-2].reshape(2, -1)[:, rows] * (rows >= 0)
        return np.r_[self.memory.carry * teams.ravel(), closing[-2:]]

    def weights(self, day: int) -> np.ndarray:
        """What each cell counts for on the morning of `day`: nothing, unless it was played earlier."""
        return (self.day < day) * 0.5 ** ((day - self.day).clip(0) / self.memory.half_life)

    def centre(self, index: int, weights: np.ndarray) -> np.ndarray:
        """Rows and columns are centred first, as is usual: a team's level is too well known to be penalized to zero."""
        weighted = self.design.T * weights
        normal = (weighted @ self.design + diags_array(self.firmness)).tocsr()
        unexplained = weighted @ (self.values[index] - self.design @ self.priors[index])
        return self.priors[index] + cg(normal, unexplained, rtol=1e-8, M=diags_array(1 / normal.diagonal()))[0]

    def complete(self, day: int, solver: Solver, strength: float) -> list[Completed]:
        """The offensive rating and pace matrices on the morning of `day`."""
        weights, size = self.weights(day), self.size

        def gathered(values: np.ndarray) -> np.ndarray:
            return np.bincount(self.team * size + self.opponent, values, size * size).reshape(size, size)

        counts, completed = gathered(weights), []
        for index, values in enumerate(self.values):
            centre = self.centre(index, weights)
            cells = centre[:size, None] + centre[size:-2] + centre[-2]
            if weights.any():
                means = gathered(weights * (values - self.design @ centre)) / np.where(counts > 0, counts, 1)
                cells += solver(means.astype("float32"), counts.astype("float32"), strength)
            completed.append(Completed(cells, centre))
        return completed

    def forecast(self, games: np.ndarray, day: int, solver: Solver, strength: float) -> np.ndarray:
        """The margin and total of each of `games`, a mask, from the games before `day`."""
        sides = np.tile(games, 2)
        cell = self.team[sides], self.opponent[sides], self.venue[sides]
        rating, pace = (matrix.at(*cell).reshape(2, -1) for matrix in self.complete(day, solver, strength))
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
    for earlier in sorted(season for season in set(store.seasons()) - fragments(store) if season < year)[
        -SEASONS_BEFORE:
    ]:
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
    mornings = matrices.day[: len(matrices.games)]
    wanted = np.ones(len(mornings), bool)
    if frozen_on:
        first = np.datetime64(frozen_on, "D").astype(int) + 1
        wanted, mornings = mornings >= first, mornings.clip(max=first)
    forecasts = np.zeros((len(mornings), 2))
    for day in np.unique(mornings[wanted]):
        forecasts[mornings == day] = matrices.forecast(mornings == day, day, SOLVERS[model], strength)
    margin, total = forecasts.T * last.length.mean()  # pace is for regulation, and some games run longer
    return matrices.games.assign(margin=margin, total=total, margin_sd=margin_sd, total_sd=total_sd)[wanted][COLUMNS]
