"""Odds arithmetic. Prices are decimal odds unless a name says otherwise, and all but text works on arrays too."""

import re
import unicodedata
from fractions import Fraction
from typing import Any, TypeAlias

from tipoff.errors import TipoffError

Numbers: TypeAlias = Any  # a float, a numpy array or a pandas column

STANDARD_PRICE = 1 + 100 / 110  # -110, the usual price of a spread or a total
LONGEST_PRICE = 100_001
NUMBER = r"[0-9]{1,9}(?:[.,][0-9]{1,20})?"


def decimal_from_american(american: Numbers) -> Numbers:
    return 1 + (abs(american) / 100) ** ((american > 0) * 2 - 1)


def american_from_decimal(price: Numbers) -> Numbers:
    sign = (price >= 2) * 2 - 1
    return sign * 100 * (price - 1.0) ** sign


def fraction_from_decimal(price: float) -> str:
    fraction = Fraction(price - 1).limit_denominator(100 if price >= 1.01 else LONGEST_PRICE)
    return f"{fraction.numerator}/{fraction.denominator}"


def parse_odds(text: str | float) -> float:
    """The price written as American (-110, +150, 150), decimal (1.91) or fractional (10/11, evens) odds."""
    written = plain(str(text))
    price = 0.0
    if written in ("ev", "even", "evens", "evs"):
        price = 2.0
    elif found := re.fullmatch(r"([0-9]{1,9}) */ *([1-9][0-9]{0,8})", written):
        price = 1 + int(found[1]) / int(found[2])
    elif found := re.fullmatch(rf"([+-]?)([1-9][0-9]{{0,2}}(?:,[0-9]{{3}})+)|([+-]?)({NUMBER})", written):
        sign = found[1] or found[3] or ""
        if found[2] and not sign:
            raise TipoffError(f"The odds {written!r} could be American or decimal. Add a + or use a decimal point.")
        number = float(found[2].replace(",", "") if found[2] else found[4].replace(",", "."))
        if number >= 100:
            price = decimal_from_american(-number if sign == "-" else number)
        elif not sign:
            price = number
    if not 1 + 1 / LONGEST_PRICE < price <= LONGEST_PRICE:
        raise TipoffError(
            f"{str(text)[:40]!r} is not a price. Write American (-110), decimal (1.91) or fractional (10/11) odds."
        )
    return price


def parse_points(text: str) -> float:
    """A spread or a total as people write or paste it: -3.5, -3,5, -3½, +3 1/2, PK or o141.5, with any kind of dash."""
    written = plain(text)
    if written in ("pk", "pick", "pick'em", "ev", "even"):
        return 0.0
    found = re.fullmatch(r"(?:([+-])|o/u|[ou])? *(?=[0-9.])([0-9]{0,3}(?:\.[0-9]{0,9}|,[0-9]{1,2})?)?( *1/2)?", written)
    if not found or found[2] == "." or (found[3] and found[2] and not (found[2].isdigit() and found[3][0] == " ")):
        raise TipoffError(f"{text.strip()[:40]!r} is not a number of points. Write it as in -3.5, +7 or 141½.")
    points = float(found[2].replace(",", ".") or 0) + 0.5 * bool(found[3])
    return 0.0 - points if found[1] == "-" else points


def plain(text: str) -> str:
    """In lower case, with a hyphen for any dash, and ordinary digits and spaces. A ½ is set apart from its number."""
    spaced = re.sub("[‐-―−]", "-", text.replace("½", " 1/2"))
    return " ".join(unicodedata.normalize("NFKC", spaced).lower().split())


def overround(*prices: Numbers) -> Numbers:
    """The bookmaker's margin on a market, given the price of each of its outcomes."""
    return sum(1 / price for price in prices) - 1


def fair_chances(*prices: Numbers) -> tuple[Numbers, ...]:
    """Each outcome's chance with the margin removed.

    Bookmakers load their margin on long shots, so the implied chances are raised to the power that makes them sum
    to one, not scaled alike.
    """
    import numpy as np

    logs = [-np.log(price) for price in prices]
    power = 1.0
    for _ in range(12):  # Newton's method on the logarithm of the sum, which is nearly straight
        chances = [np.exp(power * log) for log in logs]
        total = sum(chances)
        power = power - np.log(total) * total / sum(chance * log for chance, log in zip(chances, logs, strict=True))
    return tuple(chance / total for chance in chances)


def expected_value(chance: Numbers, price: Numbers, push: Numbers = 0.0) -> Numbers:
    """The mean profit on a stake of one. A push returns the stake."""
    return chance * price + push - 1


def kelly(chance: Numbers, price: Numbers, push: Numbers = 0.0) -> Numbers:
    """The share of a bankroll that makes it grow fastest: zero without an edge."""
    edge = expected_value(chance, price, push)
    return (edge + abs(edge)) / 2 / ((price - 1) * (1 - push))
