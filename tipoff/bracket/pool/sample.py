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
TAIL_ERROR = 0.004  # allowed in the expected number of rivals ahead of an entry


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
        tolerance = TAIL_ERROR / pool.rivals
        self.tails, self.width = rival_tails(contest, pool.shares, contest.slot[winners], points, tolerance)

    def cells(self, scores: Singles) -> Integers:
        return (scores if self.width == 1 else (scores + 0.5) / self.width).astype(np.int64)

    def standings(self, brackets: Integers, entry: int | None = None) -> Singles:
        """[tournament, bracket]: the chance that any one rival finishes above the bracket.

        The brackets are the entries in order, or else alternatives for one `entry`.
        """
        tosses = self.tosses[:, : len(brackets)] if entry is None else self.tosses[:, entry, None]
        cells = self.cells(self.earnings @ self.pool.contest.table(brackets).T)
        level, above = (np.take_along_axis(self.tails, cells + step, axis=1) for step in (0, 1))
        return above + tosses * np.maximum(level - above, 0)

    def values(self, held: Integers) -> Singles:
        """[tournament, cell]: the weighted prize that one more entry adds to those `held`, by its score."""
        level, above = self.tails[:, :-1], self.tails[:, 1:]
        toss = self.tosses[:, len(held), None]
        return self.pool.prizes.added(above + toss * (level - above), self.standings(held)) * self.weights[:, None]
