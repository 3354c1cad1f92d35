"""The one reading of the clock. It says what is "today" and what cannot have happened yet; it feeds no forecast."""

import datetime
import os
from zoneinfo import ZoneInfo

from tipoff.errors import TipoffError

EASTERN = ZoneInfo("America/New_York")  # basketball's days are US Eastern days


def now() -> datetime.datetime:
    """The US Eastern time. With TIPOFF_TODAY set it is the start of that day, so a replay is the same at any hour."""
    if not (day := os.environ.get("TIPOFF_TODAY")):
        return datetime.datetime.now(EASTERN)
    try:
        return datetime.datetime.combine(datetime.date.fromisoformat(day), datetime.time(), EASTERN)
    except ValueError as error:
        raise TipoffError(f"TIPOFF_TODAY must be a day such as 2027-03-14, not {day!r}.") from error


def today() -> datetime.date:
    return now().date()
