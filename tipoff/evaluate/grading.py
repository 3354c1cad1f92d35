"""Forecasts against results: accuracy, calibration, rivals on the same games, and bets against the line."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from tipoff import odds
from tipoff.evaluate.betting import KELLY_FRACTION, THRESHOLD, settle, worth_taking
from tipoff.evaluate.measures import calibration, mean_interval
from tipoff.evaluate.offers import bets_on_offer
from tipoff.forecast.margins import SHAPES, MarginShape
from tipoff.forecast.record import LINE, Accuracy, Betting, Comparison, Decile, Measure, Slice, Summary
from tipoff.leagues import League

FORECAST = ["margin", "total", "margin_sd", "total_sd", "p_home"]
MARKET = ["home_spread", "market_total", "home_moneyline", "away_moneyline"]
COVER_BANDS = [0.51, 0.52, 0.54]  # a bet at -110 needs 52.4%
SUREST = 1e-6  # a rival's 0% would make its log loss infinite


def with_lines(games: pd.DataFrame, lines: pd.DataFrame) -> pd.DataFrame:
    """Add the MARKET columns from rows of the LINES table."""
    return games.merge(lines.rename(columns={"total": "market_total"})[["game_id", *MARKET]], "left", "game_id")


def summarize(
    league: League,
    games: pd.DataFrame,
    rivals: pd.DataFrame | None = None,
    threshold: float = THRESHOLD,
    kelly_fraction: float = KELLY_FRACTION,
    model: str = "default",
) -> Summary:
    """`games` are played ones with the FORECAST and MARKET columns. `rivals` has game_id, source, margin and p_home."""
    games = games.set_index("game_id").astype({"home_score": float, "away_score": float}).sort_values("date")
    games["scope"] = np.where(games["postseason"], "Postseason" if league.college else "Playoffs", "Regular season")
    ours = losses(games, games)
    comparisons = []
    for source, measure, forecasts in opponents(games, rivals, SHAPES[league.code]):
        theirs = losses(forecasts, games.loc[forecasts.index])
        for scope, rows in [("All games", games.loc[forecasts.index]), *scopes(games.loc[forecasts.index])]:
            own, other = ours.loc[rows.index], theirs.loc[rows.index]
            seasons, gap = sorted(set(rows["season"].tolist())), mean_interval(own[measure] - other[measure])
            scores = accuracy(own.where(other.notna())), accuracy(other)
            comparisons.append(Comparison(source, scope, seasons, measure, *scores, gap))
    offered = bets_on_offer(league.code, model, games)
    return Summary(
        first_day=games["date"].iloc[0].date(),
        last_day=games["date"].iloc[-1].date(),
        overall=accuracy(ours),
        seasons=[Slice(str(season), accuracy(rows)) for season, rows in ours.groupby(games["season"])],
        scopes=[Slice(scope, accuracy(ours.loc[rows.index])) for scope, rows in scopes(games)],
        calibration=calibration(games["p_home"], games["home_score"] > games["away_score"]),
        comparisons=comparisons,
        betting=bets(offered, threshold, kelly_fraction),
        threshold=threshold,
        covers=cover_calibration(offered["Spread"]),
        model=model,
    )


def scopes(games: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    parts = [(str(scope), rows) for scope, rows in games.groupby("scope")][::-1]
    return parts if len(parts) > 1 else []


def losses(forecasts: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """Each game's share of each measure."""
    given = forecasts.reindex(columns=["margin", "total", "p_home"])
    margin = games["home_score"] - games["away_score"]
    won = margin.gt(0)
    lean = given["margin"].fillna(given["p_home"] - 0.5)
    to_winner = given["p_home"].where(won, 1 - given["p_home"])
    return pd.DataFrame(
        {
            "mae": (given["margin"] - margin).abs(),
            "winners": (np.sign(lean) * np.sign(margin) + 1) / 2,
            "brier": (1 - to_winner) ** 2,
            "log_loss": -np.log(to_winner.clip(lower=SUREST)),
            "total_mae": (given["total"] - games["home_score"] - games["away_score"]).abs(),
        }
    )


def accuracy(losses: pd.DataFrame) -> Accuracy:
    means = {**losses.mean(skipna=False), "rmse": np.sqrt((losses["mae"] ** 2).mean(skipna=False))}
    return Accuracy(games=len(losses), **{name: float(mean) for name, mean in means.items() if not np.isnan(mean)})


def opponents(
    games: pd.DataFrame, rivals: pd.DataFrame | None, shape: MarginShape
) -> Iterator[tuple[str, Measure, pd.DataFrame]]:
    """Each other forecaster, the measure that judges it, and its forecasts for the games that it covers."""
    prices = [odds.decimal_from_american(games[side]) for side in ("home_moneyline", "away_moneyline")]
    line = pd.DataFrame({"margin": -games["home_spread"], "p_home": odds.fair_chances(*prices)[0]})
    sources = [(LINE, line)]
    if rivals is not None:
        covered = rivals[rivals["game_id"].isin(games.index)].set_index("game_id")
        sources += [(str(source), rows[["margin", "p_home"]]) for source, rows in covered.groupby("source")]
    for source, forecasts in sources:
        margins, chances = forecasts.dropna(subset="margin"), forecasts.dropna(subset="p_home")
        if not margins.empty:
            # A margin with no win chance beside it is given Tipoff's own `margin_sd`.
            implied = shape.win_chance(margins["margin"], games.loc[margins.index, "margin_sd"])
            yield source, "mae", margins.fillna({"p_home": implied})
        if not chances.empty:
            yield source, "brier", chances[["p_home"]]
        if source == LINE and not (totals := games["market_total"].dropna()).empty:
            yield source, "total_mae", totals.to_frame("total")


def bets(offered: dict[str, pd.DataFrame], threshold: float, kelly_fraction: float) -> list[Betting]:
    chosen = {market: worth_taking(sides[~sides["doubted"]], threshold) for market, sides in offered.items()}
    stakings = None, kelly_fraction
    return [settle(market, taken, staking) for market, taken in chosen.items() if len(taken) for staking in stakings]


def cover_calibration(sides: pd.DataFrame) -> list[Decile]:
    chance = sides["chance"] / (1 - sides["push"])
    counted = chance.gt(0.5) & sides["result"].ne(0) & ~sides["doubted"]
    return calibration(chance[counted], sides.loc[counted, "result"] > 0, COVER_BANDS)
