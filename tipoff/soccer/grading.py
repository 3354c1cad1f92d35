"""Forecasts against results: log loss beside the market's, and what betting on them would have made."""

import numpy as np
import pandas as pd

from tipoff.evaluate.betting import KELLY_FRACTION, return_per_unit, settle
from tipoff.evaluate.measures import calibration, mean_interval
from tipoff.odds import expected_value
from tipoff.soccer.matches import CHANCES, CLOSING, OPENING, final_chances, happened, market_chances
from tipoff.soccer.published import MIN_CHANCE, MIN_EDGE, LogLoss, Report, Strategy


def grade(forecasts: pd.DataFrame, min_chance: float = MIN_CHANCE, min_edge: float = MIN_EDGE) -> Report:
    """`forecasts` are played matches with opening odds and the CHANCES columns."""
    chances, outcome = forecasts[CHANCES].to_numpy(), happened(forecasts)
    rivals = {"tipoff": chances, "opening": market_chances(forecasts, OPENING), "closing": final_chances(forecasts)}
    losses = forecasts.assign(**{name: -np.log((said * outcome).sum(axis=1)) for name, said in rivals.items()})
    return Report(
        first_day=forecasts["date"].min().date(),
        last_day=forecasts["date"].max().date(),
        odds_sources={str(source): count for source, count in forecasts["open_source"].value_counts().items()},
        overall=log_loss("All", losses),
        gap=mean_interval(losses["tipoff"] - losses["opening"]),
        countries=[log_loss(str(country), rows) for country, rows in losses.groupby("country")],
        calibration=calibration(chances, outcome),
        strategies=strategies(forecasts, min_chance, min_edge),
    )


def log_loss(label: str, losses: pd.DataFrame) -> LogLoss:
    tipoff, opening, closing = losses[["tipoff", "opening", "closing"]].mean().tolist()
    return LogLoss(label, len(losses), tipoff, opening, closing if losses["close_home"].notna().any() else None)


def edges(forecasts: pd.DataFrame) -> np.ndarray:
    return expected_value(forecasts[CHANCES].to_numpy(), forecasts[OPENING].to_numpy())


def strategies(forecasts: pd.DataFrame, min_chance: float, min_edge: float) -> list[Strategy]:
    """Each rule backs at most one outcome of a match: the likeliest, or the one with the most edge."""
    likeliest, best_value = (
        pick(forecasts, merit, least)
        for merit, least in ((forecasts[CHANCES].to_numpy(), min_chance), (edges(forecasts), min_edge))
    )
    edge = f"edge above {min_edge * 100:g}%"
    return [
        strategy(f"Flat stakes, chance above {min_chance * 100:g}%", likeliest),
        strategy(f"Flat stakes, {edge}", best_value),
        strategy(f"{KELLY_FRACTION:g} Kelly, {edge}", best_value, KELLY_FRACTION),
    ]


def pick(forecasts: pd.DataFrame, merit: np.ndarray, least: float) -> pd.DataFrame:
    """The bet on each match's outcome of most merit, where that is above `least`."""
    rows = np.flatnonzero(merit.max(axis=1) > least)
    chosen = rows, merit.argmax(axis=1)[rows]
    by_outcome = {
        "chance": forecasts[CHANCES].to_numpy(),
        "price": forecasts[OPENING].to_numpy(),
        "closing_chance": market_chances(forecasts, CLOSING),
        "closing_price": forecasts[CLOSING].to_numpy(),
        "won": happened(forecasts),
    }
    bets = pd.DataFrame({name: values[chosen] for name, values in by_outcome.items()})
    return bets.assign(date=forecasts["date"].to_numpy()[rows], push=0.0, result=2 * bets["won"] - 1)


def strategy(rule: str, bets: pd.DataFrame, kelly_fraction: float | None = None) -> Strategy:
    result = settle("Result", bets, kelly_fraction) if len(bets) else None
    closed = bets.dropna()
    # The closing figures are for unit stakes, so they would only repeat the flat rule's beside Kelly's.
    if closed.empty or kelly_fraction:
        return Strategy(rule=rule, result=result)
    value, at_close = (
        return_per_unit(closed["date"], expected_value(closed[won], closed[price]), closed[price])
        for won, price in (("closing_chance", "price"), ("won", "closing_price"))
    )
    return Strategy(rule=rule, result=result, closing_value=value, at_close=at_close)
