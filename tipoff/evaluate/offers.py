"""The bets that past games' lines offered, with the chances that the site would have shown for them."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from tipoff import odds
from tipoff.forecast.margins import SHAPES
from tipoff.forecast.pooling import Chances, Pooling, weights_for

SPREAD_INPUTS = ["margin", "margin_sd", "home_spread"]


def shown_chances(
    league: str, model: str, games: pd.DataFrame, price: Callable[..., Chances], inputs: list[str]
) -> pd.DataFrame:
    """The `Chances` that a method of `Pooling` gives each game that has all of its `inputs`."""
    lined = games.dropna(subset=inputs)
    pooling = {year: Pooling(SHAPES[league], weights_for(model, league, year)) for year in lined["season"].unique()}
    rows = [price(pooling[year], *given) for year, *given in lined[["season", *inputs]].itertuples(index=False)]
    return pd.DataFrame(rows, lined.index, Chances._fields).astype(dict.fromkeys(Chances._fields[:3], float))


def bets_on_offer(league: str, model: str, games: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """A table of bets for each market: both sides of every line, with spreads and totals at -110."""
    margin, total = games["home_score"] - games["away_score"], games["home_score"] + games["away_score"]
    to_win = [odds.decimal_from_american(games[f"{team}_moneyline"]) for team in ("home", "away")]
    games = games.assign(by_prices=odds.fair_chances(*to_win)[0])
    usual = [odds.STANDARD_PRICE] * 2
    markets: list[tuple[str, Callable[..., Chances], list[str], list[odds.Numbers], pd.Series]] = [
        ("Spread", Pooling.spread, SPREAD_INPUTS, usual, margin + games["home_spread"]),
        ("Total", Pooling.total, ["total", "total_sd", "market_total"], usual, total - games["market_total"]),
        ("Moneyline", Pooling.moneyline, ["p_home", "by_prices"], to_win, margin),
    ]
    offered = {}
    for market, price, inputs, prices, beaten_by in markets:
        chances = shown_chances(league, model, games, price, inputs)
        both = games[["date"]].assign(push=chances["push"], doubted=games.index.isin(chances.dropna().index))
        first = both.assign(chance=chances["first"], price=prices[0], result=np.sign(beaten_by))
        second = both.assign(chance=chances["second"], price=prices[1], result=-np.sign(beaten_by))
        offered[market] = pd.concat([first, second], ignore_index=True).dropna()
    return offered
