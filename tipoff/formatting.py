"""How numbers and dates are written on pages and charts."""

import datetime
import math

BLANK = "–"
HEAT_STEPS = 9


def percent(chance: float | None, digits: int = 0) -> str:
    """A chance, never rounded to a certainty that it is not."""
    if chance is None:
        return BLANK
    step = 10.0**-digits
    if 0 < 100 * chance <= step / 2:
        return f"<{step:.{digits}f}%"
    if 100 - step / 2 <= 100 * chance < 100:
        return f">{100 - step:.{digits}f}%"
    return f"{100 * chance:.{digits}f}%"


def number(value: float | None, digits: int = 1) -> str:
    return BLANK if value is None else f"{value:z,.{digits}f}".replace("-", "−")


def signed(value: float | None, digits: int = 1) -> str:
    if value is None:
        return BLANK
    return f"{value:+.{digits}f}".replace("-", "−") if round(value, digits) else f"{0:.{digits}f}"


def day(date: datetime.date, style: str = "long") -> str:
    """`long` is March 15, 2026; `short` is Mar 15; `weekday` is Sunday, March 15."""
    if style == "short":
        return f"{date:%b} {date.day}"
    return f"{date:%A}, {date:%B} {date.day}" if style == "weekday" else f"{date:%B} {date.day}, {date.year}"


def season(ending: int) -> str:
    return f"{ending - 1}–{ending % 100:02}"


def ordinal(rank: int) -> str:
    return f"{rank}{'th' if 11 <= rank % 100 <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(rank % 10, 'th')}"


def heat(chance: float) -> str:
    """The class that shades a table cell by a chance. The square root keeps long shots apart."""
    return f"heat-{round(math.sqrt(max(chance, 0)) * HEAT_STEPS)}"
