"""The stored tables as CSV."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from tipoff.data.report import spans
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, LINES, PLAYER_BOXES, TEAM_BOXES, TEAMS
from tipoff.errors import TipoffError
from tipoff.leagues import find_league
from tipoff.sheets import write_sheet

TABLES = {"games": GAMES, "players": PLAYER_BOXES, "teams": TEAMS, "boxes": TEAM_BOXES, "lines": LINES}


def export(store: Store, name: str, seasons: range | None, out: Path) -> int:
    """Returns the number of rows."""
    rows = store.read(TABLES[name], stored_seasons(store, seasons))
    if name == "games":
        rows = with_names(store, rows)
    write_sheet(out, list(rows.columns), zip(*(cells_of(rows[column]) for column in rows), strict=True))
    return len(rows)


def stored_seasons(store: Store, seasons: Collection[int] | None) -> list[int]:
    """Those of the `seasons` that are stored, of which there must be one. None stands for all."""
    stored = store.seasons()
    wanted = [season for season in stored if seasons is None or season in seasons]
    if not wanted:
        held = f"holds {store.league} games for {spans(stored)} only" if stored else f"has no {store.league} games"
        raise TipoffError(f"The store {held}. Run `tipoff scrape --league {store.league}` first.")
    return wanted


def with_names(store: Store, rows: pd.DataFrame) -> pd.DataFrame:
    """Add `team`, `home` and `away` for the ids that the rows have, by each team's latest name."""
    teams = store.read(TEAMS).drop_duplicates("team_id", keep="last").set_index("team_id")
    names = teams["name"] if find_league(store.league).college else (teams["name"] + " " + teams["mascot"]).str.strip()
    sides = [side for side in ("team", "home", "away") if f"{side}_id" in rows]
    return rows.assign(**{side: rows[f"{side}_id"].map(names) for side in sides})


def cells_of(values: pd.Series) -> list[object]:
    """Days without a time, counts without a decimal point, and None for what is missing."""
    codes, distinct = pd.factorize(values)
    cells = [plain(value) for value in distinct.tolist()] + [None]  # a missing value's code is -1
    return pd.Series(cells, dtype=object).to_numpy()[codes].tolist()


def plain(value: object) -> object:
    if isinstance(value, float):
        return int(value) if value.is_integer() else round(value, 2)
    return value.date() if isinstance(value, pd.Timestamp) else value
