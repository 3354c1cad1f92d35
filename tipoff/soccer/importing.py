"""Add match files to the store, so that each match is there once."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from tipoff.data.store import Store
from tipoff.soccer.clubs import KNOWN_SPELLINGS, extended, learn_spellings, respelled
from tipoff.soccer.match_files import MatchFile, read_matches
from tipoff.soccer.matches import CLOSING, GOALS, KEY, MATCHES, OPENING, is_premature

SOURCE_RANK = {"pinnacle": 0, "average": 1, "": 2}


@dataclass(frozen=True)
class Imported:
    source: str
    file: MatchFile
    added: int  # the file's other matches were stored already
    learned: dict[str, str]  # spelling -> club


def import_files(store: Store, sources: Sequence[str]) -> list[Imported]:
    """Store the matches of every path or URL or, if one cannot be read, of none."""
    files = [(source, read_matches(source)) for source in sources]
    reports = []
    with store.transaction():
        before = matches = store.read(MATCHES)
        spellings = KNOWN_SPELLINGS | store.note("spellings")
        for source, file in files:
            both = respelled(pd.concat([matches, file.matches], ignore_index=True), spellings)
            learned: dict[str, str] = {}
            # One club's spelling can settle its opponent's, so go round until nothing is new.
            while found := learn_spellings(both.drop_duplicates(KEY)):
                both, learned = respelled(both, found), extended(learned, found)
            stored, matches = len(matches), without_misdated(merged(both))
            spellings = extended(spellings, learned)
            reports.append(Imported(source, file, max(len(matches) - stored, 0), learned))
        old_years = dict(iter(before.groupby(before["date"].dt.year)))
        for year, rows in matches.groupby(matches["date"].dt.year):
            if year not in old_years or not MATCHES.typed(rows).equals(MATCHES.typed(old_years[year])):
                store.write(int(str(year)), [(MATCHES, rows)])
        store.write_note("spellings", spellings)
    return reports


def without_misdated(matches: pd.DataFrame) -> pd.DataFrame:
    """A stored result from the future goes once the same one is there with its day and month the other way round."""
    early = matches[is_premature(matches)]
    swapped = early.assign(
        date=pd.to_datetime(early["date"].dt.strftime("%Y-%d-%m"), format="%Y-%m-%d", errors="coerce")
    )
    twins = swapped.reset_index().merge(matches.drop(index=early.index), on=[*KEY, *GOALS])
    return matches.drop(index=twins["index"].tolist())


def merged(rows: pd.DataFrame) -> pd.DataFrame:
    """One row a match, in date order, from rows in order of arrival.

    The first spelling stays. A later row in that spelling is a correction, and one in another only fills gaps; either
    way, Pinnacle's odds come before the market average.
    """
    first = rows.groupby(KEY)[["home", "away"]].transform("first")
    corrects = (rows[["home", "away"]] == first).all(axis=1)
    trusted = pd.concat([rows[corrects][::-1], rows[~corrects]])
    matches = rows.drop_duplicates(KEY).set_index(KEY).sort_index()
    for columns, rank in (
        (GOALS, trusted["home_goals"].isna()),
        ([*OPENING, "open_source"], trusted["open_source"].map(SOURCE_RANK)),
        ([*CLOSING, "close_source"], trusted["close_source"].map(SOURCE_RANK)),
    ):
        best = trusted.loc[rank.sort_values(kind="stable").index].drop_duplicates(KEY)
        matches[columns] = best.set_index(KEY)[columns]
    return MATCHES.typed(matches.reset_index())
