"""How numbers and dates are written on pages and charts."""

import datetime
import math

BLANK = "–"
HEAT_STEPS = 9
DAY_STYLES = {
    "long": "{0:%B} {0.day}, {0.year}",  # March 15, 2026
    "weekday": "{0:%A}, {0:%B} {0.day}",  # Sunday, March 15
    "month": "{0:%B} {0.day}",
    "tab": "{0:%a} {0:%b} {0.day}",
    "short": "{0:%b} {0.day}",
}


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
    return DAY_STYLES[style].format(date)


def season(ending: int) -> str:
    return f"{ending - 1}–{ending % 100:02}"


def ordinal(rank: int) -> str:
    return f"{rank}{'th' if 11 <= rank % 100 <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(rank % 10, 'th')}"


def heat(chance: float) -> str:
    """The class that shades a table cell by a chance. The square root keeps long shots apart."""
    return f"heat-{round(math.sqrt(max(chance, 0)) * HEAT_STEPS)}"
