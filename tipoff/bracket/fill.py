"""Finish a bracket. The picks already made stay, and so do played games."""

from typing import Literal

import numpy as np

from tipoff.bracket.picks import OPEN, Picks, chances_given, winner
from tipoff.bracket.scoring import Scoring
from tipoff.bracket.tree import Floats, Tree

Method = Literal["favorites", "favourites", "points", "random"]


def fill(tree: Tree, picks: Picks, method: Method, scoring: Scoring, seed: int | None = None) -> Picks:
    if method == "random":
        return fill_at_random(tree, picks, np.random.default_rng(seed))
    return fill_most_points(tree, picks, scoring) if method == "points" else fill_favorites(tree, picks)


def fill_favorites(tree: Tree, picks: Picks) -> Picks:
    """In each open game, the team that the forecast favors against the opponent this bracket gives it."""
    return _game_by_game(tree, picks, np.full(len(tree.slot_teams) + len(tree.games), 0.5))


def fill_at_random(tree: Tree, picks: Picks, random: np.random.Generator) -> Picks:
    """Each open game drawn with the forecast's chance."""
    return _game_by_game(tree, picks, random.random(len(tree.slot_teams) + len(tree.games)))


def fill_most_points(tree: Tree, picks: Picks, scoring: Scoring) -> Picks:
    """The completion with the highest expected score, exactly."""
    values = scoring.expected_points(tree)
    # best[game][slot]: the most that the games up to this one are worth with that slot winning it
    best: list[dict[int, float]] = []
    for game in tree.games:
        sides = [best[feeder] for feeder in game.feeders] if game.feeders else [{slot: 0.0} for slot in game.slots]
        fixed = tree.real_winners.get(game.number, picks.slots[game.number])
        worth = {
            slot: total + beaten + values[slot, game.round]
            for side, beaten in ((sides[0], max(sides[1].values())), (sides[1], max(sides[0].values())))
            for slot, total in side.items()
        }
        # A pick that has since lost is in no side, and stays all the same.
        best.append(worth if fixed == OPEN else {fixed: worth.get(fixed, 0.0)})
    slots = [OPEN] * len(tree.games)
    for game in reversed(tree.games):
        options = best[game.number]
        if slots[game.number] not in options:
            slots[game.number] = max(options, key=options.__getitem__)
        for feeder in game.feeders or ():
            slots[feeder] = slots[game.number]
    for number in tree.played:
        slots[number] = picks.slots[number]
    return Picks(tuple(slots), fill_favorites(tree, picks).opening)


def _game_by_game(tree: Tree, picks: Picks, thresholds: Floats) -> Picks:
    """The top team takes each open game in which its chance reaches the threshold: one a slot, then one a game."""
    chances = chances_given(tree, picks)
    teams = [
        pair[0] if chances[pair[0], pair[-1]] >= threshold else pair[-1]
        for pair, threshold in zip(tree.slot_teams, thresholds, strict=False)
    ]
    out = tree.losses
    undecided = {team for slot, team in enumerate(teams) if len(tree.slot_holders(slot)) == 2}
    slots = list(picks.slots)
    for game, threshold in zip(tree.games, thresholds[len(teams) :], strict=True):
        if winner(tree, slots, game.number) == OPEN:
            top, bottom = (tree.real_winners.get(at, slots[at]) for at in game.feeders) if game.feeders else game.slots
            a, b = teams[top], teams[bottom]
            top_wins = b in out if (a in out) != (b in out) else chances[a, b] >= threshold
            slots[game.number] = top if top_wins else bottom
    return Picks(tuple(slots), picks.opening | undecided)
