"""A backtest's summary as text, and its bankrolls as a chart."""

import sys

import click

from tipoff.charts import Axis, Series, line_chart
from tipoff.cli.tables import table
from tipoff.forecast.record import MEASURE_LABELS, Accuracy, Betting, Comparison, Decile, Estimate, Summary

COLUMNS = {
    "mae": ("MAE", ".3f"),
    "rmse": ("RMSE", ".3f"),
    "winners": ("Winners", ".1%"),
    "brier": ("Brier", ".4f"),
    "log_loss": ("Log loss", ".4f"),
    "total_mae": ("Total MAE", ".3f"),
}
HEADINGS = ["Games", *(heading for heading, _ in COLUMNS.values())]
GIVES = {"mae": "margins", "brier": "chances", "total_mae": "totals"}
SPARK_LEVELS = "▁▂▃▄▅▆▇█"
SPARK_WIDTH = 20
TONES = {"Spread": "accent", "Total": "second", "Moneyline": "third"}


def report(title: str, summary: Summary, kelly_fraction: float) -> str:
    slices = [(part.label, part.accuracy) for part in (*summary.seasons, *summary.scopes)] + [("All", summary.overall)]
    sections = [
        f"{click.style(title, bold=True)}: {summary.first_day} to {summary.last_day}",
        table(["Season", *HEADINGS], [[label, *cells(accuracy)] for label, accuracy in slices]),
        came_true("Home team's chance", summary.calibration),
    ]
    if summary.comparisons:
        sections += [side_by_side(summary.comparisons), gaps(summary.comparisons)]
    if summary.covers:
        sections.append(came_true("Chance shown to cover", summary.covers))
    if summary.betting:
        terms = f"Bets that promised over {summary.threshold:.1%}, from 100 units: 1 flat, or {kelly_fraction:g} Kelly"
        sections.append(f"{terms}\n{bets(summary.betting)}")
    return "\n\n".join(sections)


def came_true(heading: str, bands: list[Decile]) -> str:
    rows = [[f"{band.forecast:.1%}", f"{band.happened:.1%}", f"{band.games:,}"] for band in bands]
    return table([heading, "Won", "Games"], rows, left=())


def cells(accuracy: Accuracy) -> list[str]:
    values = [(getattr(accuracy, measure), style) for measure, (_, style) in COLUMNS.items()]
    return [f"{accuracy.games:,}", *("-" if value is None else format(value, style) for value, style in values)]


def side_by_side(comparisons: list[Comparison]) -> str:
    rows = []
    for comparison in comparisons:
        if comparison.scope == comparisons[0].scope:
            rows += [[f"{comparison.source} ({GIVES[comparison.measure]})", *cells(comparison.theirs)]]
            rows += [["  Tipoff", *cells(comparison.ours)]]
    return table(["On the same games", *HEADINGS], rows)


def gaps(comparisons: list[Comparison]) -> str:
    headings = ["Tipoff against", "Measure", "Games", "Ratio", "Gap", "95% interval", ""]
    rows = []
    for each in comparisons:
        (ours, theirs), name = each.scores, each.source if each.scope == comparisons[0].scope else f"  {each.scope}"
        ratio, gap = f"{ours / theirs:.4f}" if theirs else "-", with_interval(each.gap, COLUMNS[each.measure][1])
        rows.append([name, MEASURE_LABELS[each.measure], f"{each.ours.games:,}", ratio, *gap, each.verdict])
    return table(headings, rows, left=(0, 1, 6))


def with_interval(estimate: Estimate, style: str) -> tuple[str, str]:
    return f"{estimate.value:+z{style}}", f"{estimate.low:+z{style}} to {estimate.high:+z{style}}"


def bets(results: list[Betting]) -> str:
    rows = []
    for each in results:
        record = f"{each.wins}-{each.bets - each.wins - each.pushes}-{each.pushes}"
        bankroll = spark([level for _, level in each.bankroll]), f"{each.bankroll[-1][1]:z,.1f}"
        rows.append([each.label, record, *with_interval(each.roi, ".1%"), *bankroll, each.verdict])
    return table(["Market", "Won-lost-push", "Return", "95% interval", "Bankroll", "End", ""], rows, left=(0, 4, 6))


def spark(levels: list[float]) -> str:
    """A line of blocks, or nothing on a terminal that cannot show them."""
    if not (sys.stdout.encoding or "").lower().startswith("utf"):
        return ""
    low, span = min(levels), max(levels) - min(levels) or 1
    shown = [levels[round(step * (len(levels) - 1) / (SPARK_WIDTH - 1))] for step in range(SPARK_WIDTH)]
    return "".join(SPARK_LEVELS[round((level - low) / span * (len(SPARK_LEVELS) - 1))] for level in shown)


def bankroll_chart(summary: Summary) -> str:
    series = [
        Series(result.label, result.bankroll, TONES[result.market], result.staking == "kelly")
        for result in summary.betting
    ]
    chart = line_chart("Bankroll", series, y=Axis("Units"), baseline=summary.betting[0].bankroll[0][1], height=320)
    return chart.standalone(note=f"Bets that promised over {summary.threshold:.1%}. Dashed lines are Kelly stakes.")
