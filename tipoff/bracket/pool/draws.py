"""Tournaments drawn with a lean toward chosen picks, with the weights that undo the lean.

An entry wins a big pool only in the rare tournaments that go its way. Drawing those more often is what lets a few
thousand of them measure a chance of one in ten thousand.
"""

from collections.abc import Sequence

import numpy as np

from tipoff.bracket.pool.contest import Contest
from tipoff.bracket.tree import Floats, Integers


def draw_from_the_top(
    champion: Floats, beaten: Sequence[Floats], count: int, random: np.random.Generator
) -> tuple[Integers, Integers]:
    """Winners and losers, [draw, game]: first a champion, then whom it beat in the final, and so on down.

    `beaten[round][a, b]` is in proportion to the chance that b was the loser, given that a won in that round.
    """
    alive = random.choice(len(champion), (count, 1), p=champion / champion.sum())
    winners, losers = [], []
    for weights in reversed(beaten):
        options = np.argsort(-weights, axis=1, kind="stable")[:, : (weights > 0).sum(axis=1).max()]
        running = np.take_along_axis(weights, options, axis=1).cumsum(axis=1)
        mark = random.random(alive.shape) * running[:, -1].take(alive)
        choice = alive * options.shape[1]
        for column in running.T[:-1]:
            choice += mark > column.take(alive)
        lost = options.take(choice)
        winners.append(alive)
        losers.append(lost)
        # Teams are numbered from the top of the bracket down.
        alive = np.stack([np.minimum(alive, lost), np.maximum(alive, lost)], axis=2).reshape(count, -1)
    return np.hstack(winners[::-1]), np.hstack(losers[::-1])


class Lean:
    """The tournaments' chances, each multiplied by exp of the sum of `pull[slot, round]` over its winners."""

    def __init__(self, contest: Contest, pull: Floats) -> None:
        self.beaten = []
        self.champion = contest.entering
        for round_ in range(contest.rounds):
            self.beaten.append(contest.chances * (contest.meeting == round_) * self.champion)
            self.champion = self.champion * self.beaten[-1].sum(axis=1) * np.exp(pull[contest.slot, round_])
        self.log_total = np.log(self.champion.sum())


def draw_leaning(
    contest: Contest, pulls: Sequence[Floats], count: int, random: np.random.Generator
) -> tuple[Integers, Integers, Floats]:
    """Winners, losers and weights of tournaments drawn evenly from each pull. A weighted mean is unbiased."""
    leans = [Lean(contest, pull) for pull in pulls]
    each = -(-count // len(leans))
    drawn = [draw_from_the_top(lean.champion, lean.beaten, each, random) for lean in leans]
    winners, losers = (np.vstack(part) for part in zip(*drawn, strict=True))
    pulled = contest.table(contest.slot[winners]) @ np.array([pull.ravel() for pull in pulls], np.float32).T
    return winners, losers, 1 / np.exp(pulled - np.array([lean.log_total for lean in leans])).mean(axis=1)
