"""The stored tables as CSV."""

from pathlib import Path

import pandas as pd

from tipoff.data.report import spans
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, LINES, PLAYER_BOXES, TEAM_BOXES, TEAMS
from tipoff.errors import TipoffError
from tipoff.sheets import write_sheet

TABLES = {"games": GAMES, "players": PLAYER_BOXES, "teams": TEAMS, "boxes": TEAM_BOXES, "lines": LINES}


def export(store: Store, name: str, seasons: range | None, out: Path) -> int:
    """Returns the number of rows."""
    stored = store.seasons()
    wanted = [season for season in stored if seasons is None or season in seasons]
    if not wanted:
        held = f"holds {store.league} games for {spans(stored)} only" if stored else f"has no {store.league} games"
        raise TipoffError(f"The store {held}. Run `tipoff scrape --league {store.league}` first.")
    rows = store.read(TABLES[name], wanted)
    if name == "games":
        names = store.read(TEAMS, wanted).drop_duplicates("team_id", keep="last").set_index("team_id")["name"]
        rows = rows.assign(home=rows["home_id"].map(names), away=rows["away_id"].map(names))
    write_sheet(out, list(rows.columns), zip(*(cells_of(rows[column]) for column in rows), strict=True))
    return len(rows)


def cells_of(values: pd.Series) -> list[object]:
    """Days without a time, counts without a decimal point, and None for what is missing."""
    codes, distinct = pd.factorize(values)
    cells = [plain(value) for value in distinct.tolist()] + [None]  # a missing value's code is -1
    return pd.Series(cells, dtype=object).to_numpy()[codes].tolist()


def plain(value: object) -> object:
    if isinstance(value, float):
        return int(value) if value.is_integer() else round(value, 2)
    return value.date() if isinstance(value, pd.Timestamp) else value
