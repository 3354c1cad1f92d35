"""A pool's real brackets, pasted or in a file: Tipoff links, or a table of teams' names."""

import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from tipoff.bracket.pool.entry_links import FORMS, LINK, Entry, from_list, from_table, link_columns, plain_name
from tipoff.bracket.pool.entry_picks import from_picks, is_long
from tipoff.bracket.rounds import ROUND_COLUMNS
from tipoff.bracket.tree import Tree
from tipoff.errors import TipoffError
from tipoff.sheets import Sheet, parse_sheet

MOST_BRACKETS = 5000
LONGEST_NAME = 100
COLUMNS = {
    "name": ["your name", "full name", "entry", "entry name", "entrant", "participant", "player", "owner", "who"],
    "first_name": ["first", "your first name", "given name"],
    "last_name": ["last", "your last name", "surname", "family name"],
    "link": ["url", "picks", "code", "bracket", "bracket link"],
    "team": ["pick", "winner", "school"],
    "round": ["wins"],
    "email": ["email address", "timestamp"],  # never read, but they mark a form's header
    **ROUND_COLUMNS,
}
NAME_HEADING = re.compile(r"name|who are you|entrant|participant", re.IGNORECASE)
EMAIL = re.compile(r"(?<![\w.+'%-])(?:mailto:)?[\w.+'%-]{1,100}@[\w-]{1,100}(?:\.[\w-]{1,100}){1,5}")


def without_emails(text: str) -> str:
    return EMAIL.sub("", text) if "@" in text else text


def read_entries(tree: Tree, text: str, name: str) -> tuple[list[Entry], list[str]]:
    """The entries, and notes on how they were read. Email addresses go first, so that no name or error can show one."""
    if not (text := without_emails(text)).strip():
        raise TipoffError(f"There are no brackets yet. {FORMS}")
    sheet = _table(tree, text, name)
    if sheet is None:
        entries, titles = from_list(tree, text, name, MOST_BRACKETS)
        passed = ", ".join(repr(printable_name(title)) for title in titles)
        notes = [f"Passed over, having no bracket link: {passed}."] if titles else []
    else:
        linked = bool(link_columns(sheet))
        with sheet.all_faults():
            owners = _owners(sheet)
            check_count(len(set(owners) if is_long(sheet) and not linked else owners), name)
            entries = from_table(tree, sheet, owners) if linked else []
        entries = entries or from_picks(tree, sheet, owners)
        notes = [] if sheet.header == ["name", "link"] else [sheet.reading_note()]
    check_count(len(entries), name)
    if any(not entry.name for entry in entries):
        notes.append("Entries without a name are numbered in their order. An email address is never used as one.")
    return entries, notes


def distinctly_named(entries: Iterable[Entry], longest: int = LONGEST_NAME) -> list[Entry]:
    """Shared names are numbered, and so are missing ones."""
    named: dict[str, Entry] = {}
    seen: Counter[str] = Counter()
    for entry in entries:
        name = base = printable_name(entry.name, longest) or f"Entry {len(named) + 1}"
        while name in named:
            seen[base] += 1
            name = f"{base} ({seen[base] + 1})"
        named[name] = entry._replace(name=name)
    return list(named.values())


def printable_name(name: str, longest: int = LONGEST_NAME) -> str:
    """A name on one line, with nothing that a terminal would act on."""
    return "".join(filter(str.isprintable, " ".join(unicodedata.normalize("NFC", name[:longest]).split())))


def check_count(count: int, name: str) -> None:
    if count > MOST_BRACKETS:
        raise TipoffError(f"{name} has more than {MOST_BRACKETS:,} brackets.")


def _table(tree: Tree, text: str, name: str) -> Sheet | None:
    """None for a pasted list, which has links and no header."""
    linked = "picks=" in text or bool(LINK.search(text))
    try:
        sheet = parse_sheet(text, name, COLUMNS, (), MOST_BRACKETS * len(tree.games))
    except TipoffError:
        if linked:
            return None
        raise
    links = link_columns(sheet)
    # Forms ask in their own words, and may add an empty Name of their own.
    asked = [position for position, heading in enumerate(sheet.header) if NAME_HEADING.search(heading)]
    filled = {
        position: sum(bool(row[position].strip()) for row in sheet.rows)
        for position in [*sheet.positions.pop("name", []), *asked][:10]
        if position not in links
    }
    if any(filled.values()):
        sheet.adopt("name", max(filled, key=filled.__getitem__))
    if not links:
        return sheet if not linked or (filled and "picks=" not in text) else None
    above = " ".join(islice(io.StringIO(text, None), sheet.lines[0] - 1))
    if len(links) > 1 or LINK.search(above) or not (filled or sheet.has("email")):
        return None
    sheet.adopt("link", links[0])
    return sheet


def _owners(sheet: Sheet) -> list[str]:
    parts = ("first_name", "last_name")
    if sheet.has(*parts) and (not sheet.has("name") or sheet.heading("name") in map(sheet.heading, parts)):
        return [f"{first} {last}".strip() for first, last in zip(*(sheet.texts(p, True) for p in parts), strict=True)]
    names = sheet.texts("name", blank=sheet.has("name") or not is_long(sheet))
    return [name if plain_name(name) else "" for name in names]
