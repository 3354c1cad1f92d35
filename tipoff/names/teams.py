"""Find a team by its id or any fair spelling of its name, and never by a guess."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import islice, product
from typing import Protocol

from tipoff.errors import UnknownNameError
from tipoff.names.aliases import LOOKALIKES, NICKNAMES, SAME_TEAM, SHARED
from tipoff.names.spelling import (
    FILLER,
    MAX_NAME_LENGTH,
    SHORT_FORMS,
    STANDARD,
    bare_name,
    id_in,
    key_of,
    one_of,
    school_words,
    words_of,
)

REMEMBERED_SPELLINGS = 20_000
SUGGESTIONS = 5
NAME, ALIAS, SHORT_NAME, ABBREVIATION, MASCOT, NICKNAME = range(6)  # kinds of spelling, surest first
LIKENESS_TO_SUGGEST = 62  # out of 100
LETTERS_FOR_ONE_TYPO, LETTERS_FOR_TWO_TYPOS = 5, 9
MOST_MISSPELLED_WORDS = 2
LETTERS_FOR_A_CUT_WORD, LETTERS_FOR_A_LOST_WORD = 7, 14  # of a name that a narrow column has cut off
RULE_WORDS = frozenset([*STANDARD, *SHORT_FORMS, *FILLER])
SPELLED_OUT = ("university", "state", "saint", "northern", "southern", "eastern", "western")


class Named(Protocol):
    @property
    def id(self) -> int: ...
    @property
    def name(self) -> str: ...
    @property
    def mascot(self) -> str: ...
    @property
    def short_name(self) -> str: ...
    @property
    def abbreviation(self) -> str: ...


@cache
def alias_groups() -> dict[str, list[list[str]]]:
    groups = [[school_words(name) for name in line.split("|")] for line in SAME_TEAM.strip().splitlines()]
    # "Miami University" and "Miami" share a key and are two schools, so a plain name decides a team's group.
    return {key_of(words): group for group in groups for words in group if "university" not in words} | {
        " ".join(group[0]): group for group in groups
    }


@cache
def lookalikes() -> frozenset[str]:
    return frozenset(" ".join(school_words(name)) for name in re.split(r"[|\n]", LOOKALIKES.strip()))


def nicknames(team: Named) -> list[str]:
    """The mascot without "Lady", its last word ("Irish", "Tide"), and what fans call it or the team."""
    mascot = team.mascot.removeprefix("Lady ")
    listed = "|".join(NICKNAMES.get(name, "") for name in (mascot, team.name)).split("|")
    return [mascot, *(word for word in mascot.split()[-1:] if word != "Red"), *listed]


def initials(words: list[str]) -> list[str]:
    """Oregon State is OS, OSU, OSC, UOS or U of OS: too little to name a school, unless its mascot follows."""
    letters = "".join(word[0] for word in words if word not in FILLER)
    return [letters, f"{letters}u", f"{letters}c", f"u{letters}", f"uof{letters}", f"university of {letters}"]


class TeamNames:
    """Suggestions that fit equally well come in the order of `teams`, so give the best known first."""

    def __init__(self, teams: Iterable[Named]) -> None:
        self._teams = {team.id: team for team in teams}
        self._order = {team_id: position for position, team_id in enumerate(self._teams)}
        self._known: dict[str | int, int] = {team_id: team_id for team_id in self._teams}

    def resolve(self, name: str | int) -> int:
        """The team's id. An unknown or ambiguous name raises with suggestions."""
        try:
            return self._known[name]
        except KeyError:
            team_id = self.find(name)
        if team_id is None:
            raise self._refusal(name)
        return team_id

    def find(self, name: str | int, typos: bool = True) -> int | None:
        """The team's id, or None where `resolve` would raise. Names that no person typed need no `typos` mended."""
        if typos and name in self._known:
            return self._known[name]
        if len(fits := self._fits(name, typos)) != 1:
            return None
        [team_id] = fits
        if len(self._known) < REMEMBERED_SPELLINGS:
            self._known[name] = team_id
        return team_id

    def suggest(self, text: str, limit: int = SUGGESTIONS, alike: bool = True) -> list[int]:
        """Ids of the teams that someone typing `text` may mean, likeliest first; else any that look `alike`."""
        words = words_of(bare_name(text[:MAX_NAME_LENGTH]))
        if not words:
            return []
        typed = f" {' '.join(words)}"
        begun = sorted(
            (not spelling.startswith(typed), rank > ALIAS, self._order[team_id], team_id)
            for spelling, rank, team_id in self._searchable
            if typed in spelling
        )
        fits, hinted = self._fits(text), self._hints.get(" ".join(words), ())
        found = [*self._in_order(fits), *(entry[-1] for entry in begun), *self._in_order(hinted)]
        return list(dict.fromkeys(found or (self._alike(typed) if alike else ())))[:limit]

    def label(self, team_id: int) -> str:
        """A name that resolves to this team: its own, with the mascot where that alone would not do."""
        team = self._teams[team_id]
        return team.name if self._fits(team.name, typos=False) == {team_id} else f"{team.name} {team.mascot}"

    def _in_order(self, ids: Iterable[int]) -> list[int]:
        return sorted(ids, key=self._order.__getitem__)

    def _fits(self, name: str | int, typos: bool = True) -> set[int]:
        if len(name := str(name)) > MAX_NAME_LENGTH:
            return set()
        if (team_id := id_in(name)) is not None:
            return {team_id} if team_id in self._teams else set()
        words = school_words(bare_name(name))
        if (fits := self._spelled(words)) is not None or not (typos and words):
            return fits or set()
        if fits := self._school_with_mascot(words):
            return fits
        typed = f" {' '.join(words)}"
        rests = [(spelling[len(typed) :], id) for spelling, _, id in self._searchable if spelling.startswith(typed)]
        mended, begun = self._mended(words), {team_id for _, team_id in rests}
        if mended and (not begun or mended & begun):  # "Georgia Te" is no slip for "Georgia, The"
            return mended
        if begun and any(self._spelled(words[:end]) == begun for end in range(1, len(words) - 1)):
            return begun  # a whole school, cut off within a mascot of two words
        return begun if rests and self._is_cut_off(words, min(rest.count(" ") for rest, _ in rests)) else set()

    def _school_with_mascot(self, words: list[str]) -> set[int]:
        """A hint at the school and a mascot, where neither need be enough alone: "OSU Beavers", "Lady Vols"."""
        if words[:1] == ["lady"]:
            return self._mascots.get(" ".join(words[1:]), set())
        words = [word for word in words if word != "lady"]
        fits: set[int] = set()
        for split in range(1, len(words)):
            if mascots := self._mascots.get(" ".join(words[split:])):
                school = words[:split]
                fits |= mascots & (self._hints.get(" ".join(school), set()) | (self._spelled(school) or set()))
        return fits

    def _is_cut_off(self, words: list[str], words_lost: int) -> bool:
        """Whether so much of a name is left that it cannot be another school's whole name, as Kansas could."""
        length = len(" ".join(words))
        if words_lost:
            return words_lost == 1 and len(words) > 2 and length >= LETTERS_FOR_A_LOST_WORD
        unfinished = len(words) > 1 or words[0] not in self._vocabulary
        return unfinished and len(words[-1]) > 2 and length >= LETTERS_FOR_A_CUT_WORD

    def _mended(self, words: list[str]) -> set[int]:
        mendings = {tuple(mended): fits for mended in self._mendings(words) if (fits := self._spelled(mended))}
        # A slip seldom falls on a first letter, and another school's name often does: Taylor, Baylor.
        if not any([word[0] for word in mended] == [word[0] for word in words] for mended in mendings):
            return set()
        return set().union(*mendings.values())

    def _spelled(self, words: list[str]) -> set[int] | None:
        """The teams with this spelling: none for a known outsider, and None for a spelling that is not known."""
        literal, by_key = self._index
        text = " ".join(words)
        return literal.get(text) or (set() if text in lookalikes() else by_key.get(key_of(words)))

    @cached_property
    def _spellings(self) -> list[tuple[int, list[str], int]]:
        """(rank, words, team id). A better rank hides a worse one: Phoenix is a city before it is a mascot."""
        groups, spellings = alias_groups(), []
        for team_id, team in self._teams.items():
            name, mascot = school_words(team.name), school_words(team.mascot)
            if mascot and name[-len(mascot) :] == mascot:
                name = name[: -len(mascot)] or name
            aliases = groups.get(key_of(name + mascot)) or groups.get(" ".join(name)) or groups.get(key_of(name), [])
            forms = [
                (NAME, name),
                (SHORT_NAME, school_words(team.short_name)),
                (ABBREVIATION, school_words(team.abbreviation)),
            ]
            for rank, words in [*forms, *((ALIAS, alias) for alias in aliases)]:
                spellings += [(rank, words, team_id), (rank, words + mascot, team_id)] if words else []
            spellings.append((MASCOT, mascot, team_id))
            spellings += [(NICKNAME, school_words(nickname), team_id) for nickname in nicknames(team)]
        return sorted((entry for entry in spellings if entry[1]), key=lambda entry: entry[0])

    @cached_property
    def _index(self) -> tuple[dict[str, set[int]], dict[str, set[int]]]:
        """Teams by their words as written, and by the key that the rules make of them."""
        literal: dict[str, set[int]] = defaultdict(set)
        by_key: dict[str, set[int]] = defaultdict(set)
        literal_ranks: dict[str, int] = {}
        key_ranks: dict[str, int] = {}
        for rank, words, team_id in self._spellings:
            text, key = " ".join(words), key_of(words)
            if literal_ranks.setdefault(text, rank) == rank:
                literal[text].add(team_id)
            # No rule may lead to an abbreviation ("SD State" is not SDST), nor from "Miami" to Miami University.
            by_rule = rank != ABBREVIATION and not (rank == ALIAS and "university" in words)
            if key and by_rule and key_ranks.setdefault(key, rank) == rank:
                by_key[key].add(team_id)
            if rank == NAME or (rank == ALIAS and len(words[0]) == 1):  # "wichitastate", "kstate", as hashtags have it
                literal["".join(words)].add(team_id)
        for name, claimants in SHARED.items():
            if len(claims := {team for other in claimants for team in literal.get(other.lower(), ())}) > 1:
                literal[name.lower()] = by_key[key_of(school_words(name))] = claims
        return literal, by_key

    @cached_property
    def _mascots(self) -> dict[str, set[int]]:
        mascots = defaultdict(set)
        for rank, words, team_id in self._spellings:
            if rank in (MASCOT, NICKNAME):
                mascots[" ".join(words)].add(team_id)
        return mascots

    @cached_property
    def _hints(self) -> dict[str, set[int]]:
        """Teams by their initials and by parts of their names, but for a part that is another team's whole name."""
        names = {team.name.casefold() for team in self._teams.values()}
        hints = defaultdict(set)
        for team_id, team in self._teams.items():
            words = school_words(team.name.partition(" (")[0])
            parts = {*words, *(" ".join(words[:end]) for end in range(len(words)))} - names
            for hint in [" ".join(words), *parts, *initials(words)]:
                hints[hint].add(team_id)
        return hints

    @cached_property
    def _vocabulary(self) -> frozenset[str]:
        """Words that are never taken for typos: Western Washington is not a slip for Eastern Washington."""
        names = [words for _, words, _ in self._spellings] + [name.split() for name in lookalikes()]
        return frozenset().union(*names, *(words for group in alias_groups().values() for words in group), RULE_WORDS)

    def _mendings(self, words: list[str]) -> Iterator[list[str]]:
        misspelled = {word for word in words if word not in self._vocabulary}
        if 0 < len(misspelled) <= MOST_MISSPELLED_WORDS:
            choices = [self._near(word, len(words) == 1) if word in misspelled else [word] for word in words]
            yield from map(list, islice(product(*choices), 100))

    def _near(self, word: str, alone: bool) -> list[str]:
        from rapidfuzz import process  # most runs never meet a typo
        from rapidfuzz.distance import OSA

        near = []
        for other, slips, _ in process.extract(word, self._long_words, scorer=OSA.distance, score_cutoff=2, limit=None):
            if slips == 2:
                fair = min(len(word), len(other)) >= LETTERS_FOR_TWO_TYPOS and not word.startswith(other)
            elif len(word) >= LETTERS_FOR_ONE_TYPO:
                fair = True
            else:  # a changed letter makes another short name (Iona, Iowa), so it may only be swapped or left out
                swapped = sorted(other) == sorted(word)
                fair = swapped and len(word) > 3 if alone else swapped or len(other) > len(word)
            near += [other] if fair else []
        return near

    @cached_property
    def _long_words(self) -> list[str]:
        """What a typo may be mended to. Abbreviations are a letter away from too much."""
        words = {word for rank, words, _ in self._spellings if rank in (NAME, ALIAS, MASCOT) for word in words}
        return sorted(word for word in words.union(SPELLED_OUT) if len(word) > 2)

    @cached_property
    def _searchable(self) -> list[tuple[str, int, int]]:
        return [(f" {' '.join(words)}", rank, team_id) for rank, words, team_id in self._spellings]

    def _alike(self, typed: str) -> list[int]:
        from rapidfuzz import fuzz, process

        spellings = [entry[0] for entry in self._searchable]
        found = process.extract(typed, spellings, scorer=fuzz.ratio, score_cutoff=LIKENESS_TO_SUGGEST, limit=20)
        return [self._searchable[position][2] for _, _, position in found]

    def _refusal(self, name: str | int) -> UnknownNameError:
        if (team_id := id_in(name)) is not None:
            return UnknownNameError(f"No team has the id {team_id}.")
        text = str(name).strip()
        if not text:
            return UnknownNameError("A team's name is empty. Give a name or an id.")
        fits = self._fits(text)
        ids = self._in_order(fits) if fits else self.suggest(text)
        names = [self.label(team_id) for team_id in ids]
        problem = f"{text!r} fits {len(fits)} teams." if fits else f"No team is called {text[:60]!r}."
        return UnknownNameError(f"{problem} Did you mean {one_of(names)}?" if names else problem, names)
