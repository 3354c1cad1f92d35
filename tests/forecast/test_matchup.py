import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.made_up import made_up_dictionary, publish_into
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.markets import Offer
from tipoff.forecast.matchup import Matchup

FORECAST = Forecast(made_up_dictionary(count=12))
MARGINS = st.floats(-120, 120) | st.sampled_from([0.0, 0.01, -0.5])
SPREADS = st.integers(-80, 80).map(lambda halves: halves / 2)


def game(margin, total=140.0):
    return Matchup(*FORECAST.teams[:2], "neutral", FORECAST.dictionary, margin, total, 10.0, 16.0)


@given(st.permutations(range(1, 13)), st.sampled_from(["neutral", "a", "b"]), SPREADS)
def test_swapping_the_teams_mirrors_everything_exactly(teams, site, spread):
    a, b = teams[:2]
    one = FORECAST.matchup(a, b, site, without=[100 * a])
    other = FORECAST.matchup(b, a, {"a": "b", "b": "a"}.get(site, site), without=[100 * a])
    assert (one.margin, one.total, one.p_a, one.favorite) == (-other.margin, other.total, other.p_b, other.favorite)
    assert (one.scores, one.moneylines) == (other.scores[::-1], other.moneylines[::-1])
    assert one.cover(spread) == other.cover(-spread)[::-1]
    assert one.parts == {part: -points for part, points in other.parts.items()}
    assert sum(one.parts.values()) == pytest.approx(one.margin)


@given(MARGINS, st.floats(125, 260))
def test_the_predicted_score_is_whole_and_the_favorite_wins_it(margin, total):
    a, b = game(margin, total).scores
    assert a > b if margin >= 0 else a < b
    assert abs(a - b - margin) <= 1 and abs(a + b - total) <= 1


@given(MARGINS, SPREADS)
def test_cover_push_and_fail_share_all_the_chance(margin, spread):
    covers, push, fails = game(margin).cover(spread)
    assert covers + push + fails == pytest.approx(1) and min(covers, push, fails) >= 0
    assert game(margin).cover(spread + 0.5)[0] >= covers - 1e-12
    assert push == 0 or spread % 1 == 0


@given(MARGINS)
def test_with_no_ties_a_spread_of_half_a_point_is_the_win_chance(margin):
    matchup = game(margin)
    for spread in (-0.5, 0, 0.5):
        assert matchup.cover(spread) == pytest.approx((matchup.p_a, 0, matchup.p_b))


def test_a_push_is_the_chance_between_the_half_points_either_side():
    matchup = game(5)
    assert matchup.cover(-5)[1] == pytest.approx(matchup.cover(-4.5)[0] - matchup.cover(-5.5)[0])
    assert matchup.cover(-5)[1] == pytest.approx(0.041, abs=0.001)
    assert matchup.over(140) == pytest.approx((0.4875, 0.0249, 0.4875), abs=0.0001)


def test_a_bet_at_the_fair_moneyline_breaks_even():
    matchup = game(10)
    assert matchup.moneylines == (-530, 530)  # one standard deviation: 84.1%
    assert game(90).moneylines == (-99_900, 99_900)
    for bet in matchup.bets(Offer(moneyline_a=-530, moneyline_b="+530")):
        assert bet.expected_value == pytest.approx(0, abs=0.001)


@pytest.fixture
def published(home):
    publish_into(home, FORECAST.dictionary)


def test_predict_prints_the_forecast_its_reasons_and_its_age(run, published):
    matchup = FORECAST.matchup(1, 9, "a", without=[100], playing=[103])
    marks = "--without", 100, "--playing", 103
    output = run("predict", "alder bay", "T09", "--site", "a", *marks, "--spread", "−7", "--total", 140).output
    assert f"Alder Bay by {matchup.margin:.1f} at Alder Bay" in output
    for words in (
        f"{matchup.p_a:.1%}",
        "Home court",
        "marked out",
        "marked in",
        "Ironwood Bay +7",
        "Under 140",
        "tipoff update",
    ):
        assert words in output


def test_predict_json_is_the_matchups_report(run, published):
    reply = json.loads(run("predict", 2, 1, "--date", "2026-03-16", "--moneyline-a", "2/1", "--json").output)
    assert (reply["a"]["name"], reply["site"], reply["as_of"]) == ("Birch Bay", "b", "2026-03-15")
    assert reply["margin"] == pytest.approx(FORECAST.matchup(2, 1, "b").margin - 0.4)
    assert reply["bets"][0]["expected_value"] == pytest.approx(3 * reply["bets"][0]["chance"] - 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Alder", 2], "Did you mean Alder Bay"),
        (["Lakers", "Celtics"], "add --league nba"),
        ([1, 1], "cannot play itself"),
        ([1, 2, "--without", "Nobody"], "not in the rotation of Alder Bay or Birch Bay"),
        ([1, 2, "--spread", "300"], "spread must be between"),
        ([1, 2, "--total", 140, "--price", -50], "not a price"),
        ([1, 2, "--date", "2026-04-01"], "no upcoming game"),
    ],
)
def test_predict_names_what_is_wrong(run, published, arguments, cause):
    assert cause in run("predict", *arguments, code=1).output
