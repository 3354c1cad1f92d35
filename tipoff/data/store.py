"""The Parquet store: one folder a league, one file for each table and season.

A transaction writes its files under `staged/` and commits by renaming that folder to `committed/`. The files then move
into place, and whoever opens the store next finishes that move if it was cut short. So a crash leaves all or nothing.
"""

import json
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from tipoff.data.tables import GAMES, Table
from tipoff.errors import TipoffError
from tipoff.home import replacing

FORMAT = 1
LOCK_WAIT_SECONDS = 600
SEASON_FILES = "[0-9][0-9][0-9][0-9].parquet"


class Store:
    def __init__(self, home: Path, league: str) -> None:
        self.home = home
        self.league = league
        self.folder = home / "store" / league
        self.staged = self.folder / "staged"
        self.committed = self.folder / "committed"
        self.in_transaction = False
        found = self.note("format").get("format", FORMAT)
        if found != FORMAT:
            raise TipoffError(f"{self.folder} has format {found}, and this Tipoff reads {FORMAT}. Upgrade Tipoff.")

    def seasons(self, table: Table = GAMES) -> list[int]:
        files = [file for root in self.roots() for file in (root / table.name).glob(SEASON_FILES)]
        return sorted({int(file.stem) for file in files})

    def strays(self) -> list[Path]:
        """Parquet files that are no season's, such as a file manager's `2026 (1).parquet`. They are never read."""
        return sorted(set(self.folder.glob("*/[!.]*.parquet")) - set(self.folder.glob(f"*/{SEASON_FILES}")))

    def version(self, tables: Iterable[Table], season: int) -> list[int | None]:
        """Changes whenever one of the season's files does, at a small part of the cost of decoding them."""
        files = [self.find(f"{table.name}/{season}.parquet") for table in tables]
        return [zlib.crc32(file.read_bytes()) if file.exists() else None for file in files]

    def read(
        self, table: Table, seasons: Iterable[int] | None = None, columns: list[str] | None = None
    ) -> pd.DataFrame:
        """The table's rows for the seasons, or for all; no rows, with the right columns, where none are stored."""
        stored = self.seasons(table)
        wanted = stored if seasons is None else sorted(set(seasons) & set(stored))
        if not wanted:
            return table.empty()[columns] if columns else table.empty()
        parts = [read_parquet(self.find(f"{table.name}/{season}.parquet"), table, columns) for season in wanted]
        return pa.concat_tables(parts, promote_options="permissive").to_pandas(use_threads=False)

    def write(self, season: int, tables: Iterable[tuple[Table, pd.DataFrame]]) -> None:
        """Replace one season of each table: all of them or, after a crash, none."""
        with self.transaction():
            for table, rows in tables:
                with replacing(self.staged / table.name / f"{season}.parquet") as scratch:
                    table.checked(rows).to_parquet(scratch, index=False)

    def note(self, name: str) -> dict[str, Any]:
        """A small JSON record kept beside the tables, such as which files have been downloaded."""
        file = self.find(f"{name}.json")
        try:
            return msgspec.json.decode(file.read_bytes(), type=dict) if file.exists() else {}
        except msgspec.DecodeError as error:
            raise TipoffError(f"{file} is damaged ({error}). Delete it and run this again.") from error

    def write_note(self, name: str, content: dict[str, Any]) -> None:
        with self.transaction(), replacing(self.staged / f"{name}.json") as scratch:
            scratch.write_text(json.dumps(content, indent=1, sort_keys=True))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other writers out, waiting for one that is at work. The lock dies with its process, and it nests."""
        self.folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock((self.folder / "lock").resolve(), is_singleton=True)
        try:
            lock.acquire(timeout=LOCK_WAIT_SECONDS)
        except Timeout:
            raise TipoffError(f"Another Tipoff command is still writing to {self.folder}. Try again later.") from None
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Keep every write made inside, or none. Reads made inside see those writes."""
        if self.in_transaction:
            yield
            return
        with self.locked():
            self.finish_commit()
            shutil.rmtree(self.staged, ignore_errors=True)
            self.in_transaction = True
            try:
                yield
                if self.staged.exists():
                    if not self.note("format"):
                        self.write_note("format", {"format": FORMAT})
                    self.staged.rename(self.committed)
                    self.finish_commit()
            finally:
                self.in_transaction = False
                shutil.rmtree(self.staged, ignore_errors=True)

    def finish_commit(self) -> None:
        if not self.committed.exists():
            return
        with self.locked():
            for file in [file for file in self.committed.rglob("*") if file.is_file()]:
                place = self.folder / file.relative_to(self.committed)
                place.parent.mkdir(exist_ok=True)
                file.replace(place)
            shutil.rmtree(self.committed, ignore_errors=True)

    def roots(self) -> list[Path]:
        """The folders that hold this store's files, the newest first."""
        self.finish_commit()
        return [self.staged, self.folder] if self.in_transaction else [self.folder]

    def find(self, name: str) -> Path:
        return next((root / name for root in self.roots() if (root / name).exists()), self.folder / name)


def read_parquet(file: Path, table: Table, columns: list[str] | None) -> pa.Table:
    try:
        with pq.ParquetFile(file) as opened:
            if set(table.defaults) & set(columns or table.columns) <= set(opened.schema_arrow.names):
                return opened.read(columns, use_threads=False)
            rows = table.typed(opened.read().to_pandas())  # written before the table gained a column
            return pa.Table.from_pandas(rows[columns or list(table.columns)], preserve_index=False)
    except (pa.ArrowException, OSError) as error:
        raise TipoffError(
            f"{file} is damaged ({error}). Restore it from a backup, or delete it: scraping again brings back games "
            "and boxes, but not the ledger or your imports."
        ) from error
