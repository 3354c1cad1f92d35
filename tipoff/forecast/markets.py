"""What a forecast says about a betting line."""

import math
from typing import Literal

from msgspec import Struct

from tipoff import odds
from tipoff.errors import TipoffError

WIDEST_SPREAD = 200
HIGHEST_TOTAL = 600
LONGEST_SHOT = 1 / odds.LONGEST_PRICE

Market = Literal["spread", "total", "moneyline"]
BetSide = Literal["a", "b", "over", "under"]


class Offer(Struct, frozen=True, kw_only=True):
    """A bookmaker's lines. Prices may be American, decimal or fractional odds."""

    spread: float | None = None  # team a's: negative when it is favored
    total: float | None = None
    price: str | float | None = None  # of each side of the spread and the total; -110 if not given
    moneyline_a: str | float | None = None
    moneyline_b: str | float | None = None

    def __post_init__(self) -> None:
        if self.spread is not None and not abs(self.spread) <= WIDEST_SPREAD:
            raise TipoffError(f"The spread must be between -{WIDEST_SPREAD} and {WIDEST_SPREAD}, not {self.spread:g}.")
        if self.total is not None and not 0 < self.total <= HIGHEST_TOTAL:
            raise TipoffError(f"The total must be above 0 and at most {HIGHEST_TOTAL}, not {self.total:g}.")
        if self.price is not None and self.spread is None and self.total is None:
            raise TipoffError("A price needs a spread or a total to go with it.")


class Bet(Struct, frozen=True):
    """One side of a line. `chance` and `push` leave the chance of losing."""

    market: Market
    side: BetSide
    line: float | None
    price: float  # decimal odds
    american: int  # the same price
    chance: float
    push: float
    expected_value: float  # mean profit on a stake of one
    kelly: float  # the full Kelly share of a bankroll


def priced(market: Market, side: BetSide, line: float | None, chance: float, push: float, price: float) -> Bet:
    american = round(odds.american_from_decimal(price))
    value, stake = odds.expected_value(chance, price, push), odds.kelly(chance, price, push)
    return Bet(market, side, line, price, american, chance, push, value, stake)


def normal_above(level: float, mean: float, sd: float) -> float:
    return 0.5 * math.erfc((level - mean) / (sd * math.sqrt(2)))


def cover_chance(margin: float, margin_sd: float, spread: float) -> float:
    """The chance that a team's margin plus its spread is above zero.

    Margins are whole and never zero. The share that the bell curve gives to a tie is played off in overtime, so it is
    spread over the margins of each team's wins, and a spread of zero is exactly the win chance.
    """
    if spread <= 0:
        return wins_by(math.floor(-spread) + 1, margin, margin_sd)
    return 1 - wins_by(math.ceil(spread), -margin, margin_sd)


def wins_by(at_least: int, margin: float, margin_sd: float) -> float:
    in_regulation = normal_above(0.5, margin, margin_sd)
    share = normal_above(at_least - 0.5, margin, margin_sd) / in_regulation if in_regulation else 0.0
    return normal_above(0, margin, margin_sd) * share


def spread_chances(margin: float, margin_sd: float, spread: float) -> tuple[float, float, float]:
    """The chances that the team covers, of a push, and that its opponent covers."""
    covers, fails = cover_chance(margin, margin_sd, spread), cover_chance(-margin, margin_sd, -spread)
    return covers, max(0.0, 1 - (covers + fails)) if spread and spread % 1 == 0 else 0.0, fails


def total_chances(total: float, total_sd: float, line: float) -> tuple[float, float, float]:
    """The chances of the over, of a push and of the under."""
    over = normal_above(math.floor(line) + 0.5, total, total_sd)
    not_under = normal_above(math.ceil(line) - 0.5, total, total_sd)
    return over, not_under - over, 1 - not_under


def fair_moneyline(chance: float) -> int:
    """The American odds at which a bet with this chance breaks even."""
    return round(odds.american_from_decimal(1 / min(max(chance, LONGEST_SHOT), 1 - LONGEST_SHOT)))
