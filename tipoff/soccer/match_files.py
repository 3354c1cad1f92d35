"""Match files in the Oddsportal and football-data.co.uk layouts, results or fixtures, as rows of `MATCHES`."""

from dataclasses import dataclass
from urllib.parse import urlsplit

import numpy as np
import pandas as pd

from tipoff import clock
from tipoff.errors import TipoffError
from tipoff.names.spelling import words_of
from tipoff.odds import overround
from tipoff.scraper.download import Downloader
from tipoff.sheets import NoRowsError, Sheet, parse_sheet, read_sheet
from tipoff.soccer.matches import CLOSING, GOALS, MATCHES, OPENING, is_premature

LARGEST_MARGIN = 0.2  # three prices that imply a total below 1 or above 1.2 are a recording error
ROUNDING = 1e-9
MOST_GOALS = 99
LONGEST_NAME = 100
BARRED_SITES = ("football-data.co.uk", "oddsportal.com")

# Each source's home, draw and away columns, the preferred source first.
ODDS = {
    "open": {"pinnacle": ["PSH", "PSD", "PSA"], "average": ["AvgH", "AvgD", "AvgA"]},
    "close": {"pinnacle": ["PSCH", "PSCD", "PSCA"], "average": ["AvgCH", "AvgCD", "AvgCA"]},
}
REQUIRED = ["date", "league", "home", "away"]
COLUMNS = {
    "date": [],
    "country": [],
    "league": ["Div"],
    "home": ["h_team", "HomeTeam"],
    "away": ["a_team", "AwayTeam"],
    "home_goals": ["FTHG", "HG"],
    "away_goals": ["FTAG", "AG"],
    **{f"PS{outcome}": [f"{outcome}o_pinnacle"] for outcome in "HDA"},
    **{f"PSC{outcome}": [f"{outcome}c_pinnacle"] for outcome in "HDA"},
    **{f"Avg{outcome}": [f"BbAv{outcome}"] for outcome in "HDA"},
}
# football-data.co.uk's codes, under the names that the other layout uses.
DIVISIONS = {
    "B1": ("belgium", "jupiler-pro-league"),
    "D1": ("germany", "bundesliga"),
    "D2": ("germany", "2-bundesliga"),
    "E0": ("england", "premier-league"),
    "E1": ("england", "championship"),
    "E2": ("england", "league-one"),
    "E3": ("england", "league-two"),
    "EC": ("england", "national-league"),
    "F1": ("france", "ligue-1"),
    "F2": ("france", "ligue-2"),
    "G1": ("greece", "super-league"),
    "I1": ("italy", "serie-a"),
    "I2": ("italy", "serie-b"),
    "N1": ("netherlands", "eredivisie"),
    "P1": ("portugal", "liga-portugal"),
    "SC0": ("scotland", "premiership"),
    "SC1": ("scotland", "championship"),
    "SC2": ("scotland", "league-one"),
    "SC3": ("scotland", "league-two"),
    "SP1": ("spain", "la-liga"),
    "SP2": ("spain", "la-liga-2"),
    "T1": ("turkey", "super-lig"),
}


@dataclass(frozen=True)
class MatchFile:
    matches: pd.DataFrame
    impossible: int  # rows left out for their opening odds
    impossible_closing: int  # rows kept without their closing odds


