"""Rivals drawn one by one, to check the optimizer's exact figures against."""

import numpy as np

from tipoff.bracket.pool.importance import draw_from_the_top
from tipoff.bracket.pool.rivals import exit_chances
from tipoff.bracket.tree import Floats, Integers


def draw_rivals(shares: Floats, count: int, random: np.random.Generator) -> Integers:
    """[rival, game]: the slots picked."""
    slots = np.arange(len(shares))
    meetings = [1.0 * ((slots[:, None] ^ slots) >> round_ == 1) for round_ in range(shares.shape[1])]
    return draw_from_the_top(meetings, list(exit_chances(shares)[:, None]), count, random)[0]
