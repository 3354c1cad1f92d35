"""What all charts share: axes, the legend and the outer element.

Marks and text are placed in percentages of the plot, so a chart fits any width with no script and no scaled type.
"""

import datetime
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from tipoff.charts.colors import team_rules
from tipoff.formatting import day, number

STYLESHEET = Path(__file__).with_name("charts.css")
Value = float | datetime.date


@dataclass(frozen=True)
class Axis:
    """Whatever is left out is worked out from the data. `ticks` may map values to their labels."""

    title: str = ""
    low: float | None = None
    high: float | None = None
    ticks: Sequence[float] | Mapping[float, str] | None = None
    label: Callable[[float], str] | None = None


AUTOMATIC = Axis()


def as_number(value: Value) -> float:
    return value.toordinal() if isinstance(value, datetime.date) else float(value)


def round_ticks(low: float, high: float, most: int = 5) -> list[float]:
    rough = (high - low) / most
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
    return [round(index * step, 10) for index in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]


def date_ticks(low: float, high: float) -> dict[float, str]:
    days = [datetime.date.fromordinal(ordinal) for ordinal in range(math.ceil(low), math.floor(high) + 1)]
    if len(days) > 900:
        ticks = [(date, str(date.year)) for date in days if (date.month, date.day) == (1, 1)]
    elif len(days) > 70:
        ticks = [(date, f"{date:%b %Y}" if len(days) > 300 else f"{date:%b}") for date in days if date.day == 1]
    else:
        ticks = [(date, day(date, "short")) for date in days]
    return {date.toordinal(): label for date, label in ticks[:: math.ceil(len(ticks) / 5) or 1]}


class Scale:
    """An axis fitted to its data."""

    def __init__(self, axis: Axis, values: Iterable[Value], padding: float = 0.0) -> None:
        values = list(values)
        numbers = [found for found in map(as_number, values) if math.isfinite(found)] or [0.0]
        low, high = min(numbers), max(numbers)
        room = (high - low) * padding if high - low > 1e-6 else 1.0
        self.low = low - room if axis.low is None else axis.low
        self.high = high + room if axis.high is None else axis.high
        if self.high <= self.low:
            self.high = self.low + 1
        self.title = axis.title
        ticks = axis.ticks
        if ticks is None:
            dated = bool(values) and isinstance(values[0], datetime.date)
            ticks = date_ticks(self.low, self.high) if dated else round_ticks(self.low, self.high)
        if not isinstance(ticks, Mapping):
            digits = max((len(f"{tick:.6f}".rstrip("0").partition(".")[2]) for tick in ticks), default=0)
            ticks = {tick: axis.label(tick) if axis.label else number(tick, digits) for tick in ticks}
        self.ticks = {tick: label for tick, label in ticks.items() if self.low <= tick <= self.high}

    def across(self, value: Value) -> float:
        return 100 * (as_number(value) - self.low) / (self.high - self.low)

    def down(self, value: Value) -> float:
        return 100 - self.across(value)


def text(x: float, y: float, words: str, style: str, dx: int = 0, dy: int = 0) -> str:
    return f'<text class="{style}" x="{x:.1f}%" y="{y:.1f}%" dx="{dx}" dy="{dy}">{escape(words)}</text>'


def rule(x1: float, y1: float, x2: float, y2: float, style: str) -> str:
    return f'<line class="{style}" x1="{x1:.1f}%" y1="{y1:.1f}%" x2="{x2:.1f}%" y2="{y2:.1f}%"/>'


def stretched(shapes: str) -> str:
    """Paths cannot take percentages, so they are drawn in a 100 by 100 box that is stretched over the plot."""
    return f'<svg viewBox="0 0 100 100" preserveAspectRatio="none">{shapes}</svg>'


def x_axis(scale: Scale) -> str:
    marks = [text(scale.across(tick), 100, label, "middle", dy=18) for tick, label in scale.ticks.items()]
    return "".join(marks) + (text(50, 100, scale.title, "middle axis-title", dy=38) if scale.title else "")


def y_axis(scale: Scale) -> str:
    marks = [
        rule(0, scale.down(tick), 100, scale.down(tick), "gridline") + text(0, scale.down(tick), label, "end", -8, 4)
        for tick, label in scale.ticks.items()
    ]
    return "".join(marks) + (text(0, 0, scale.title, "axis-title", -44, -14) if scale.title else "")


@dataclass(frozen=True)
class Chart:
    """Write it into a template as it is, or save `standalone()`. `title` is what a screen reader says."""

    title: str
    marks: str
    height: int
    legend: Sequence[tuple[str, str]] = ()  # name and tone
    layout: str = "with-axes"

    def __html__(self) -> str:
        keys = "".join(f'<li class="{escape(tone)}">{escape(name)}</li>' for name, tone in self.legend)
        legend = f'<ul class="legend">{keys}</ul>' if keys else ""
        return (
            f'{legend}<div class="chart {self.layout}"><svg role="img" aria-label="{escape(self.title)}" '
            f'width="100%" height="{self.height}">{self.marks}</svg></div>'
        )

    def standalone(self, width: int = 860, note: str = "") -> str:
        """A complete SVG file, with the title above the chart and `note` below the title."""
        top, left, right, bottom = 84 + 22 * bool(note) + 22 * bool(self.legend), 72, 36, 60
        if self.layout == "with-names":
            left, right = 144, 112
        height = top + self.height + bottom
        keys = "".join(
            f'<tspan class="{escape(tone)} toned" dx="{18 * bool(index)}">● {escape(name)}</tspan>'
            for index, (name, tone) in enumerate(self.legend)
        )
        style = STYLESHEET.read_text("utf-8") + team_rules(re.findall(r"\bc([0-9a-f]{6})\b", self.marks))
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="chart standalone" role="img" width="{width}" '
            f'height="{height}" viewBox="0 0 {width} {height}"><title>{escape(self.title)}</title>'
            f'<style>{escape(style, quote=False)}</style><rect class="paper" width="100%" height="100%"/>'
            f'<text class="headline" x="28" y="38">{escape(self.title)}</text>'
            f'<text x="28" y="60">{escape(note)}</text><text x="28" y="{top - 42}">{keys}</text>'
            f'<svg x="{left}" y="{top}" width="{width - left - right}" height="{self.height}">{self.marks}</svg>'
            "</svg>\n"
        )
