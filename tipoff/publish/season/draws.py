"""Normal random numbers, as cheap as a copy.

A season takes some fifty million. Each row here is a window, at a random offset, on one pool of them. Two rows may
share numbers, but at different simulations, so the games within any one simulation stay independent.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

POOL = 1 << 18


class Draws:
    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        pool = self.random.standard_normal(POOL, np.float32)
        self.pool = (pool - pool.mean()) / pool.std()

    def normal(self, rows: int, length: int) -> np.ndarray:
        return self.pick(sliding_window_view(self.pool, length), rows)

    def whole_numbers(self, sd: float, length: int) -> np.ndarray:
        """Every window of the pool, scaled and rounded to 16-bit integers, to `pick` from."""
        return sliding_window_view(np.rint(sd * self.pool).astype(np.int16), length)

    def pick(self, windows: np.ndarray, rows: int) -> np.ndarray:
        return windows[self.random.integers(len(windows), size=rows)]
