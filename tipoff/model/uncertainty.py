"""How far a game's margin may fall from its forecast: a standard deviation whose log is linear in a few terms."""

import numpy as np

from tipoff.model.columns import matrix
from tipoff.model.features import LOPSIDED
from tipoff.model.pairings import Pairings
from tipoff.model.stack import Coefficients, Terms, apply_stack, ungrouped

ROUNDS = 8
PRIOR_GAMES = 20  # each term but the constant starts at zero, with about this much evidence
WIDEST = 2.5  # times `LOPSIDED`; a wider mismatch is no wilder


def error_scale_terms(pairs: Pairings, margin: np.ndarray) -> Terms:
    """All widen the error. `margin` is the forecast on a neutral floor.

    extra_pace  the share of possessions above the league's average
    unproven    the share of the two ratings that is still their preseason value
    mismatch    the margin's size, in units of `LOPSIDED`
    """
    columns = {
        "constant": np.ones_like(margin),
        "extra_pace": (pairs.a["pace"] + pairs.b["pace"]) / (2 * pairs.a["league_pace"]).clip(min=1) - 1,
        "unproven": (pairs.a["unproven"] + pairs.b["unproven"]) / 2,
        "mismatch": np.minimum(np.abs(margin) / LOPSIDED, WIDEST),
    }
    return {"error_scale": columns}


def fit_error_scale(terms: Terms, miss: np.ndarray, weight: np.ndarray) -> Coefficients:
    """Maximum likelihood for normal misses, by Fisher scoring."""
    columns = matrix(ungrouped(terms)).astype(float)
    constant = np.array([name == "constant" for name in ungrouped(terms)])
    fitted = constant * np.log(np.average(miss**2, weights=weight)) / 2
    penalty = np.diag(~constant * columns.var(axis=0).clip(min=1e-3) * 2 * PRIOR_GAMES)
    information = 2 * (columns.T * weight) @ columns + penalty
    for _ in range(ROUNDS):
        excess = miss**2 * np.exp(-2 * columns @ fitted) - 1
        fitted = fitted + np.linalg.solve(information, (weight * excess) @ columns - penalty @ fitted)
    return dict(zip(ungrouped(terms), fitted.tolist(), strict=True))


def error_scale(coefficients: Coefficients, pairs: Pairings, margin: np.ndarray) -> np.ndarray:
    return np.exp(apply_stack(coefficients, error_scale_terms(pairs, margin)))
