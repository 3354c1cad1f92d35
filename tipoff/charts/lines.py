"""Line charts, and the calibration plot."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

from tipoff.charts.frame import AUTOMATIC, Axis, Chart, Scale, Value, rule, stretched, text, x_axis, y_axis
from tipoff.formatting import percent

TONES = ("accent", "second", "third", "muted")
CHANCE_TICKS = (0, 0.25, 0.5, 0.75, 1)


@dataclass(frozen=True)
class Series:
    name: str
    points: Sequence[tuple[Value, float]]  # x is a number or a date
    tone: str = ""  # accent, second, third, muted, good, bad or a `team_tone`; by default the next of TONES
    dashed: bool = False
    dots: bool = False
    notes: Sequence[str] = ()  # a tooltip for each dot


def line_chart(
    title: str,
    series: Sequence[Series],
    *,
    x: Axis = AUTOMATIC,
    y: Axis = AUTOMATIC,
    baseline: float | None = None,
    shade: tuple[str, str] | None = None,
    callouts: Sequence[tuple[Value, float, str]] = (),
    height: int = 240,
) -> Chart:
    """`shade` holds the tones that fill between the first series and `baseline`, above it and below it."""
    across = Scale(x, (at for line in series for at, _ in line.points))
    levels = [value for line in series for _, value in line.points]
    up = Scale(y, levels if baseline is None else [*levels, baseline], padding=0.08)
    tones = [escape(line.tone) or TONES[index % len(TONES)] for index, line in enumerate(series)]
    paths, dots = [], []
    for line, tone in zip(series, tones, strict=True):
        spots = [(across.across(at), up.down(value)) for at, value in line.points if math.isfinite(value)]
        if spots and shade and baseline is not None and line is series[0]:
            level = up.down(baseline)
            paths += [area(spots, level, side, escape(fill)) for side, fill in zip((-1, 1), shade, strict=True)]
        paths.append(f'<polyline class="line {tone}{" dashed" * line.dashed}" points="{trace(spots)}"/>')
        if line.dots or len(spots) == 1:
            notes = [*line.notes, *[""] * len(spots)]
            dots += [dot(*spot, tone, note) for spot, note in zip(spots, notes, strict=False)]
    for at, value, words in callouts:
        left, top = across.across(at), up.down(value)
        anchor = "end" if left > 80 else "start" if left < 20 else "middle"
        dots += [dot(left, top, "ink", words), text(left, top, words, f"callout {anchor}", dy=20 if top < 15 else -10)]
    base = "" if baseline is None else rule(0, up.down(baseline), 100, up.down(baseline), "baseline")
    legend = [(line.name, tone) for line, tone in zip(series, tones, strict=True)] if len(series) > 1 else []
    return Chart(title, y_axis(up) + x_axis(across) + base + stretched("".join(paths)) + "".join(dots), height, legend)


def trace(spots: Iterable[tuple[float, float]]) -> str:
    # Points nearer than a pixel fall together, which keeps a long series small.
    rounded = [f"{left:.1f},{top:.1f}" for left, top in spots]
    return " ".join(spot for spot, before in zip(rounded, ["", *rounded], strict=False) if spot != before)


def area(spots: Sequence[tuple[float, float]], level: float, side: int, tone: str) -> str:
    """The fill between a line and `level`, on one side of it."""
    outline = [(spots[0][0], level)]
    for (left, top), (last_left, last_top) in zip(spots, [spots[0], *spots], strict=False):
        if (top - level) * (last_top - level) < 0:
            outline.append((last_left + (left - last_left) * (level - last_top) / (top - last_top), level))
        if (top - level) * side >= 0:
            outline.append((left, top))
    return f'<polygon class="area {tone}" points="{trace([*outline, (spots[-1][0], level)])}"/>'


def dot(left: float, top: float, tone: str, note: str) -> str:
    tooltip = f"<title>{escape(note)}</title>" if note else ""
    return f'<circle class="dot {tone}" cx="{left:.1f}%" cy="{top:.1f}%" r="4">{tooltip}</circle>'


def calibration_chart(title: str, bins: Sequence[tuple[float, float, int]], height: int = 300) -> Chart:
    """Each bin is (mean forecast chance, share that happened, count). Honest forecasts lie on the diagonal."""
    notes = [f"Forecast {percent(said, 1)}, happened {percent(was, 1)}, of {count:,}" for said, was, count in bins]
    chart = line_chart(
        title,
        [
            Series("Perfect", [(0, 0), (1, 1)], "muted", dashed=True),
            Series("Forecasts", [(said, was) for said, was, _ in bins], "accent", dots=True, notes=notes),
        ],
        x=Axis("Forecast chance", 0, 1, CHANCE_TICKS, percent),
        y=Axis("How often it happened", 0, 1, CHANCE_TICKS, percent),
        height=height,
    )
    return Chart(title, chart.marks, height)
