"""What entries are paid, given each one's standing: the chance that any one rival finishes above it.

A tie is settled by a coin toss inside the standing, which on average is the same as splitting the prize.
"""

import numpy as np

from tipoff.bracket.pool.contest import Singles
from tipoff.bracket.tree import Floats, Integers

STEPS = 1 << 14  # standings are looked up in a table this long


class Prizes:
    def __init__(self, prizes: Floats, rivals: int, entries: int) -> None:
        places = len(prizes)
        # Past this standing, so many rivals are ahead that no prize is in reach.
        self.worst = min(1, (places + 6 * places**0.5 + 12) / rivals)
        standings = (np.arange(STEPS) + 0.5) * self.worst / STEPS
        ahead = np.arange(min(places, rivals + 1))[:, None]
        ways = np.cumsum(np.log(np.where(ahead, (rivals + 1 - ahead) / np.maximum(ahead, 1), 1)), axis=0)
        binomial = np.exp(ways + ahead * np.log(standings) + (rivals - ahead) * np.log1p(-standings))
        padded = np.concatenate([prizes, np.zeros(entries)])
        # [own entries ahead, step]: the expected prize
        self.table = (padded[np.arange(entries)[:, None] + ahead.T] @ binomial).astype(np.float32)
        if self.worst < 1:
            self.table[:, -1] = 0

    def steps(self, standings: Singles) -> Integers:
        return np.minimum(standings * np.float32(STEPS / self.worst), STEPS - 1).astype(np.int64)

    def paid(self, standings: Singles) -> Singles:
        """[tournament, entry]: each entry's expected prize, with the others among those it must beat."""
        places = standings.argsort(axis=1, kind="stable").argsort(axis=1)
        return self.table[places, self.steps(standings)]

    def added(self, standings: Singles, held: Singles) -> Singles:
        """[tournament, option]: what one more entry adds to the prizes of those `held`, which it may push down."""
        steps = self.steps(standings)
        if not held.size:
            return self.table[0].take(steps)
        # Only those near the top can matter: an entry behind as many of its own as there are prizes wins nothing.
        held_steps = self.steps(np.sort(held, axis=1))[:, : self.table.any(axis=1).sum()]
        places = np.arange(held_steps.shape[1])
        pushed = np.zeros((len(held), len(places) + 1), np.float32)
        pushed[:, :-1] = self.table[places + 1, held_steps] - self.table[places, held_steps]
        pushed = pushed[:, ::-1].cumsum(axis=1)[:, ::-1]
        ahead = np.zeros(steps.shape, np.int8)
        for column in held_steps.T:
            ahead += column[:, None] <= steps
        return self.table[ahead, steps] + np.take_along_axis(pushed, ahead, axis=1)
