"""Choosing entries: many openings are screened, the best few climbed, and each heat runs on new tournaments."""

import numpy as np

from tipoff.bracket.pool.climb import Objective
from tipoff.bracket.pool.sample import Pool, Sample
from tipoff.bracket.tree import Floats, Integers

SCREENING_TOURNAMENTS = 8000
CHAMPIONS, RUNNERS_UP = 20, 8
CONTRARIAN = (0.0, 0.4)
HEATS = ((5, 6000), (2, 10000))  # brackets climbed, and tournaments drawn for them
QUICK_HEATS = ((2, 4000), (1, 4000))
MOST_REVISITS = 8
RAREST_CHAMPION = 0.003
FORCED = 1e9

Heats = tuple[tuple[int, int], ...]


def search(pool: Pool, favourites: Integers, random: np.random.Generator) -> Integers:
    """[entry, game]: each entry is the best addition to the others."""
    openings = _openings(pool)
    if pool.allowed.take(pool.contest.columns(favourites)).all():
        openings = np.vstack([favourites, openings])
    # Long shots take the title more often than they should, so that each is judged on enough tournaments.
    flatten = np.zeros_like(pool.odds)
    flatten[:, -1] = -0.5 * np.log(np.maximum(pool.odds[:, -1], RAREST_CHAMPION))
    screening = Sample(pool, [flatten], SCREENING_TOURNAMENTS, random)

    def best_addition(held: Integers, holder: Integers, heats: Heats) -> Integers:
        ranked = openings[np.argsort(-Objective(screening, held)(openings), kind="stable")]
        field = np.vstack([holder, ranked[np.sort(np.unique(ranked[:, -1], return_index=True)[1])]])
        for climbers, tournaments in heats:
            field = field[:climbers]
            objective = Objective(Sample(pool, pool.pulls(field), tournaments, random), held)
            objective.cap(field)
            field = np.array([objective.climb(bracket) for bracket in field])
            field = field[np.argsort(-objective(field), kind="stable")]
        return field[:1]

    chosen = openings[:0]
    heats = HEATS if pool.entries == 1 else QUICK_HEATS
    for _ in range(pool.entries):
        chosen = np.vstack([chosen, best_addition(chosen, chosen[:0], heats)])
    # The first entries were chosen without the later ones, so they go again, oldest first.
    for _ in range(min(2 * pool.entries, MOST_REVISITS) if pool.entries > 1 else 0):
        chosen = np.vstack([chosen[1:], best_addition(chosen[1:], chosen[:1], heats)])
    return chosen


def _openings(pool: Pool) -> Integers:
    """For each likely final, the brackets with the most expected points, and with a discount on popular picks."""
    contest, allowed = pool.contest, pool.allowed
    half = contest.slots // 2
    tables: list[Floats] = []
    champions = np.argsort(-pool.odds[:, -1] * allowed[:, -1] - allowed[:, -1], kind="stable")[:CHAMPIONS]
    finalists = np.argsort(-pool.odds[:, -2] - allowed[:, -2], kind="stable")
    for discount in CONTRARIAN:
        worth = np.where(allowed, pool.expected * (pool.odds / pool.shares) ** discount, -FORCED * 1e3)
        for champion in champions:
            for runner_up in finalists[finalists // half != champion // half][:RUNNERS_UP]:
                tables.append(worth.copy())
                tables[-1][[champion, runner_up], [-1, -2]] += FORCED
    return np.unique(contest.best_brackets(np.array(tables)), axis=0)
