"""The rivals: brackets that reproduce the public's pick shares, and the exact distribution of their scores.

A rival picks a champion by the title shares. Each game's loser is then drawn from its own half of that game, by the
share of the public that has a team going exactly that far. No distribution with the same shares assumes less.

Given a tournament, such a rival's score has a generating function that multiplies up the tree. Inverting it gives the
chance of every score, however far out in the tail, without drawing a single rival.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tipoff.bracket.pool.contest import Contest, Singles
from tipoff.bracket.pool.draws import draw_from_the_top
from tipoff.bracket.tree import Floats, Integers

MOST_CELLS = 320  # a wider range of scores is grouped into this many
CHEAP_FREQUENCIES = 256
VALUES_AT_ONCE = 1 << 17  # keeps the working arrays in the processor's cache
PROBES = 12  # tournaments on which every frequency is tried, to learn which of them matter
TAIL_ERRORS = (0.001, 0.1)  # in the number of rivals above a middling score: wanted while it is cheap, and needed

Waves = NDArray[np.complexfloating]


def exits(shares: Floats) -> Floats:
    """[wins, slot]: among the slots that could be a game's loser after that many wins, the chance of this one."""
    reach = np.column_stack([np.ones(len(shares)), shares, np.zeros(len(shares))]).T
    blocks = [stops.reshape(-1, 1 << wins) for wins, stops in enumerate(reach[:-1] - reach[1:])]
    return np.array([(block / block.sum(axis=1, keepdims=True)).ravel() for block in blocks])


def draw_rivals(shares: Floats, count: int, random: np.random.Generator) -> Integers:
    """[rival, game]: the slots picked."""
    slots = np.arange(len(shares))
    meetings = [1.0 * ((slots[:, None] ^ slots) >> round_ == 1) for round_ in range(shares.shape[1])]
    return draw_from_the_top(meetings, list(exits(shares)[:, None]), count, random)[0]


@dataclass(frozen=True)
class Merges:
    """One round's distinct ways for a part of the bracket to have gone, each made of two from the round before."""

    winning_half: Integers
    losing_half: Integers
    winner: Integers
    amounts: Integers  # the distinct points that the round's games pay
    amount: Integers  # which of them each merge pays


def rival_tails(
    contest: Contest, shares: Floats, winners: Integers, points: Integers, rivals: int
) -> tuple[Singles, int]:
    """[tournament, cell]: the chance that a rival scores at least `cell * width`; and that width.

    `winners` are slots and `points` whole numbers, both [tournament, game]. The last column is zero. The number of
    `rivals` sets only how precise the top of the tail must be.
    """
    highest = int(points.sum(axis=1).max())
    width = highest // MOST_CELLS + 1
    period = (highest + 1) | 1  # odd, so that every frequency but the first has a mirror image
    edges = np.minimum(np.arange(highest // width + 2) * width, period)
    # The real part magnifies the high scores, which moves rounding error down to scores that win nothing.
    rates = (np.log1p(rivals) - 2j * np.pi * np.arange(period // 2 + 1)) / period
    leaving = exits(shares).astype(np.float32)

    def transform(rows: slice, rates: Waves) -> Waves:
        merges, finals = _merges(contest, winners[rows], points[rows])
        waves = np.empty((len(finals), len(rates)), np.complex64)
        step = max(8, VALUES_AT_ONCE // max(len(merge.winner) for merge in merges))
        for start in range(0, len(rates), step):
            waves[:, start : start + step] = _transform(leaving, merges, rates[start : start + step])[finals]
        return waves

    # Most high frequencies are too faint to matter. Leave out as many as the allowed error covers.
    sums = np.where(rates.imag, 2, 1) / (period * (1 - np.exp(-rates)))
    probe = np.abs(transform(slice(None, None, len(winners) // PROBES + 1), rates)).astype(float)
    errors = ((probe / probe[:, :1] * np.abs(sums)) ** 2).mean(axis=0)
    ranked = np.argsort(errors, kind="stable")
    left_out = rivals * np.sqrt(errors[ranked].cumsum())
    wanted, needed = ((left_out > error).sum() for error in TAIL_ERRORS)
    kept = ranked[-max(needed, min(wanted, CHEAP_FREQUENCIES)) :]

    # The inverse transform, already summed over the scores from each edge up.
    inverse = sums[kept, None] * (np.exp(-np.outer(rates[kept], edges)) - np.exp(-rates[kept, None] * period))
    basis = np.stack([inverse.real, -inverse.imag], axis=1).reshape(-1, len(edges)).astype(np.float32)
    tails = transform(slice(None), rates[kept]).view(np.float32) @ basis
    return np.clip(tails, 0, 1, out=tails), width


def _merges(contest: Contest, winners: Integers, points: Integers) -> tuple[list[Merges], Integers]:
    """Each round's merges, and which of the last round's each tournament is. A repeated part is worked out once."""
    merges = []
    parts = np.broadcast_to(np.arange(contest.slots), (len(winners), contest.slots))
    kinds, values = contest.slots, int(points.max()) + 1
    for round_ in range(contest.rounds):
        games = contest.game_rounds == round_
        won, paid = winners[:, games], points[:, games]
        top, bottom = parts[:, ::2], parts[:, 1::2]
        winning = np.where(won >> round_ & 1, bottom, top)
        losing = top + bottom - winning
        distinct, parts = np.unique((winning * kinds + losing) * values + paid, return_inverse=True)
        parts = parts.reshape(won.shape)
        winner = np.empty(len(distinct), np.int64)
        winner[parts] = won
        halves, (amounts, amount) = distinct // values, np.unique(distinct % values, return_inverse=True)
        merges.append(Merges(halves // kinds, halves % kinds, winner, amounts, amount))
        kinds = len(distinct)
    return merges, parts[:, 0]


def _transform(leaving: Singles, merges: list[Merges], rates: Waves) -> Waves:
    """[distinct tournament, rate]: the mean of exp(rate * score) over rivals."""
    # totals[k]: over rivals whose pick from this part goes on to win k more games. leader: given the real winner.
    totals: Waves = np.repeat(leaving[:, :, None], len(rates), axis=2).astype(np.complex64)
    leader: Waves = np.ones_like(totals[0])
    for round_, merge in enumerate(merges):
        turns = np.exp(np.outer(merge.amounts, rates)).astype(np.complex64)
        winning, losing = totals.take(merge.winning_half, axis=1), totals.take(merge.losing_half, axis=1)
        unpaid = leader.take(merge.winning_half, axis=0)
        unpaid *= losing[0]
        leader = turns.take(merge.amount, axis=0)
        leader *= unpaid
        gain = np.subtract(leader, unpaid, out=unpaid)
        totals = winning[1:]
        totals *= losing[0]
        losing[1:] *= winning[0]
        totals += losing[1:]
        totals += np.multiply(leaving[round_ + 1 :, merge.winner, None], gain, out=losing[1:])
    return totals[0]
