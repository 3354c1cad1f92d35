"""What a list of bets would have made, at flat stakes and at Kelly stakes."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tipoff import odds
from tipoff.forecast.record import Betting, Estimate, Staking

THRESHOLD = 0.05  # the expected profit per unit that a bet must promise
KELLY_FRACTION = 0.25
BANKROLL = 100.0
MOST_AT_RISK = 0.25  # of the bankroll on one day: Kelly sizes each bet as if it were the only one
RESAMPLES = 2000
FEWEST_TO_RESAMPLE = 30
CHART_POINTS = 120
OFF_SEASON = np.timedelta64(45, "D")

Floats = NDArray[np.float64]


def simulate(
    market: str,
    days: ArrayLike,
    chance: ArrayLike,
    price: ArrayLike,
    result: ArrayLike,
    push: ArrayLike = 0.0,
    threshold: float = THRESHOLD,
    kelly_fraction: float = KELLY_FRACTION,
) -> list[Betting]:
    """Flat and Kelly results, or nothing if no bet promises more than `threshold`.

    Each entry is a bet on offer: its chances of a win and a push, its decimal price, and a `result` of 1 for a win,
    0 for a push or -1 for a loss.
    """
    offered = np.array(np.broadcast_arrays(chance, price, push, result), dtype=float)
    taken = (odds.expected_value(*offered[:3]) > max(threshold, 0)) & ~np.isnan(offered[3])
    if not taken.any():
        return []
    chances, prices, pushes, results = offered[:, taken]
    dates, day = np.unique(np.asarray(days, dtype="datetime64[D]")[taken], return_inverse=True)
    gains = np.where(results > 0, prices - 1, results)

    shares = kelly_fraction * odds.kelly(chances, prices, pushes)
    shares *= np.minimum(1, MOST_AT_RISK / np.bincount(day, shares))[day]
    mornings = BANKROLL * np.cumprod([1, *(1 + np.bincount(day, shares * gains))])
    all_days = np.concatenate([dates[:1] - 1, dates])
    shown = days_to_chart(all_days)

    def outcome(staking: Staking, stakes: Floats) -> Betting:
        profits = stakes * gains
        bankroll = BANKROLL + np.cumsum([0, *np.bincount(day, profits)])
        return Betting(
            market=market,
            staking=staking,
            bets=len(stakes),
            wins=int((results > 0).sum()),
            pushes=int((results == 0).sum()),
            staked=float(stakes.sum()),
            profit=float(profits.sum()),
            roi=return_per_unit(day, stakes, profits, float(prices.max())),
            bankroll=list(zip(all_days[shown].tolist(), bankroll[shown].round(2).tolist(), strict=True)),
        )

    return [outcome("flat", np.ones(len(day))), outcome("kelly", shares * mornings[day])]


def days_to_chart(days: NDArray[np.datetime64]) -> NDArray[np.int64]:
    """Evenly spaced ones, and those either side of an off-season, over which the line must be level."""
    breaks = np.flatnonzero(np.diff(days) > OFF_SEASON)
    return np.unique([*np.linspace(0, len(days) - 1, CHART_POINTS).round(), *breaks, *(breaks + 1)]).astype(int)


def return_per_unit(day: NDArray[np.int64], stakes: Floats, profits: Floats, longest_price: float) -> Estimate:
    """Bootstrapped over whole days where there are enough, since one day's bets share the model's mistakes."""
    value = float(profits.sum() / stakes.sum())
    if day.max() + 1 >= FEWEST_TO_RESAMPLE:
        stakes, profits = np.bincount(day, stakes).astype(float), np.bincount(day, profits).astype(float)
    if len(stakes) < FEWEST_TO_RESAMPLE:  # a few wins in a row would look like a certainty
        return Estimate(value, -1.0, longest_price - 1)
    random = np.random.default_rng(0)
    draws = (random.integers(len(stakes), size=len(stakes)) for _ in range(RESAMPLES))
    low, high = np.quantile([profits[draw].sum() / stakes[draw].sum() for draw in draws], [0.025, 0.975])
    return Estimate(value, float(low), float(high))
