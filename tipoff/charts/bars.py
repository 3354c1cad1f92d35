"""Bar charts: named rows, and columns along an axis."""

from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

from tipoff.charts.frame import AUTOMATIC, Axis, Chart, Scale, rule, text, y_axis
from tipoff.charts.labels import number

ROW_HEIGHT = 32
LABEL_ROOM = 16  # percent of the width, kept for the number at a bar's end
MOST_COLUMN_LABELS = 6


class Bar(NamedTuple):
    name: str
    value: float
    tone: str = "accent"
    note: str = ""  # a tooltip


def bar_chart(title: str, bars: Sequence[Bar], label: Callable[[float], str] = number) -> Chart:
    """One row for each bar. Negative values run to the left."""
    values = [0.0, *(bar.value for bar in bars)]
    low, high = min(values), max(values)
    unit = (100 - LABEL_ROOM * (1 + (low < 0))) / (high - low or 1)
    zero = LABEL_ROOM - low * unit if low < 0 else 0
    marks = []
    for row, (name, value, tone, _) in enumerate(bars):
        top, width = row * ROW_HEIGHT, abs(value) * unit
        left = zero - width if value < 0 else zero
        place = (
            f'class="value end" x="{left:.1f}%" dx="-6"'
            if value < 0
            else f'class="value" x="{left + width:.1f}%" dx="6"'
        )
        marks.append(
            f'<text class="name" x="-124" y="{top + 20}">{escape(name)}</text>'
            f'<rect class="{escape(tone)} toned" x="{left:.1f}%" y="{top + 7}" width="{width:.1f}%" height="18"/>'
            f'<text {place} y="{top + 20}">{escape(label(value))}</text>'
        )
    return Chart(title, "".join(marks) + rule(zero, 0, zero, 100, "baseline"), ROW_HEIGHT * len(bars), (), "with-names")


def column_chart(title: str, bars: Sequence[Bar], *, y: Axis = AUTOMATIC, height: int = 180) -> Chart:
    """Columns from left to right, above and below zero. A few of the names label the axis."""
    up = Scale(y, [0.0, *(bar.value for bar in bars)], padding=0.05)
    slot, zero = 100 / max(len(bars), 1), up.down(0)
    every = -(-len(bars) // MOST_COLUMN_LABELS)
    marks = []
    for index, (name, value, tone, note) in enumerate(bars):
        end = up.down(value)
        marks.append(
            f'<rect class="{escape(tone)} toned" x="{(index + 0.15) * slot:.2f}%" y="{min(end, zero):.1f}%" '
            f'width="{0.7 * slot:.2f}%" height="{abs(end - zero):.1f}%"><title>{escape(note or name)}</title></rect>'
        )
        if index % every == 0:
            marks.append(text((index + 0.5) * slot, 100, name, "middle", dy=18))
    return Chart(title, y_axis(up) + "".join(marks) + rule(0, zero, 100, zero, "baseline"), height)
