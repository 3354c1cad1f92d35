"""The front pages, and the health check."""

import datetime
from contextlib import suppress
from typing import Annotated

from flask import Blueprint, Response
from msgspec import Meta, Struct
from werkzeug.exceptions import NotFound

from tipoff.app.games import UpcomingGame, games_on
from tipoff.app.published import current_forecast, shelf
from tipoff.app.routes import api, encode, page
from tipoff.app.standing import TournamentOdds, tournament_odds
from tipoff.app.teams import RatedTeam, ratings
from tipoff.app.templating import render
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.record import Accuracy
from tipoff.leagues import COLLEGE_LEAGUES, LEAGUES

LEADERS = 8
GAMES = 6
blueprint = Blueprint("front", __name__)


class Contender(TournamentOdds):
    id: int
    name: str


class Overview(Struct):
    league: str
    season: int
    as_of: datetime.date
    projected: Annotated[bool, Meta(description="The field is Tipoff's projection, not the announced one.")]
    contenders: Annotated[list[Contender], Meta(description="The likeliest champions. Empty without a field.")]
    best: list[RatedTeam]
    games: list[UpcomingGame]
    backtest: Accuracy | None


@api(blueprint, "/<league:league>/overview")
def overview(forecast: Forecast) -> Overview:
    """What the front page shows: the title favorites, the best teams and the next games."""
    field, backtest = forecast.dictionary.field, forecast.dictionary.record.backtest
    contenders = [
        Contender(place.region, place.seed, place.odds, team_id, forecast.team(team_id).name)
        for team_id, place in list(tournament_odds(forecast).items())[:LEADERS]
        if place.odds[-1]
    ]
    return Overview(
        forecast.league.code,
        forecast.season,
        forecast.as_of,
        field is not None and field.source == "projected",
        contenders,
        ratings(forecast, None).teams[:LEADERS],
        games_on(forecast, None).upcoming[:GAMES],
        backtest.overall if backtest else None,
    )


@page(blueprint, "/<league:league>/")
def league_front(forecast: Forecast) -> str:
    other = None
    if forecast.league.college:
        with suppress(NotFound):
            other = current_forecast(next(code for code in COLLEGE_LEAGUES if code != forecast.league.code))
    return render(
        "front.html",
        forecast=forecast,
        view=overview(forecast),
        other=other,
        other_view=overview(other) if other else None,
        twin=f"/api/v1/{forecast.league.code}/overview",
    )


@page(blueprint, "/")
def front() -> str:
    return league_front(current_forecast("mbb"))


@blueprint.get("/healthz")
def health() -> Response:
    """Healthy while any forecast is being served. A newer file that could not be read is reported, and no more."""
    forecasts = {}
    for code in LEAGUES:
        with suppress(NotFound):
            as_of = current_forecast(code).as_of
            forecasts[code] = {"as_of": as_of, "unreadable_update": shelf().held[code].unreadable}
    report = {"status": "ok" if forecasts else "no forecast", "forecasts": forecasts}
    return Response(encode(report), 200 if forecasts else 503, {"Cache-Control": "no-store"}, "application/json")
