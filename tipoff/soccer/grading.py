"""Forecasts against results: log loss beside the market's, and what betting on them would have made."""

import numpy as np
import pandas as pd

from tipoff.evaluate.betting import KELLY_FRACTION, return_per_unit, simulate
from tipoff.forecast.record import Decile, Estimate
from tipoff.odds import expected_value
from tipoff.soccer.matches import CHANCES, CLOSING, OPENING, final_chances, happened, market_chances
from tipoff.soccer.published import MIN_CHANCE, MIN_EDGE, LogLoss, Report, Strategy


def grade(forecasts: pd.DataFrame, min_chance: float = MIN_CHANCE, min_edge: float = MIN_EDGE) -> Report:
    """`forecasts` are played matches with opening odds and the CHANCES columns."""
    chances, outcome = forecasts[CHANCES].to_numpy(), happened(forecasts)
    rivals = {"tipoff": chances, "opening": market_chances(forecasts, OPENING), "closing": final_chances(forecasts)}
    losses = forecasts.assign(**{name: -np.log((said * outcome).sum(axis=1)) for name, said in rivals.items()})
    tenths = pd.DataFrame({"said": chances.ravel(), "was": outcome.ravel()}).groupby((chances.ravel() * 10).astype(int))
    return Report(
        first_day=forecasts["date"].min().date(),
        last_day=forecasts["date"].max().date(),
        odds_sources={str(source): count for source, count in forecasts["open_source"].value_counts().items()},
        overall=log_loss("All", losses),
        gap=mean_by_day(forecasts["date"].to_numpy(), (losses["tipoff"] - losses["opening"]).to_numpy()),
        countries=[log_loss(str(country), rows) for country, rows in losses.groupby("country")],
        calibration=[Decile(len(rows), float(rows["said"].mean()), float(rows["was"].mean())) for _, rows in tenths],
        strategies=strategies(forecasts, min_chance, min_edge),
    )


def log_loss(label: str, losses: pd.DataFrame) -> LogLoss:
    tipoff, opening, closing = losses[["tipoff", "opening", "closing"]].mean().tolist()
    closed = losses["close_home"].notna().any()
    return LogLoss(
        label=label, matches=len(losses), tipoff=tipoff, opening=opening, closing=closing if closed else None
    )


def mean_by_day(dates: np.ndarray, values: np.ndarray, longest_price: float = 2) -> Estimate:
    """The mean, with the same bootstrap interval as a return on unit stakes."""
    return return_per_unit(np.unique(dates, return_inverse=True)[1], np.ones(len(values)), values, float(longest_price))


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
        # Calling each a certainty has `simulate` take it, edge or none. A flat stake ignores the chance.
        strategy(f"Flat stakes, chance above {min_chance * 100:g}%", likeliest.assign(chance=1.0), "flat"),
        strategy(f"Flat stakes, {edge}", best_value, "flat"),
        strategy(f"{KELLY_FRACTION:g} Kelly, {edge}", best_value, "kelly"),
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
    return pd.DataFrame({"date": forecasts["date"].to_numpy()[rows]} | {k: v[chosen] for k, v in by_outcome.items()})


def strategy(rule: str, bets: pd.DataFrame, staking: str) -> Strategy:
    results = simulate("Result", bets["date"], bets["chance"], bets["price"], 2 * bets["won"] - 1, threshold=0)
    result = next((each for each in results if each.staking == staking), None)
    closed = bets.dropna()
    # The closing figures are for unit stakes, so they would only repeat the flat rule's beside Kelly's.
    if closed.empty or staking != "flat":
        return Strategy(rule=rule, result=result)
    value, at_close = (
        mean_by_day(
            closed["date"].to_numpy(), expected_value(closed[won], closed[price]).to_numpy(), closed[price].max()
        )
        for won, price in (("closing_chance", "price"), ("won", "closing_price"))
    )
    return Strategy(rule=rule, result=result, closing_value=value, at_close=at_close)
