"""A set of simulated tournaments, ready to say what any bracket would win in each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tipoff.bracket.pool.contest import Contest, Flags, Singles
from tipoff.bracket.pool.draws import Lean, draw_leaning
from tipoff.bracket.pool.prizes import Prizes
from tipoff.bracket.pool.rivals import rival_tails
from tipoff.bracket.tree import Floats, Integers

# These three set only how fast the simulation's error falls, never what it converges to.
LEAN = 0.62
RIVALS_WITHOUT_LEAN = 5
STRONGEST_PULL = 16.0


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

    def pulls(self, brackets: Integers) -> list[Floats]:
        """A lean toward each bracket. About a quarter have none, which keeps any tournament's weight small."""
        leaning = [self._pull(bracket) for bracket in brackets] * (3 if len(brackets) == 1 else 1)
        return leaning + [np.zeros_like(self.shares)] * max(1, len(leaning) // 3)

    def _pull(self, bracket: Integers) -> Floats:
        """Toward tournaments in which the bracket gains on the crowd, and the harder the rarer a prize is."""
        picked = self.contest.table(bracket[None]).reshape(self.shares.shape)
        lead = (picked - self.shares) * self.expected / np.maximum(self.odds, 1e-12)
        lead /= max(np.abs(lead).max(), 1e-12)
        wanted = LEAN * np.log(self.rivals / len(self.contest.prizes) / RIVALS_WITHOUT_LEAN)
        low, high = 0.0, STRONGEST_PULL
        for _ in range(7):
            scale = (low + high) / 2
            here, near = (Lean(self.contest, factor * scale * lead).log_total for factor in (1, 1.01))
            divergence = (near - here) / 0.01 - here  # from the true chances, in nats
            low, high = (scale, high) if divergence < wanted else (low, scale)
        return lead * (low + high) / 2


class Sample:
    def __init__(self, pool: Pool, pulls: Sequence[Floats], count: int, random: np.random.Generator) -> None:
        self.pool = pool
        contest = pool.contest
        winners, losers, weights = draw_leaning(contest, pulls, count, random)
        self.weights = (weights / len(weights)).astype(np.float32)
        self.earnings = contest.earnings(winners, losers)
        self.tosses = random.random((len(weights), pool.entries), np.float32)  # settle each entry's ties
        points = contest.points[winners, losers].astype(np.int64)
        self.tails, self.width = rival_tails(contest, pool.shares, contest.slot[winners], points, pool.rivals)

    def cells(self, scores: Singles) -> Integers:
        return (scores if self.width == 1 else (scores + 0.5) / self.width).astype(np.int64)

    def scored(self, brackets: Integers) -> Integers:
        """[tournament, bracket]: the cell of each score."""
        return self.cells(self.earnings @ self.pool.contest.table(brackets).T)

    def paid(self, prizes: Prizes, cells: Integers) -> Singles:
        """[tournament, entry]: the weighted prize of each of several entries in one pool."""
        order = np.argsort(-cells, axis=1, kind="stable")
        same = np.diff(np.take_along_axis(cells, order, axis=1), axis=1, prepend=-1, append=-1) == 0
        tied = np.take_along_axis(same[:, 1:] | same[:, :-1], order.argsort(axis=1), axis=1)
        tosses = self.tosses[:, : cells.shape[1]]
        ahead = np.argsort(tosses - cells, axis=1, kind="stable").argsort(axis=1)
        return prizes.expected(ahead, *self._standings(cells, tosses, tied)) * self.weights[:, None]

    def added(self, held: Integers, cells: Integers | None = None) -> Singles:
        """[tournament, option]: the weighted prize that one more entry adds to those in the cells `held`.

        The options are `cells`, or else every cell.
        """
        count = held.shape[1]
        occupied = np.zeros((len(held), self.tails.shape[1] - 1), bool)
        np.put_along_axis(occupied, held, True, axis=1)
        tied = occupied if cells is None else np.take_along_axis(occupied, cells, axis=1)
        settled, _ = self._standings(held, self.tosses[:, :count], np.ones(held.shape, bool))
        best, worst = self._standings(cells, self.tosses[:, count, None], tied)
        return self.pool.prizes.added(best, worst, settled) * self.weights[:, None]

    def _standings(self, cells: Integers | None, tosses: Singles, tied: Flags) -> tuple[Singles, Singles]:
        """The range of each score's standing. Where your own entries tie, a toss puts each at one point of it."""
        best, worst = self.tails[:, 1:], self.tails[:, :-1]
        if cells is not None:
            best, worst = np.take_along_axis(best, cells, axis=1), np.take_along_axis(worst, cells, axis=1)
        if not tied.any():
            return best, worst
        tossed = best + tosses * (worst - best)
        return np.where(tied, tossed, best), np.where(tied, tossed, worst)
