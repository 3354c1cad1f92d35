"""Pick shares: [slot, round], the part of the public that has each slot winning each round."""

from collections.abc import Collection

import numpy as np

from tipoff.bracket.tree import Floats, Tree

SUREST = 1e-4  # no pick is impossible or certain


def settled_shares(tree: Tree, shares: Floats, favorites: Collection[int] = (), boost: float = 1) -> Floats:
    """The nearest shares that real brackets could have: each game's add up to 1, and each team's fall by round.

    The odds of picking a favorite slot in each of its games are multiplied by `boost`. Played games are known to all.
    """
    floored = np.maximum(shares, SUREST * 0.1 ** np.arange(tree.rounds))
    onward = np.clip(floored / np.column_stack([np.ones(len(shares)), floored[:, :-1]]), SUREST, 1 - SUREST)
    odds = onward / (1 - onward)
    odds[list(favorites)] *= boost
    for number, (winner, _) in tree.played.items():
        game = tree.games[number]
        odds[game.slots, game.round] = SUREST
        odds[tree.slot[winner], game.round] = 1 / SUREST
    settled = [np.ones(len(shares))]
    for round_ in range(tree.rounds):
        arriving, own = (column.reshape(-1, 2 << round_) for column in (settled[-1], odds[:, round_]))
        # Scale each game's odds together until it has exactly one winner.
        scale = np.zeros((len(own), 1))
        for step in 16 * 0.5 ** np.arange(50):
            winning = arriving / (1 + np.exp(-scale) / own)
            scale += step * np.sign(1 - winning.sum(axis=1, keepdims=True))
        settled.append(winning.ravel())
    return np.column_stack(settled[1:])
