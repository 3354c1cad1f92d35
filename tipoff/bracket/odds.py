"""Exact round odds by dynamic programming over the tree, and tournaments drawn at random."""

import numpy as np

from tipoff.bracket.tree import OPENING, Floats, Integers, Tree

ROUNDING = 1e-12


def reach_odds(tree: Tree, chances: Floats | None = None) -> Floats:
    """[team, round]: the chance of playing in each round, and in the last column of winning the title."""
    chances = tree.chances if chances is None else chances
    opening = tree.meeting == OPENING
    reach = np.empty((len(tree.teams), tree.rounds + 1))
    reach[:, 0] = np.where(opening.any(axis=1), (chances * opening).sum(axis=1), 1)
    for round_ in range(tree.rounds):
        reach[:, round_ + 1] = _over_round(tree, reach, chances, round_)
    reach[reach > 1 - ROUNDING] = 1  # a certainty, which the sums miss by a hair
    return reach


def round_odds(tree: Tree, chances: Floats | None = None) -> Floats:
    """[team, round]: the chance of winning each round. The opening round has no column."""
    return reach_odds(tree, chances)[:, 1:]


def over_opponents(tree: Tree, reach: Floats, weights: Floats) -> Floats:
    """[team, round]: `weights[team, opponent]` summed over the round's opponents, each by the chance of that game."""
    return np.column_stack([_over_round(tree, reach, weights, round_) for round_ in range(tree.rounds)])


def _over_round(tree: Tree, reach: Floats, weights: Floats, round_: int) -> Floats:
    # The two sides of a game are independent, so the chance that two teams meet is the product of their own.
    return reach[:, round_] * ((weights * (tree.meeting == round_)) @ reach[:, round_])


def by_slot(tree: Tree, values: Floats) -> Floats:
    """Rows of teams summed into rows of slots."""
    return np.add.reduceat(values, [teams[0] for teams in tree.slot_teams])


def simulate(
    tree: Tree, count: int, random: np.random.Generator, chances: Floats | None = None
) -> tuple[Integers, Integers]:
    """The winning and the losing team of each game in `count` tournaments, both as [tournament, game]."""
    chances = tree.chances if chances is None else chances
    first, last = (np.array([teams[end] for teams in tree.slot_teams]) for end in (0, -1))
    alive = np.where(random.random((count, len(first))) < chances[first, last], first, last)
    winners, losers = [], []
    for _ in range(tree.rounds):
        top, bottom = alive[:, ::2], alive[:, 1::2]
        alive = np.where(random.random(top.shape) < chances[top, bottom], top, bottom)
        winners.append(alive)
        losers.append(top + bottom - alive)
    return np.hstack(winners), np.hstack(losers)
