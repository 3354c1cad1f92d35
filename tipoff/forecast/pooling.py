"""The chances of a bet: the forecast's and the market's, pooled in log odds.

A line knows most of what a forecast knows, and more. So a bet that the forecast alone puts at 62% wins about 52% of
the time, and the forecast gets only the weight that it earned against earlier seasons' lines.
"""

import math
from typing import Literal, NamedTuple

from tipoff.forecast.margins import MarginShape, total_chances

# Gaps between the forecast's log odds and the market's. One is about 7 points of a college spread, or 11 of a total.
FAR = 1.0  # real lines are farther one time in fifty, and the forecast then wins about half
FAR_IF_FLIPPED = 0.6  # where the two favor different teams, as they do when a sign is lost
MOST_SHIFT = 0.25  # from the market's log odds: 56% on an even line, about the best that any wide gap has won
NEAR_IN_CHANCE = 0.1  # 97% and 99.5% are far apart in log odds, but both are real prices for a mismatch

Doubt = Literal["flipped", "far"]


class Weights(NamedTuple):
    """The forecast's share against a spread or a moneyline, and against a total."""

    margin: float
    total: float


# By model and league: the first season that the weights serve, learned on the seasons before it by
# `python -m benchmarks.markets HOME --fit`. The women have no lines to learn from, and borrow the men's.
WEIGHTS = {
    "default": {
        "mbb": {2022: Weights(0.14, 0.3), 2024: Weights(0.2, 0.3), 2025: Weights(0.26, 0.3)},
        "nba": {2022: Weights(0.04, 0.0), 2025: Weights(0.05, 0.02)},
    },
    "market": {
        "mbb": {2022: Weights(0.33, 0.33), 2024: Weights(0.42, 0.33), 2025: Weights(0.43, 0.33)},
        "nba": {2022: Weights(0.08, 0.0), 2025: Weights(0.1, 0.06)},
    },
}


def weights_for(model: str, league: str, season: int) -> Weights:
    learned = WEIGHTS.get(model, WEIGHTS["default"])["nba" if league == "nba" else "mbb"]
    return learned[max((first for first in learned if first <= season), default=min(learned))]


class Chances(NamedTuple):
    """Of a line's two sides: team a and team b, or the over and the under. A doubted line keeps the market's."""

    first: float
    push: float
    second: float
    doubt: Doubt | None


class Pooling(NamedTuple):
    """In each method, `market` is the first side's chance by the prices, pushes aside."""

    shape: MarginShape
    weights: Weights

    def spread(self, margin: float, margin_sd: float, spread: float, market: float = 0.5) -> Chances:
        covers, _, fails = self.shape.spread_chances(margin, margin_sd, spread)
        push = self.shape.spread_chances(-spread + self.weights.margin * (margin + spread), margin_sd, spread)[1]
        return pooled(covers / (covers + fails), market, push, self.weights.margin, margin * spread > 0)

    def total(self, total: float, total_sd: float, line: float, market: float = 0.5) -> Chances:
        over, _, under = total_chances(total, total_sd, line)
        push = total_chances(line + self.weights.total * (total - line), total_sd, line)[1]
        return pooled(over / (over + under), market, push, self.weights.total, False)

    def moneyline(self, p_first: float, market: float) -> Chances:
        return pooled(p_first, market, 0.0, self.weights.margin, (p_first - 0.5) * (market - 0.5) < 0)


def log_odds(chance: float) -> float:
    return math.log(max(chance, 1e-12) / max(1 - chance, 1e-12))


def pooled(own: float, market: float, push: float, weight: float, other_favorite: bool) -> Chances:
    gap = log_odds(own) - log_odds(market)
    doubt: Doubt | None = None
    if other_favorite and abs(gap) > FAR_IF_FLIPPED:
        doubt = "flipped"
    elif abs(gap) > FAR and abs(own - market) > NEAR_IN_CHANCE:
        doubt = "far"
    shift = math.copysign(min(weight * min(abs(gap), FAR), MOST_SHIFT), gap)
    first = market if doubt else 1 / (1 + math.exp(-log_odds(market) - shift))
    return Chances(first * (1 - push), push, (1 - first) * (1 - push), doubt)
