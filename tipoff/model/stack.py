"""A linear model over groups of columns that works out for itself how far to trust each group."""

import numpy as np

from tipoff.model.season import Arrays

ROUNDS = 30
# Before any evidence, a typical column moves a forecast by about this many points. Worth half a column of evidence.
TYPICAL_EFFECT = 0.1


def fit_stack(terms: Arrays, target: np.ndarray, weight: np.ndarray, start: Arrays | None = None) -> Arrays:
    """Coefficients by group: ridge regression with each group's penalty set by MacKay's evidence updates.

    So a group that is noise in one league, or empty in seasons without player lines, falls back to `start` there,
    or to zero.
    """
    first_guess = {name: np.zeros(group.shape[1]) for name, group in terms.items()} | (start or {})
    target = target - apply_stack(first_guess, terms)
    columns = np.hstack(list(terms.values()), dtype=float)
    widths = [group.shape[1] for group in terms.values()]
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
    coefficients = fitted / np.where(size > 0, size, 1)
    changes = np.split(coefficients, np.cumsum(widths)[:-1])
    return {name: first_guess[name] + change for name, change in zip(terms, changes, strict=True)}


def apply_stack(coefficients: Arrays, terms: Arrays) -> np.ndarray:
    return np.sum([columns @ coefficients[name] for name, columns in terms.items()], axis=0)
