"""Pricing a bookmaker's offer on a matchup, and questioning a line that cannot be a real one for it."""

from typing import TYPE_CHECKING, get_args

from tipoff.forecast.markets import Bet, Market, Offer, could_be_real, market_chance, priced
from tipoff.forecast.pooling import Doubt, Pooling, weights_for
from tipoff.formatting import day, number, percent, signed

if TYPE_CHECKING:
    from tipoff.forecast.matchup import Matchup


def price_offer(game: "Matchup", offer: Offer) -> list[Bet]:
    published = game.dictionary
    pooling = Pooling(published.shape, weights_for(published.model, published.league, published.season))
    elsewhere, bets = floor_question(game), []
    for market in get_args(Market):
        if not (prices := offer.prices(market)):
            continue
        by_prices = market_chance(prices)
        lines: list[float | None] = [None, None]
        if market == "spread" and offer.spread is not None:
            chances = pooling.spread(game.margin, game.margin_sd, offer.spread, by_prices)
            lines = [offer.spread, 0.0 - offer.spread]
        elif market == "total" and offer.total is not None:
            chances, lines = pooling.total(game.total, game.total_sd, offer.total, by_prices), [offer.total] * 2
        else:
            chances = pooling.moneyline(game.p_a, by_prices)
        question = elsewhere
        if not could_be_real(prices):
            question = f"No bookmaker offers those prices on both sides of a {market}. Is a sign missing?"
        elif chances.doubt and not elsewhere:
            question = line_question(game, market, lines[0], by_prices, chances.doubt)
        for side, price in prices.items():
            second = side in ("b", "under")
            chance = chances.second if second else chances.first
            bets.append(priced(market, side, lines[second], chance, chances.push, price, question))
    return bets


def floor_question(game: "Matchup") -> str | None:
    """A real line is for a real game, so one priced on another floor would show home court as an edge."""
    meetings = game.meetings
    if not meetings or any(meeting.site == game.site for meeting in meetings):
        return None
    when, where = day(meetings[0].date), game.floor(meetings[0].site)
    return f"These teams play {where} on {when}, and this forecast is {game.floor()}. Is the line for that game?"


def line_question(game: "Matchup", market: Market, line: float | None, by_prices: float, doubt: Doubt) -> str:
    name = game.a.name
    if market == "total":
        gap = f"A total of {number(line)} is far from the forecast of {number(game.total)}."
    elif market == "spread":
        gap = f"{name} {signed(line)} at that price is far from the forecast of {name} {signed(-game.margin)}."
    else:
        gap = f"That moneyline gives {name} {percent(by_prices)}, far from the forecast of {percent(game.p_a)}."
    if doubt == "flipped":
        return f"{gap} Is the sign flipped? A favorite’s line is negative."
    return f"{gap} Is it this game’s line, and is anyone out?"
