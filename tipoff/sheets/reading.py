"""Find the table in a file as it was really saved, and read it a column at a time."""

import csv
import gzip
import io
import math
import re
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import TypeVar

from tipoff.errors import TipoffError, UnknownNameError
from tipoff.sheets.cells import CellError, has_lost_digits, is_blank, read_dates, read_number, read_numbers
from tipoff.sheets.writing import FORMULA_STARTS

MAX_BYTES = 100_000_000  # after unzipping
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
MAX_LINES = 2_200_000  # blank ones too: a spreadsheet may save its million empty rows
MAX_CELLS = 12_000_000
LINES_TO_FIND_HEADER = 100
SEPARATORS = ",;\t|"
ENCODINGS = ["utf-8", "windows-1252"]  # what spreadsheets save, unless the file begins with a byte-order mark
WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers", ".zip")

Columns = Mapping[str, Sequence[str]]  # each column's name, and the other headings it may have
Value = TypeVar("Value")


class NoRowsError(TipoffError):
    """The file has the right header, and nothing under it."""


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


@dataclass
class Sheet:
    """Methods take a column's name, and return a value for each row."""

    name: str
    header: list[str]
    rows: list[tuple[str, ...]]  # as wide as the header at least, and not yet stripped
    lines: list[int]  # where each row is in the file
    positions: dict[str, list[int]]
    separator: str

    def __len__(self) -> int:
        return len(self.rows)

    def has(self, *columns: str) -> bool:
        return all(heading_key(column) in self.positions for column in columns)

    def error(self, row: int, problem: str) -> TipoffError:
        """An error to raise about the row with this index."""
        return TipoffError(f"{self.name}, line {self.lines[row]}: {problem}")

    def texts(self, column: str, blank: bool = False) -> list[str]:
        """With `blank`, cells may be empty and the column may be missing."""
        positions = self.positions.get(heading_key(column))
        if not positions:
            if blank:
                return [""] * len(self)
            raise TipoffError(f"{self.name} has no column {column!r}. Its columns are {listed(self.header)}.")
        cells, *twins = (list(map(str.strip, map(itemgetter(position), self.rows))) for position in positions)
        if any(twin != cells for twin in twins):
            raise TipoffError(f"{self.name} has {len(positions)} columns for {column!r}. Keep one of them.")
        if not blank and "" in cells:
            raise self.error(cells.index(""), f"{self._heading(column)} is empty.")
        if "'" in "".join(cells):  # undo what keeps a formula as text
            return [cell[1:] if cell[:1] == "'" and cell[1:].startswith(FORMULA_STARTS) else cell for cell in cells]
        return cells

    def numbers(
        self, column: str, blank: bool = False, words: Mapping[str, float] | None = None, whole: bool = False
    ) -> list[float]:
        """Blank cells are NaN, and 45% is 0.45. `words` gives lower-case words that stand for numbers."""
        cells = self.texts(column, blank)
        distinct = dict.fromkeys(cells, math.nan)
        worded = {cell: words[cell.lower()] for cell in distinct if cell.lower() in words} if words else {}
        with self._reading(column, cells):
            distinct |= worded | read_numbers((cell for cell in distinct if cell not in worded), self._point, whole)
            for cell, number in distinct.items():
                if math.isnan(number) and not blank:
                    raise CellError(cell, "is not a number")
                if whole and has_lost_digits(cell, number):
                    raise CellError(cell, "has been rounded by a spreadsheet. Format the column as whole numbers")
                if whole and number % 1 > 0:
                    raise CellError(cell, "is not a whole number")
        return list(map(distinct.__getitem__, cells))

    def integers(self, column: str) -> list[int]:
        cells = self.texts(column)
        if (digits := "".join(cells)).isascii() and digits.isdigit() and max(map(len, cells)) < 19:
            return list(map(int, cells))
        return list(map(int, self.numbers(column, whole=True)))

    def dates(self, column: str, day_first: bool | None = None) -> list[date]:
        """`day_first` settles a column whose dates all read both ways, which is otherwise refused."""
        cells = self.texts(column)
        with self._reading(column, cells):
            distinct = dict.fromkeys(cells)
            if missing := next(filter(is_blank, distinct), None):
                raise CellError(missing, "is not a date")
            return list(map(read_dates(distinct, day_first).__getitem__, cells))

    def convert(self, column: str, converter: Callable[[str], Value], blank: bool = False) -> list[Value]:
        """Each cell through `converter`, such as `TeamNames.resolve`. Its errors gain the file and line."""
        cells = self.texts(column, blank)
        values = {}
        for cell in dict.fromkeys(cells):
            try:
                values[cell] = converter(cell)
            except TipoffError as error:
                located = self.error(cells.index(cell), str(error))
                if isinstance(error, UnknownNameError):
                    located = UnknownNameError(str(located), error.suggestions)
                raise located from error
        return list(map(values.__getitem__, cells))

    def _heading(self, column: str) -> str:
        """What the file calls the column, where that is not just its name spelled another way."""
        written = self.header[self.positions[heading_key(column)][0]] if self.has(column) else column
        return column if heading_key(written) == heading_key(column) else written[:40]

    @contextmanager
    def _reading(self, column: str, cells: list[str]) -> Iterator[None]:
        try:
            yield
        except CellError as error:
            raise self.error(
                cells.index(error.cell), f"{self._heading(column)} {error.cell[:40]!r} {error}."
            ) from error

    def _point(self) -> str | None:
        """The decimal mark that the file's other numbers show, else the one that its separator implies."""
        cells = {cell for row in self.rows[:1000] for cell in row}
        marks = {
            point
            for point, other in (".,", ",.")
            if any(read_number(cell, point) is not None and read_number(cell, other) is None for cell in cells)
        }
        return marks.pop() if len(marks) == 1 else "." if self.separator == "," and not marks else None


