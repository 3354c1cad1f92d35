"""The Parquet store: one folder a league, one file for each table and season."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from tipoff.data.tables import GAMES, Table
from tipoff.home import replacing


class Store:
    def __init__(self, home: Path, league: str) -> None:
        self.home = home
        self.league = league
        self.folder = home / "store" / league

    def seasons(self, table: Table = GAMES) -> list[int]:
        return sorted(int(path.stem) for path in (self.folder / table.name).glob("[0-9]*.parquet"))

    def read(self, table: Table, seasons: Iterable[int] | None = None) -> pd.DataFrame:
        """The table's rows for the seasons, or for all; no rows, with the right columns, where none are stored."""
        stored = self.seasons(table)
        wanted = stored if seasons is None else sorted(set(seasons) & set(stored))
        if not wanted:
            return table.schema.validate(pd.DataFrame(columns=list(table.schema.columns)))
        files = [self.folder / table.name / f"{season}.parquet" for season in wanted]
        return pd.concat(map(pd.read_parquet, files), ignore_index=True)

    def write(self, season: int, tables: Iterable[tuple[Table, pd.DataFrame]]) -> None:
        """Replace one season of each table."""
        for table, rows in [(table, table.schema.validate(rows)) for table, rows in tables]:
            with replacing(self.folder / table.name / f"{season}.parquet") as scratch:
                rows.to_parquet(scratch, index=False)
