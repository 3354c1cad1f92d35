"""Find a player in the teams' rotations. Typos get suggestions only, since teammates' names can be a letter apart."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Generic, Protocol, TypeVar

from tipoff.errors import UnknownNameError
from tipoff.names.spelling import MAX_NAME_LENGTH, id_in, one_of, words_of

SUFFIXES = frozenset(["jr", "sr", "ii", "iii", "iv", "v"])
SUGGESTIONS = 5
EXPLAINED = 2  # of the unknown names in one link
LIKENESS_TO_SUGGEST = 70  # out of 100
LONGEST_TYPO = 40  # letters; comparing a longer text with every name is slow, and finds nothing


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

    def refusals(self, names: Iterable[str]) -> dict[str, str]:
        """The names that `resolve` would refuse, with why. Suggestions are slow, so only the first few get any."""
        unknown = [name for name in names if len(self._fits(name[:MAX_NAME_LENGTH].strip())) != 1]
        typed = [name for name in unknown if id_in(name) is None]
        return (
            dict.fromkeys(unknown, "A player marked in this link is no longer in the rotation.")
            | dict.fromkeys(typed, "More names in this link fit no one player, and are not marked either.")
            | {name: str(self._refusal(name[:MAX_NAME_LENGTH].strip())) for name in typed[:EXPLAINED]}
        )

    def resolve(self, name: str | int) -> tuple[Team, Player]:
        """The player with this id or name, which may end in the team's: "Jaylin Williams (Auburn)"."""
        text = str(name)[:MAX_NAME_LENGTH].strip()
        if len(fits := self._fits(text)) != 1:
            raise self._refusal(text)
        return fits[0]

    def _refusal(self, text: str) -> UnknownNameError:
        fits = self._fits(text)
        names = [f"{player.name} ({team.name})" for team, player in (fits or self._alike(text))[:SUGGESTIONS]]
        if len(set(names)) < len(names):
            names = [f"{player.id} ({player.name}, {team.name})" for team, player in fits[:SUGGESTIONS]] or names[:1]
        where = one_of([team.name for team in self._teams]) if 0 < len(self._teams) <= 2 else "any team"
        if not self._players:
            return UnknownNameError(f"{text!r} cannot be marked: there is no player data for {where} this season.")
        problem = f"{text!r} fits {len(fits)} players." if fits else f"{text!r} is not in the rotation of {where}."
        return UnknownNameError(f"{problem} Did you mean {one_of(names)}?" if names else problem, names)

    @cached_property
    def _by_id(self) -> dict[int, list[tuple[Team, Player]]]:
        index = defaultdict(list)
        for team, player in self._players:
            index[player.id].append((team, player))
        return index

    @cached_property
    def _by_spelling(self) -> list[dict[str, list[tuple[Team, Player]]]]:
        """One index for each of the kinds of `spellings`."""
        indexes: list[dict] = [defaultdict(list), defaultdict(list), defaultdict(list)]
        for team, player in self._players:
            for index, keys in zip(indexes, spellings(player.name, team.name), strict=True):
                for key in keys:
                    index[key].append((team, player))
        return indexes

    def _fits(self, text: str) -> list[tuple[Team, Player]]:
        if (player_id := id_in(text)) is not None:
            return self._by_id.get(player_id, [])
        key = "".join(words_of(text))
        return next((index[key] for index in self._by_spelling if key in index), [])

    def _alike(self, text: str) -> list[tuple[Team, Player]]:
        from rapidfuzz import fuzz, process, utils

        if len(text) > LONGEST_TYPO or id_in(text) is not None:
            return []
        names = [player.name for _, player in self._players]
        found = process.extract(
            text, names, scorer=fuzz.WRatio, processor=utils.default_process, score_cutoff=LIKENESS_TO_SUGGEST
        )
        return [self._players[position] for _, _, position in found]


class PlayerSearch:
    """Finds names as they are typed."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = [f" {' '.join(words_of(name))} " for name in names]

    def find(self, text: str) -> list[int]:
        """Positions of the names in which each word of `text` begins a word: in order, but whole words first."""
        words = set(words_of(text[:MAX_NAME_LENGTH]))
        found = list(enumerate(self._names)) if words else []
        for start in [f" {word}" for word in words]:
            found = [(position, name) for position, name in found if start in name]
        whole = [f" {word} " for word in words]
        return [position for position, name in sorted(found, key=lambda pair: not all(w in pair[1] for w in whole))]
