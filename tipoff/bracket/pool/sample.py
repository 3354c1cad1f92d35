"""An importance sample of tournaments, ready to say what any bracket would win in each.

A score is held as its bin, and its "tail" is the chance that any one rival finishes above it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tipoff.bracket.pool.contest import Contest, Flags, Singles
from tipoff.bracket.pool.importance import Tilted, draw_tilted
from tipoff.bracket.pool.prizes import Prizes
from tipoff.bracket.pool.rivals import rival_tails
from tipoff.bracket.tree import Floats, Integers

# These set only how fast the simulation's error falls, never what it converges to. A prize with chance p is best
# measured by a proposal about log(1 / p) nats from the truth, in Kullback-Leibler divergence.
DIVERGENCE_SHARE = 0.62  # of that distance. Rivals' luck, which is never simulated, covers the rest
RIVALS_WITHOUT_TILT = 5  # for each prize. With fewer, a win is common enough for plain Monte Carlo
STRONGEST_TILT = 16.0  # in log odds, on any one pick
BISECTIONS = 6  # find the tilt's strength to 1/128 of that
TILTED_PER_PLAIN = 3  # a defensive mixture: the untilted quarter keeps every tournament's weight small

ROWS_AT_ONCE = 256  # keeps the working arrays in the processor's cache


@dataclass(frozen=True, eq=False)
class Pool:
    """A contest and who is in it."""

    contest: Contest
    shares: Floats  # [slot, round]: of the rivals who make each pick
    odds: Floats  # [slot, round]: that each pick comes true
    expected: Floats  # [slot, round]: the points that each pick earns on average
    allowed: Flags  # [slot, round]: the picks that the locks leave open
    rivals: int
    entries: int

    @cached_property
    def prizes(self) -> Prizes:
        return Prizes(self.contest.prizes, self.rivals, self.entries)

    def tilts(self, brackets: Integers) -> Floats:
        """[proposal, slot, round]: for each bracket, a tilt toward the results that put it ahead of the crowd."""
        picked = self.contest.table(brackets).reshape(-1, *self.shares.shape)
        leads = (picked - self.shares) * self.expected / np.maximum(self.odds, 1e-12)  # points, if the pick comes true
        leads /= np.maximum(np.abs(leads).max(axis=(1, 2), keepdims=True), 1e-12)
        wanted = DIVERGENCE_SHARE * np.log(self.rivals / len(self.contest.prizes) / RIVALS_WITHOUT_TILT)
        strength = np.full((len(leads), 1, 1), STRONGEST_TILT / 2)
        for step in STRONGEST_TILT / 4 * 0.5 ** np.arange(BISECTIONS):
            # With K the log normalizer, the divergence at strength t is t K'(t) - K(t), here by a finite difference.
            here, near = (Tilted(self.contest, factor * strength * leads).log_normalizers for factor in (1, 1.01))
            strength += np.where((near - here) / 0.01 - here < wanted, step, -step)[:, None, None]
        tilted = np.repeat(strength * leads, TILTED_PER_PLAIN if len(leads) == 1 else 1, axis=0)
        return np.concatenate([tilted, np.zeros((max(1, len(tilted) // TILTED_PER_PLAIN), *self.shares.shape))])


class Sample:
    def __init__(self, pool: Pool, tilts: Floats, count: int, random: np.random.Generator) -> None:
        self.pool, contest = pool, pool.contest
        winners, losers, weights = draw_tilted(contest, tilts, count, random)
        self.winners = winners
        self.weights = (weights / len(weights)).astype(np.float32)[:, None]
        self.tosses = random.random((len(weights), pool.entries), np.float32)  # settle ties among your own entries
        self.earnings = contest.earnings(winners, losers)
        points = contest.points[winners, losers].astype(np.int64)
        self.tails, self.width = rival_tails(contest, pool.shares, contest.slot[winners], points, pool.rivals)

    def bins(self, scores: Singles) -> Integers:
        return (scores if self.width == 1 else (scores + 0.5) / self.width).astype(np.int64)

    def scored(self, brackets: Integers) -> Integers:
        """[tournament, bracket]: the bin of each score."""
        table = self.pool.contest.table(brackets)
        used = table.any(axis=0)
        return self.bins(self.earnings[used].T @ table[:, used].T)

    def paid(self, prizes: Prizes, bins: Integers) -> Singles:
        """[tournament, entry]: the weighted prize of each of several entries in one pool."""
        tosses = self.tosses[:, : bins.shape[1]]
        ahead = np.argsort(tosses - bins, axis=1).argsort(axis=1)
        tied = (bins[:, :, None] == bins[:, None]).sum(axis=2) > 1
        return prizes.expected(ahead, *self._tail_range(bins, tosses, tied)) * self.weights

    def added(self, held: Integers, bins: Integers) -> Singles:
        """[tournament, option]: the weighted prize that one more entry, scoring `bins`, adds to those in `held`."""
        leaders, their_tails = self._leaders(held)
        tied = (bins == leaders.T[:, :, None]).any(axis=0)
        best, worst = self._tail_range(bins, self.tosses[:, held.shape[1], None], tied)
        return self.pool.prizes.added(best, worst, their_tails) * self.weights

    def added_by_bin(self, held: Integers) -> Singles:
        """`added` for every bin."""
        leaders, their_tails = self._leaders(held)
        best, worst = self.tails[:, 1:], self.tails[:, :-1]
        values = np.empty_like(best)
        for start in range(0, len(values), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            values[rows] = self.pool.prizes.added(best[rows], worst[rows], their_tails[rows]) * self.weights[rows]
        np.put_along_axis(values, leaders, self.added(held, leaders), axis=1)
        return values

    def _leaders(self, held: Integers) -> tuple[Integers, Singles]:
        """The bins and tails of the held entries that could be in the money, best first."""
        keys = np.sort(self.tosses[:, : held.shape[1]].astype(float) - held, axis=1)[:, : self.pool.prizes.paying]
        bins = -np.floor(keys).astype(np.int64)
        return bins, self._tail_range(bins, (keys + bins).astype(np.float32), np.ones(bins.shape, bool))[0]

    def _tail_range(self, bins: Integers, tosses: Singles, tied: Flags) -> tuple[Singles, Singles]:
        """Each score's tail on winning and on losing every tie. A toss puts your own tied entries between the two."""
        places = bins + np.arange(0, self.tails.size, self.tails.shape[1])[:, None]
        best, worst = self.tails.take(places + 1), self.tails.take(places)
        tossed = best + tosses * (worst - best)
        return np.where(tied, tossed, best), np.where(tied, tossed, worst)
