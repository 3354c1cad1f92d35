"""The front pages, and the health check."""

import datetime
from contextlib import suppress
from typing import Annotated

from flask import Blueprint, Response, current_app
from msgspec import Meta, Struct
from werkzeug.exceptions import NotFound

from tipoff import clock
from tipoff.app.addresses import schedule
from tipoff.app.published import current_forecast, shelf
from tipoff.app.ratings import movers
from tipoff.app.routes import api, encode, page
from tipoff.app.season_parts import front_lead
from tipoff.app.standing import TournamentOdds, ratings_today, team_links, tournament_odds
from tipoff.app.templating import render
from tipoff.bracket.outlook import season_notes
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.ratings import RatedTeam
from tipoff.forecast.record import Accuracy
from tipoff.forecast.remembered import per_forecast
from tipoff.forecast.slate import RecentGame, UpcomingGame, slate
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
    field_notes: Annotated[list[str], Meta(description="Whatever is still a guess in an announced field.")]
    contenders: Annotated[list[Contender], Meta(description="The likeliest champions. Empty without a field.")]
    best: list[RatedTeam]
    season_over: bool
    games: Annotated[list[UpcomingGame], Meta(description="The best of today's games, or of the next day of play.")]
    results: Annotated[list[RecentGame], Meta(description="The best teams' games on the last day of play.")]
    backtest: Accuracy | None


@api(blueprint, "/<league:league>/overview")
def overview(forecast: Forecast) -> Overview:
    """What the front page shows: the title favorites, the best teams, the next games and the last."""
    return overview_on(forecast, clock.today())


@per_forecast
def overview_on(forecast: Forecast, today: datetime.date) -> Overview:
    listed = schedule(forecast)
    games = slate(forecast, listed, {*listed.behind[-1:], listed.next_day() or today}, None)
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
        season_notes(forecast),
        contenders,
        ratings_today(forecast)[:LEADERS],
        games.season_over,
        [game for game in games.upcoming if game.date >= today][:GAMES],
        games.recent[:GAMES],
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
        lead=front_lead(forecast),
        links=team_links(forecast),
        ranked_links=team_links(forecast, True),
        kept_current=current_app.config.get("KEPT_CURRENT"),
        today=clock.today(),
        movers=movers(ratings_today(forecast)),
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
