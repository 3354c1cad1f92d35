import json
import math

import numpy as np
import pandas as pd
import pytest

from tests.soccer.made_up_soccer import CLOSE, OPEN, as_fixtures, made_up_matches, saved
from tipoff.soccer.features import build_features
from tipoff.soccer.grading import grade
from tipoff.soccer.match_files import read_matches
from tipoff.soccer.matches import CHANCES, CLOSING, OPENING
from tipoff.soccer.network import Network

DAY = "2021-02-06"


def matches_of(rows, folder):
    return read_matches(str(saved(rows, folder / "rows.csv"))).matches


def with_another_future(rows, day):
    """Other results and closing odds from `day` on, some of those odds impossible."""
    rows, later = rows.copy(), rows["date"] >= day
    rows.loc[later, ["fthg", "ftag", *CLOSE]] = [0, 7, 20, 9, 1.15]
    rows.loc[later & (rows.index % 3 == 0), CLOSE] = 50
    return rows


@pytest.fixture
def backtest(run, tmp_path):
    def forecasts(rows, name, first, last):
        soccer, out = ("--home", tmp_path / name, "soccer"), tmp_path / f"{name}-out.csv"
        run(*soccer, "import", saved(rows, tmp_path / f"{name}.csv"))
        said = run(*soccer, "backtest", "--from", first, "--to", last, "--out", out, "--json").stdout
        return pd.read_csv(out), json.loads(said)

    return forecasts


def test_a_match_s_own_result_and_closing_odds_never_reach_its_forecast(backtest):
    rows = made_up_matches()
    real, _ = backtest(rows, "real", DAY, "2021-02-13")
    altered, _ = backtest(with_another_future(rows, DAY), "altered", DAY, "2021-02-13")
    that_day = real["date"] == DAY
    assert that_day.sum() == 20
    assert real[that_day].equals(altered[that_day])
    assert (real.loc[~that_day, "p_home"] != altered.loc[~that_day, "p_home"]).all()  # a week on, they are form


@pytest.mark.parametrize("day", ["2020-01-04", "2020-01-11", "2020-06-06", DAY])
def test_features_depend_on_nothing_from_their_own_day_or_later_but_the_opening_odds(tmp_path, day):
    rows = made_up_matches()
    known = build_features(matches_of(rows, tmp_path))[rows["date"] <= day]
    as_on_the_day = pd.concat([rows[rows["date"] < day], as_fixtures(rows[rows["date"] == day])])
    for other in (with_another_future(rows, day), as_on_the_day):
        assert build_features(matches_of(other, tmp_path))[: len(known)].equals(known)


def test_a_postponed_fixture_leaves_no_trace(tmp_path):
    rows = made_up_matches(weeks=9)
    postponed = pd.concat([rows[:80], as_fixtures(rows[:20]).assign(date="2020-01-29"), rows[80:]])
    features = build_features(matches_of(postponed, tmp_path)).drop(range(80, 100)).reset_index(drop=True)
    assert features.equals(build_features(matches_of(rows, tmp_path)))


def test_form_is_what_a_reader_of_the_results_would_count(tmp_path):
    played = [("A", "B", 0, 1), ("C", "A", 1, 1), ("B", "A", 0, 2), ("A", "C", 3, 0), ("A", "B", 9, 9)]
    rows = pd.DataFrame(played, columns=["h_team", "a_team", "fthg", "ftag"])
    rows = rows.assign(country="x", league="one", date=pd.date_range("2020-01-01", periods=5, freq="3D"))
    rows[OPEN] = [2, 4, 4]
    last = build_features(matches_of(rows, tmp_path)).iloc[-1]
    expected = {
        "supremacy": math.log(2),
        "home_streak": 2,
        "away_streak": -1,
        "home_points_5": 7,
        "away_points_5": 3,
        "home_rest": 3,
        "away_rest": 6,
        "home_shock_1": 3 - math.log(2),
        "home_realised_value_3": 7 - (1 + 1 + 1.75),
        "met_goals": 2,
        "met_supremacy": -math.log(2),
        "met_at_home": -1,
    }
    assert last[list(expected)].to_dict() == pytest.approx(expected)


