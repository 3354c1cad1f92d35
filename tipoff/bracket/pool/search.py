"""Successive halving: many starts are screened and the best climbed, on new tournaments each heat."""

from typing import NamedTuple

import numpy as np

from tipoff.bracket.pool.climb import Objective
from tipoff.bracket.pool.sample import Pool, Sample
from tipoff.bracket.pool.starts import starts_for
from tipoff.bracket.tree import Integers


class Heat(NamedTuple):
    starters: int
    climbers: int  # the best of them, which alone go on
    tournaments: int


SCREENING_TOURNAMENTS = 12_000
HEATS = (Heat(24, 6, 10_000), Heat(6, 3, 8000), Heat(2, 2, 10_000))
QUICK_HEATS = (Heat(8, 2, 4000), Heat(2, 1, 3000))  # for each of several entries
MOST_TURNS = 25  # at choosing an entry. Any to spare go to choosing the early ones again


def search(pool: Pool, favorites: Integers, random: np.random.Generator) -> Integers:
    """[entry, game]: each entry is the best addition to the others."""
    starts = starts_for(pool)
    if pool.allowed.take(pool.contest.columns(favorites)).all():
        starts = np.vstack([favorites, starts])
    screening = Sample(pool, pool.tilts(starts), SCREENING_TOURNAMENTS, random)
    chosen = starts[:0]
    for _ in range(1 if pool.entries == 1 else min(3 * pool.entries, MOST_TURNS)):
        # Once there are enough entries, the oldest has to defend its place.
        holder, held = np.split(chosen, [int(len(chosen) == pool.entries)])
        field = np.vstack([holder, Objective(screening, held).ranked(starts)])
        for heat in HEATS if pool.entries == 1 else QUICK_HEATS:
            field = field[: heat.starters]
            objective = Objective(Sample(pool, pool.tilts(field), heat.tournaments, random), held)
            objective.cap(field)
            climbed = [objective.climb(bracket) for bracket in objective.ranked(field)[: heat.climbers]]
            field = objective.ranked(np.unique(climbed, axis=0))
        chosen = np.vstack([held, field[0]])
    return chosen
