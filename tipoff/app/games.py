"""The slate, a day at a time, and each game's own page."""

import datetime
from bisect import bisect_left
from typing import Annotated

from flask import Blueprint, Response
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct, structs
from werkzeug.exceptions import NotFound

from tipoff import clock
from tipoff.app.addresses import schedule
from tipoff.app.filters import TeamFilter, chosen_teams
from tipoff.app.matchup import MatchupForm, draw
from tipoff.app.routes import api, csv_file, page
from tipoff.app.standing import team_links
from tipoff.app.templating import render
from tipoff.charts import rival_tones
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Game, Line
from tipoff.forecast.remembered import per_forecast
from tipoff.forecast.slate import (
    COLUMNS,
    RECENT_DAYS,
    UPCOMING_DAYS,
    Games,
    RecentGame,
    UpcomingGame,
    flat_rows,
    recent_game,
    slate,
    upcoming_game,
)
from tipoff.formatting import season

DAYS_ON_EACH_SIDE = 3
blueprint = Blueprint("games", __name__)


class GamesQuery(TeamFilter):
    date: Annotated[
        datetime.date | None,
        Meta(description=f"One day. Default: the next {UPCOMING_DAYS} days with games, and the last {RECENT_DAYS}."),
    ] = None


class OneGame(Struct):
    """A game has a `preview` until its `result` is known."""

    as_of: datetime.date
    preview: UpcomingGame | None
    result: RecentGame | None


@per_forecast
def usual_days(forecast: Forecast, today: datetime.date) -> Games:
    """Up to 700 games, so they are worked out once a day."""
    games = slate(forecast, schedule(forecast), schedule(forecast).around_as_of(), None)
    return structs.replace(games, upcoming=[]) if games.season_over else games


@api(blueprint, "/<league:league>/games")
def games_api(forecast: Forecast, query: GamesQuery) -> Games:
    """Upcoming games with Tipoff's lines and the market's, and results beside what was forecast."""
    teams = chosen_teams(forecast, query)
    if query.date:
        return slate(forecast, schedule(forecast), [query.date], teams)
    return usual_days(forecast, clock.today()).involving(teams)


@api(blueprint, "/<league:league>/games.csv", media_type="text/csv")
def games_csv(forecast: Forecast, query: GamesQuery) -> Response:
    """The same games as CSV, a row a game."""
    return csv_file(forecast, f"games-{query.date or forecast.as_of}", flat_rows(games_api(forecast, query)), COLUMNS)


@page(blueprint, "/<league:league>/games")
def games_page(forecast: Forecast, query: GamesQuery) -> str:
    listed, today = schedule(forecast), clock.today()
    date = query.date or listed.opening_day() or today
    at = bisect_left(listed.days, date)
    query = structs.replace(query, date=date)
    return render(
        "games.html",
        forecast=forecast,
        query=query,
        today=today,
        games=games_api(forecast, structs.replace(query, team="")),
        shown=chosen_teams(forecast, TeamFilter(team=query.team)),  # the rest are hidden, ready for another name
        links=team_links(forecast),
        ranked_links=team_links(forecast, True),
        earlier=listed.days[:at][-DAYS_ON_EACH_SIDE:],
        later=[day for day in listed.days[at:] if day != date][:DAYS_ON_EACH_SIDE],
        twin=f"/api/v1/{forecast.league.code}/games?{query.address()}",
    )


@api(blueprint, "/<league:league>/games/<int:game_id>")
def game_api(forecast: Forecast, game_id: int) -> OneGame:
    """One game of the season, by its id: the forecast before it, and afterwards the result beside that forecast."""
    game = schedule(forecast).by_id.get(game_id)
    if game is None:
        raise NotFound(
            f"The {season(forecast.season)} schedule has no game {game_id}. "
            "It may have been called off, be waiting for its result, or belong to another season."
        )
    if isinstance(game, Game):
        return OneGame(forecast.as_of, upcoming_game(forecast, game), None)
    return OneGame(forecast.as_of, None, recent_game(forecast, game))


@page(blueprint, "/<league:league>/games/<int:game_id>")
def game_page(forecast: Forecast, game_id: int) -> ResponseReturnValue:
    found = game_api(forecast, game_id)
    if coming := found.preview:
        market = coming.market or Line()
        spread = None if market.home_spread is None else f"{-market.home_spread:zg}"
        total = None if market.total is None else f"{market.total:g}"
        query = MatchupForm(str(coming.away.id), str(coming.home.id), date=coming.date, spread=spread, total=total)
        return draw(forecast, query, "game_preview.html", coming=coming, today=clock.today())
    assert found.result
    home, away = forecast.team(found.result.home.id), forecast.team(found.result.away.id)
    return render(
        "game_result.html",
        forecast=forecast,
        game=found.result,
        home=home,
        away=away,
        tones=rival_tones(away, home),
        links=team_links(forecast),
        schedules=schedule(forecast).of_team,
    )
