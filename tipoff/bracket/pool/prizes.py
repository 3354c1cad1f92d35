"""What entries are paid, given each one's tail: the chance that any one rival finishes above it.

With ties a tail is a range, from beating every rival on the same score to losing to them all. The mean prize over
that range is the same as splitting the prize.
"""

import numpy as np
from numpy.typing import NDArray

from tipoff.bracket.pool.contest import Singles
from tipoff.bracket.tree import Floats, Integers

STEPS = 1 << 14  # tails are looked up in a table this long


class Prizes:
    def __init__(self, prizes: Floats, rivals: int, entries: int) -> None:
        places = len(prizes)
        # Past this tail, so many rivals are ahead that no prize is in reach.
        self.reach = min(1, (places + 6 * places**0.5 + 12) / rivals)
        tails = (np.arange(STEPS) + 0.5) * self.reach / STEPS
        ahead = np.arange(min(places, rivals + 1))[:, None]
        ways = np.cumsum(np.log(np.where(ahead, (rivals + 1 - ahead) / np.maximum(ahead, 1), 1)), axis=0)
        binomial = np.exp(ways + ahead * np.log(tails) + (rivals - ahead) * np.log1p(-tails))
        padded = np.concatenate([prizes, np.zeros(entries)])
        table = padded[np.arange(entries)[:, None] + ahead.T] @ binomial
        self.paying = min(places, entries)  # of your own entries, at once
        # [own entries ahead, step]: the expected prize, summed over this step and the worse ones
        self.sums = np.zeros((entries, STEPS + 1), np.float32)
        self.sums[:, :-1] = table[:, ::-1].cumsum(axis=1)[:, ::-1]

    def expected(self, ahead: Integers | int, best: Singles, worst: Singles) -> Singles:
        """The mean prize over a range of tails, with some of your own entries `ahead`."""
        low = self._steps(best)
        high = np.maximum(self._steps(worst), low) + 1
        row = ahead * (STEPS + 1)
        total = self.sums.take(row + np.minimum(low, STEPS)) - self.sums.take(row + np.minimum(high, STEPS))
        return total / (high - low).astype(np.float32)

    def added(self, best: Singles, worst: Singles, held: Singles) -> Singles:
        """[tournament, option]: what one more entry adds to the prizes of those `held`, best first."""
        if not held.size:
            return self.expected(0, best, worst)
        places = np.arange(held.shape[1])
        pushed = np.zeros((len(held), len(places) + 1), np.float32)  # lost by those that it moves down a place
        pushed[:, :-1] = self.expected(places + 1, held, held) - self.expected(places, held, held)
        pushed = pushed[:, ::-1].cumsum(axis=1)[:, ::-1]
        middle = (best + worst) / 2
        counted = np.zeros(middle.shape, np.int8)
        for column in held.T:
            counted += column[:, None] <= middle
        ahead = counted.astype(np.int64)
        return self.expected(ahead, best, worst) + pushed.take(
            ahead + np.arange(0, pushed.size, len(places) + 1)[:, None]
        )

    def _steps(self, tails: Singles) -> NDArray[np.int32]:
        return (tails * np.float32((STEPS - 0.01) / self.reach)).astype(np.int32)
