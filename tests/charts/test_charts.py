import datetime
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tipoff.charts import Axis, Bar, Series, bar_chart, column_chart, distribution_chart, line_chart, rival_tones
from tipoff.charts.colors import DARK_PAGE, LIGHT_PAGE, contrast, team_rules
from tipoff.formatting import ordinal, percent, signed

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = "<b> & \"'"
values = st.floats(-1e9, 1e9)


def drawn(chart, tag):
    return list(ElementTree.fromstring(chart.standalone()).iter(SVG + tag))


def test_contrast_is_wcag_contrast():
    assert contrast("000000", "ffffff") == pytest.approx(21)
    assert contrast("767676", "ffffff") == pytest.approx(4.54, abs=0.01)


@given(st.binary(min_size=3, max_size=3))
def test_any_team_color_is_readable_in_both_themes_and_on_its_chip(color):
    chip, text, light, dark = re.findall(r"#(\w+)", team_rules([color.hex()]))
    assert min(contrast(chip, text * 2), contrast(light, LIGHT_PAGE), contrast(dark, DARK_PAGE)) >= 4.5


def test_the_second_team_changes_color_only_when_the_two_look_alike():
    assert rival_tones("003087", "c8102e") == ("c003087", "cc8102e")
    assert rival_tones("003087", "00274c") == ("c003087", "gray")


@given(st.lists(st.tuples(values, values), max_size=20))
def test_a_line_stays_inside_its_plot(points):
    [line] = drawn(line_chart("", [Series("", points)], baseline=0, shade=("good", "bad")), "polyline")
    assert all(0 <= float(number) <= 100 for number in re.findall(r"[^ ,]+", line.get("points")))


def test_points_are_placed_in_proportion_and_dates_label_the_axis():
    start = datetime.date(2025, 11, 1)
    points = [(start + datetime.timedelta(days), value) for days, value in ((0, 0), (25, 10), (100, 5))]
    chart = line_chart("", [Series("", points)], y=Axis(low=0, high=10))
    assert drawn(chart, "polyline")[0].get("points") == "0.0,100.0 25.0,0.0 100.0,50.0"
    assert {"Nov", "Feb", "10"} <= {text.text for text in drawn(chart, "text")}


def test_the_margins_are_split_at_a_tie():
    chart = distribution_chart("", 16, dict.fromkeys(range(-12, 38), 0.02), ("A", "B"), ("accent", "second"))
    assert [(half.get("class"), half.get("d").count("M")) for half in drawn(chart, "path")] == [
        ("accent", 37),
        ("second", 12),
    ]
    assert [text.get("x") for text in drawn(chart, "text") if text.text == "Tie"] == ["75.0%"]


def test_names_stay_text_in_every_chart():
    line = Series(MARKUP, [(0, 1), (1, 2)], MARKUP, dots=True, notes=[MARKUP])
    for chart in (
        line_chart(MARKUP, [line, line], x=Axis(MARKUP, ticks={0: MARKUP}), callouts=[(0, 1, MARKUP)]),
        bar_chart(MARKUP, [Bar(MARKUP, -1, MARKUP)], lambda _: MARKUP),
        column_chart(MARKUP, [Bar(MARKUP, 1, MARKUP, MARKUP)]),
        distribution_chart(MARKUP, 3, dict.fromkeys(range(-20, 21), 0.02), (MARKUP, MARKUP), (MARKUP, MARKUP)),
    ):
        assert drawn(chart, "title")[0].text == MARKUP
        assert "<b>" not in chart.__html__()


def test_numbers_never_overstate():
    assert [percent(chance) for chance in (0, 0.004, 0.005, 0.5, 0.995, 1)] == [
        "0%",
        "<1%",
        "<1%",
        "50%",
        ">99%",
        "100%",
    ]
    assert [signed(value) for value in (-0.04, -1.26, 2)] == ["0.0", "−1.3", "+2.0"]
    assert [ordinal(rank) for rank in (1, 12, 22, 113)] == ["1st", "12th", "22nd", "113th"]
