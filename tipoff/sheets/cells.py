"""Numbers and dates as people write them. A spelling that could mean two things is settled by its whole column."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta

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


class CellError(ValueError):
    def __init__(self, cell: str, problem: str) -> None:
        super().__init__(problem)
        self.cell = cell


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
    from dateutil.parser import parse  # the server reads no dates

    text = TIME.sub("", cell[:60])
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


def readings(cells: Iterable[str], kind: str, readers: list[Callable[[str], object]]) -> list[dict]:
    """The column's values under each reader that can read every cell of it."""
    filled = [cell for cell in cells if not is_blank(cell)]
    tried = [{cell: reader(cell) for cell in filled} for reader in readers]
    if whole := [values for values in tried if None not in values.values()]:
        return whole
    for cell in filled:
        if all(values[cell] is None for values in tried):
            raise CellError(cell, f"is not a {kind}")
    best = min(tried, key=lambda values: list(values.values()).count(None))
    raise CellError(
        next(cell for cell in filled if best[cell] is None), f"is written unlike the column's other {kind}s"
    )


def agreed(choices: list[dict], problem: str) -> dict:
    for cell, value in choices[0].items():
        if choices[-1][cell] != value:
            raise CellError(cell, problem.format(value, choices[-1][cell]))
    return choices[0]


def read_numbers(cells: Iterable[str], point: Callable[[], str | None], whole: bool) -> dict[str, float]:
    """Each distinct cell's number. `point` gives the file's decimal mark, for a column that does not show it."""
    choices = readings(cells, "number", [lambda cell: read_number(cell, "."), lambda cell: read_number(cell, ",")])
    if len(choices) == 2 and choices[0] != choices[1]:
        if whole:
            choices = [values for values in choices if all(map(float.is_integer, values.values()))] or choices
        if len(choices) == 2 and (mark := point()):
            choices = [choices[mark == ","]]
    return agreed(choices, "could be {:g} or {:g}. Write numbers with a decimal point and no thousands separator")


def read_dates(cells: Iterable[str], day_first: bool | None) -> dict[str, date]:
    """Each distinct cell's day. `day_first` settles a column, such as one of 01/02/2024, that fits both orders."""
    choices = readings(cells, "date", [lambda cell: read_date(cell, False), lambda cell: read_date(cell, True)])
    if len(choices) == 2 and day_first is not None:
        return choices[day_first]
    return agreed(choices, "could be {} or {}. Write dates as YYYY-MM-DD")
