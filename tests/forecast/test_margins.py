import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tipoff.forecast.margins import SHAPES, MarginShape

EVERY_SHAPE = st.sampled_from([MarginShape(), *SHAPES.values()])
RESULTS = range(-120, 121)


@given(EVERY_SHAPE, st.floats(-35, 35), st.floats(10, 15))
def test_the_margins_chances_sum_to_one_and_have_the_stated_mean_and_spread(shape, margin, margin_sd):
    chances = [shape.chance_of(result, margin, margin_sd) for result in RESULTS]
    mean = np.dot(chances, RESULTS)
    assert sum(chances) == pytest.approx(1) and min(chances) >= 0 and chances[120] == 0
    assert sum(chances[121:]) == pytest.approx(shape.win_chance(margin, margin_sd))
    assert mean == pytest.approx(margin, abs=0.6)
    assert math.sqrt(np.dot(chances, (RESULTS - mean) ** 2)) == pytest.approx(margin_sd, rel=0.08)


@given(EVERY_SHAPE, st.floats(-45, 45))
def test_a_win_chance_leads_back_to_its_margin_for_floats_and_arrays_alike(shape, margin):
    chances = shape.win_chance(np.array([margin, -margin]), 12.0)
    assert chances.tolist() == pytest.approx([shape.win_chance(margin, 12.0), 1 - shape.win_chance(margin, 12.0)])
    assert shape.margin_for(chances, 12.0).tolist() == pytest.approx([margin, -margin], abs=1e-4)


@given(EVERY_SHAPE, st.floats(-1000, 1000), st.integers(-400, 400))
def test_no_mismatch_or_line_is_too_wide(shape, margin, half_points):
    assert sum(shape.spread_chances(margin, 9.0, half_points / 2)) == pytest.approx(1)


def test_a_forecast_that_names_no_shape_keeps_its_bell_curve():
    for z in np.linspace(-4, 4, 41):
        assert MarginShape().win_chance(10 * z, 10) == pytest.approx((1 + math.erf(z / math.sqrt(2))) / 2, abs=0.0002)


@pytest.mark.parametrize("shape", SHAPES.values(), ids=list(SHAPES))
def test_one_point_games_are_scarce_and_routs_are_likelier_than_on_a_bell_curve(shape):
    assert shape.chance_of(1, 0, 12) < 0.8 * shape.chance_of(3, 0, 12)
    assert shape.wins_by_more(45, 5, 12) > 1.5 * MarginShape().wins_by_more(45, 5, 12)
