"""A table from a file, read a column at a time. It keeps what was read as what, and every fault with its line."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from operator import itemgetter
from typing import Any, TypeVar

from tipoff.errors import TipoffError, UnknownNameError
from tipoff.sheets.cells import Faults, has_lost_digits, is_blank, read_dates, read_number, read_numbers
from tipoff.sheets.writing import FORMULA_STARTS

MOST_FAULTS_LISTED = 50
MOST_LINES_LISTED = 12  # for a fault that repeats
MOST_REFUSALS = 200  # by a column's converter, which may be slow to refuse. Past this, it is the wrong column or file

# Each column's name, and the other headings it may have, best first. The name itself is best unless it is listed.
Columns = Mapping[str, Sequence[str]]
Value = TypeVar("Value")


@lru_cache(maxsize=4096)
def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


def listed(headings: Sequence[str]) -> str:
    named = [repr(heading[:40]) for heading in headings if heading]
    return ", ".join(named[:20]) + (f" and {len(named) - 20} more" if len(named) > 20 else "")


def on_lines(lines: Sequence[int]) -> str:
    more = f" and {len(lines) - MOST_LINES_LISTED:,} more" if len(lines) > MOST_LINES_LISTED else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:MOST_LINES_LISTED]))}{more}"


def fault_report(name: str, faults: Sequence[tuple[int, str]]) -> str:
    """One message for all of a file's faults, given as (line, problem)."""
    lines: dict[str, list[int]] = {}
    for line, problem in sorted(dict.fromkeys(faults), key=itemgetter(0)):
        lines.setdefault(problem, []).append(line)
    listing = [f"{on_lines(numbers)}: {problem}" for problem, numbers in lines.items()]
    if len(listing) == 1:
        return f"{name}, {listing[0]}"
    more = [f"and {len(listing) - MOST_FAULTS_LISTED:,} more."] * (len(listing) > MOST_FAULTS_LISTED)
    return "\n  ".join([f"{name} has {len(listing):,} faults:", *listing[:MOST_FAULTS_LISTED], *more])


def keyed(columns: Columns) -> Columns:
    """Each column's key, and those of its headings in order. There are thousands for a lines file."""
    return {
        heading_key(column): list(map(heading_key, others if column in others else [column, *others]))
        for column, others in columns.items()
    }


def find_positions(header: Sequence[str], keyed_columns: Columns) -> dict[str, list[int]]:
    positions: dict[str, list[int]] = {}
    for position, heading in enumerate(header):
        positions.setdefault(heading_key(heading), []).append(position)
    written = dict(positions)
    for column, keys in keyed_columns.items():
        if (key := next(filter(written.__contains__, keys), None)) is not None:
            positions[column] = written[key]
    return positions


