"""The soccer section: upcoming matches, the graded record and the backtest."""

from pathlib import Path

from flask import Blueprint

from tipoff.app.published import current
from tipoff.app.record import chances_chart
from tipoff.app.routes import api, page
from tipoff.app.templating import fragment, render
from tipoff.charts import Axis, Chart, Series, line_chart
from tipoff.forecast.record import Betting
from tipoff.forecast.remembered import per_forecast
from tipoff.soccer.published import (
    MIN_EDGE,
    NAME,
    ODDS_SOURCES,
    OUTCOMES,
    Report,
    SoccerForecast,
    league_name,
    read_soccer,
)

blueprint = Blueprint("soccer", __name__)


class Published:
    """The file, in an object that can remember what was drawn from it."""

    def __init__(self, path: Path) -> None:
        self.soccer = read_soccer(path)


@api(blueprint, "/soccer")
def soccer_api() -> SoccerForecast:
    """Upcoming soccer matches with home, draw and away chances, the graded record and the backtest."""
    return current(NAME, Published).soccer


def running_profit(rule: str, result: Betting) -> Series:
    start = result.bankroll[0][1]
    return Series(rule, [(day, units - start) for day, units in result.bankroll])


def charts(report: Report) -> dict[str, Chart]:
    drawn = {"calibration": chances_chart(report.calibration, height=240)}
    # Kelly stakes compound, and would flatten the other lines if they shared an axis.
    for staking in ("flat", "kelly"):
        lines = [
            running_profit(each.rule, each.result)
            for each in report.strategies
            if each.result and each.result.staking == staking
        ]
        if lines:
            drawn[staking] = line_chart(f"Running profit at {staking} stakes", lines, y=Axis("Units"), baseline=0)
    return drawn


@per_forecast
def sections(published: Published) -> dict[str, str]:
    soccer, parts = published.soccer, fragment("soccer_parts.html")
    words = {"league": league_name, "sources": ODDS_SOURCES, "outcomes": OUTCOMES}
    reports = {"record": soccer.record, "backtest": soccer.backtest}
    lists = {"upcoming": soccer.upcoming, "recent": soccer.recent}
    return {name: parts.report(found, charts(found), name, words) for name, found in reports.items() if found} | {
        name: parts.matches(found, name, words) for name, found in lists.items() if found
    }


@page(blueprint, "/soccer")
def soccer_page() -> str:
    published = current(NAME, Published)
    soccer = published.soccer
    as_of = soccer.as_of or (soccer.backtest.last_day if soccer.backtest else None)
    return render("soccer.html", soccer=soccer, sections=sections(published), as_of=as_of, min_edge=MIN_EDGE)
