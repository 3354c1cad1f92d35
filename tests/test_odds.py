import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tipoff import odds
from tipoff.errors import TipoffError

PRICES = st.floats(1.01, 500)


@pytest.mark.parametrize(
    ("text", "price"),
    [("-200", 1.5), ("−200", 1.5), ("+150", 2.5), (150, 2.5), ("+1,100", 12), ("1,5", 1.5), ("1/2", 1.5), ("Evens", 2)],
)
def test_odds_are_read_in_each_format(text, price):
    assert odds.parse_odds(text) == pytest.approx(price)


@pytest.mark.parametrize("text", ["", "0", "1", "-50", "+99", "1/0", "0/1", "nan", "1e9", "1,100", "soon"])
def test_what_is_not_a_price_is_refused(text):
    with pytest.raises(TipoffError):
        odds.parse_odds(text)


@given(PRICES)
def test_american_odds_convert_there_and_back(price):
    assert odds.decimal_from_american(odds.american_from_decimal(price)) == pytest.approx(price)


def test_arrays_convert_like_numbers():
    prices = odds.decimal_from_american(np.array([-110, 250]))
    assert [odds.fraction_from_decimal(price) for price in prices] == ["10/11", "5/2"]
    assert odds.american_from_decimal(prices) == pytest.approx([-110, 250])


@given(st.lists(PRICES, min_size=2, max_size=3))
def test_fair_chances_sum_to_one_and_share_one_power(prices):
    chances = odds.fair_chances(*prices)
    assert sum(chances) == pytest.approx(1)
    assert np.log(chances) / np.log(prices) == pytest.approx(np.log(chances[0]) / np.log(prices[0]))


def test_the_long_shot_bears_most_of_the_margin():
    assert odds.overround(1.05, 11) == pytest.approx(1 / 1.05 + 1 / 11 - 1)
    favorite, long_shot = odds.fair_chances(1.05, 11)
    assert long_shot * 11 < favorite * 1.05 < 1


@given(st.floats(0.05, 0.85), st.floats(1.2, 10), st.floats(0, 0.1))
def test_the_kelly_stake_grows_a_bankroll_fastest(chance, price, push):
    stakes = np.linspace(0, 0.99, 991)
    growth = chance * np.log1p(stakes * (price - 1)) + (1 - chance - push) * np.log1p(-stakes)
    assert odds.kelly(chance, price, push) == pytest.approx(stakes[growth.argmax()], abs=0.002)
