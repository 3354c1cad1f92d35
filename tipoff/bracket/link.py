"""A whole bracket as a short code for a URL: a version, a fingerprint of the field, then one base-3 digit a game.

Games and sides are ordered by their lowest team id, so a code holds however the same field's regions are listed.
"""

import hashlib
import re
import string
from urllib.parse import parse_qs, urlsplit

from tipoff.bracket.picks import OPEN, Picks, contenders
from tipoff.bracket.tree import Game, Tree
from tipoff.errors import TipoffError

VERSION = "1"
DIGITS = string.digits + string.ascii_letters  # no punctuation for a chat app to trim
FINGERPRINT_LENGTH = 6
CODE = re.compile(rf"([0-9a-zA-Z])([0-9a-zA-Z]{{{FINGERPRINT_LENGTH}}})([0-9a-zA-Z]{{1,40}})")


class LinkError(TipoffError):
    """A link whose picks cannot be shown."""


class OtherFieldError(LinkError):
    """A link whose picks were made among other teams."""


def encode(tree: Tree, picks: Picks) -> str:
    pairs, games, fingerprint = _layout(tree)
    digits = [1 if first in picks.opening else 2 if second in picks.opening else 0 for first, second in pairs]
    for game, swapped in games:
        slot = int(picks.slots[game.number])
        digits.append(0 if slot == OPEN else 1 + ((slot in game.sides[1]) != swapped))
    number = sum(digit * 3**place for place, digit in enumerate(digits))
    return VERSION + fingerprint + _written(number, _width(len(digits)))


def decode(tree: Tree, link: str) -> Picks:
    """The picks in a code, or in a whole link that holds one as `picks=`."""
    pairs, games, fingerprint = _layout(tree)
    damaged = LinkError("This bracket link is damaged or cut short. Copy the whole link again.")
    try:
        found = CODE.fullmatch(parse_qs(urlsplit(link.strip()).query).get("picks", [link.strip()])[0])
    except ValueError:
        raise damaged from None
    if not found:
        raise damaged
    if found[1] != VERSION:
        raise LinkError("This bracket link is damaged, or comes from a newer Tipoff than this one.")
    if found[2] != fingerprint:
        raise OtherFieldError("This bracket link was made for another field: a different season, league or projection.")
    count = len(pairs) + len(games)
    number = sum(DIGITS.index(digit) * len(DIGITS) ** place for place, digit in enumerate(found[3]))
    if len(found[3]) != _width(count) or number >= 3**count:
        raise damaged
    digits = [number // 3**place % 3 for place in range(count)]
    slots = [OPEN] * len(games)
    for (game, swapped), digit in zip(games, digits[len(pairs) :], strict=True):
        if digit:
            slots[game.number] = contenders(tree, slots, game)[(digit == 2) != swapped]
    return Picks(tuple(slots), frozenset(pair[digit - 1] for pair, digit in zip(pairs, digits, strict=False) if digit))


def _layout(tree: Tree) -> tuple[list[list[int]], list[tuple[Game, bool]], str]:
    """The opening pairs and the games in code order, each game with whether its bottom side comes first."""

    ids = [team.id for team in tree.teams]

    def side(slots: range) -> list[int]:
        return sorted(ids[tree.slot_teams[slots[0]][0] : tree.slot_teams[slots[-1]][-1] + 1])

    pairs = sorted((teams for teams in tree.slot_teams if len(teams) == 2), key=lambda pair: ids[pair[0]])
    games = sorted(tree.games, key=lambda game: (game.round, side(game.slots)))
    halves = [tuple(map(side, game.sides)) for game in games]
    described = repr((tree.forecast.league.code, tree.forecast.season, [sorted(sides) for sides in halves]))
    fingerprint = _written(int.from_bytes(hashlib.sha256(described.encode()).digest()), FINGERPRINT_LENGTH)
    return pairs, [(game, bottom < top) for game, (top, bottom) in zip(games, halves, strict=True)], fingerprint


def _written(number: int, width: int) -> str:
    return "".join(DIGITS[number // len(DIGITS) ** place % len(DIGITS)] for place in range(width))


def _width(games: int) -> int:
    return next(width for width in range(1, games + 1) if len(DIGITS) ** width >= 3**games)
