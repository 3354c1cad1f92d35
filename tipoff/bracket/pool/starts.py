"""Where the search starts: promising Final Fours, each with its finalists, its champion and sound early picks.

The late picks decide a pool together, so changing them one at a time does not find the best. They are listed instead.
"""

from itertools import product

import numpy as np

from tipoff.bracket.pool.rivals import exit_chances
from tipoff.bracket.pool.sample import Pool
from tipoff.bracket.tree import Floats, Integers

TEAMS_A_QUARTER = 8  # the most promising of each region, from which Final Fours are made
CROWDING = (0.4, 0.7, 1.0)  # guesses at how fast a finish loses its worth as more rivals share it
BEST_FINISHES, CHAMPIONS = 90, 20  # kept for each guess: the best of all, and the best for each of so many champions
CONTRARIAN = (0.08, 0.16)  # how much further the early picks leave the crowd when e times as many share the finish
FORCED, BARRED = 1e3, -1e6  # against picks that are worth 1 at most
# Each way for the four quarters' winners to finish, as games won from the semifinals on.
FINISHES = np.array(
    [w for w in product(range(3), repeat=4) if sorted([sorted(w[:2]), sorted(w[2:])]) == [[0, 1], [0, 2]]]
)


def starts_for(pool: Pool) -> Integers:
    contest = pool.contest
    teams, wins, sharers = _finishes(pool)
    powers = np.outer(CONTRARIAN, np.log1p(sharers)).reshape(-1, 1, 1)
    teams, wins = (np.tile(table, (len(CONTRARIAN), 1)) for table in (teams, wins))
    worth = pool.expected * (pool.odds / pool.shares) ** powers
    tables = np.where(pool.allowed, worth / worth.max(axis=(1, 2), keepdims=True), BARRED)
    tables[np.arange(len(teams))[:, None], teams] += FORCED * (np.arange(contest.rounds) < wins[:, :, None])
    return np.unique(contest.best_brackets(tables), axis=0)


def _finishes(pool: Pool) -> tuple[Integers, Integers, Floats]:
    """[finish, quarter]: the slot that comes through, and its wins in all. Then the rivals who share each finish."""
    quarter = pool.contest.slots // 4
    allowed = np.column_stack([np.ones(len(pool.odds), bool), pool.allowed])  # by wins
    promise = np.where(allowed[:, -3], pool.odds[:, -2] ** 1.5 / pool.shares[:, -2] ** 0.5, -1).reshape(4, quarter)
    best = np.argsort(-promise, axis=1, kind="stable")[:, :TEAMS_A_QUARTER] + quarter * np.arange(4)[:, None]
    fours = np.stack(np.meshgrid(*best), axis=-1).reshape(-1, 4)
    teams = np.repeat(fours, len(FINISHES), axis=0)
    wins = np.tile(FINISHES, (len(fours), 1)) + pool.contest.rounds - 2
    legal = allowed[teams, wins].all(axis=1)
    teams, wins = teams[legal], wins[legal]

    # A trace of the shares keeps a played game from leaving its winner no way at all to lose.
    chance, share = (
        exit_chances(table)[wins, teams].prod(axis=1) for table in (pool.odds + 1e-9 * pool.shares, pool.shares)
    )
    champions = teams[wins == pool.contest.rounds]
    kept = []
    for crowding in CROWDING:
        ranked = np.argsort(-chance / (1 + pool.rivals * share) ** crowding, kind="stable")
        firsts = np.sort(np.unique(champions[ranked], return_index=True)[1])
        kept += [*ranked[:BEST_FINISHES], *ranked[firsts[:CHAMPIONS]]]
    return teams[np.unique(kept)], wins[np.unique(kept)], pool.rivals * share[np.unique(kept)]