def test_form_improves_on_noisy_opening_odds_after_skipping_the_warm_up(backtest):
    forecasts, report = backtest(made_up_matches(weeks=40, leagues=8), "all", "2019-01-01", "2020-09-05")
    assert forecasts["date"].min() == "2020-03-21"  # 60 days, then two rounds to learn from
    assert list(forecasts.columns[:6]) == ["date", "home", "away", *CHANCES]
    assert forecasts["home"].str.fullmatch(r"Town \d+").all()
    assert forecasts[CHANCES].sum(axis=1).to_numpy() == pytest.approx(1)
    assert report["gap"]["high"] < 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["backtest", "--from", "2021-01-01", "--to", "2020-01-01"], "is after the last"),
        (["backtest", "--from", "2030-01-01", "--to", "2031-01-01"], "no result with opening odds"),
        (["backtest"], "Import earlier seasons"),
        (["update"], "Import earlier seasons"),
    ],
)
def test_too_little_data_is_explained(run, tmp_path, arguments, cause):
    assert "tipoff soccer import" in run("soccer", *arguments, code=1).output
    run("soccer", "import", saved(made_up_matches(weeks=5), tmp_path / "few.csv"))
    assert cause in run("soccer", *arguments, code=1).output


def test_bets_are_settled_as_by_hand():
    bets = pd.DataFrame({"date": pd.date_range("2020-01-01", periods=3), "country": "x", "open_source": "pinnacle"})
    bets["home_goals"], bets["away_goals"] = [1, 0, 0], [0, 0, 2]
    bets[CHANCES] = [[0.85, 0.1, 0.05], [0.6, 0.2, 0.2], [0.4, 0.25, 0.35]]
    bets[OPENING] = [[1.1, 9, 19], [2, 4, 4], [2, 4, 4]]
    bets[CLOSING] = [[np.nan] * 3, [2, 4, 4], [4, 4, 2]]
    likely, value, kelly = grade(bets).strategies
    assert (likely.result.bets, likely.result.profit) == (1, pytest.approx(0.1))  # taken though it has no edge
    assert likely.closing_value is None
    assert (value.result.bets, value.result.profit, value.result.roi.value) == (2, 2, 1)
    assert value.closing_value.value == pytest.approx((0 + 1) / 2)
    assert value.at_close.value == pytest.approx(0)
    assert kelly.result.profit == pytest.approx(-5 + 95 * 0.25 * 0.4 / 3 * 3)
    assert grade(bets).profit_verdict == "No profit that can be told from luck."
    assert grade(bets[1:2]).profit_verdict == "No profit: every rule that bet lost money."
    assert grade(bets, 1, 1).profit_verdict == "No profit: no rule found a bet."


def test_the_real_matches_of_2022_meet_the_target_and_a_second_source_adds_no_duplicate(run, shared_data, tmp_path):
    source = shared_data / "soccer" / "oddsportal_matches.csv.gz"
    assert "Left out for impossible odds: 676" in run("soccer", "import", source).output
    run("soccer", "backtest", "--from", "2022-01-01", "--to", "2022-12-31", "--out", tmp_path / "out.csv")
    results = pd.read_csv(source).rename(columns={"h_team": "home", "a_team": "away"})
    scored = pd.read_csv(tmp_path / "out.csv").merge(results, on=["date", "home", "away"])
    given = scored[CHANCES].to_numpy()[scored.index, 1 - np.sign(scored["fthg"] - scored["ftag"])]
    assert len(scored) == 17_594
    assert -np.log(given).mean() <= 1.0210
    again = run("soccer", "import", shared_data / "soccer" / "football-data" / "E0_1617.csv").output
    assert "new 1, already stored 379" in again  # the first file lacks one match of that season


def test_a_network_stored_by_the_first_release_opens_with_its_weights_in_order():
    note = {"trained_before": DAY, "matches": 100, "features": ["x"], "centre": [1.0], "scale": [0.5]}
    layers = {"kernels": [[[1.0, 2.0]], [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]], "biases": [[7.0, 8.0], [0.0, 0.0, 9.0]]}
    network = Network.from_note(note | layers)
    assert network.scaler(np.array([[5.0]])) == 2
    assert network.weights == [[1, 2], [7, 8], [1, 2, 3, 4, 5, 6], [0, 0, 9]]
