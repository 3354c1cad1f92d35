"""The rivals: brackets that reproduce the public's pick shares, and the distribution of their scores.

Rivals follow the maximum-entropy distribution with those shares, the one that assumes nothing else. A rival picks a
champion by the title shares, then each game's loser by the share of the public that has a team going exactly that far.

Given a tournament, the moment-generating function (MGF) of a rival's score, E[exp(z * score)], is found by dynamic
programming up the bracket. Fourier inversion then gives the chance of every score, so no rival is ever drawn.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tipoff.bracket.pool.contest import Contest, Singles
from tipoff.bracket.tree import Floats, Integers

MOST_BINS = 320  # a wider range of scores is grouped into this many bins. ESPN's scoring has 193 scores
VALUES_AT_ONCE = 1 << 17  # keeps the working arrays in the processor's cache
# The Fourier series is truncated. Its error is counted in rivals wrongly placed above or below a middling score.
PILOT_TOURNAMENTS = 12  # on which every frequency is tried, to learn which of them matter
WANTED_ERROR, CHEAP_FREQUENCIES = 0.001, 256  # aim for this error while it takes no more frequencies than this
LARGEST_ERROR = 0.1  # and never pass this one, however many it takes

Complexes = NDArray[np.complexfloating]


def exit_chances(shares: Floats) -> Floats:
    """[wins, slot]: among the slots that could be a game's loser after that many wins, the chance of this one."""
    reach = np.column_stack([np.ones(len(shares)), shares, np.zeros(len(shares))]).T
    blocks = [stops.reshape(-1, 1 << wins) for wins, stops in enumerate(reach[:-1] - reach[1:])]
    return np.array([(block / block.sum(axis=1, keepdims=True)).ravel() for block in blocks])


@dataclass(frozen=True)
class Subtrees:
    """The distinct ways in which a round's games, with all the games that feed them, went in some tournaments."""

    winning_half: Integers  # which of the round before's subtrees the winner came from
    losing_half: Integers
    winner: Integers
    point_values: Integers  # the distinct points that the round's games pay
    point_value: Integers  # which of them each subtree's last game pays


def rival_tails(
    contest: Contest, shares: Floats, winners: Integers, points: Integers, rivals: int
) -> tuple[Singles, int]:
    """[tournament, bin]: the tail probability that a rival scores at least `bin * width`; and that width.

    `winners` are slots and `points` whole numbers, both [tournament, game]. The last column is zero. The number of
    `rivals` sets only how precise the top of the tail must be.
    """
    highest = int(points.sum(axis=1).max())
    width = highest // MOST_BINS + 1
    period = (highest + 1) | 1  # odd, so that every frequency but the first has a conjugate, which need not be computed
    edges = np.minimum(np.arange(highest // width + 2) * width, period)
    # The real part is an exponential tilt. It magnifies high scores, so rounding error falls on those that win nothing.
    z = (np.log1p(rivals) - 2j * np.pi * np.arange(period // 2 + 1)) / period
    exits = exit_chances(shares).astype(np.float32)

    def mgf(rows: slice, z: Complexes) -> Complexes:
        rounds, finals = _subtrees(contest, winners[rows], points[rows])
        step = max(8, VALUES_AT_ONCE // max(len(subtrees.winner) for subtrees in rounds))
        return np.hstack([_mgf(exits, rounds, z[start : start + step])[finals] for start in range(0, len(z), step)])

    # Each frequency's coefficient in a tail probability: the inverse transform, summed as a geometric series.
    coefficients = np.where(z.imag, 2, 1) / (period * (1 - np.exp(-z)))
    pilot = np.abs(mgf(slice(None, None, len(winners) // PILOT_TOURNAMENTS + 1), z)).astype(float)
    power = ((pilot / pilot[:, :1] * np.abs(coefficients)) ** 2).mean(axis=0)
    faintest = np.argsort(power, kind="stable")
    error_if_dropped = rivals * np.sqrt(power[faintest].cumsum())
    wanted, needed = ((error_if_dropped > error).sum() for error in (WANTED_ERROR, LARGEST_ERROR))
    kept = faintest[-max(needed, min(wanted, CHEAP_FREQUENCIES)) :]

    inverse = coefficients[kept, None] * (np.exp(-np.outer(z[kept], edges)) - np.exp(-z[kept, None] * period))
    real_part = np.stack([inverse.real, -inverse.imag], axis=1).reshape(-1, len(edges)).astype(np.float32)
    tails = mgf(slice(None), z[kept]).view(np.float32) @ real_part
    return np.clip(tails, 0, 1, out=tails), width


def _subtrees(contest: Contest, winners: Integers, points: Integers) -> tuple[list[Subtrees], Integers]:
    """Each round's subtrees, and which of the last round's each tournament is. A repeated one is worked out once."""
    rounds = []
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
        halves, paying = divmod(distinct // values, kinds), np.unique(distinct % values, return_inverse=True)
        rounds.append(Subtrees(halves[0], halves[1], winner, paying[0], paying[1]))
        kinds = len(distinct)
    return rounds, parts[:, 0]


def _mgf(exits: Singles, rounds: list[Subtrees], z: Complexes) -> Complexes:
    """[distinct tournament, z]: the mean of exp(z * score) over rivals. Products are made in place, for speed."""
    # Both are MGFs of the points scored within a subtree. `by_wins[k]` is for rivals whose pick to leave the subtree
    # wins k more games, and `if_right` for rivals who send on the team that really came through.
    by_wins: Complexes = np.repeat(exits[:, :, None], len(z), axis=2).astype(np.complex64)
    if_right: Complexes = np.ones_like(by_wins[0])
    for round_, game in enumerate(rounds):
        winning, losing = by_wins.take(game.winning_half, axis=1), by_wins.take(game.losing_half, axis=1)
        unpaid = if_right.take(game.winning_half, axis=0)
        unpaid *= losing[0]
        if_right = np.exp(np.outer(game.point_values, z)).astype(np.complex64).take(game.point_value, axis=0)
        if_right *= unpaid
        # A rival's pick comes from either half and knocks out the other half's. A right one also gains the points.
        gain = np.subtract(if_right, unpaid, out=unpaid)
        by_wins = winning[1:]
        by_wins *= losing[0]
        losing[1:] *= winning[0]
        by_wins += losing[1:]
        by_wins += np.multiply(exits[round_ + 1 :, game.winner, None], gain, out=losing[1:])
    return by_wins[0]
