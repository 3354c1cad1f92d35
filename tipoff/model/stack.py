"""A linear model over groups of columns that works out for itself how far to trust each group."""

import numpy as np

from tipoff.model.columns import Columns, matrix

Terms = dict[str, Columns]  # by group; no two columns share a name
Coefficients = dict[str, float]  # by column

ROUNDS = 30
# Before any evidence, a typical column moves a forecast by about this many points. Worth half a column of evidence.
TYPICAL_EFFECT = 0.1


def ungrouped(terms: Terms) -> Columns:
    return {name: values for group in terms.values() for name, values in group.items()}


def fit_stack(terms: Terms, target: np.ndarray, weight: np.ndarray, start: Coefficients | None = None) -> Coefficients:
    """Ridge regression with each group's penalty set by MacKay's evidence updates.

    So a group that is noise in one league, or empty in seasons without player boxes, falls back to `start` there,
    or to zero.
    """
    first_guess = dict.fromkeys(ungrouped(terms), 0.0) | (start or {})
    target = target - apply_stack(first_guess, terms)
    columns = matrix(ungrouped(terms)).astype(float)
    widths = [len(group) for group in terms.values()]
    group = np.repeat(np.arange(len(widths)), widths)
    size = np.sqrt((columns**2).sum(axis=0) / np.maximum((columns != 0).sum(axis=0), 1))
    columns /= np.where(size > 0, size, 1)
    weighted = columns.T * weight / max(target.var(), 1)
    gram, moment = weighted @ columns, weighted @ target
    penalty = np.ones(len(widths))
    for _ in range(ROUNDS):
        covariance = np.linalg.inv(gram + np.diag(penalty[group]))
        fitted = covariance @ moment
        determined = np.bincount(group, 1 - penalty[group] * covariance.diagonal())
        penalty = (determined + 0.5) / (np.bincount(group, fitted**2) + 0.5 * TYPICAL_EFFECT**2)
    changes = fitted / np.where(size > 0, size, 1)
    return {name: guess + float(change) for (name, guess), change in zip(first_guess.items(), changes, strict=True)}


def apply_stack(coefficients: Coefficients, terms: Terms) -> np.ndarray:
    return np.sum([coefficients[name] * values for name, values in ungrouped(terms).items()], axis=0, dtype=float)
