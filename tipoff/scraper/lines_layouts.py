"""The layouts in which people keep betting lines, each read into the same table: a row of claims for each row.

A claim says which teams the row names, and gives each line under the role of the team that it belongs to.
"""

import math
import re
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pandas as pd

from tipoff import odds
from tipoff.errors import TipoffError
from tipoff.sheets import Sheet, heading_key
from tipoff.sheets.cells import read_date
from tipoff.sheets.sheet import listed


def headings(*names: str) -> list[str]:
    """A line's headings, best first: closing, then unmarked, then opening."""
    forms = ["closing {}", "close {}", "{} close", "{} closing", "{}", "opening {}", "open {}", "{} open", "{} opening"]
    return [form.format(name) for form in forms for name in names]


def sided(sides: list[str], names: list[str]) -> list[str]:
    return headings(*(form for side in sides for name in names for form in (f"{side} {name}", f"{name} {side}")))


HOME, AWAY = ["home", "home team", "h"], ["away", "away team", "visitor", "road", "a", "v"]
FAVORITE, UNDERDOG = ["favorite", "favourite", "fav", "fave"], ["underdog", "dog"]
SPREAD = [
    "spread",
    "point spread",
    "spread line",
    "line",
    "handicap",
    "vegas line",
    "vegas spread",
    "betting line",
    "ats line",
]
TOTAL = [
    "over under",
    "ou",
    "total line",
    "ou line",
    "over under line",
    "total ou",
    "total",
    "totals",
    "total points",
    "total score",
    "vegas total",
    "over",
]
FIRST, SECOND = ["team", "team 1", "team a", *FAVORITE], ["opponent", "opp", "team 2", "team b", *UNDERDOG]
MONEYLINE = ["moneyline", "ml", "odds", "price"]

TEAMS = {
    "home": ["home id", "home team", "home team id", "home name", "home team name", "team home", "home/neutral"],
    "away": [
        "away id",
        "away team",
        "away team id",
        "away name",
        "visitor",
        "visiting team",
        "road",
        "road team",
        "away team name",
        "team away",
        "visitor/neutral",
    ],
    "team": ["team name", "team id", "school", "outcome", "outcome name", "name", "label", "team 1", "team a"],
    "opponent": ["opp", "opponent name", "opponent id", "team 2", "team b"],
    "favorite": [
        *FAVORITE[1:],
        "favorite team",
        "team favorite",
        "team favorite id",
        "favored",
        "favored team",
        "whos favored",
    ],
    "underdog": ["dog", "underdog team"],
}
KEYS = {
    "game_id": ["event id", "espn id", "id", "game"],
    "date": [
        "game date",
        "day",
        "commence time",
        "start time",
        "start date",
        "date time",
        "date utc",
        "tipoff",
        "schedule date",
    ],
    "matchup": ["teams", "event", "game"],  # Nebraska at Ohio State
    **TEAMS,
}
# A spread with no side is the named team's, or else the home team's.
VALUES = {
    "home_spread": sided(HOME, SPREAD),
    "away_spread": sided(AWAY, SPREAD),
    "spread": [*sided(FIRST, SPREAD), *headings(*SPREAD), "details"],
    "total": headings(*TOTAL),
    "home_moneyline": sided(HOME, MONEYLINE),
    "away_moneyline": sided(AWAY, MONEYLINE),
    "moneyline": [*sided(FIRST, MONEYLINE), *headings("moneyline", "ml")],
    "opponent_moneyline": sided(SECOND, MONEYLINE),
    "second_half_total": ["2h total"],
}
# Sportsbook Reviews Online has a row for each team. The favorite's cell holds the spread and the other's the total.
TWO_ROWS = {"vh": [], "spread_or_total": ["close", "open"], "second_half": ["2h"]}
LOWEST_TOTAL, LOWEST_HALF_TOTAL = 80, 40
# The Odds API, flattened, has a row for each outcome of each market at each bookmaker.
OUTCOME_ROWS = {
    "market": ["market key", "key"],
    "point": ["points", "outcome point"],
    "price": ["outcome price"],
    "bookmaker": ["book", "sportsbook", "bookmaker key", "bookmaker title", "provider"],
}
MARKETS = {"spread": ("point", "spreads?"), "total": ("point", "totals?"), "moneyline": ("price", "h2h|money ?line|ml")}
COLUMNS = KEYS | VALUES | TWO_ROWS | OUTCOME_ROWS