def read_matches(source: str) -> MatchFile:
    """The matches at a path or an http(s) URL."""
    try:
        sheet = open_sheet(source)
    except NoRowsError:  # a fixtures file in a week without matches, which must not stop the daily update
        return MatchFile(MATCHES.empty(), 0, 0)
    # football-data.co.uk, whose layout has no country, always writes the day first.
    days = sheet.dates("date", day_first=None if sheet.has("country") else True)
    rows = pd.DataFrame(read_leagues(sheet)).assign(date=pd.to_datetime(days))
    for side in ("home", "away"):
        rows[side] = sheet.texts(side)
        rows[f"{side}_club"] = rows["country"] + "/" + sheet.convert(side, name_key)
    for column in GOALS:
        rows[column] = sheet.numbers(column, blank=True, whole=True)
    for problem, faulty in {
        "a club cannot play itself.": rows["home_club"] == rows["away_club"],
        "only one club has a score.": rows[GOALS].count(axis=1) == 1,
        f"goals must be from 0 to {MOST_GOALS}.": ((rows[GOALS] < 0) | (rows[GOALS] > MOST_GOALS)).any(axis=1),
    }.items():
        if faulty.any():
            raise sheet.error(int(faulty.argmax()), problem)
    if (premature := is_premature(rows)).any():
        day = rows["date"][row := int(premature.argmax())]
        raise sheet.error(
            row,
            f"this result is dated {day:%B} {day.day}, {day.year}, which is after today, {clock.today()}. "
            "If its day and month were read the wrong way round, write it as YYYY-MM-DD.",
        )

    rows[OPENING], rows["open_source"] = read_odds(sheet, ODDS["open"])
    rows[CLOSING], rows["close_source"] = read_odds(sheet, ODDS["close"])
    left_out = is_impossible(rows[OPENING])
    # Dropping these rows whole would let a match's closing odds decide whether it is forecast.
    unclosed = is_impossible(rows[CLOSING]) & ~left_out
    rows.loc[unclosed, CLOSING], rows.loc[unclosed, "close_source"] = np.nan, ""
    return MatchFile(MATCHES.typed(rows[~left_out]), int(left_out.sum()), int(unclosed.sum()))


def open_sheet(source: str) -> Sheet:
    if not source.lower().startswith(("http://", "https://")):
        return read_sheet(source, COLUMNS, REQUIRED)
    try:
        url = urlsplit(source)
    except ValueError as error:
        raise TipoffError(f"{source} is not a URL: {error}.") from error
    if (url.hostname or "").endswith(BARRED_SITES):
        raise TipoffError(f"The terms of {url.hostname} bar robots. Save the file in your browser and give its path.")
    site = f"{url.scheme}://{url.netloc}"
    download = Downloader(site).fetch(source[len(site) :].removeprefix("/"))
    if download is None or download.body is None:
        raise TipoffError(f"There is no file at {source}.")
    return parse_sheet(download.body, site + url.path, COLUMNS, REQUIRED)


def name_key(name: str, joint: str = "") -> str:
    """What is left of a name without its case, accents, spaces and punctuation."""
    key = joint.join(words_of(name))
    if not key or len(name) > LONGEST_NAME:
        raise TipoffError(f"{name[:40]!r} is not a name of 1 to {LONGEST_NAME} letters.")
    return key


def read_leagues(sheet: Sheet) -> dict[str, list[str]]:
    if sheet.has("country"):
        return {column: sheet.convert(column, lambda name: name_key(name, "-")) for column in ("country", "league")}
    countries, leagues = zip(*sheet.convert("league", division), strict=True)
    return {"country": list(countries), "league": list(leagues)}


def division(code: str) -> tuple[str, str]:
    if code.upper() not in DIVISIONS:
        raise TipoffError(f"{code[:40]!r} is not a known division ({', '.join(DIVISIONS)}). Add a country column.")
    return DIVISIONS[code.upper()]


def read_odds(sheet: Sheet, sources: dict[str, list[str]]) -> tuple[np.ndarray, np.ndarray]:
    """Each row's three prices from the first source that has them all, and that source's name."""
    odds, names = np.full((len(sheet), 3), np.nan), np.full(len(sheet), "", dtype=object)
    for name, columns in sources.items():
        if sheet.has(*columns):
            prices = np.column_stack([sheet.numbers(column, blank=True) for column in columns])
            taken = (names == "") & ~np.isnan(prices).any(axis=1)
            odds[taken], names[taken] = prices[taken], name
    return odds, names


def is_impossible(odds: pd.DataFrame) -> pd.Series:
    margin = overround(*(odds[column] for column in odds))
    return (odds <= 1).any(axis=1) | (margin < -ROUNDING) | (margin > LARGEST_MARGIN + ROUNDING)
