"""The figures that the README and the results page give, on the real data."""

import json
from functools import cache

import numpy as np
import pandas as pd
import pytest

from tipoff.forecast.margins import SHAPES

REPORTED = {"mbb": "2023-2024", "wbb": "2023-2026", "nba": "2022-2024"}


@pytest.fixture(scope="module")
def backtest(run, shared_data, tmp_path_factory):
    """Gives a backtest's summary and its games."""
    home = tmp_path_factory.mktemp("real")

    @cache
    def scrape(league):
        run(
            "--home", home, "scrape", "--league", league, "--mirror", shared_data / "releases", "--seasons", "2008-2026"
        )

    @cache
    def backtest(league, *options, seasons=None):
        scrape(league)
        lines = ["--lines", shared_data / f"lines/{league}_lines.csv"] * (league != "wbb" and not seasons)
        asked = "--league", league, "--seasons", seasons or REPORTED[league], *lines, *options
        summary = json.loads(run("--home", home, "backtest", *asked, "--json", "--out", home / "out.csv").stdout)
        return summary, pd.read_csv(home / "out.csv").eval("result = home_score - away_score")

    return backtest


@pytest.mark.parametrize(
    ("league", "model", "games", "ratio"),
    [
        ("mbb", "default", 10_000, 1.009),
        ("mbb", "market", 10_000, 1.0025),
        ("nba", "default", 3900, 1.023),
        ("nba", "market", 3900, 1.0195),
    ],
)
def test_margins_come_close_to_the_betting_line(backtest, league, model, games, ratio):
    line = backtest(league, "--model", model)[0]["comparisons"][0]
    assert line["ours"]["games"] > games
    assert 0.997 < line["ours"]["mae"] / line["theirs"]["mae"] < ratio  # far better than the line would be a leak


@pytest.mark.parametrize(("league", "brier"), [("mbb", 0.1875), ("wbb", 0.1345)])
def test_tournament_brier_scores(backtest, league, brier):
    overall = backtest(league, "--tournament", seasons="2016-2025")[0]["overall"]
    assert overall["games"] > 560 and brier - 0.01 < overall["brier"] < brier


def test_womens_margins_are_close_and_their_exact_values_well_forecast(backtest):
    games = backtest("wbb", "--model", "default")[1]
    assert games.query("season <= 2025").eval("abs(result - margin)").mean() < 9.39
    recent = games.query("season >= 2024").groupby("result")
    chances = [SHAPES["wbb"].chance_of(result, rows["margin"], rows["margin_sd"]) for result, rows in recent]
    assert -np.log(pd.concat(chances)).mean() < 3.862


@pytest.mark.parametrize("league", REPORTED)
def test_win_chances_and_the_95_percent_range_come_true(backtest, league):
    summary, games = backtest(league, "--model", "default")
    assert 0.945 < games.eval("abs(result - margin) < 1.96 * margin_sd").mean() < 0.955
    for band in summary["calibration"]:
        assert abs(band["forecast"] - band["happened"]) < 1.5 / band["games"] ** 0.5  # three standard errors


@pytest.mark.parametrize(("league", "model"), [("mbb", "default"), ("mbb", "market"), ("nba", "default")])
def test_cover_chances_come_true(backtest, league, model):
    games = backtest(league, "--model", model)[1].dropna(subset="home_spread").query("result + home_spread != 0")
    home = games["p_home_covers"] / (1 - games["p_push"])
    shown, won = np.maximum(home, 1 - home), (home > 0.5) == (games["result"] + games["home_spread"] > 0)
    boldest = shown >= shown.quantile(0.7)
    assert shown.max() < 0.563 and abs(shown.mean() - won.mean()) < 0.02
    # Promising too much costs money. The men's boldest promise 2.8 points too little, as the results page says.
    assert -0.035 < shown[boldest].mean() - won[boldest].mean() < 0.02
