"""The margin's distribution, cover chances and the market model: python -m benchmarks.markets HOME [--fit]

HOME holds the three leagues, scraped from the development data. `--fit` prints the constants of
`tipoff/forecast/margins.py` and `tipoff/forecast/pooling.py` in place of the figures.
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import minimize, minimize_scalar

import tipoff
from benchmarks.timing import SHARED_DATA, Bench, command
from tipoff.app.factory import create_app
from tipoff.data.store import Store
from tipoff.evaluate.backtest import run_backtest
from tipoff.evaluate.grading import summarize
from tipoff.evaluate.measures import calibration
from tipoff.evaluate.offers import bets_on_offer
from tipoff.forecast.margins import CLOSE, NORMAL, SHAPES, MarginShape, total_chances
from tipoff.forecast.markets import Offer
from tipoff.forecast.pooling import FAR, WEIGHTS, Weights, log_odds
from tipoff.leagues import LEAGUES
from tipoff.model.market import Market

SHAPE_SEASONS = range(2016, 2023)
REPORTED = {"mbb": range(2023, 2027), "wbb": range(2024, 2027), "nba": range(2022, 2025)}
LINED = {"mbb": [2020, 2021, 2023, 2024], "nba": list(range(2016, 2025))}
WEIGHED_FOR = {"mbb": [2022, 2024, 2025], "nba": [2022, 2025]}


def backtest(home: Path, league: str, seasons: list[int] | range, model: str = "default") -> pd.DataFrame:
    lines = SHARED_DATA / "lines" / f"{league}_lines.csv"
    games = run_backtest(Store(home, league), seasons, model, lines=lines if lines.exists() else None)[0].games
    return games.assign(result=(games["home_score"] - games["away_score"]).astype(int))


def log_score(shape: MarginShape, by_result: dict[int, np.ndarray]) -> float:
    chances = [shape.chance_of(result, *forecasts) for result, forecasts in by_result.items()]
    return -np.log(np.concatenate(chances).clip(1e-12)).mean()


def grouped(games: pd.DataFrame) -> dict[int, np.ndarray]:
    """Forecast margins and their deviations by the winner's margin, each from the winner's side."""
    games = games.assign(margin=games["margin"] * np.sign(games["result"]), result=games["result"].abs())
    return {int(result): rows[["margin", "margin_sd"]].to_numpy().T for result, rows in games.groupby("result")}


def fit_shape(games: pd.DataFrame) -> MarginShape:
    """By maximum likelihood."""

    def shape(values: list[float]) -> MarginShape:
        return MarginShape(winner=tuple(values[:2]), size=tuple(values[2:4]), skew=values[4], widths=tuple(values[5:]))

    by_result, bounds = grouped(games), [(1, 3), (0.005, 0.2)] * 2 + [(0, 0.3)] + [(0.2, 2)] * CLOSE
    start = [*NORMAL, *NORMAL, 0.1] + [0.9] * CLOSE
    best = minimize(lambda values: log_score(shape(values), by_result), start, bounds=bounds, options={"maxiter": 30})
    return shape(best.x.round(3).tolist())


def fit_weight(own: list[tuple[float, float, float]], beaten_by: pd.Series) -> float:
    """Logistic regression, through the origin, of a line's result on the forecast's log odds for it."""
    gap = np.array([log_odds(first / (first + second)) for first, _, second in own])
    toward = (gap * np.sign(beaten_by.to_numpy(float)))[(abs(gap) <= FAR) & beaten_by.ne(0)]
    return round(minimize_scalar(lambda weight: np.logaddexp(0, -weight * toward).sum(), bounds=(0, 1)).x.item(), 2)


def fit_weights(league: str, games: pd.DataFrame) -> Weights:
    spreads, totals = games.dropna(subset="home_spread"), games.dropna(subset="market_total")
    covers = [SHAPES[league].spread_chances(*row) for row in spreads[["margin", "margin_sd", "home_spread"]].to_numpy()]
    overs = [total_chances(*row) for row in totals[["total", "total_sd", "market_total"]].to_numpy()]
    over_by = totals["home_score"] + totals["away_score"] - totals["market_total"]
    return Weights(fit_weight(covers, spreads["result"] + spreads["home_spread"]), fit_weight(overs, over_by))


def print_constants(home: Path) -> None:
    for league in LEAGUES:
        earlier = [season for season in SHAPE_SEASONS if season < REPORTED[league].start]
        SHAPES[league] = fit_shape(backtest(home, league, earlier))  # the weights are fitted to the new shape
        print(f'"{league}": {SHAPES[league]},')
        for model in WEIGHTS if league in LINED else ():
            said = backtest(home, league, LINED[league], model)
            print(model, {year: fit_weights(league, said[said["season"] < year]) for year in WEIGHED_FOR[league]})


def print_figures(home: Path) -> None:
    for league, shape in SHAPES.items():
        games = backtest(home, league, REPORTED[league])
        inside = (games["result"] - games["margin"]).abs().lt(1.96 * games["margin_sd"]).mean()
        one_point = sum(shape.chance_of(result, games["margin"], games["margin_sd"]) for result in (-1, 1)).mean()
        print(
            f"\n{league} {REPORTED[league][0]}-{REPORTED[league][-1]}: {inside:.2%} within 1.96 sd; log score "
            f"{log_score(shape, grouped(games)):.4f} (bell curve {log_score(MarginShape(), grouped(games)):.4f}); "
            f"win log loss {summarize(LEAGUES[league], games).overall.log_loss:.4f}; "
            f"one-point games {one_point:.2%} forecast, {games['result'].abs().eq(1).mean():.2%} seen"
        )
        lined = [season for season in LINED.get(league, ()) if season in REPORTED[league]]
        for model in WEIGHTS if lined else ():
            print_betting(league, model, backtest(home, league, lined, model))


def print_betting(league: str, model: str, games: pd.DataFrame) -> None:
    summary = summarize(LEAGUES[league], games, model=model)
    for rival in summary.comparisons:
        if rival.scope == "All games":
            print(f"  {model}: {rival.measure} over the line's {np.divide(*rival.scores):.4f}, {rival.gap}")
    for market, sides in bets_on_offer(league, model, games).items():
        if sides.empty:
            continue
        settled = sides[sides["result"].ne(0) & ~sides["doubted"]]
        chance = settled["chance"] / (1 - settled["push"])
        edges = np.arange(0.6, 1, 0.1) if market == "Moneyline" else [0.52, 0.54]
        bands = calibration(chance[chance > 0.5], settled.loc[chance > 0.5, "result"] > 0, edges)
        shown = "; ".join(f"{band.forecast:.1%} won {band.happened:.1%} of {band.games:,}" for band in bands)
        print(f"    {market}: {sides['doubted'].mean():.1%} questioned; shown at {shown}")
    for bets in summary.betting:
        if bets.staking == "flat":
            print(f"    {bets.market}: {bets.bets:,} bets with a stake, return {bets.roi}")


def measure(bench: Bench) -> None:
    game = tipoff.load("mbb", bench.scratch).matchup("Duke", "UNC")
    offer = Offer(spread=-9.5, total=150, moneyline_a=-500, moneyline_b=380)
    bench.time("Python", "Matchup.bets, three markets", lambda: game.bets(offer))
    client, priced = create_app(bench.scratch).test_client(), "mbb/matchup?a=Duke&b=UNC&spread=-9.5&total=150"
    bench.time("API", "matchup with a line", lambda: client.get(f"/api/v1/{priced}"))
    bench.time("page", "matchup with a line", lambda: client.get(f"/{priced}"))
    bench.time(
        "command", "predict --spread", command("--home", bench.scratch, "predict", "Duke", "UNC", "--spread=-9.5")
    )
    seasons = [partial(follow_season, count) for count in (30, 300)]
    bench.time("Python", "the market model's season", *seasons, grows="teams and games")


def follow_season(teams: int, days: int = 30) -> None:
    """Every team plays on each day."""
    random, count = np.random.default_rng(0), days * teams // 2
    home_id, away_id = np.concatenate([random.permutation(teams) for _ in range(days)]).reshape(-1, 2).T
    games = pd.DataFrame({"home_id": home_id, "away_id": away_id, "home_spread": random.normal(0, 2, count)})
    games["date"] = pd.date_range("2025-11-03", periods=days, freq="4D").repeat(teams // 2)
    games = games.assign(neutral=False, margin=0.0, total=140.0, market_total=141.0, home_score=71, away_score=70)
    Market("mbb", list(range(teams))).follow(games)


if __name__ == "__main__":
    (print_constants if "--fit" in sys.argv else print_figures)(Path(sys.argv[1]))
