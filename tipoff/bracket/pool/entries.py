"""A pool's real brackets, pasted or in a file: Tipoff links, or CSV with the teams' names."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache

from tipoff.bracket.link import decode
from tipoff.bracket.picks import OPEN, Picks
from tipoff.bracket.pool.shares import ROUND_COLUMNS, named_team
from tipoff.bracket.tree import Tree
from tipoff.errors import TipoffError
from tipoff.names import TeamNames
from tipoff.sheets import Sheet, parse_sheet

MOST_BRACKETS = 5000
LONGEST_NAME = 100
LONGEST_LINE = 5000
MOST_TITLES = 10
COLUMNS = {
    "name": ["entry", "entry name", "player", "owner", "who"],
    "link": ["url", "picks", "code", "bracket"],
    "team": ["pick", "winner", "school"],
    "round": ["wins"],
    **ROUND_COLUMNS,
}
LINK = re.compile(
    r"(?<![^\s,;|\"<(])"
    r"(?:[^\s,;|\"<(]*[?&]picks=[^\s,;|\"<>]*|\d[0-9a-zA-Z]{20,40}\b)"
)
MEANT_AS_LINK = re.compile(r"\bhttps?\b|picks=", re.IGNORECASE)
FILLER = " \t\r\n,;|`\ufeff"  # all that an empty row or a code fence holds
AROUND_NAME = ' \t,;|:"-–'
FORMS = "Give a name and a Tipoff link on each line, or CSV with the columns name and round1 to round6."

Wins = list[tuple[int, int, int]]  # (row, team, the round it is picked to win)


def read_entries(tree: Tree, text: str, name: str) -> tuple[dict[str, Picks], list[str]]:
    """Each entry's picks by its name, and any lines taken for a pasted list's title. Shared names are numbered."""
    if not text.strip():
        raise TipoffError(f"There are no brackets yet. {FORMS}")
    try:
        sheet = parse_sheet(text, name, COLUMNS, ["name"], MOST_BRACKETS * len(tree.games))
    except TipoffError:
        if "picks=" not in text and not LINK.search(text):
            raise
        sheet = None
    # A pasted list has no header, unless its first entry happens to be called Name.
    if sheet and (sheet.has("link") or not LINK.search(text)):
        entries, titles = _from_sheet(tree, sheet), list[str]()
    else:
        entries, titles = _from_lines(tree, text, name)
    named: dict[str, Picks] = {}
    seen: Counter[str] = Counter()
    for written, picks in entries:
        entry = base = _printable(written) or f"Entry {len(named) + 1}"
        while entry in named:
            seen[base] += 1
            entry = f"{base} ({seen[base] + 1})"
        named[entry] = picks
    return named, titles


def _printable(name: str) -> str:
    """A name on one line, with nothing that a terminal would act on."""
    return "".join(filter(str.isprintable, " ".join(name[:LONGEST_NAME].split())))


def _check_count(count: int, name: str) -> None:
    if count > MOST_BRACKETS:
        raise TipoffError(f"{name} has more than {MOST_BRACKETS:,} brackets.")


def _from_lines(tree: Tree, text: str, name: str) -> tuple[list[tuple[str, Picks]], list[str]]:
    filled = ((number, line) for number, line in enumerate(io.StringIO(text, None), 1) if line.strip(FILLER))
    entries: list[tuple[str, Picks]] = []
    titles: list[str] = []
    for number, line in filled:
        links = list(LINK.finditer(line.strip(FILLER)[:LONGEST_LINE]))
        if not links and not entries and len(titles) < MOST_TITLES and not MEANT_AS_LINK.search(line):
            titles.append(_printable(line.strip(FILLER)))
            continue
        try:
            if len(links) != 1:
                raise TipoffError(f"this line has {len(links) or 'no'} bracket links. {FORMS}")
            entries.append(_named_link(tree, links[0]))
        except TipoffError as error:
            raise TipoffError(f"{name}, line {number}: {error}") from error
        _check_count(len(entries), name)
    if not entries:
        raise TipoffError(f"{name} has no bracket links. {FORMS}")
    return entries, titles


def _named_link(tree: Tree, link: re.Match[str]) -> tuple[str, Picks]:
    """The name stands before the link, or else after it."""
    before = link.string[: link.start()].rstrip(f"{AROUND_NAME}<(").lstrip(AROUND_NAME)
    after = link.string[link.end() :].lstrip(f"{AROUND_NAME}>)").rstrip(AROUND_NAME)
    return before or after, decode(tree, re.split(r"[&#).]", link[0].split("picks=")[-1])[0])


def _from_sheet(tree: Tree, sheet: Sheet) -> list[tuple[str, Picks]]:
    owners = sheet.texts("name", blank=sheet.has("link"))
    long = sheet.has("round", "team") and not sheet.has("link")
    _check_count(len(set(owners) if long else owners), sheet.name)
    if sheet.has("link"):
        return list(zip(owners, sheet.convert("link", lambda link: decode(tree, link)), strict=True))
    names = TeamNames(tree.teams)
    team = cache(lambda text: named_team(tree, names, text))
    if long:
        grouped: dict[str, Wins] = defaultdict(list)
        for row, (picked, round_) in enumerate(zip(sheet.convert("team", team), sheet.integers("round"), strict=True)):
            if not 1 <= round_ <= tree.rounds:
                raise sheet.error(row, f"the round must be from 1 to {tree.rounds}.")
            grouped[owners[row]].append((row, picked, round_ - 1))
        return [(owner, _picks(tree, sheet, wins)) for owner, wins in grouped.items()]
    return [(owner, _picks(tree, sheet, wins)) for owner, wins in zip(owners, _wide(tree, sheet, team), strict=True)]


def _wide(tree: Tree, sheet: Sheet, team: Callable[[str], int]) -> list[Wins]:
    """A column for each round with its winners in a list, or a column for each game."""
    columns = dict(zip(ROUND_COLUMNS, range(tree.rounds), strict=False))
    if not sheet.has(*columns):
        prefix = "pick" if sheet.has("pick1") else "game"
        columns = {f"{prefix}{game.number + 1}": game.round for game in tree.games}
    if not sheet.has(*columns):
        raise TipoffError(f"{sheet.name} has no columns of picks. {FORMS}")
    rows: list[Wins] = [[] for _ in sheet.rows]
    for column, round_ in columns.items():
        cells = sheet.convert(
            column, lambda cell: [team(t.strip()) for t in re.split(r"[;|,\n]", cell) if t.strip()], True
        )
        for row, teams in enumerate(cells):
            rows[row] += [(row, picked, round_) for picked in teams]
    return rows


def _picks(tree: Tree, sheet: Sheet, wins: Wins) -> Picks:
    """A team picked to win a round is picked to win those before it."""
    slots, slot_of = [OPEN] * len(tree.games), tree.slot.tolist()
    for row, team, last in wins:
        slot = slot_of[team]
        for round_ in range(last, -1, -1):
            game = tree.game_number(slot, round_)
            if slots[game] == slot:
                break
            if slots[game] != OPEN:
                both = f"{tree.slot_name(slots[game])} and {tree.slot_name(slot)}"
                raise sheet.error(row, f"{both} cannot both win: they meet in the {tree.round_names[round_]}.")
            slots[game] = slot
    return Picks(tuple(slots))
