"""How a bracket stands: its points so far, on average and at best, and its tiebreaker."""

import numpy as np
from msgspec import Struct

from tipoff.bracket.odds import by_slot, reach_odds
from tipoff.bracket.picks import OPEN, Picks, backed, chances_given, contenders, picked_team
from tipoff.bracket.scoring import Scoring
from tipoff.bracket.tree import OPENING, Tree


class Scorecard(Struct, frozen=True, kw_only=True):
    picked: int
    open: int  # games still to be played that have no pick
    right: int
    wrong: int
    points: float
    possible: float  # the highest final score that any run of results could give
    expected: float  # the average final score


def scorecard(tree: Tree, picks: Picks, scoring: Scoring) -> Scorecard:
    paid = scoring.pair_points(tree)
    values = scoring.expected_points(tree)
    picked = [game for game in tree.games if picks.slots[game.number] != OPEN]
    decided = [(picks.slots[game.number], tree.played[game.number]) for game in picked if game.number in tree.played]
    right = [pair for slot, pair in decided if tree.slot[pair[0]] == slot]
    return Scorecard(
        picked=len(picked),
        open=len(tree.games) - len(tree.played) - len(picked) + len(decided),
        right=len(right),
        wrong=len(decided) - len(right),
        points=float(sum(paid[pair] for pair in right)),
        possible=_most_possible(tree, picks, scoring),
        expected=float(sum(values[picks.slots[game.number], game.round] for game in picked)),
    )


def _most_possible(tree: Tree, picks: Picks, scoring: Scoring) -> float:
    """Over whole tournaments, since the upset bonuses of two picks may need different results."""
    paid = scoring.pair_points(tree)
    can_win = tree.with_results(np.ones_like(paid)) > 0
    best = np.array([-np.inf if tree.losses.get(team) == OPENING else 0.0 for team in range(len(tree.teams))])
    for round_ in range(tree.rounds):
        with_opponent = best + paid * backed(tree, picks, round_)[:, None]
        best = best + np.where(can_win & (tree.meeting == round_), with_opponent, -np.inf).max(axis=1)
    return float(best.max())


def tiebreaker(tree: Tree, picks: Picks) -> int:
    """The forecast combined score of this bracket's final, with the likeliest team on a side that is still open."""
    final = tree.games[-1]
    reach = by_slot(tree, reach_odds(tree, chances_given(tree, picks)))[:, final.round]
    a, b = (
        picked_team(tree, picks, max(side, key=lambda slot: reach[slot]) if slot == OPEN else slot)
        for slot, side in zip(contenders(tree, picks.slots, final), final.sides, strict=True)
    )
    return round(tree.matchup(a, b).total)
