"""How chosen entries fare on fresh tournaments that the search never saw."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from tipoff.bracket.pool.contest import Singles
from tipoff.bracket.pool.prizes import Prizes
from tipoff.bracket.pool.sample import Pool, Sample
from tipoff.bracket.tree import Floats, Integers

BATCH = 8000
BATCHES = 3


@dataclass(frozen=True)
class Estimate:
    mean: Floats
    error: Floats  # one standard error


@dataclass(frozen=True)
class Measures:
    tournaments: int
    # Each has a figure for every entry, then for the entries together, then for the yardstick entered alone.
    wins: Estimate
    prizes: Estimate
    losses: list[Estimate]  # by entry: the prize lost by changing it to each of its alternatives


def measure(
    pool: Pool,
    entries: Integers,
    yardstick: Integers,
    alternatives: list[Integers],
    random: np.random.Generator,
    batches: int = BATCHES,
) -> Measures:
    others = pool.rivals + len(entries) - 1
    tables = {
        "wins": (Prizes(np.ones(1), pool.rivals, len(entries)), Prizes(np.ones(1), others, 1)),
        "prizes": (pool.prizes, Prizes(pool.contest.prizes, others, 1)),
    }
    tilts = pool.tilts(np.vstack([np.repeat(entries, 2 if len(entries) == 1 else 1, axis=0), yardstick]))
    terms: dict[str | int, list[Singles]] = defaultdict(list)
    for _ in range(batches):
        sample = Sample(pool, tilts, BATCH, random)
        bins, alone = sample.scored(entries), sample.scored(yardstick[None])
        for name, (together, apart) in tables.items():
            paid = sample.paid(together, bins)
            terms[name].append(np.column_stack([paid, paid.sum(axis=1), sample.paid(apart, alone)]))
        for entry, changed in enumerate(alternatives):
            added = sample.added(np.delete(bins, entry, axis=1), sample.scored(np.vstack([entries[entry], changed])))
            terms[entry].append(added[:, :1] - added[:, 1:])
    count = batches * len(bins)
    stacked = {name: np.vstack(parts, dtype=float) / batches for name, parts in terms.items()}
    found = {name: Estimate(each.sum(axis=0), each.std(axis=0) * count**0.5) for name, each in stacked.items()}
    return Measures(count, found["wins"], found["prizes"], [found[entry] for entry in range(len(alternatives))])
