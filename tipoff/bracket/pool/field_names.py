"""Finding a field's teams by the names in picks, entries and locks."""

import re
from collections.abc import Collection, Iterable

from tipoff.bracket.tree import Tree
from tipoff.errors import TipoffError, UnknownNameError
from tipoff.names import TeamNames
from tipoff.names.spelling import MAX_NAME_LENGTH, bare_name, words_of

FEWEST_STRANGERS = 4  # teams from outside the field, before a file is taken for another tournament's
MOST_NAMES = 400  # distinct spellings in one file
SEED_JOINED = re.compile(r"^\d\d?(?=[A-Z]\S)")  # 1Duke
PAIR = r"\s*/\s*"


class FieldNames:
    """Teams are given by their numbers in the tree."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._names = TeamNames(tree.teams)
        self._tournament = f"{tree.forecast.season} {tree.forecast.league.short_name.lower()}'s field"

    def find(self, text: str) -> int | None:
        """`A/B` is an opening-round pair, known by either of its names."""
        text = SEED_JOINED.sub("", text[: MAX_NAME_LENGTH + 1])
        if "/" not in text or self._names.find(text, typos=False):
            return self._one(text)
        tree = self.tree
        found = [team for part in re.split(PAIR, text, maxsplit=1) if (team := self._one(part)) is not None]
        if len({tree.slot[team] for team in found}) > 1:
            found = [team for team in found if len(tree.slot_teams[tree.slot[team]]) == 2]
        return found[0] if len({tree.slot[team] for team in found}) == 1 else None

    def team(self, text: str) -> int:
        if (team := self.find(text)) is not None:
            return team
        if stranger := self._stranger(text):
            raise UnknownNameError(f"{stranger} is not in the {self._tournament}.")
        return self.tree.positions[self._names.resolve(text)]

    def shortened(self, text: str, among: Collection[int]) -> int:
        """A name that is not known, such as J'Ville St, may shorten that of exactly one of some teams."""
        if self.find(text) is None and (text.isupper() or not self._stranger(text)):
            parts = re.split(PAIR, bare_name(SEED_JOINED.sub("", text[:MAX_NAME_LENGTH])))
            fits = [team for team in among if any(_shortens(part, self.tree.teams[team].name) for part in parts)]
            if len(set(self.tree.slot[fits])) == 1:
                return fits[0]
        return self.team(text)

    def check_tournament(self, texts: Iterable[str], name: str) -> None:
        """Refuse a file that was made for another year or league, which would otherwise be blamed on its names."""
        distinct = list(dict.fromkeys(texts))[:MOST_NAMES]
        strangers = sorted({self._stranger(text) for text in distinct if self.find(text) is None} - {""})
        if len(strangers) >= FEWEST_STRANGERS:
            projected = ", which is still a projection" if self.tree.field.source == "projected" else ""
            raise TipoffError(
                f"{name} is for another year's or another league's tournament: {len(strangers)} of its teams, such as "
                f"{', '.join(strangers[:3])}, are not in the {self._tournament}{projected}."
            )

    def _one(self, text: str) -> int | None:
        found = self._names.find(text, typos=False)
        # Washington is a team of its own, and never a slip for Washington State.
        if found is None and not self._stranger(text):
            found = self._names.find(text)
        return None if found is None else self.tree.positions[found]

    def _stranger(self, text: str) -> str:
        """The name of the team outside the field that is called this, if there is one."""
        found = self.tree.forecast.names.find(SEED_JOINED.sub("", text), typos=False)
        return "" if found is None or found in self.tree.positions else self.tree.forecast.team(found).name


def _shortens(short: str, name: str) -> bool:
    """Whether it starts like the name and keeps the order of its letters."""
    letters, whole = "".join(words_of(short)), "".join(words_of(name)) + "university"
    rest = iter(whole)
    return len(letters) > 2 and letters[0] == whole[0] and all(letter in rest for letter in letters)
