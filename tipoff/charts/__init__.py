"""Charts as SVG text. On a page they stretch to any width and keep their type size; `standalone` makes one a file."""

from tipoff.charts.bars import Bar, bar_chart, column_chart
from tipoff.charts.colors import rival_tones, team_tone
from tipoff.charts.distribution import distribution_chart
from tipoff.charts.frame import Axis, Chart
from tipoff.charts.lines import Series, calibration_chart, line_chart

__all__ = [
    "Axis", "Bar", "Chart", "Series", "bar_chart", "calibration_chart", "column_chart", "distribution_chart",
    "line_chart", "rival_tones", "team_tone",
]  # fmt: skip
