"""The bell curve of a game's margin, split between the two teams."""

import math
from html import escape

from tipoff.charts.frame import Chart

REACH = 3.2  # standard deviations drawn on each side
PEAK = 12  # percent of the height, left above the curve for its label
STEP = 10  # percent of the width, for each piece of the curve


def bell(left: float) -> tuple[float, float]:
    """The curve's distance from the top, and its slope."""
    deviations = (left - 50) / 50 * REACH
    height = (100 - PEAK) * math.exp(-(deviations**2) / 2)
    return 100 - height, height * deviations * REACH / 50


def bell_piece(end: int) -> str:
    top, slope = bell(end)
    return f"S{end - STEP / 3:.1f} {top - slope * STEP / 3:.1f} {end} {top:.1f}"


# It closes outside the box, so that only the curve itself shows an outline.
CURVE = f"M-1 110V{bell(0)[0]:.1f}H0{''.join(map(bell_piece, range(STEP, 101, STEP)))}H101V110"


def distribution_chart(
    title: str, mean: float, sd: float, names: tuple[str, str], tones: tuple[str, str], height: int = 190
) -> Chart:
    """The first team wins on the left, as it stands on the left of the page."""
    unit = 50 / (REACH * sd)
    tie = 50 + mean * unit
    split = min(max(tie, 0.01), 99.99)
    # The curve never changes shape: each team's half is a window onto it.
    halves = "".join(
        f'<svg class="window {escape(tone)}" x="{left:.2f}%" width="{width:.2f}%" '
        f'viewBox="{left:.2f} 0 {width:.2f} 100" preserveAspectRatio="none">'
        f'<path class="line filled" d="{CURVE}"/></svg>'
        for tone, left, width in ((tones[0], 0, split), (tones[1], split, 100 - split))
    )
    ticks = "".join(
        f'<text class="middle" x="{tie - margin * unit:.1f}%" y="{height + 18}">{abs(margin) or "Tie"}</text>'
        for margin in range(math.ceil((mean - 3 * sd) / 10) * 10, math.floor(mean + 3 * sd) + 1, 10)
    )
    first, second = escape(names[0]), escape(names[1])
    marks = (
        f'{halves}<line class="baseline" x2="100%" y1="100%" y2="100%"/>{ticks}'
        f'<line class="baseline dashed" x1="50%" x2="50%" y1="{PEAK}%" y2="100%"/>'
        f'<text class="callout middle" x="50%" y="13">{first if mean >= 0 else second} by {abs(mean):.1f}</text>'
        f'<text class="axis-title" y="{height + 38}">← {first} wins by</text>'
        f'<text class="axis-title end" x="100%" y="{height + 38}">{second} wins by →</text>'
    )
    return Chart(title, marks, height, (), "with-foot")
