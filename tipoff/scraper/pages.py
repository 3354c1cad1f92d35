"""A saved HTML box score from any site, read by its column headings."""

import math
import re
import warnings
from dataclasses import dataclass
from datetime import date
from itertools import islice
from typing import Any

from bs4 import BeautifulSoup, Comment, Tag
from dateutil import parser as dates

from tipoff.errors import TipoffError
from tipoff.names.players import SUFFIXES
from tipoff.names.spelling import words_of

MOST_TAGS = 100_000  # a box-score page has about 5,000
DEEPEST = 200
MOST_TABLES = 500
MOST_COLUMNS = 100
MOST_DATES = 50  # more than there are ways to write one day
LONGEST_TEXT = 300  # of a cell or a heading; the rest is not read
# A heading's letters and digits. Those with two columns hold a pair, such as 7-12.
HEADINGS = {
    ("minutes",): "mp min mins minutes",
    ("points",): "pts tp points",
    ("field_goals_made", "field_goals_attempted"): "fg fgm fgma fgmfga fgfga",
    ("threes_made", "threes_attempted"): "3p 3pt 3pm 3fg 3fgm 3ptm 3pma 3ptma 3pm3pa 3p3pa 3fgma 3fgfga fg3 3ptfg",
    ("free_throws_made", "free_throws_attempted"): "ft ftm ftma ftmfta ftfta",
    ("field_goals_attempted",): "fga",
    ("threes_attempted",): "3pa 3pta 3fga fg3a",
    ("free_throws_attempted",): "fta",
    ("offensive_rebounds", "defensive_rebounds"): "orb oreb or off orbdrb ordr offdef",
    ("defensive_rebounds",): "drb dreb dr def",
    ("rebounds",): "trb reb tot rebounds",
    ("assists",): "ast a as assists",
    ("steals",): "stl st s steals",
    ("blocks",): "blk bs bl b blocks",
    ("turnovers",): "tov to turnovers",
    ("fouls",): "pf f fouls",
}
COLUMNS = {heading: columns for columns, headings in HEADINGS.items() for heading in headings.split()}
NEEDED = {"points", "field_goals_made", "free_throws_made"}
NOT_NAMES = {"pos", "position", "p", "gs", "no", "num"}
TOTALS = re.compile(r"(.+ )?totals?:?", re.IGNORECASE)
TEAM_ROW = re.compile(r"(tm )?team( rebounds)?|tm", re.IGNORECASE)
COUNT = re.compile(r"(\d{1,3})(?::(\d\d)|\s*[-–/]\s*(\d{1,3}))?")
DECORATION = re.compile(r"\(\d+[-–]\d+[^)]*\)|^\s*(#\d+|\(\d+\)|No\. ?\d+)|\s(table|box score|[-–]?\s*\d+)\s*$", re.I)
MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
DATE = re.compile(
    rf"\b(?:{MONTH} \d\d?,? \d{{4}}|\d\d? {MONTH},? \d{{4}}|\d{{4}}-\d\d-\d\d|\d\d?/\d\d?/\d{{4}})\b", re.I
)
Row = dict[str, Any]


@dataclass
class TeamTable:
    label: str  # the team's name as the page gives it, or ""
    players: list[Row]
    totals: Row

    def total(self, column: str) -> float:
        """The totals row's figure, which holds team rebounds and turnovers, else the players' sum."""
        return self.totals.get(column, sum(player.get(column, math.nan) for player in self.players))


@dataclass
class Page:
    title: str
    day: date | None
    sides: list[TeamTable]  # as listed, which by custom is the visitor first
    neutral: bool


