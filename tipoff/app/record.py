"""How the forecasts have done: live, and in the backtests."""

import datetime
from itertools import pairwise
from typing import Annotated

from flask import Blueprint
from msgspec import Meta, Struct

from tipoff.app.routes import api, page
from tipoff.app.season_parts import calibration_section, season_calibration
from tipoff.app.templating import fragment, render
from tipoff.charts import Axis, Chart, Series, calibration_chart, line_chart
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.record import MEASURE_LABELS, Decile, Summary
from tipoff.forecast.remembered import per_forecast
from tipoff.forecast.season import Calibration

ONE_DAY = datetime.timedelta(days=1)
OFF_SEASON = datetime.timedelta(days=60)
Bankroll = list[tuple[datetime.date, float]]
blueprint = Blueprint("record", __name__)


class TrackRecord(Struct):
    as_of: datetime.date
    live: Annotated[Summary | None, Meta(description="Forecasts published before tip-off, and graded since.")]
    backtest: Annotated[Summary | None, Meta(description="Past games, each forecast from the days before it.")]
    tournament: Annotated[Summary | None, Meta(description="Past tournaments, forecast on Selection Sunday.")]
    season: Annotated[Calibration | None, Meta(description="Past season outlooks against what happened.")]


@api(blueprint, "/<league:league>/record")
def record_api(forecast: Forecast) -> TrackRecord:
    """The track record: accuracy, calibration, and comparisons with the betting line and other systems."""
    record = forecast.dictionary.record
    return TrackRecord(forecast.as_of, record.live, record.backtest, record.tournament, season_calibration(forecast))


def level_between_seasons(bankroll: Bankroll) -> Bankroll:
    """Nothing is won or lost in a summer, so the line holds its level until the eve of the next bet."""
    eves = [(day - ONE_DAY, units) for (last, units), (day, _) in pairwise(bankroll) if day - last > OFF_SEASON]
    return sorted([*bankroll, *eves], key=lambda point: point[0])


def chances_chart(deciles: list[Decile], height: int = 300) -> Chart:
    bins = [(decile.forecast, decile.happened, decile.games) for decile in deciles]
    return calibration_chart("Forecast chances against how often they came true", bins, height)


def charts(summary: Summary) -> dict[str, Chart]:
    drawn = {"calibration": chances_chart(summary.calibration)}
    bankrolls = [
        Series(bets.market.capitalize(), level_between_seasons(bets.bankroll))
        for bets in summary.betting
        if bets.bankroll and bets.staking == "flat"
    ]
    if bankrolls:
        drawn["bankroll"] = line_chart("The bankroll over time", bankrolls, y=Axis("Units, with flat stakes"))
    return drawn


@per_forecast
def sections(forecast: Forecast) -> dict[str, str]:
    summaries = {name: getattr(forecast.dictionary.record, name) for name in ("live", "backtest", "tournament")}
    draw = fragment("summary.html").summary
    return {name: draw(found, charts(found), MEASURE_LABELS, name) for name, found in summaries.items() if found}


@page(blueprint, "/<league:league>/record")
def record_page(forecast: Forecast) -> str:
    return render("record.html", forecast=forecast, sections=sections(forecast), season=calibration_section(forecast))
