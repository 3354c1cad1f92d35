"""How far a game's margin may fall from its forecast, and so each side's chance of winning."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_ndtr

from tipoff.model.pairings import Pairings

RECENCY = 6  # the power of the seasons' weights that stands for the last two or three of them


def error_scale_terms(pairs: Pairings) -> np.ndarray:
    """More possessions and less proven teams both widen the error."""
    extra_pace = (pairs.a["pace"] + pairs.b["pace"]) / (2 * pairs.a["league_pace"]).clip(min=1) - 1
    return np.column_stack([np.ones(len(pairs)), extra_pace, (pairs.a["unproven"] + pairs.b["unproven"]) / 2])


def fit_error_scale(pairs: Pairings, margin: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """The coefficients of the error's log scale that make the winners likeliest.

    Games cannot end level, so the scale that suits winners is a little below the margins' own. It starts from theirs,
    and stays near it unless there are thousands of games.
    """
    columns, actual = error_scale_terms(pairs), pairs.game["margin"]
    right_way = np.sign(actual) * margin

    def margins_surprise(coefficients: np.ndarray) -> float:
        log_scale = columns @ coefficients
        return weight @ (log_scale + 0.5 * (actual - margin) ** 2 * np.exp(-2 * log_scale)) + np.sum(
            coefficients[1:] ** 2
        )

    by_margins = minimize(margins_surprise, [np.log(12), 0, 0], method="Nelder-Mead").x

    def winners_surprise(shift: np.ndarray) -> float:
        return -weight @ log_ndtr(right_way * np.exp(-columns @ (by_margins + shift))) + 100 * np.sum(shift**2)

    # Margins have grown wilder over the years, and they show it much sooner than winners do.
    lately = np.average((actual - margin) ** 2 * np.exp(-2 * columns @ by_margins), weights=weight**RECENCY)
    return by_margins + minimize(winners_surprise, np.zeros(3)).x + [np.log(lately) / 2, 0, 0]


def error_scale(coefficients: list[float], pairs: Pairings) -> np.ndarray:
    return np.exp(error_scale_terms(pairs) @ coefficients)