@dataclass
class Sheet:
    """Methods take a column's name, and return a value for each row. Each raises all the faults found so far."""

    name: str
    header: list[str]
    rows: list[tuple[str, ...]]  # as wide as the header at least, and not yet stripped
    lines: list[int]  # where each row is in the file
    positions: dict[str, list[int]]
    separator: str
    tabs: list[str]  # a workbook's, with the one that was read first
    faults: list[tuple[int, str]]  # (line, problem)
    faulty: set[int] = field(default_factory=set)  # rows
    read_as: dict[int, str] = field(default_factory=dict)  # by position
    _suggestions: list[str] | None = None  # for the first unknown name
    _gathering: bool = False

    def __len__(self) -> int:
        return len(self.rows)

    def has(self, *columns: str) -> bool:
        return all(heading_key(column) in self.positions for column in columns)

    def heading(self, column: str) -> str:
        """What the file calls the column."""
        return self.header[self.positions[heading_key(column)][0]][:40]

    def adopt(self, column: str, position: int) -> None:
        """Read the cells at a position as this column, where they and not their heading show what they are."""
        self.positions[heading_key(column)] = [position]

    def relabel(self, column: str, meaning: str) -> None:
        """What `reading_note` says that the column was read as."""
        self.read_as |= dict.fromkeys(self.positions[heading_key(column)], meaning)

    def passed_over(self) -> list[str]:
        return [heading for position, heading in enumerate(self.header) if heading and position not in self.read_as]

    def reading_note(self) -> str:
        """Which columns have been read as what, and which have not."""
        read = [f"{self.header[position][:40]!r} as {column}" for position, column in sorted(self.read_as.items())]
        tab = f", on the tab {self.tabs[0]!r} and not {listed(self.tabs[1:])}" if len(self.tabs) > 1 else ""
        return f"Read {', '.join(read)}{tab}. Passed over {listed(self.passed_over()) or 'no column'}."

    def error(self, row: int, problem: str) -> TipoffError:
        """An error to raise about the row with this index. It lists any faults already found too."""
        return TipoffError(fault_report(self.name, [*self.faults, (self.lines[row], problem)]))

    def fault(self, row: int, problem: str) -> None:
        """Keep a fault for `check` to raise."""
        self.faulty.add(row)
        self.faults.append((self.lines[row], problem))

    def check(self) -> None:
        if self.faults and not self._gathering:
            report = fault_report(self.name, self.faults)
            raise TipoffError(report) if self._suggestions is None else UnknownNameError(report, self._suggestions)

    @contextmanager
    def all_faults(self) -> Iterator[None]:
        """Raise the faults together, on leaving. Until then a bad cell reads as NaN or None, or in `integers` as 0."""
        outer, self._gathering = self._gathering, True
        try:
            yield
        finally:
            self._gathering = outer
        self.check()

    def texts(self, column: str, blank: bool = False) -> list[str]:
        """With `blank`, cells may be empty and the column may be missing."""
        positions = self.positions.get(heading_key(column))
        if not positions:
            if blank:
                return [""] * len(self)
            raise TipoffError(f"{self.name} has no column {column!r}. Its columns are {listed(self.header)}.")
        self.read_as |= dict.fromkeys(positions, column)
        cells, *twins = (list(map(str.strip, map(itemgetter(position), self.rows))) for position in positions)
        if any(twin != cells for twin in twins):
            raise TipoffError(f"{self.name} has {len(positions)} columns for {column!r}. Keep one of them.")
        self._refuse(cells, {"": f"{self._label(column)} is empty."} if not blank and "" in cells else {})
        if "'" in "".join(cells):  # undo what keeps a formula as text
            return [cell[1:] if cell[:1] == "'" and cell[1:].startswith(FORMULA_STARTS) else cell for cell in cells]
        return cells

    def numbers(
        self,
        column: str,
        blank: bool = False,
        words: Mapping[str, float] | None = None,
        whole: bool = False,
        trim: Callable[[str], str] = str,
    ) -> list[float]:
        """Blank cells are NaN, and 45% is 0.45.

        `trim` takes off what may stand around a number, and `words` gives lower-case words that stand for one.
        """
        with self.all_faults():
            cells, faults = self.texts(column, blank), Faults()
            trimmed = {cell: trim(cell) for cell in dict.fromkeys(cells)}
            found = {text: words[text.lower()] for text in trimmed.values() if words and text.lower() in words}
            found |= read_numbers((text for text in trimmed.values() if text not in found), self._point, whole, faults)
            for text in filter(None, trimmed.values()):
                if math.isnan(number := found.get(text, math.nan)) and not blank:
                    faults.setdefault(text, "is not a number")
                elif whole and has_lost_digits(text, number):
                    faults[text] = "has been rounded by a spreadsheet. Format the column as whole numbers"
                elif whole and number % 1 > 0:
                    faults[text] = "is not a whole number"
            self._refuse_cells(column, cells, {cell: faults[text] for cell, text in trimmed.items() if text in faults})
        return list(map({cell: found.get(text, math.nan) for cell, text in trimmed.items()}.__getitem__, cells))

    def integers(self, column: str) -> list[int]:
        with self.all_faults():
            cells = self.texts(column)
            if all(cells) and (digits := "".join(cells)).isascii() and digits.isdigit() and max(map(len, cells)) < 19:
                return list(map(int, cells))
            return [0 if math.isnan(number) else int(number) for number in self.numbers(column, whole=True)]

    def dates(self, column: str, day_first: bool | None = None, trim: Callable[[str], str] = str) -> list[date]:
        """`day_first` settles a column whose dates all read both ways, which is otherwise refused."""
        with self.all_faults():
            cells = self.texts(column)
            trimmed = {cell: trim(cell) for cell in dict.fromkeys(cells)}
            faults = dict.fromkeys(filter(is_blank, filter(None, trimmed.values())), "is not a date")
            found: dict[str, Any] = read_dates(trimmed.values(), day_first, faults)
            self._refuse_cells(column, cells, {cell: faults[text] for cell, text in trimmed.items() if text in faults})
        days: dict[str, Any] = {cell: found.get(text) for cell, text in trimmed.items()}
        return list(map(days.__getitem__, cells))

    def convert(self, column: str, converter: Callable[[str], Value], blank: bool = False) -> list[Value]:
        """Each cell through `converter`, such as `TeamNames.resolve`. Its errors gain the file and line."""
        with self.all_faults():
            cells, problems = self.texts(column, blank), Faults()
            values: dict[str, Any] = dict.fromkeys(cells)
            for cell in values if blank else filter(None, values):
                try:
                    values[cell] = converter(cell)
                except TipoffError as error:
                    problems[cell] = str(error)
                    if isinstance(error, UnknownNameError) and self._suggestions is None:
                        self._suggestions = error.suggestions
                    if len(problems) == MOST_REFUSALS:
                        self._gathering = False
                        break
            self._refuse(cells, problems)
        return list(map(values.__getitem__, cells))

    def _label(self, column: str) -> str:
        """The column's heading, where that is not just its name spelled another way."""
        return column if heading_key(self.heading(column)) == heading_key(column) else self.heading(column)

    def _refuse_cells(self, column: str, cells: list[str], faults: Faults) -> None:
        self._refuse(cells, {cell: f"{self._label(column)} {cell[:40]!r} {fault}." for cell, fault in faults.items()})

    def _refuse(self, cells: list[str], problems: Faults) -> None:
        for row, cell in enumerate(cells if problems else ()):
            if cell in problems:
                self.fault(row, problems[cell])
        self.check()

    def _point(self) -> str | None:
        """The decimal mark that the file's other numbers show, else the one that its separator implies."""
        cells = {cell for row in self.rows[:1000] for cell in row}
        marks = {
            point
            for point, other in (".,", ",.")
            if any(read_number(cell, point) is not None and read_number(cell, other) is None for cell in cells)
        }
        return marks.pop() if len(marks) == 1 else "." if self.separator == "," and not marks else None
