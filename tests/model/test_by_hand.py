"""Small cases that can be checked with a pencil."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tipoff.data.tables import BOX_COUNTS
from tipoff.leagues import LEAGUES
from tipoff.model.columns import named
from tipoff.model.earlier import earlier_games
from tipoff.model.pairings import Pairings
from tipoff.model.perceptron import Scaler, forward
from tipoff.model.schedule import rest_and_travel
from tipoff.model.season import Season
from tipoff.model.statistics import STATISTICS, game_statistics
from tipoff.model.uncertainty import error_scale, fit_error_scale

BOXES = {
    "team_id": [1, 2],
    "field_goals_made": [20, 25],
    "field_goals_attempted": [50, 60],
    "threes_made": [5, 10],
    "threes_attempted": [20, 20],
    "free_throws_made": [45, 0],
    "free_throws_attempted": [50, 0],
    "offensive_rebounds": [10, 5],
    "defensive_rebounds": [20, 15],
    "turnovers": [12, 20],
    "assists": [10, 5],
    "blocks": [4, 3],
}


def one_game(boxes, overtimes=0):
    """90 to 60. Each side has 75 possessions: 50 + 0.46 * 50 - 10 + 12, and 60 - 5 + 20."""
    game = {"game_id": [7], "home_id": 1, "away_id": 2, "home_score": 90, "away_score": 60, "overtimes": overtimes}
    boxes = pd.DataFrame(boxes).reindex(columns=["team_id", "points", *BOX_COUNTS]).assign(game_id=7)
    return game_statistics(Season(LEAGUES["mbb"], 2026, pd.DataFrame(), pd.DataFrame(game), boxes, boxes[:0]))


def test_a_box_score_gives_its_rates():
    expected = {
        "efficiency": 120, "points": 90, "comfort": np.tanh(30 / 12), "two_point": 15 / 30, "three_point": 5 / 20,
        "free_throw": 45 / 50, "three_point_rate": 20 / 50, "free_throw_rate": 50 / 50, "turnovers": 12 / 75,
        "offensive_rebounds": 10 / (10 + 15), "assists": 10 / 20, "blocks": 4 / 40,
        "three_point_gain": 3 * (5 - 6.6) / 75, "free_throw_gain": (45 - 35) / 75, "two_point_gain": 2 * 0.6 / 75,
    }  # fmt: skip
    statistics = one_game(BOXES)
    assert dict(zip(STATISTICS, statistics["home"][0], strict=True)) == pytest.approx(expected)
    assert np.isnan(named(STATISTICS, statistics["away"])["free_throw"])


def test_overtime_lowers_the_pace_and_leaves_the_efficiency():
    statistics = one_game(BOXES, overtimes=2)
    home = named(STATISTICS, statistics["home"])
    assert (statistics["pace"], home["points"], home["efficiency"]) == (75 * 40 / 50, 90 * 40 / 50, 120)


def test_without_a_box_the_score_still_counts_and_nothing_else_does():
    statistics = one_game({"team_id": [1, 2]})
    known = [name for name, value in named(STATISTICS, statistics["home"]).items() if not np.isnan(value)]
    assert known == ["efficiency", "points", "comfort"]
    assert statistics["pace"] == (90 + 60) / 2


def test_rest_and_travel_follow_a_team_from_home_onto_the_road():
    games = pd.DataFrame(
        {
            "date": pd.to_datetime(["2026-01-01", "2026-01-02", "2026-01-04", "2026-01-06", "2026-01-30"]),
            "home": [0, 1, 2, 1, 2],
            "away": [1, 0, 0, 0, 0],
            "neutral": False,
            "state": ["IN", "AL", "TN", "AL", "TN"],
        }
    )
    home, away = rest_and_travel(games, np.full((3, 2), np.nan))
    assert home["rest"][0] == pytest.approx(np.log(10))
    on_the_road = {name: values[1:].tolist() for name, values in away.items()}
    assert np.exp(on_the_road["rest"]) == pytest.approx([1, 2, 2, 10])
    assert on_the_road["back_to_back"] == on_the_road["was_at_home"] == [1, 0, 0, 0]
    assert on_the_road["short_rest"] == [1, 1, 1, 0]
    assert on_the_road["busy"] == [0, 0, 1, 0]
    # Tennessee is four degrees due south of Indiana, and a degree is 111.2 km.
    assert on_the_road["travel"][1] ** 2 == pytest.approx(4 * 0.1112, abs=1e-3)
    assert not home["travel"].any()


def test_the_error_scale_grows_with_pace_with_unproven_teams_and_in_mismatches():
    side = {"pace": np.array([35, 38.5, 35, 35]), "league_pace": np.full(4, 35), "unproven": np.array([0, 0, 1, 0])}
    coefficients = {"constant": np.log(10), "extra_pace": 0.5, "unproven": 0.2, "mismatch": 0.1}
    scale = error_scale(coefficients, Pairings.unscheduled(side, side), np.array([0, 0, 0, -30]))
    assert scale == pytest.approx(10 * np.exp([0, 0.05, 0.2, 0.15]))


def test_the_error_scale_is_fitted_to_the_misses_real_spread():
    mismatch, miss = np.tile([0, 0, 1, 1], 5000), np.tile([10, -10, 13, -13], 5000)
    fitted = fit_error_scale({"scale": {"constant": np.ones(20_000), "mismatch": mismatch}}, miss, np.ones(20_000))
    assert fitted == pytest.approx({"constant": np.log(10), "mismatch": np.log(1.3)}, abs=1e-3)


def test_the_scaler_silences_what_never_varied_or_is_missing_and_caps_what_is_wild():
    scaler = Scaler.fit(np.array([[1, 7, np.nan], [3, 7, np.nan], [5, 7, np.nan]]))
    assert scaler(np.array([[4, 9, 1], [100, 7, 1], [np.nan, 7, 1]])).tolist() == [[0.5, 0, 0], [5, 0, 0], [0, 0, 0]]


def test_dense_layers_run_in_order():
    weights = [[1, -1], [2, 0], [4, 2], [1]]  # softsign turns 3 and -1 into 3/4 and -1/2
    assert forward(np.array([[1.0]]), weights, ["softsign", "linear"]) == 3


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 9), st.booleans()), min_size=1, unique_by=lambda r: r[:2]))
def test_earlier_games_are_a_teams_own_played_on_earlier_days_newest_first(rows):
    found = earlier_games(*map(np.array, zip(*rows, strict=True)), 3)
    for (team, day, _), earlier in zip(rows, found, strict=True):
        expected = sorted((row for row in rows if row[0] == team and row[1] < day and row[2]), reverse=True)
        assert [rows[at] for at in earlier if at >= 0] == expected[:3]
