"""Entries that are Tipoff links: a pasted list, or a table such as a sign-up form exports."""

import io
import re
from typing import NamedTuple
from urllib.parse import parse_qs

from tipoff.bracket.link import CODE_PATTERN, read
from tipoff.bracket.named import Named
from tipoff.bracket.tree import Tree
from tipoff.errors import TipoffError
from tipoff.sheets import Sheet
from tipoff.sheets.sheet import MOST_REFUSALS, fault_report

LONGEST_LINE = 5000
MOST_TITLES = 10
FORMS = "Give a name and a Tipoff link on each line, or CSV with the columns name and round1 to round6."
LINK = re.compile(
    r"(?<![^\s,;|\"<(])"
    r"(?:[^\s,;|\"<(]*[?&]picks=[^\s,;|\"<>]*(?:,(?:upset|seed|gap|times)[^\s,;|\"<>]*)*|\d[0-9a-zA-Z]{20,400}\b)"
)
MEANT_AS_LINK = re.compile(r"\bhttps?\b|picks=", re.IGNORECASE)
FILLER = " \t\r\n,;|`\ufeff"  # all that an empty row or a code fence holds
AROUND_NAME = ' \t,;|:"-–•*'
# What a form, a chat or a numbered list puts around a name.
NOT_NAME = re.compile(
    r"\[?\b\d{1,4}[/.-]\d\d?[/.-]\d{2,4}\b\]?"
    r"|\[?(?:\b|T)\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?(?: ?(?:[ECMP][SD]T|UTC|Z))?\b\]?"
    r"|\(?\b\d{3}\)?[ .-]\d{3}[ .-]\d{4}\b|^\d{1,4}[.)] |[<(]\s*[>)]|\[\s*\]",
    re.IGNORECASE,
)


class Entry(NamedTuple):
    name: str
    bracket: Named
    scoring: str = ""  # that of the link that it came in


def linked_entry(tree: Tree, name: str, link: str) -> Entry:
    """The bracket page leaves ESPN's scoring out of its links. A bare code says nothing of scoring."""
    query = parse_qs(re.split(r"[#)]", link.partition("?")[2].replace("&amp;", "&"))[0].rstrip(".!?]'"))
    scoring = query.get("scoring", ["espn" if "/" in link.partition("?")[0] else ""])[-1]
    return Entry(name, read(tree, query.get("picks", [link])[0]), scoring)


def link_columns(sheet: Sheet) -> list[int]:
    """The positions of the columns that hold links, or else of one that is headed as theirs and holds bare codes."""
    cells = list(zip(*sheet.rows[:100], strict=False))[: len(sheet.header)]
    whole = [position for position, column in enumerate(cells) if "picks=" in "".join(column)]
    headed = sheet.positions.get("link", [])
    return whole or [at for at in headed if any(re.fullmatch(CODE_PATTERN, cell.strip()) for cell in cells[at])]


def from_table(tree: Tree, sheet: Sheet, names: list[str]) -> list[Entry]:
    def entry(cell: str) -> Entry:
        if len(links := LINK.findall(cell[:LONGEST_LINE])) > 1:
            raise TipoffError(f"this cell has {len(links)} bracket links. Give each a row.")
        return linked_entry(tree, "", links[0] if links else cell)

    entries = zip(names, sheet.convert("link", entry), strict=True)
    return [found._replace(name=name) for name, found in entries if found]  # the sheet holds the others' faults


def from_list(tree: Tree, text: str, name: str, most: int) -> tuple[list[Entry], list[str]]:
    """The entries, up to just past `most`, and the lines taken for the list's title."""
    entries: dict[int, Entry] = {}  # by place among the filled lines, as are the next
    words: dict[int, tuple[int, str]] = {}  # (line number, text) of those without a link
    faults: list[tuple[int, str]] = []
    filled = ((number, line) for number, line in enumerate(io.StringIO(text, None), 1) if line.strip(FILLER))
    for place, (number, whole) in enumerate(filled):
        links = list(LINK.finditer(line := whole.strip(FILLER)[:LONGEST_LINE]))
        try:
            if len(links) == 1:
                entries[place] = linked_entry(tree, _name_around(links[0]), links[0][0])
            elif links or MEANT_AS_LINK.search(line):
                raise TipoffError(f"this line has {len(links) or 'no'} bracket links. {FORMS}")
            else:
                words[place] = number, line
        except TipoffError as error:
            faults.append((number, str(error)))
            words.pop(place - 1, None)  # it may be this link's name
        if len(faults) > MOST_REFUSALS or max(len(entries), len(words) - MOST_TITLES) > most:
            break
    if not entries and not faults:
        raise TipoffError(f"{name} has no bracket links. {FORMS}")

    # Names on lines of their own stand all above their links, or all below.
    nameless = [place for place, entry in entries.items() if not entry.name]
    step = next((step for step in (-1, 1) if all(place + step in words for place in nameless)), 0)
    for place in nameless if step else ():
        entries[place] = entries[place]._replace(name=plain_name(words.pop(place + step)[1]))
    titles = [words.pop(place)[1] for place in list(words)[:MOST_TITLES] if place < min(entries, default=place + 1)]
    faults += [(number, f"this line has no bracket links. {FORMS}") for number, _ in words.values()]
    if faults and len(entries) <= most:
        raise TipoffError(fault_report(name, faults))
    return list(entries.values()), titles


def plain_name(text: str) -> str:
    return re.sub(r'\s*[,;|\t"]{2,}[\s,;|"]*', ", ", NOT_NAME.sub("", text[:300])).strip(AROUND_NAME)


def _name_around(link: re.Match[str]) -> str:
    """The name stands before the link, or else after it."""
    before = link.string[: link.start()].rstrip(f"{AROUND_NAME}<(")
    return plain_name(before) or plain_name(link.string[link.end() :].lstrip(f"{AROUND_NAME}>)"))
