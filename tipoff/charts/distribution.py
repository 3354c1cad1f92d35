"""A game's margins as columns, split between the two teams."""

from collections.abc import Mapping
from html import escape

from tipoff.charts.frame import Chart

PEAK = 12  # percent of the height, left above the tallest column for the label
MOST_TICKS = 8


def distribution_chart(
    title: str, mean: float, chances: Mapping[int, float], names: tuple[str, str], tones: tuple[str, str]
) -> Chart:
    """`chances` are of a run of the first team's margins. It wins on the left, as it stands on the left of the page."""
    height, widest, count = 190, max(chances), len(chances)
    unit = (100 - PEAK) / max(chances.values())

    def across(margin: float) -> str:
        return f"{100 * (widest + 0.5 - margin) / count:.1f}%"

    def columns(sign: int) -> str:
        return "".join([f"M{widest - by} 100v-{unit * chance:.0f}" for by, chance in chances.items() if by * sign > 0])

    def tick(margin: int) -> str:
        # Each names its team, since in a mismatch the favorite's margins fill both sides.
        place, name = f'x="{across(margin)}" y="{height + 18}"', escape(names[margin < 0])
        team = f'<text class="middle axis-title" {place} dy="16">{name}</text>' if margin else ""
        return f'<text class="middle" {place}>{f"by {abs(margin)}" if margin else "Tie"}</text>{team}'

    paths = "".join(
        f'<path class="{escape(tone)}" stroke="var(--tone)" stroke-width="0.8" d="{columns(sign)}"/>'
        for tone, sign in zip(tones, (1, -1), strict=True)
    )
    step = 10 if count <= 10 * MOST_TICKS else 20
    verdict = f"{escape(names[mean < 0])} by {abs(mean):.1f}" if round(mean, 1) else "Even"
    marks = (
        f'<svg viewBox="-0.5 0 {count} 100" preserveAspectRatio="none">{paths}</svg>'
        f'<line class="baseline" x2="100%" y1="100%" y2="100%"/>'
        f"{''.join([tick(by) for by in chances if by % step == 0 and 2 < widest - by < count - 3])}"
        f'<line class="baseline dashed" x1="{across(mean)}" x2="{across(mean)}" y1="{PEAK}%" y2="100%"/>'
        f'<text class="callout middle" x="{across(mean)}" y="13">{verdict}</text>'
    )
    return Chart(title, marks, height, (), "with-foot")