NO_LINE = dict.fromkeys(["nl", "off", "otb"], math.nan)
PICK = dict.fromkeys(["pk", "p", "pick", "pickem", "pick'em", "pick’em", "pick 'em", "pick em", "ev", "even"], 0.0)
EVENS = dict.fromkeys(["ev", "even", "evens"], 100.0)
PRICE_AFTER = re.compile(r"(?<=\S)\s*(?:\([^()]*\)|@\s*\S+|(?<![eE])[-+−–]\d{2,4}|\s(?:ev|even))$", re.IGNORECASE)
OVER_UNDER = re.compile(r"^(?:o/u|over|under|ov|un|o|u):?\s*(?=\d)|(?<=[\d½])\s*(?:o/u|o|u)$", re.IGNORECASE)
TEAM_BEFORE = re.compile(r"(.*[^\W\d].*?)\s+((?:[-+−–]|by)\s?[\d.,½]+|pk|pick|even)", re.I)  # Duke -7.5
VERSUS = r"(?i)\s+(?:@|at|vs?\.?)\s+"
AT = r"(?i)\s(?:@|at)\s"
BEFORE_OPPONENT = re.compile(r"(?i)^(?:@\s*|(?:at|vs?\.?)\s+)")
NO_YEAR = re.compile(r"(\d\d?)/?(\d\d)(?:\.0)?|(\d\d?)/(\d)")  # 114 or 1/14
NAMED_MONTH = re.compile(r"[a-zA-Z .,]+\d\d?|\d\d?[ -][a-zA-Z]+")  # Jan 14 or 14-Jan
FIRST_MONTH = 10  # of a season
UTC_HEADING, UTC_CELL = r"commence|utc", r"(?:Z|UTC|\+00:?00)$"
EVENING_BEFORE = r"[T ](?:0?[0-4]|12(?=.*AM)):\d\d(?!.*PM)"  # in the eastern US, when the time is UTC


def is_lines(sheet: Sheet) -> bool:
    return any(map(sheet.has, VALUES)) or sheet.has("vh", "spread_or_total") or sheet.has("market", "price")


def read_claims(sheet: Sheet, season: int | None) -> pd.DataFrame:
    """The columns of KEYS and VALUES that the file gives, and `spread_team` where a spread's cell names a team."""
    with sheet.all_faults():
        claims = _read_keys(sheet, season)
        by_teams = "date" in claims and any(role in claims for role in TEAMS)
        if not is_lines(sheet) or not ("game_id" in claims or by_teams):
            raise TipoffError(
                f"{sheet.name} needs the columns game_id, or date, home and away; and one of home_spread, total, "
                f"home_moneyline, away_moneyline, second_half_total. It has {listed(sheet.header)}."
            )
        if sheet.has("vh", "spread_or_total", "team"):
            return claims.assign(**_two_rows(sheet, claims["team"]))
        if sheet.has("market", "price", "team"):
            return _outcome_rows(sheet, claims)
        # A column that says whose it is leaves no need for one that does not.
        unsided = ["spread"] if sheet.has("home_spread") or sheet.has("away_spread") else []
        for column in VALUES:
            if sheet.has(column) and column not in unsided:
                claims[column] = _numbers(sheet, column)
        if "spread" in claims:
            named = {cell: TEAM_BEFORE.fullmatch(_unpriced(cell)) for cell in set(sheet.texts("spread", True))}
            claims["spread_team"] = [found[1] if (found := named[cell]) else "" for cell in sheet.texts("spread", True)]
        return claims


def _read_keys(sheet: Sheet, season: int | None) -> pd.DataFrame:
    keys = pd.DataFrame({role: sheet.texts(role, True) for role in TEAMS if sheet.has(role)}, range(len(sheet)))
    if sheet.has("matchup") and not sheet.has("home", "away") and re.search(VERSUS, " ".join(_peek(sheet, "matchup"))):
        sides = pd.Series(sheet.texts("matchup", True)).str.split(VERSUS, n=1, expand=True, regex=True).fillna("")
        # Only "at" says who is at home. "Duke vs UNC" is written either way round.
        first, second = ("away", "home") if re.search(AT, " ".join(_peek(sheet, "matchup"))) else ("team", "opponent")
        keys[first], keys[second] = sides[0], sides[1]
    if "opponent" in keys:
        keys["opponent"] = keys["opponent"].str.replace(BEFORE_OPPONENT, "", regex=True)
    by_teams = sheet.has("date") and not keys.columns.empty
    # A bookmaker's own ids, such as a1b2c3, are passed over in a file that can be matched without them.
    if sheet.has("game_id") and not (by_teams and any(map(str.isalpha, "".join(_peek(sheet, "game_id"))))):
        keys["game_id"] = sheet.numbers("game_id", blank=True, whole=True)
    if by_teams:
        known = len(sheet.faults)
        keys["date"] = _days(sheet, season)
        if "game_id" in keys and len(sheet.faults) > known:  # a file with ids needs no readable dates
            del sheet.faults[known:], keys["date"], sheet.read_as[sheet.positions["date"][0]]
    return keys


