"""A linear model over groups of columns that works out for itself how far to trust each group."""

import numpy as np

from tipoff.model.columns import Columns

Terms = dict[str, Columns]  # by group; no two columns share a name
Coefficients = dict[str, float]  # by column

ROUNDS = 30
# Before any evidence, a typical column moves a forecast by about this many points. Worth half a column of evidence.
TYPICAL_EFFECT = 0.1
SMALLEST_SIZE = 0.003  # a column below this holds rounding errors, and must not be blown up to the others' scale


def ungrouped(terms: Terms) -> Columns:
    return {name: values for group in terms.values() for name, values in group.items()}


def apply_stack(coefficients: Coefficients, terms: Terms) -> np.ndarray:
    return sum((coefficients.get(name, 0) * values for name, values in ungrouped(terms).items()), np.zeros(1))


class Ridge:
    """Ridge regression with each group's penalty set by MacKay's evidence updates.

    So a group that is noise in one league, or empty in seasons without player boxes, falls back to `start` there, or
    to zero. It keeps only sums over the games, and so takes any number of seasons in the memory of one.
    """

    def __init__(self, start: Coefficients | None = None) -> None:
        self.start = start or {}
        self.groups: dict[str, int] = {}
        self.products = self.squares = self.counts = np.zeros(1)

    def add(self, terms: Terms, target: np.ndarray, fade: float = 1) -> None:
        """Take in more games, and multiply the weight of all before them by `fade`."""
        self.groups = {name: number for number, group in enumerate(terms.values()) for name in group}
        rows = np.array([*ungrouped(terms).values(), target - apply_stack(self.start, terms)], float)
        products = rows @ rows.T
        self.products = fade * self.products + products
        self.squares = self.squares + products.diagonal()
        self.counts = self.counts + np.count_nonzero(rows, axis=1)

    def coefficients(self) -> Coefficients:
        mean_square = self.squares / self.counts.clip(min=1)
        size, noise = np.sqrt(mean_square[:-1]).clip(min=SMALLEST_SIZE), max(mean_square[-1], 1)
        gram, moment = self.products[:-1, :-1] / np.outer(size, size) / noise, self.products[:-1, -1] / size / noise
        group = np.array(list(self.groups.values()))
        penalty = np.ones(group.max() + 1)
        for _ in range(ROUNDS):
            covariance = np.linalg.inv(gram + np.diag(penalty[group]))
            fitted = covariance @ moment
            determined = np.bincount(group, 1 - penalty[group] * covariance.diagonal())
            penalty = (determined + 0.5) / (np.bincount(group, fitted**2) + 0.5 * TYPICAL_EFFECT**2)
        changes = zip(self.groups, (fitted / size).tolist(), strict=True)
        return {name: self.start.get(name, 0) + change for name, change in changes}
