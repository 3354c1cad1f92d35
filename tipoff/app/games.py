"""Upcoming games beside the market's lines, and the latest results."""

import datetime
from typing import Annotated

from flask import Blueprint
from msgspec import Meta, Struct

from tipoff.app.published import per_forecast
from tipoff.app.routes import api, page
from tipoff.app.templating import fragment, render
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Game, Line
from tipoff.forecast.matchup import TeamLabel
from tipoff.forecast.record import Graded

UPCOMING_DAYS = 7
RECENT_DAYS = 2
blueprint = Blueprint("games", __name__)


class Fixture(Struct, kw_only=True):
    id: int
    date: datetime.date
    home: TeamLabel
    away: TeamLabel
    neutral: bool


class UpcomingGame(Fixture, kw_only=True):
    margin: Annotated[float, Meta(description="The home team's score minus the away team's.")]
    total: float
    p_home: float
    home_moneyline: Annotated[int, Meta(description="Fair American odds.")]
    away_moneyline: int
    market: Annotated[Line | None, Meta(description="The bookmakers' line, where known.")]
    expected_line: Annotated[Line | None, Meta(description="The line that Tipoff expects them to post (NBA).")]


class RecentGame(Fixture, kw_only=True):
    home_score: int
    away_score: int
    margin: Annotated[float | None, Meta(description="As published before tip-off, if it was.")]
    total: float | None
    p_home: float | None
    expected: Annotated[float | None, Meta(description="The margin that the day before's ratings gave.")]
    market: Line | None


class Games(Struct):
    as_of: datetime.date
    days: Annotated[list[datetime.date], Meta(description="Every day that has games in this forecast.")]
    upcoming: Annotated[list[UpcomingGame], Meta(description="By day, and within a day the best teams first.")]
    recent: Annotated[list[RecentGame], Meta(description="The latest day first.")]


class GamesQuery(Struct):
    date: Annotated[
        datetime.date | None,
        Meta(description=f"One day. Default: the next {UPCOMING_DAYS} days with games, and the last {RECENT_DAYS}."),
    ] = None


def fixture(forecast: Forecast, game: Game | Graded) -> dict:
    home, away = (
        TeamLabel(team.id, team.name, team.mascot, team.abbreviation)
        for team in map(forecast.team, (game.home_id, game.away_id))
    )
    return {"id": game.id, "date": game.date, "home": home, "away": away, "neutral": game.neutral}


def upcoming_game(forecast: Forecast, game: Game) -> UpcomingGame:
    matchup = forecast.game_matchup(game)
    home_moneyline, away_moneyline = matchup.moneylines
    return UpcomingGame(
        **fixture(forecast, game),
        margin=matchup.margin,
        total=matchup.total,
        p_home=matchup.p_a,
        home_moneyline=home_moneyline,
        away_moneyline=away_moneyline,
        market=game.market,
        expected_line=game.expected_line,
    )


def recent_game(forecast: Forecast, game: Graded) -> RecentGame:
    results = forecast.team(game.home_id).results
    priced = game.home_spread is not None or game.market_total is not None
    return RecentGame(
        **fixture(forecast, game),
        home_score=game.home_score,
        away_score=game.away_score,
        margin=game.margin,
        total=game.total,
        p_home=game.p_home,
        expected=next((r.expected for r in results if (r.date, r.opponent_id) == (game.date, game.away_id)), None),
        market=Line(home_spread=game.home_spread, total=game.market_total) if priced else None,
    )


@per_forecast
def games_on(forecast: Forecast, date: datetime.date | None) -> Games:
    def billing(game: Game | Graded) -> tuple[int, int]:
        return forecast.team(game.home_id).rank + forecast.team(game.away_id).rank, game.id

    scheduled, played = forecast.dictionary.games, forecast.dictionary.record.recent
    ahead, behind = sorted({game.date for game in scheduled}), sorted({game.date for game in played})
    shown = {date} if date else {*ahead[:UPCOMING_DAYS], *behind[-RECENT_DAYS:]}
    upcoming = sorted((game for game in scheduled if game.date in shown), key=lambda game: (game.date, billing(game)))
    recent = sorted((game for game in played if game.date in shown), key=lambda g: (-g.date.toordinal(), billing(g)))
    return Games(
        forecast.as_of,
        sorted({*behind, *ahead}),
        [upcoming_game(forecast, game) for game in upcoming],
        [recent_game(forecast, game) for game in recent],
    )


@per_forecast
def game_cards(forecast: Forecast, date: datetime.date | None) -> str:
    return fragment("game_cards.html").by_day(forecast, games_on(forecast, date))


@api(blueprint, "/<league:league>/games")
def games_api(forecast: Forecast, query: GamesQuery) -> Games:
    """Upcoming games with Tipoff's lines and the market's, and the latest results."""
    return games_on(forecast, query.date)


@page(blueprint, "/<league:league>/games")
def games_page(forecast: Forecast, query: GamesQuery) -> str:
    games = games_on(forecast, query.date)
    center = query.date or forecast.as_of
    earlier, later = [day for day in games.days if day <= center], [day for day in games.days if day > center]
    return render(
        "games.html",
        forecast=forecast,
        games=games,
        cards=game_cards(forecast, query.date),
        date=query.date,
        nearby=earlier[-3:] + later[:UPCOMING_DAYS],
    )
