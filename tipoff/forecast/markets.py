"""A bookmaker's lines and prices, and the bets that they offer."""

from typing import Literal

from msgspec import Struct

from tipoff import odds
from tipoff.errors import TipoffError

WIDEST_SPREAD = 200
HIGHEST_TOTAL = 600
LONGEST_SHOT = 0.001  # fair odds stop at +99900, about as long as any that a bookmaker posts
USUAL_POWER = 1.072  # an implied chance to this power is fair at the usual margin: -110 becomes one half
REAL_OVERROUNDS = -0.02, 0.25  # the best of several bookmakers, and the worst

Market = Literal["spread", "total", "moneyline"]
BetSide = Literal["a", "b", "over", "under"]
Price = str | float | None


class Offer(Struct, frozen=True, kw_only=True):
    """A bookmaker's lines. Prices may be American, decimal or fractional odds."""

    spread: float | None = None  # team a's: negative when it is favored
    total: float | None = None
    price: Price = None  # of each side of the spread and the total that has none of its own; -110 if not given
    price_a: Price = None
    price_b: Price = None
    price_over: Price = None
    price_under: Price = None
    moneyline_a: Price = None
    moneyline_b: Price = None

    def __post_init__(self) -> None:
        if self.spread is not None and not abs(self.spread) <= WIDEST_SPREAD:
            raise TipoffError(f"The spread must be between -{WIDEST_SPREAD} and {WIDEST_SPREAD}, not {self.spread:g}.")
        if self.total is not None and not 0 < self.total <= HIGHEST_TOTAL:
            raise TipoffError(f"The total must be above 0 and at most {HIGHEST_TOTAL}, not {self.total:g}.")
        if self.price is not None and self.spread is None and self.total is None:
            raise TipoffError("A price needs a spread or a total to go with it.")
        if self.spread is None and (self.price_a, self.price_b) != (None, None):
            raise TipoffError("A price for a team's spread needs the spread. A price to win is a moneyline.")
        if self.total is None and (self.price_over, self.price_under) != (None, None):
            raise TipoffError("A price for the over or the under needs the total.")

    def prices(self, market: Market) -> dict[BetSide, float]:
        """The decimal odds of each side that is on offer, team a or the over first."""
        given: dict[BetSide, Price]
        if market == "moneyline":
            given, shared = {"a": self.moneyline_a, "b": self.moneyline_b}, None
        elif (self.spread if market == "spread" else self.total) is None:
            return {}
        else:
            given = {"a": self.price_a, "b": self.price_b}
            if market == "total":
                given = {"over": self.price_over, "under": self.price_under}
            shared = odds.STANDARD_PRICE if self.price is None and set(given.values()) == {None} else self.price
        filled = {side: shared if price is None else price for side, price in given.items()}
        return {side: odds.parse_odds(price) for side, price in filled.items() if price is not None}


class Bet(Struct, frozen=True):
    """One side of a line. `chance` and `push` leave the chance of losing."""

    market: Market
    side: BetSide
    line: float | None
    price: float  # decimal odds
    american: int  # the same price
    chance: float  # the forecast's and the market's, pooled
    push: float
    expected_value: float  # mean profit on a stake of one
    kelly: float  # the full Kelly share of a bankroll
    question: str | None = None  # why the line may be a mistake; it then has the market's own chance, and no stake


def priced(
    market: Market, side: BetSide, line: float | None, chance: float, push: float, price: float, question: str | None
) -> Bet:
    american = round(odds.american_from_decimal(price))
    value, stake = odds.expected_value(chance, price, push), 0.0 if question else odds.kelly(chance, price, push)
    return Bet(market, side, line, price, american, chance, push, value, stake, question)


def market_chance(prices: dict[BetSide, float]) -> float:
    """The chance of team a or the over, with the bookmaker's margin removed."""
    (side, price), *other = prices.items()
    if other:
        return 0.5 if price == other[0][1] else float(odds.fair_chances(*prices.values())[0])
    return price**-USUAL_POWER if side in ("a", "over") else 1 - price**-USUAL_POWER


def could_be_real(prices: dict[BetSide, float]) -> bool:
    return len(prices) == 1 or REAL_OVERROUNDS[0] <= odds.overround(*prices.values()) <= REAL_OVERROUNDS[1]


def fair_moneyline(chance: float) -> int:
    """The American odds at which a bet with this chance breaks even."""
    return round(odds.american_from_decimal(1 / min(max(chance, LONGEST_SHOT), 1 - LONGEST_SHOT)))