def listed(headings: Sequence[str]) -> str:
    return ", ".join(repr(heading[:40]) for heading in headings[:20] if heading)


def find_positions(header: Sequence[str], columns: Columns) -> dict[str, list[int]]:
    positions: dict[str, list[int]] = {}
    for position, heading in enumerate(header):
        positions.setdefault(heading_key(heading), []).append(position)
    written = dict(positions)
    for column, others in columns.items():
        if found := next((written[key] for key in map(heading_key, [column, *others]) if key in written), None):
            positions[heading_key(column)] = found
    return positions


def find_header(text: str, name: str, columns: Columns, required: Collection[str]) -> tuple[int, str]:
    """The line and separator that show the most of the wanted columns."""
    best: tuple[tuple[bool, int, int], int, str, list[str], list[str]] | None = None
    for number, line in enumerate(islice(io.StringIO(text[:1_000_000], newline=""), LINES_TO_FIND_HEADER)):
        for separator in SEPARATORS:
            if separator not in line and separator != ",":
                continue
            header = [
                heading.strip()
                for heading in next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
            ]
            positions = find_positions(header[:MAX_COLUMNS], columns)
            missing = [column for column in required if heading_key(column) not in positions]
            known = sum(heading_key(column) in positions for column in {*columns, *required})
            merit = (not missing, known, min(2, sum(map(bool, header))))
            if any(header) and (best is None or merit > best[0]):
                best = merit, number, separator, header, missing
    if best is None:
        raise TipoffError(f"{name} is empty.")
    _, number, separator, header, missing = best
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
    """The table in pasted text or bytes, gzipped if `name` ends in .gz.

    All `columns` are required unless `required` names fewer.
    """
    text = decode(content, name) if isinstance(content, bytes) else content.removeprefix("\ufeff")
    if sum(map(text.count, SEPARATORS)) > MAX_CELLS:
        raise TipoffError(f"{name} has more than {MAX_CELLS:,} cells.")
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise TipoffError(f"{name} has more than {max_rows:,} rows.")
    above, separator = find_header(text, name, columns, list(columns) if required is None else required)
    reader = csv.reader(islice(io.StringIO(text, newline=""), above, None), delimiter=separator, skipinitialspace=True)
    rows, lines = [], []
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
                    raise TipoffError(
                        f"{name}, line {above + reader.line_num}: {len(row)} cells under {width} headings. "
                        f"Put quotes around any value that contains {separator!r}."
                    )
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
    if not rows:
        raise NoRowsError(f"{name} has a header and no rows.")
    header = [heading.strip() for heading in header]
    return Sheet(name, header, rows, lines, find_positions(header, columns), separator)


def is_total(row: Sequence[str]) -> bool:
    label, *cells = filter(None, map(str.strip, row))
    return heading_key(label) in ("total", "totals", "grandtotal") and not any(map(str.isalpha, "".join(cells)))


def decode(content: bytes, name: str) -> str:
    if name.lower().endswith(".gz"):
        try:
            content = gzip.open(io.BytesIO(content)).read(MAX_BYTES + 1)  # noqa: SIM115
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise TipoffError(f"{name} is not a whole gzip file ({error}).") from error
    if len(content) > MAX_BYTES:
        raise TipoffError(f"{name} is larger than {MAX_BYTES // 1_000_000} MB.")
    if name.lower().endswith(WORKBOOKS):
        raise TipoffError(f"{name} is a workbook or an archive. Save the sheet as CSV.")
    from bs4 import UnicodeDammit  # only files pay for this import

    text = (content and UnicodeDammit(content, user_encodings=ENCODINGS).unicode_markup) or ""
    if "\0" in text:
        raise TipoffError(f"{name} is not a text file. In your spreadsheet, save it as CSV UTF-8.")
    return text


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
