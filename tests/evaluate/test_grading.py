import math

import numpy as np
import pandas as pd
import pytest

from tipoff.evaluate.betting import settle, worth_taking
from tipoff.evaluate.grading import MARKET, summarize
from tipoff.evaluate.measures import mean_interval
from tipoff.leagues import LEAGUES

# The home team wins by 10, then loses by 4, then wins by 3 in the playoffs.
GAMES = pd.DataFrame(
    {
        "game_id": [1, 2, 3],
        "season": 2025,
        "date": pd.date_range("2025-01-01", periods=3),
        "postseason": [False, False, True],
        "home_score": [110, 96, 103],
        "away_score": 100,
        "margin": [7.0, 2.0, 3.0],
        "total": 200.0,
        "margin_sd": 10.0,
        "total_sd": 16.0,
        "p_home": [0.8, 0.6, 0.65],
        **dict.fromkeys(MARKET, math.nan),
    }
)
DAYS = np.datetime64("2025-01-01") + np.arange(400)


def test_the_measures_are_those_worked_by_hand():
    summary = summarize(LEAGUES["nba"], GAMES)
    overall = summary.overall
    assert (overall.mae, overall.rmse, overall.winners) == pytest.approx((3, math.sqrt(15), 2 / 3))
    assert overall.brier == pytest.approx((0.2**2 + 0.6**2 + 0.35**2) / 3)
    assert overall.log_loss == pytest.approx(-math.log(0.8 * 0.4 * 0.65) / 3)
    assert overall.total_mae == pytest.approx(17 / 3)
    assert [(part.label, part.accuracy.mae) for part in summary.scopes] == [("Regular season", 4.5), ("Playoffs", 0)]
    assert [(decile.games, decile.happened) for decile in summary.calibration] == [(2, 0.5), (1, 1)]
    assert summary.comparisons == summary.betting == []


def test_a_rival_is_compared_on_its_own_games_only():
    rivals = pd.DataFrame({"game_id": [1, 2, 9], "source": "Elo", "margin": [9.0, 1.0, 0.0], "p_home": math.nan})
    [comparison] = summarize(LEAGUES["nba"], GAMES, rivals).comparisons
    assert (comparison.source, comparison.ours.games, comparison.scores) == ("Elo", 2, (4.5, 3))
    # Gaps of 2 and 1: a standard error of 0.5, and Student's t of 12.706.
    assert (comparison.gap.value, comparison.gap.high) == pytest.approx((1.5, 1.5 + 6.353), abs=0.001)
    assert comparison.verdict == "Too close to call"


def test_bets_take_the_side_that_the_forecast_likes_and_are_settled_on_the_result():
    lines = {"home_spread": [-1.0, -8.0, 17.0], "market_total": [210.0, 200.0, 191.0]}
    prices = {"home_moneyline": [-150.0, 100.0, math.nan], "away_moneyline": [150.0, -100.0, math.nan]}
    summary = summarize(LEAGUES["mbb"], GAMES.assign(margin_sd=12.0, total_sd=18.0, **lines, **prices))
    flat = {result.market: result for result in summary.betting if result.staking == "flat"}
    # The third spread is too far from the forecast to be trusted.
    assert {market: (result.bets, result.wins, result.pushes) for market, result in flat.items()} == {
        "Spread": (2, 2, 0), "Total": (2, 1, 1), "Moneyline": (2, 1, 0),
    }  # fmt: skip
    assert flat["Moneyline"].profit == pytest.approx(2 / 3 - 1)
    assert flat["Spread"].verdict == "The edge cannot be told from zero"
    assert [(band.games, band.happened) for band in summary.covers] == [(2, 1)]


def even_money(dates, chance, result):
    return pd.DataFrame({"date": dates, "chance": chance, "push": 0.0, "price": 2.0, "result": result})


def test_kelly_stakes_compound_from_day_to_day():
    bets = worth_taking(even_money(DAYS[:3], [0.6, 0.6, 0.51], [1, -1, 1]), 0.05)
    flat, kelly = settle("Test", bets), settle("Test", bets, 0.5)
    assert [level for _, level in flat.bankroll] == [100, 101, 100]
    assert [level for _, level in kelly.bankroll] == [100, 110, 99]
    assert kelly.roi.value == pytest.approx(-1 / 21)


def test_one_bad_day_cannot_take_the_whole_bankroll():
    assert settle("Test", even_money([DAYS[0]] * 50, 0.9, -1), 1).bankroll[-1][1] == 75


@pytest.mark.parametrize(("wins_in_ten", "sign"), [(7, 1), (5, 0), (3, -1)])
def test_the_interval_tells_an_edge_from_luck(wins_in_ten, sign):
    results = np.where(np.arange(400) % 10 < wins_in_ten, 1, -1)
    roi = settle("Test", even_money(DAYS, 0.6, results)).roi
    assert roi.sign == sign
    assert roi.high - roi.low == pytest.approx(2 * 1.96 * results.std() / 20, rel=0.1)


def test_repeating_a_groups_values_does_not_narrow_the_interval():
    once, repeated = mean_interval([1, 2, 6]), mean_interval([1, 2, 6] * 50, groups=[7, 8, 9] * 50)
    assert (repeated.value, repeated.high) == pytest.approx((once.value, once.high))
