"""Importance sampling of tournaments, by exponential tilting toward chosen picks.

An entry wins a big pool only in the rare tournaments that go its way. Drawing those more often is what lets a few
thousand of them measure a chance of one in ten thousand.
"""

import numpy as np

from tipoff.bracket.pool.contest import Contest
from tipoff.bracket.tree import Floats, Integers


def draw_from_the_top(
    meetings: list[Floats], arriving: list[Floats], count: int, random: np.random.Generator
) -> tuple[Integers, Integers]:
    """Winners and losers, [draw, game]: by ancestral sampling: a champion, whom it beat in the final, and so on.

    Each row of the tables in `arriving` is a way of drawing, used `count` times. Champions are in proportion to the
    last table, and the loser b to a winner a in proportion to `meetings[round][a, b] * arriving[round][row, b]`.
    """
    ways, teams = arriving[-1].shape
    rows = np.repeat(np.arange(ways), count)[:, None]
    running = arriving[-1].cumsum(axis=1)[rows[:, 0]]
    alive = (running < random.random(rows.shape) * running[:, -1:]).sum(axis=1, keepdims=True)
    winners, losers = [], []
    for meeting, weights in zip(meetings[::-1], arriving[-2::-1], strict=True):
        options = np.argsort(meeting == 0, axis=1, kind="stable")[:, : (meeting > 0).sum(axis=1).max()]
        running = (np.take_along_axis(meeting, options, axis=1) * weights[:, options]).cumsum(axis=2)
        *steps, total = np.ascontiguousarray(running.reshape(ways * teams, -1).T)
        places = rows * teams + alive
        mark = random.random(alive.shape) * total.take(places)
        choice = alive * options.shape[1]
        for step in steps:
            choice += mark > step.take(places)
        lost = options.take(choice)
        winners.append(alive)
        losers.append(lost)
        # Teams are numbered from the top of the bracket down.
        alive = np.stack([np.minimum(alive, lost), np.maximum(alive, lost)], axis=2).reshape(len(rows), -1)
    return np.hstack(winners[::-1]), np.hstack(losers[::-1])


class Tilted:
    """For each of `tilts[proposal, slot, round]`: the tournaments' chances, times exp of the tilts on their winners."""

    def __init__(self, contest: Contest, tilts: Floats) -> None:
        self.meetings = [contest.chances * (contest.meeting == round_) for round_ in range(contest.rounds)]
        self.arriving = [np.tile(contest.entering, (len(tilts), 1))]
        for round_, meeting in enumerate(self.meetings):
            here = self.arriving[-1]
            self.arriving.append(here * (here @ meeting.T) * np.exp(tilts[:, contest.slot, round_]))
        self.log_normalizers = np.log(self.arriving[-1].sum(axis=1))


def draw_tilted(
    contest: Contest, tilts: Floats, count: int, random: np.random.Generator
) -> tuple[Integers, Integers, Floats]:
    """Winners, losers and weights of tournaments drawn evenly from each proposal, weighted by the balance heuristic."""
    proposals = Tilted(contest, tilts)
    winners, losers = draw_from_the_top(proposals.meetings, proposals.arriving, -(-count // len(tilts)), random)
    log_ratios = contest.table(contest.slot[winners]) @ tilts.reshape(len(tilts), -1).T.astype(np.float32)
    return winners, losers, 1 / np.exp(log_ratios - proposals.log_normalizers).mean(axis=1)
