"""Numbers and dates as people write them. A spelling that could mean two things is settled by its whole column."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta
from functools import lru_cache, partial
from typing import Any

BLANKS = frozenset(["", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none", "<na>"])
TIDY_NUMBER = str.maketrans({"−": "-", "–": "-", "½": ".5", " ": "", "\xa0": "", "\u202f": "", "'": "", "’": ""})
# Each spelling by its decimal mark. "1,100" and "1.100" fit both.
NUMBERS = {
    point: re.compile(rf"[+-]?(?:[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+|\d*)(?:[{point}]\d*)?(?:e[+-]?\d+)?%?", re.ASCII)
    for point, group in (".,", ",.")
}

TIME = re.compile(r"(?:t|,? +(?:at )?)\d{1,2}:\d\d.*$", re.IGNORECASE)
WHOLE_DATE = re.compile(r"\d{8}|\d\d?[a-zA-Z]{3}\d+|\w+(?:\W+\w+){2,3}\.?")  # or the parser would make up the rest
EITHER_ORDER = re.compile(r"(?:[a-zA-Z]+\W+)??(\d\d?)(\W)\W*\d\d?\W+\d+")
SPREADSHEET_EPOCH = date(1899, 12, 30)
FIRST_YEAR, LAST_YEAR = 1900, 2100

Faults = dict[str, str]  # what is wrong with each cell that has a fault


def is_blank(cell: str) -> bool:
    return cell.lower() in BLANKS


def read_number(cell: str, point: str) -> float | None:
    text = unicodedata.normalize("NFKC", cell.translate(TIDY_NUMBER)).lower()
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = f"-{text[1:-1]}"
    if not NUMBERS[point].fullmatch(text):
        return None
    text = text.replace("," if point == "." else ".", "").replace(",", ".")
    try:
        number = float(f"{text[:-1]}e-2" if text.endswith("%") else text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def has_lost_digits(cell: str, number: float) -> bool:
    """Whether a whole number is written, like 4.01E+08, with fewer digits than it has."""
    mantissa, exponent, _ = cell.lower().partition("e+")
    return bool(exponent) and sum(map(str.isdigit, mantissa)) < len(f"{abs(number):.0f}")


def read_date(cell: str, day_first: bool) -> date | None:
    """None if the cell is no date with its day and month in that order. Dots always mean that the day is first."""
    return _read_day(TIME.sub("", cell[:60]), day_first)


@lru_cache(maxsize=20_000)  # a column of timestamps has few days
def _read_day(text: str, day_first: bool) -> date | None:
    from dateutil.parser import parse  # the server reads no dates

    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        return SPREADSHEET_EPOCH + timedelta(days=int(text[:5]))
    either = EITHER_ORDER.fullmatch(text)
    day_first = bool(either and (day_first or either[2] == "."))
    try:
        found = parse(text, default=datetime.min, dayfirst=day_first, ignoretz=True).date()
    except (ValueError, ArithmeticError):
        return None
    swapped = either and int(either[1]) != (found.day if day_first else found.month)  # as the parser does if it must
    return found if WHOLE_DATE.fullmatch(text) and not swapped and FIRST_YEAR <= found.year <= LAST_YEAR else None


def readings(cells: Iterable[str], kind: str, readers: list[Callable[[str], Any]], faults: Faults) -> list[dict]:
    """The column's values under each of the readers that can read the most of it. The other cells join `faults`."""
    filled = [cell for cell in cells if not is_blank(cell)]
    tried = [{cell: value for cell in filled if (value := reader(cell)) is not None} for reader in readers]
    best = [values for values in tried if len(values) == max(map(len, tried))]
    for cell in filled:
        if cell not in best[0]:
            readable = any(cell in values for values in tried)
            faults[cell] = f"is written unlike the column's other {kind}s" if readable else f"is not a {kind}"
    return [values for values in best if values.keys() == best[0].keys()]


def agreed(choices: list[dict], problem: str, faults: Faults) -> dict:
    """The first reading. A column that reads two ways has one cause, so only its first such cell is a fault."""
    for cell, value in choices[0].items():
        if choices[-1][cell] != value:
            faults[cell] = problem.format(value, choices[-1][cell])
            break
    return choices[0]


def read_numbers(
    cells: Iterable[str], point: Callable[[], str | None], whole: bool, faults: Faults
) -> dict[str, float]:
    """Each distinct cell's number. `point` gives the file's decimal mark, for a column that does not show it."""
    choices = readings(cells, "number", [partial(read_number, point=mark) for mark in ".,"], faults)
    if len(choices) == 2 and choices[0] != choices[1]:
        if whole:
            choices = [values for values in choices if all(map(float.is_integer, values.values()))] or choices
        if len(choices) == 2 and (mark := point()):
            choices = [choices[mark == ","]]
    problem = "could be {:g} or {:g}. Write numbers with a decimal point and no thousands separator"
    return agreed(choices, problem, faults)


def read_dates(cells: Iterable[str], day_first: bool | None, faults: Faults) -> dict[str, date]:
    """Each distinct cell's day. `day_first` settles a column, such as one of 01/02/2024, that fits both orders."""
    choices = readings(cells, "date", [partial(read_date, day_first=order) for order in (False, True)], faults)
    if len(choices) == 2 and day_first is not None:
        return choices[day_first]
    return agreed(choices, "could be {} or {}. Write dates as YYYY-MM-DD", faults)
