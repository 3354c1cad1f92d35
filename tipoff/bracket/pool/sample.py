"""A set of simulated tournaments, ready to say what any bracket would win in each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tipoff.bracket.pool.contest import Contest, Flags, Singles
from tipoff.bracket.pool.draws import Leans, draw_leaning
from tipoff.bracket.pool.prizes import Prizes
from tipoff.bracket.pool.rivals import rival_tails
from tipoff.bracket.tree import Floats, Integers

# These three set only how fast the simulation's error falls, never what it converges to.
LEAN = 0.62
RIVALS_WITHOUT_LEAN = 5
STRONGEST_PULL = 16.0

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

    def pulls(self, brackets: Integers) -> Floats:
        """For each bracket, a lean toward the tournaments in which it gains on the crowd: harder the rarer a prize is.

        About a quarter of the pulls are zero, which keeps any one tournament's weight small.
        """
        picked = self.contest.table(brackets).reshape(-1, *self.shares.shape)
        leads = (picked - self.shares) * self.expected / np.maximum(self.odds, 1e-12)
        leads /= np.maximum(np.abs(leads).max(axis=(1, 2), keepdims=True), 1e-12)
        wanted = LEAN * np.log(self.rivals / len(self.contest.prizes) / RIVALS_WITHOUT_LEAN)
        scales = np.full((len(leads), 1, 1), STRONGEST_PULL / 2)
        for step in STRONGEST_PULL / 4 * 0.5 ** np.arange(6):
            here, near = (Leans(self.contest, factor * scales * leads).log_totals for factor in (1, 1.01))
            divergence = (near - here) / 0.01 - here  # from the true chances, in nats
            scales += np.where(divergence < wanted, step, -step)[:, None, None]
        leaning = np.repeat(scales * leads, 3 if len(leads) == 1 else 1, axis=0)
        return np.concatenate([leaning, np.zeros((max(1, len(leaning) // 3), *self.shares.shape))])


class Sample:
    def __init__(self, pool: Pool, pulls: Floats, count: int, random: np.random.Generator) -> None:
        self.pool = pool
        contest = pool.contest
        winners, losers, weights = draw_leaning(contest, pulls, count, random)
        self.weights = (weights / len(weights)).astype(np.float32)[:, None]
        self.tosses = random.random((len(weights), pool.entries), np.float32)  # settle ties among your own entries
        self.earnings = contest.earnings(winners, losers)
        points = contest.points[winners, losers].astype(np.int64)
        self.tails, self.width = rival_tails(contest, pool.shares, contest.slot[winners], points, pool.rivals)

    def cells(self, scores: Singles) -> Integers:
        return (scores if self.width == 1 else (scores + 0.5) / self.width).astype(np.int64)

    def scored(self, brackets: Integers) -> Integers:
        """[tournament, bracket]: the cell of each score."""
        table = self.pool.contest.table(brackets)
        used = table.any(axis=0)
        return self.cells(self.earnings[used].T @ table[:, used].T)

    def paid(self, prizes: Prizes, cells: Integers) -> Singles:
        """[tournament, entry]: the weighted prize of each of several entries in one pool."""
        tosses = self.tosses[:, : cells.shape[1]]
        ahead = np.argsort(tosses - cells, axis=1).argsort(axis=1)
        tied = (cells[:, :, None] == cells[:, None]).sum(axis=2) > 1
        return prizes.expected(ahead, *self._standings(cells, tosses, tied)) * self.weights

    def added(self, held: Integers, cells: Integers) -> Singles:
        """[tournament, option]: the weighted prize that one more entry, in `cells`, adds to those in `held`."""
        leaders, settled = self._leaders(held)
        tied = np.zeros(cells.shape, bool)
        for leader in leaders.T:
            tied |= cells == leader[:, None]
        best, worst = self._standings(cells, self.tosses[:, held.shape[1], None], tied)
        return self.pool.prizes.added(best, worst, settled) * self.weights

    def added_by_cell(self, held: Integers) -> Singles:
        """`added` for every cell."""
        leaders, settled = self._leaders(held)
        best, worst = self.tails[:, 1:], self.tails[:, :-1]
        values = np.empty_like(best)
        for start in range(0, len(values), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            values[rows] = self.pool.prizes.added(best[rows], worst[rows], settled[rows]) * self.weights[rows]
        np.put_along_axis(values, leaders, self.added(held, leaders), axis=1)
        return values

    def _leaders(self, held: Integers) -> tuple[Integers, Singles]:
        """The cells and standings of the held entries that could be in the money, best first."""
        keys = np.sort(self.tosses[:, : held.shape[1]].astype(float) - held, axis=1)[:, : self.pool.prizes.paying]
        cells = -np.floor(keys).astype(np.int64)
        return cells, self._standings(cells, (keys + cells).astype(np.float32), np.ones(cells.shape, bool))[0]

    def _standings(self, cells: Integers, tosses: Singles, tied: Flags) -> tuple[Singles, Singles]:
        """The range of each score's standing. Where your own entries tie, a toss puts each at one point of it."""
        places = cells + np.arange(0, self.tails.size, self.tails.shape[1])[:, None]
        best, worst = self.tails.take(places + 1), self.tails.take(places)
        tossed = best + tosses * (worst - best)
        return np.where(tied, tossed, best), np.where(tied, tossed, worst)
