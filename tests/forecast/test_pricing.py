import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.made_up import made_up_dictionary, publish_into
from tipoff.errors import TipoffError
from tipoff.forecast.margins import SHAPES
from tipoff.forecast.markets import Offer
from tipoff.forecast.matchup import Matchup
from tipoff.forecast.pooling import weights_for
from tipoff.odds import parse_points

DICTIONARY = replace(made_up_dictionary(count=12), shape=SHAPES["mbb"])


def bets(margin, **offer):
    """On two teams that have no game coming."""
    return Matchup(*DICTIONARY.teams[5:7], "neutral", DICTIONARY, margin, 140.0, 11.0, 17.0).bets(Offer(**offer))


def test_a_line_near_the_forecast_has_no_edge():
    for bet in bets(5, spread=-3.5, total=142.5, moneyline_a=-190, moneyline_b=160):
        assert bet.kelly == 0 and bet.question is None


def test_the_chance_shown_moves_from_the_markets_by_the_forecasts_weight():
    own = SHAPES["mbb"].spread_chances(9, 11, -3.5)[0]
    odds = (own / (1 - own)) ** weights_for("default", "mbb", 2026).margin
    assert own > 0.68 and bets(9, spread=-3.5)[0].chance == pytest.approx(odds / (1 + odds))


@given(st.floats(-40, 40), st.integers(-100, 100), st.floats(90, 190))
def test_no_line_at_the_usual_price_gets_a_ruinous_stake(margin, half_points, total):
    offered = bets(margin, spread=half_points / 2, total=round(total))
    assert max(bet.kelly for bet in offered) < 0.1
    assert offered[0].chance + offered[0].push + offered[1].chance == pytest.approx(1)


@pytest.mark.parametrize(
    ("offer", "words"),
    [
        ({"spread": 12.5}, "Is the sign flipped?"),
        ({"moneyline_a": 600}, "Is the sign flipped?"),
        ({"spread": -30}, "far from the forecast"),
        ({"total": 14}, "far from the forecast"),
        ({"spread": -12.5, "price": 150}, "No bookmaker offers"),
        ({"moneyline_a": -900, "moneyline_b": -600}, "No bookmaker offers"),
    ],
)
def test_a_line_that_no_market_would_post_gets_a_question_and_no_stake(offer, words):
    assert all(words in bet.question and bet.kelly == 0 for bet in bets(12.6, **offer))


def test_each_side_has_its_own_price_and_the_prices_say_what_the_market_thinks():
    first, second, over = bets(6, spread=-2.5, price_a=-160, price_b="+135", total=140.5, price_over="10/11")
    assert [(bet.side, bet.american) for bet in (first, second, over)] == [("a", -160), ("b", 135), ("over", -110)]
    assert first.chance == pytest.approx(0.6, abs=0.015) and second.kelly == 0


def test_the_women_borrow_the_mens_weights_and_a_past_season_has_the_weights_of_its_time():
    assert weights_for("default", "wbb", 2027) == weights_for("default", "mbb", 2027)
    assert weights_for("default", "mbb", 2023) != weights_for("default", "mbb", 2027)


def test_a_line_is_not_staked_on_a_neutral_floor_when_the_teams_have_a_game_coming(run, home):
    publish_into(home, DICTIONARY)
    asked = "predict", 2, 1, "--spread", "+6"
    assert "These teams play at Alder Bay on March 16, 2026" in run(*asked).output
    assert "use --date 2026-03-16" in run(*asked).output
    neutral, real = (json.loads(run(*asked, "--json", *day).output)["bets"] for day in ([], ["--date", "2026-03-16"]))
    assert all(bet["question"] and not bet["kelly"] for bet in neutral)
    assert not any(bet["question"] for bet in real)


@pytest.mark.parametrize(
    ("written", "points"),
    [("−12.6", -12.6), ("-3½", -3.5), ("+3 1/2", 3.5), ("–½", -0.5), ("PK", 0), ("-3,5", -3.5), ("o141.5", 141.5),
     ("\xa0- 7 ", -7), ("－７", -7), ("141 ½", 141.5), (".5", 0.5)],
)  # fmt: skip
def test_points_are_read_as_people_write_them(written, points):
    assert parse_points(written) == points


@pytest.mark.parametrize("written", ["", "-", ".", "nan", "1e3", "31/2", "3.5½", "-3-110", "1,200", "--3"])
def test_what_is_not_a_number_of_points_is_refused(written):
    with pytest.raises(TipoffError, match="not a number of points"):
        parse_points(written)
