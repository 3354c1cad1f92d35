"""Reading links of version 1: a fingerprint of the field, then one base-3 digit a game.

They name no teams, so only the field that they were made for can say what they mean. Games and sides are ordered by
their lowest team id.
"""

import hashlib

from tipoff.bracket.digits import DIGITS, value_of, written
from tipoff.bracket.named import Named, name
from tipoff.bracket.picks import OPEN, Picks, contenders
from tipoff.bracket.tree import Game, Tree, with_regions
from tipoff.forecast.field import pairings

VERSION = "1"
FINGERPRINT_LENGTH = 6


def read(tree: Tree, code: str) -> Named | None:
    """None for another field. The same field with other semifinals will do, as those may have been a guess."""
    for regions in pairings(tree.field.regions):
        paired = with_regions(tree, regions)
        if code.startswith(start := prefix(paired)):
            return name(paired, _picks(paired, code.removeprefix(start)))
    return None


def prefix(tree: Tree) -> str:
    """The start that every such link to this field shares."""
    games = [sorted(sides) for _, sides in _in_order(tree)]
    described = repr((tree.forecast.league.code, tree.forecast.season, games))
    return VERSION + written(int.from_bytes(hashlib.sha256(described.encode()).digest()), FINGERPRINT_LENGTH)


def _picks(tree: Tree, text: str) -> Picks:
    pairs = sorted((teams for teams in tree.slot_teams if len(teams) == 2), key=lambda pair: tree.teams[pair[0]].id)
    count, number = len(pairs) + len(tree.games), value_of(text)
    if not len(DIGITS) ** (len(text) - 1) < 3**count <= len(DIGITS) ** len(text) or number >= 3**count:
        raise ValueError("not one digit a game")
    digits = [number // 3**place % 3 for place in range(count)]
    slots = [OPEN] * len(tree.games)
    for (game, (top, bottom)), digit in zip(_in_order(tree), digits[len(pairs) :], strict=True):
        if digit:
            slots[game.number] = contenders(tree, slots, game)[(digit == 2) != (bottom < top)]
    return Picks(tuple(slots), frozenset(pair[digit - 1] for pair, digit in zip(pairs, digits, strict=False) if digit))


def _in_order(tree: Tree) -> list[tuple[Game, list[list[int]]]]:
    """The games as a code lists them, each with the team ids on its two sides."""
    ids = [team.id for team in tree.teams]

    def side(slots: range) -> list[int]:
        return sorted(ids[tree.slot_teams[slots[0]][0] : tree.slot_teams[slots[-1]][-1] + 1])

    games = [(game, list(map(side, game.sides))) for game in tree.games]
    return sorted(games, key=lambda listed: (listed[0].round, min(listed[1])))
