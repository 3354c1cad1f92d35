"""Bar charts: named rows, and columns along an axis."""

from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

from tipoff.charts.frame import AUTOMATIC, Axis, Chart, Scale, rule, text, y_axis
from tipoff.formatting import number

ROW_HEIGHT = 34
MOST_COLUMN_LABELS = 6


class Bar(NamedTuple):
    name: str
    value: float
    tone: str = "accent"
    note: str = ""  # a tooltip


def bar_chart(title: str, bars: Sequence[Bar], label: Callable[[float], str] = number, total: bool = False) -> Chart:
    """One row for each bar. Negative values run to the left. With `total`, a rule sets the last row apart."""
    values = [0.0, *[bar.value for bar in bars]]
    low, high = min(values), max(values)
    unit = 100 / (high - low or 1)
    zero = f"{-low * unit:.1f}%"
    marks, top = [], 0
    for name, value, tone, _ in bars:
        end = f"{(value - low) * unit:.1f}%"
        marks.append(
            f'<text class="name" y="{top + 22}">{escape(name)}</text>'
            f'<line class="bar {escape(tone)}" x1="{zero}" x2="{end}" y1="{top + 17}" y2="{top + 17}"/>'
            f'<text class="value" x="100%" y="{top + 22}">{escape(label(value))}</text>'
        )
        top += ROW_HEIGHT
    if total:
        marks.append(f'<line class="sum" x1="-400" x2="200%" y1="{top - ROW_HEIGHT}" y2="{top - ROW_HEIGHT}"/>')
    marks.append(f'<line class="baseline" x1="{zero}" x2="{zero}" y2="100%"/>')
    return Chart(title, "".join(marks), top, (), "with-names")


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
