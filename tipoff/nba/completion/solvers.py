"""Two ways to fill in a matrix from some of its cells. Both minimize

    sum(weights * (values - filled) ** 2) / 2 + penalty * (the sum of filled's singular values)

and agree when the rank allowed is enough (Mazumder, Hastie and Tibshirani 2010, section 8).
"""

import numpy as np

MOST_RANK = 8
MOST_STEPS = 150
TOLERANCE = 1e-3  # of a step, against the typical cell


def leading_directions(matrix: np.ndarray) -> tuple[np.ndarray, float]:
    """About the first right singular vectors, and the largest singular value."""
    right = np.random.default_rng(0).normal(size=(matrix.shape[1], min(MOST_RANK, *matrix.shape)))
    for _ in range(10):
        right = np.linalg.qr(matrix.T @ (matrix @ right))[0]
    return right, float(np.linalg.norm(matrix @ right, 2))


def settled(step: np.ndarray, values: np.ndarray) -> bool:
    return bool(np.vdot(step, step) <= TOLERANCE**2 * np.vdot(values, values))


def soft_impute(values: np.ndarray, weights: np.ndarray, strength: float) -> np.ndarray:
    """Fill the gaps with the last answer, shrink the singular values, and repeat.

    `strength` is the penalty as a share of the smallest one that would leave nothing.
    """
    right, largest = leading_directions(weights * values)
    trust, threshold = weights / weights.max(), strength * largest / weights.max()
    filled = ahead = np.zeros_like(values)
    for step in range(MOST_STEPS):
        imputed = ahead + trust * (values - ahead)
        # Only the largest singular values survive, and their vectors hardly move: refining the last step's is enough.
        basis = np.linalg.qr(imputed @ right)[0]
        right, singular, left = np.linalg.svd(imputed.T @ basis, full_matrices=False)
        latest = (basis @ left.T * np.maximum(singular - threshold, 0)) @ right.T
        change, filled = latest - filled, latest
        if step > 2 and settled(change, values):
            break
        ahead = filled + step / (step + 3) * change  # Nesterov's momentum
    return filled


def maximum_margin(values: np.ndarray, weights: np.ndarray, strength: float) -> np.ndarray:
    """Factor the matrix with a penalty on the factors' size (Rennie and Srebro 2005), by alternating ridge fits."""
    weighted = weights * values
    right, largest = leading_directions(weighted)
    if not largest:
        return weighted
    ridge = strength * largest * np.eye(right.shape[1])

    def fit(other: np.ndarray, weights: np.ndarray, weighted: np.ndarray) -> np.ndarray:
        products = (other[:, :, None] * other[:, None, :]).reshape(len(other), -1)
        return np.linalg.solve((weights @ products).reshape(-1, *ridge.shape) + ridge, (weighted @ other)[..., None])[
            ..., 0
        ]

    right, filled = right * np.sqrt(largest), np.zeros_like(values)
    for _ in range(MOST_STEPS):
        left = fit(right, weights, weighted)
        right = fit(left, weights.T, weighted.T)
        latest = left @ right.T
        change, filled = latest - filled, latest
        if settled(change, values):
            break
    return filled
