"""Choosing bets, and settling them at flat or Kelly stakes.

A table of bets has a row for each: `date`, `chance` and `push` (the chances of a win and of a push), the decimal
`price`, and a `result` of 1 for a win, 0 for a push or -1 for a loss.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from tipoff import odds
from tipoff.evaluate.measures import mean_interval
from tipoff.forecast.record import Betting, Estimate

THRESHOLD = 0.0  # the expected profit per unit that a bet must promise; the site gives a stake to any above zero
KELLY_FRACTION = 0.25
BANKROLL = 100.0
MOST_AT_RISK = 0.25  # of the bankroll on one day: Kelly sizes each bet as if it were the only one
FEWEST_FOR_INTERVAL = 30
CHART_POINTS = 120
OFF_SEASON = np.timedelta64(45, "D")


def worth_taking(bets: pd.DataFrame, threshold: float = THRESHOLD) -> pd.DataFrame:
    return bets[odds.expected_value(bets["chance"], bets["price"], bets["push"]) > threshold]


def settle(market: str, bets: pd.DataFrame, kelly_fraction: float | None = None) -> Betting:
    """What taking every one of the bets made: at one unit each, or at this fraction of the Kelly stake."""
    dates, day = np.unique(bets["date"].to_numpy("datetime64[D]"), return_inverse=True)
    gains = np.where(bets["result"] > 0, bets["price"] - 1, bets["result"])
    stakes = np.ones(len(bets))
    if kelly_fraction:
        shares = kelly_fraction * odds.kelly(bets["chance"], bets["price"], bets["push"]).to_numpy()
        shares *= np.minimum(1, MOST_AT_RISK / np.bincount(day, shares))[day]
        stakes = shares * BANKROLL * np.cumprod([1, *(1 + np.bincount(day, shares * gains))])[day]
    bankroll = BANKROLL + np.cumsum([0, *np.bincount(day, stakes * gains)])
    days = np.concatenate([dates[:1] - 1, dates])
    shown = days_to_chart(days)
    return Betting(
        market=market,
        staking="kelly" if kelly_fraction else "flat",
        bets=len(bets),
        wins=int(bets["result"].gt(0).sum()),
        pushes=int(bets["result"].eq(0).sum()),
        staked=float(stakes.sum()),
        profit=float(stakes @ gains),
        roi=return_per_unit(bets["date"], gains, bets["price"], stakes),
        bankroll=list(zip(days[shown].tolist(), bankroll[shown].round(2).tolist(), strict=True)),
    )


def days_to_chart(days: NDArray[np.datetime64]) -> NDArray[np.int64]:
    """Evenly spaced ones, and those either side of an off-season, over which the line must be level."""
    breaks = np.flatnonzero(np.diff(days) > OFF_SEASON)
    return np.unique([*np.linspace(0, len(days) - 1, CHART_POINTS).round(), *breaks, *(breaks + 1)]).astype(int)


def return_per_unit(dates: pd.Series, gains: ArrayLike, prices: pd.Series, stakes: ArrayLike = 1.0) -> Estimate:
    """By whole days where there are enough, since one day's bets share the model's mistakes."""
    roi = mean_interval(gains, dates if dates.nunique() >= FEWEST_FOR_INTERVAL else None, stakes)
    # A few wins in a row would look like a certainty, so few bets get the whole possible range.
    return roi if len(dates) >= FEWEST_FOR_INTERVAL else Estimate(roi.value, -1.0, float(prices.max()) - 1)
