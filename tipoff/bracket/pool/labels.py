"""How a pool's figures are written, on the page and on the command line. They span six powers of ten."""

import math

SMALLEST_CHANCE = 1e-6  # that the simulation can tell from none


def fine(value: float) -> str:
    """Three significant figures, and never an exponent."""
    return f"{value:,.{min(8, max(0, 2 - math.floor(math.log10(value))))}f}" if value > 0 else "0"


def with_error(value: float, error: float, unit: str = "") -> str:
    """The value and its 95% interval, to the same number of places."""
    text = fine(value)
    if not error:
        return text + unit
    places = max(len(text.partition(".")[2]), min(8, -math.floor(math.log10(2 * error))))
    return f"{value:,.{places}f}{unit} ± {2 * error:,.{places}f}"


def chance(value: float, error: float = 0) -> str:
    if value < SMALLEST_CHANCE:
        return f"under {100 * SMALLEST_CHANCE:g}%"
    return with_error(100 * value, 100 * error, "%")


def percent_places(largest: float) -> int:
    """Enough decimals for a column of chances to show its largest to two figures."""
    return min(4, max(1, -1 - math.floor(math.log10(largest or 1))))


def prize(value: float, payouts: list[float]) -> str:
    """For a column of expected prizes: each to the same number of places, which show the top prize to four figures."""
    return f"{value:,.{min(8, max(0, 3 - math.floor(math.log10(payouts[0]))))}f}"
