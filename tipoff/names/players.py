"""Find a player in the teams' rotations. Typos get suggestions only, since teammates' names can be a letter apart."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Generic, Protocol, TypeVar

from tipoff.errors import UnknownNameError
from tipoff.names.spelling import MAX_NAME_LENGTH, id_in, one_of, words_of

SUFFIXES = frozenset(["jr", "sr", "ii", "iii", "iv", "v"])
SUGGESTIONS = 5
LIKENESS_TO_SUGGEST = 70  # out of 100


def name_of(text: str) -> tuple[str, ...]:
    """The words of a player's name, without "Jr." and the like. A first word is an initial, even if it is V or J.R."""
    words = words_of(text)
    return (*words[:1], *(word for word in words[1:] if word not in SUFFIXES))


@lru_cache(maxsize=20_000)
def spellings(name: str, team: str) -> tuple[frozenset[str], ...]:
    """A player's keys, surest first: the whole name, the name without "Jr.", then the surname."""
    first, *rest = name_of(name) or [""]
    surname, school = "".join(rest), "".join(words_of(team))
    ranks = [["".join(words_of(name))], [first + surname, surname + first], [surname, first[:1] + surname]]
    return tuple(frozenset(key + ending for key in keys if key for ending in ("", school)) for keys in ranks)


class Named(Protocol):
    @property
    def id(self) -> int: ...
    @property
    def name(self) -> str: ...


Team = TypeVar("Team", bound=Named)
Player = TypeVar("Player", bound=Named)


class PlayerNames(Generic[Team, Player]):
    def __init__(self, rotations: Iterable[tuple[Team, Iterable[Player]]]) -> None:
        rotations = list(rotations)
        self._teams = [team for team, _ in rotations]
        self._players = [(team, player) for team, players in rotations for player in players]

    def resolve(self, name: str | int) -> tuple[Team, Player]:
        """The player with this id or name, which may end in the team's: "Jaylin Williams (Auburn)"."""
        text = str(name)[:MAX_NAME_LENGTH].strip()
        fits = self._fits(text)
        if len(fits) == 1:
            return fits[0]
        names = [f"{player.name} ({team.name})" for team, player in (fits or self._alike(text))[:SUGGESTIONS]]
        if len(set(names)) < len(names):
            names = [f"{player.id} ({player.name}, {team.name})" for team, player in fits[:SUGGESTIONS]] or names[:1]
        where = one_of([team.name for team in self._teams]) if 0 < len(self._teams) <= 2 else "any team"
        problem = f"{text!r} fits {len(fits)} players." if fits else f"{text!r} is not in the rotation of {where}."
        raise UnknownNameError(f"{problem} Did you mean {one_of(names)}?" if names else problem, names)

    def _fits(self, text: str) -> list[tuple[Team, Player]]:
        if (player_id := id_in(text)) is not None:
            return [(team, player) for team, player in self._players if player.id == player_id]
        key = "".join(words_of(text))
        for rank in range(3):
            if fits := [pair for pair in self._players if key in spellings(pair[1].name, pair[0].name)[rank]]:
                return fits
        return []

    def _alike(self, text: str) -> list[tuple[Team, Player]]:
        from rapidfuzz import fuzz, process, utils

        names = [player.name for _, player in self._players]
        found = process.extract(
            text, names, scorer=fuzz.WRatio, processor=utils.default_process, score_cutoff=LIKENESS_TO_SUGGEST
        )
        return [self._players[position] for _, _, position in found]