def parse_html(name: str, body: bytes) -> BeautifulSoup:
    if body.count(b"<") > MOST_TAGS:
        raise TipoffError(f"{name} has more than {MOST_TAGS:,} tags, which is too many for one game's page.")
    with warnings.catch_warnings(action="ignore"):  # its hints, such as that a page looks like XML, are for programmers
        soup = BeautifulSoup(body or "", "lxml")  # which ends the cells and rows that HTML lets a page leave open
    # Some sites keep tables in comments for a script to show.
    comments = soup.find_all(string=lambda text: isinstance(text, Comment) and "<table" in text)
    if len(soup.find_all("table")) + sum(comment.count("<table") for comment in comments) > MOST_TABLES:
        raise TipoffError(f"{name} has more than {MOST_TABLES} tables, which is too many for one game's page.")
    for comment in comments:
        comment.replace_with(BeautifulSoup(f"<div>{comment}", "lxml"))
    if any(list(islice(cell.parents, DEEPEST, DEEPEST + 1)) for cell in soup.find_all(["table", "td", "th"])):
        raise TipoffError(f"{name} has a table nested more than {DEEPEST} elements deep.")
    return soup


def read_page(name: str, body: bytes) -> Page:
    soup = parse_html(name, body)
    sides = [side for table in soup.find_all("table") if not table.find("table") and (side := read_table(table))]
    # Where each half has its own table, the whole game's has the most points.
    whole: dict[object, TeamTable] = {}
    for number, side in enumerate(sides):
        team = side.label if len(sides) > 2 else number
        whole[team] = max(whole.get(team, side), side, key=lambda table: table.total("points"))
    if len(whole) != 2:
        raise TipoffError(
            f"{name} has {len(whole)} teams' box-score tables, not 2. "
            "Each needs a row a player, under headings such as FG, FT and PTS."
        )
    title, text = " ".join(map(text_of, soup.find_all(["title", "h1"], limit=10))), text_of(soup, None)
    return Page(title, only_date(title) or only_date(text), list(whole.values()), "neutral site" in text.lower())


def text_of(tag: Tag, longest: int | None = LONGEST_TEXT) -> str:
    return " ".join(" ".join(islice(tag.stripped_strings, longest)).split())[:longest]


def only_date(text: str) -> date | None:
    try:
        found = {dates.parse(written).date() for written in islice(dict.fromkeys(DATE.findall(text)), MOST_DATES)}
    except ValueError:
        return None
    return found.pop() if len(found) == 1 else None


def read_table(table: Tag) -> TeamTable | None:
    side, header = TeamTable("", [], {}), []
    for tr in table.find_all("tr"):
        spanned = (text for cell in tr.find_all(["th", "td"]) for text in [text_of(cell)] * span_of(cell))
        cells = list(islice(spanned, MOST_COLUMNS))
        keys = [re.sub(r"[^a-z0-9%]", "", cell.lower()) for cell in cells]
        if {COLUMNS[key][0] for key in keys if key in COLUMNS} >= NEEDED:
            header = keys
        elif header and "points" in (row := read_row(header, cells)):
            if TOTALS.fullmatch(row["name"]) or (not row["name"] and side.players):
                side.totals = row
            elif row["name"] and not TEAM_ROW.fullmatch(row["name"]):
                side.players.append(row)
    if not side.players:
        return None
    heading = table.caption or table.find_previous(["h2", "h3", "h4", "h5"])
    side.label = DECORATION.sub("", text_of(heading)).strip() if heading else ""
    return side


def span_of(cell: Tag) -> int:
    span = str(cell.get("colspan", ""))
    return int(span) if span.isdecimal() and len(span) <= 2 else 1


def read_row(header: list[str], cells: list[str]) -> Row:
    row: Row = {"name": ""}
    for heading, cell in zip(header, cells, strict=False):
        if heading not in COLUMNS:
            if not row["name"] and heading not in NOT_NAMES and re.search(r"[^\W\d_]{2}", cell):
                row["name"] = player_name(cell)
        elif found := COUNT.fullmatch(cell):
            first, seconds, second = found.groups()
            values = [int(first) + int(seconds or 0) / 60, *([int(second)] if second else [])]
            row.update(zip(COLUMNS[heading], values, strict=False))
    if "rebounds" in row and "offensive_rebounds" in row:
        row.setdefault("defensive_rebounds", row["rebounds"] - row["offensive_rebounds"])
    return row


def player_name(cell: str) -> str:
    """Without a shirt number or a starter's star, and with the surname last."""
    name = cell.strip("#*0123456789 ")
    surname, comma, given = name.partition(",")
    return f"{given.strip()} {surname}" if comma and not SUFFIXES.issuperset(words_of(given)) else name
