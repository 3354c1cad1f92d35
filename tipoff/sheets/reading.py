"""Find the table in a file as it was really saved."""

import csv
import gzip
import io
import zlib
from collections.abc import Collection, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tipoff.errors import TipoffError
from tipoff.sheets.sheet import Columns, Sheet, find_positions, heading_key, keyed, listed
from tipoff.sheets.workbook import is_workbook, read_tabs

MAX_BYTES = 100_000_000  # after unzipping
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
MAX_LINES = 2_200_000  # blank ones too: a spreadsheet may save its million empty rows
MAX_CELLS = 12_000_000
LINES_TO_FIND_HEADER = 100
SEPARATORS = ",;\t|"
ENCODINGS = ["utf-8", "windows-1252"]  # what spreadsheets save, unless the file begins with a byte-order mark
SHEET_SUFFIXES = {".csv", ".tsv", ".xlsx"}


class Header(NamedTuple):
    merit: tuple[bool, int, int]
    line: int  # from 0
    separator: str
    headings: list[str]
    missing: list[str]  # of the required columns


class NoRowsError(TipoffError):
    """The file has the right header, and nothing under it."""


def best_header(text: str, name: str, columns: Columns, required: Collection[str]) -> Header:
    """The line and separator that show the most of the wanted columns."""
    best: Header | None = None
    keys = keyed(columns)
    for number, line in enumerate(islice(io.StringIO(text[:1_000_000], newline=""), LINES_TO_FIND_HEADER)):
        for separator in SEPARATORS:
            if separator not in line and separator != ",":
                continue
            header = [
                heading.strip()
                for heading in next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
            ]
            positions = find_positions(header[:MAX_COLUMNS], keys)
            missing = [column for column in required if heading_key(column) not in positions]
            known = sum(heading_key(column) in positions for column in {*columns, *required})
            merit = (not missing, known, min(2, sum(map(bool, header))))
            if any(header) and (best is None or merit > best.merit):
                best = Header(merit, number, separator, header, missing)
    if best is None:
        raise TipoffError(f"{name} is empty.")
    return best


def find_header(text: str, name: str, columns: Columns, required: Collection[str]) -> tuple[int, str]:
    _, number, separator, header, missing = best_header(text, name, columns, required)
    if missing:
        raise TipoffError(
            f"{name} has no column {listed(missing)}. It needs a header row with {listed(list(required))}, "
            f"and line {number + 1} has {listed(header)}."
        )
    if len(header) > MAX_COLUMNS:
        raise TipoffError(f"{name} has more than {MAX_COLUMNS:,} columns.")
    return number, separator


def parse_sheet(
    content: str | bytes, name: str, columns: Columns, required: Collection[str] | None = None, max_rows: int = MAX_ROWS
) -> Sheet:
    """The table in pasted text, or in the bytes of a CSV or .xlsx file, gzipped if `name` ends in .gz.

    All `columns` are required unless `required` names fewer.
    """
    tabs = _tabs(content, name, columns, MAX_BYTES) if isinstance(content, bytes) else {"": content}
    text = next(iter(tabs.values())).removeprefix("\ufeff")
    if sum(map(text.count, SEPARATORS)) > MAX_CELLS:
        raise TipoffError(f"{name} has more than {MAX_CELLS:,} cells.")
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise TipoffError(f"{name} has more than {max_rows:,} rows.")
    above, separator = find_header(text, name, columns, list(columns) if required is None else required)
    reader = csv.reader(islice(io.StringIO(text, newline=""), above, None), delimiter=separator, skipinitialspace=True)
    rows, lines, faults = [], [], []
    try:
        header = next(reader)
        width = len(header)
        most_rows = min(max_rows, MAX_CELLS // width)
        for row in reader:
            if not (row and (row[0].strip() or "".join(row).strip())) or row == header:
                continue
            if len(row) != width:
                if len(row) == 1 and row[0].startswith(("#", "```")):
                    continue
                if "".join(row[width:]).strip():
                    advice = f"Put quotes around any value that contains {separator!r}."
                    faults.append((above + reader.line_num, f"{len(row)} cells under {width} headings. {advice}"))
                    continue
                row += [""] * (width - len(row))
            rows.append(tuple(row))  # the garbage collector would scan lists again and again
            lines.append(above + reader.line_num)
            if len(rows) > most_rows:
                raise TipoffError(f"{name} has more than {most_rows:,} rows.")
    except csv.Error as error:
        raise TipoffError(f"{name}, line {above + reader.line_num}: {error}. Is a quote left open?") from error
    if text.count('"') % 2 and rows and any("\n" in cell for cell in rows[-1]):
        raise TipoffError(f"{name} has a quote left open after line {lines[-2] if len(lines) > 1 else above + 1}.")
    if rows and is_total(rows[-1]):
        del rows[-1], lines[-1]
    header = [heading.strip() for heading in header]
    sheet = Sheet(name, header, rows, lines, find_positions(header, keyed(columns)), separator, list(tabs), faults)
    if not rows:
        sheet.check()
        raise NoRowsError(f"{name} has a header and no rows.")
    return sheet


def is_total(row: Sequence[str]) -> bool:
    label, *cells = filter(None, map(str.strip, row))
    return heading_key(label) in ("total", "totals", "grandtotal") and not any(map(str.isalpha, "".join(cells)))


def read_sheet(
    path: str | Path, columns: Columns, required: Collection[str] | None = None, max_rows: int = MAX_ROWS
) -> Sheet:
    """`parse_sheet` for a file."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise TipoffError(f"Cannot read {path}: {error.strerror}.") from error
    return parse_sheet(content, str(path), columns, required, max_rows)


def decode(content: bytes, name: str, columns: Columns | None = None, most_bytes: int = MAX_BYTES) -> str:
    """A file as text. Of a workbook, that is the tab whose headings show the most of `columns`, as CSV."""
    return next(iter(_tabs(content, name, columns or {}, most_bytes).values()))


def _tabs(content: bytes, name: str, columns: Columns, most_bytes: int) -> dict[str, str]:
    """Each tab's text by its title, the one to read first. A text file is one tab with no title."""
    if name.lower().endswith(".gz"):
        try:
            content = gzip.open(io.BytesIO(content)).read(most_bytes + 1)  # noqa: SIM115
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise TipoffError(f"{name} is not a whole gzip file ({error}).") from error
    if len(content) > most_bytes:
        raise TipoffError(f"{name} is larger than {most_bytes // 1_000_000} MB.")
    if is_workbook(content):
        tabs = read_tabs(content, name, most_bytes)
        return dict(sorted(tabs.items(), key=lambda tab: best_header(tab[1], name, columns, ()).merit, reverse=True))
    from bs4 import UnicodeDammit  # only files pay for this import

    text = (content and UnicodeDammit(content, user_encodings=ENCODINGS).unicode_markup) or ""
    if "\0" in text:
        raise TipoffError(f"{name} is not a text file. In your spreadsheet, save it as .xlsx or as CSV UTF-8.")
    return {"": text}
