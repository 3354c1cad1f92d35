"""How old a forecast is."""

import datetime

from tipoff import clock

STALE_DAYS = 3


def age(as_of: datetime.date) -> str | None:
    """The age in words, or None while the forecast is fresh."""
    days = (clock.today() - as_of).days
    if days <= STALE_DAYS:
        return None
    return f"{days} days" if days < 60 else f"{days // 30} months" if days < 730 else f"{days // 365} years"


def freshness(as_of: datetime.date, league: str) -> str:
    """The sentence that ends a command's output."""
    if old := age(as_of):
        return f"Data to {as_of}, which is {old} old. To refresh it: tipoff update --league {league}"
    return f"Data to {as_of}."