def _peek(sheet: Sheet, column: str) -> list[str]:
    return [row[sheet.positions[heading_key(column)][0]] for row in sheet.rows[:100]]


def _days(sheet: Sheet, season: int | None) -> pd.Series:
    """Each row's US Eastern day."""

    def with_year(cell: str) -> str:
        if found := NO_YEAR.fullmatch(cell):
            month, day = map(int, filter(None, found.groups()))
        elif NAMED_MONTH.fullmatch(cell[:60]) and (in_leap_year := read_date(f"{cell} 2000", day_first=False)):
            month, day = in_leap_year.month, in_leap_year.day
        else:
            return cell
        if season is None:
            raise TipoffError(
                f"The dates in {sheet.name}, such as {cell!r}, have no year. Import it with --season and the year in "
                "which its season ended."
            )
        return f"{season - (month >= FIRST_MONTH)}-{month:02}-{day:02}"

    days, cells = pd.Series(pd.to_datetime(sheet.dates("date", trim=with_year))), pd.Series(sheet.texts("date"))
    utc = cells.str.contains(UTC_CELL) | bool(re.search(UTC_HEADING, sheet.heading("date").lower()))
    return days.mask(utc & cells.str.contains(EVENING_BEFORE) if utc.any() else utc, days - pd.Timedelta(days=1))


def _unpriced(cell: str) -> str:
    return PRICE_AFTER.sub("", cell) if len(cell) < 100 else cell[:100]


def _bare_spread(cell: str) -> str:
    return found[2].lower().replace("by", "-") if (found := TEAM_BEFORE.fullmatch(_unpriced(cell))) else _unpriced(cell)


def _numbers(sheet: Sheet, column: str) -> pd.Series:
    """A column of lines, without the prices and marks around them. Prices become American odds."""
    if not column.endswith(("moneyline", "price")):
        trim: Callable[[str], str] = _bare_spread if column == "spread" else _unpriced
        words = NO_LINE if column.endswith("total") else NO_LINE | PICK
        return pd.Series(sheet.numbers(column, True, words, trim=lambda cell: OVER_UNDER.sub("", trim(cell))))
    fractions = {}
    for cell in {cell for cell in sheet.texts(column, True) if "/" in cell}:
        with suppress(TipoffError):  # it is then refused as no number
            fractions[cell.lower()] = round(odds.american_from_decimal(odds.parse_odds(cell)), 2)
    prices = pd.Series(sheet.numbers(column, True, NO_LINE | EVENS | fractions | {"pk": math.nan}))
    decimal = prices.gt(1) & prices.lt(100)
    if decimal.sum() <= prices.count() / 2:
        return prices
    decimal |= prices.ge(100) & pd.Series(sheet.texts(column, True)).str.contains(r"^\d[\d.,]*$")
    return prices.mask(decimal, odds.american_from_decimal(prices.where(decimal)).round(2))


def _two_rows(sheet: Sheet, teams: pd.Series) -> dict[str, pd.Series]:
    sides = "".join(side[:1].upper() or "?" for side in sheet.texts("vh", True))
    other = np.arange(len(sheet))
    for pair in re.finditer("VH|NN|HV(?!H)|(.)", sides):
        if pair[1]:
            sheet.fault(pair.start(), "a game needs two rows together, marked V and H, or N and N.")
        else:
            other[[pair.start(), pair.start() + 1]] = pair.start() + 1, pair.start()
    cell = _numbers(sheet, "spread_or_total")
    claims = {"spread": -cell.abs().where(cell < LOWEST_TOTAL), "total": cell.where(cell >= LOWEST_TOTAL)}
    if sheet.has("moneyline"):
        claims["moneyline"] = _numbers(sheet, "moneyline")
    if sheet.has("second_half"):
        claims["second_half_total"] = _numbers(sheet, "second_half").where(lambda half: half >= LOWEST_HALF_TOTAL)
    return claims | {"opponent": teams[other].reset_index(drop=True)}


def _outcome_rows(sheet: Sheet, claims: pd.DataFrame) -> pd.DataFrame:
    market = pd.Series(sheet.texts("market", True)).str.lower()
    cells = {column: _numbers(sheet, column) for column in ("point", "price")}
    values = {name: cells[column].where(market.str.fullmatch(words)) for name, (column, words) in MARKETS.items()}
    return claims.assign(**values, team=claims["team"].mask(market.str.contains("total"), ""))
