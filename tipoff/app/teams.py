"""Each team's page."""

import datetime
from typing import Annotated

from flask import Blueprint
from msgspec import Meta, Struct, structs
from werkzeug.exceptions import NotFound

from tipoff import clock
from tipoff.app.addresses import schedule
from tipoff.app.routes import api, page
from tipoff.app.season_parts import team_outlook, team_season
from tipoff.app.standing import TournamentOdds, placings, ranked, ranks, ratings_today, team_links, tournament_odds
from tipoff.app.templating import render
from tipoff.bracket.outlook import TeamSeasonDetail, season_notes
from tipoff.bracket.stages import STAGE_NAMES
from tipoff.charts import Axis, Bar, Chart, Series, column_chart, line_chart, team_tone
from tipoff.errors import UnknownNameError
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Game, Result, Team
from tipoff.forecast.players import Player
from tipoff.forecast.ratings import RatedTeam
from tipoff.forecast.record import Graded
from tipoff.forecast.slate import UpcomingGame, upcoming_game
from tipoff.formatting import day, signed

blueprint = Blueprint("teams", __name__)


class PlayedGame(Struct):
    id: Annotated[int | None, Meta(description="The game's, where both teams are rated.")]
    date: datetime.date
    opponent_id: int
    opponent: str
    site: Annotated[str, Meta(description="home, away or neutral.")]
    scored: int
    allowed: int
    expected: Annotated[float | None, Meta(description="The margin that the day before's ratings gave.")]
    rating: Annotated[float, Meta(description="After the game.")]


class TeamProfile(RatedTeam, kw_only=True):
    as_of: datetime.date
    preseason_rating: float
    home_edge: Annotated[float, Meta(description="Points gained by playing at home.")]
    stats: Annotated[dict[str, tuple[float, float]], Meta(description="Opponent-adjusted rates: own, then allowed.")]
    ranks: dict[str, int]
    tournament: TournamentOdds | None
    field_notes: list[str]
    season: Annotated[TeamSeasonDetail | None, Meta(description="Its outlook, as in the season's route.")]
    rotation: Annotated[list[Player], Meta(description="`worth` is the points of margin lost without the player.")]
    results: list[PlayedGame]
    schedule: Annotated[list[UpcomingGame], Meta(description="Its remaining games against rated teams.")]


def team_at(forecast: Forecast, team: str) -> Team:
    try:
        return forecast.team(team)
    except UnknownNameError as error:
        raise NotFound(str(error)) from error


@api(blueprint, "/<league:league>/teams/<team>", example="/api/v1/mbb/teams/Duke")
def team_api(forecast: Forecast, team: str) -> TeamProfile:
    """One team, by id or name: its ratings, rotation, results, schedule and tournament odds."""
    found = team_at(forecast, team)
    games = schedule(forecast).of_team[found.id]
    ids = {game.date: game.id for game in games if isinstance(game, Graded)}
    return TeamProfile(
        **structs.asdict(next(rated for rated in ratings_today(forecast) if rated.id == found.id)),
        as_of=forecast.as_of,
        preseason_rating=found.preseason_rating,
        home_edge=found.home_edge,
        stats=found.stats,
        ranks={key: by_team[found.id] for key, by_team in ranks(forecast).items()},
        tournament=tournament_odds(forecast).get(found.id),
        field_notes=season_notes(forecast),
        season=team_season(forecast, found.id),
        rotation=found.rotation,
        results=[PlayedGame(ids.get(result.date), **structs.asdict(result)) for result in found.results],
        schedule=[upcoming_game(forecast, game) for game in games if isinstance(game, Game)],
    )


def outcome(result: Result) -> str:
    verb = "Beat" if result.scored > result.allowed else "Lost to"
    return f"{day(result.date, 'short')}: {verb} {result.opponent}, {result.scored}–{result.allowed}"


def rating_chart(team: Team) -> Chart:
    eve = team.results[0].date - datetime.timedelta(days=1)
    points = [(eve, team.preseason_rating), *((result.date, result.rating) for result in team.results)]
    line = Series("Rating", points, team_tone(team), dots=True, notes=["Preseason", *map(outcome, team.results)])
    return line_chart(
        f"{team.name}'s rating after each game", [line], y=Axis(label=lambda x: signed(x, int(x % 1 > 0)))
    )


def surprise_chart(team: Team) -> Chart:
    bars = []
    for result in team.results:
        if result.expected is not None:
            surprise = result.scored - result.allowed - result.expected
            note = f"{outcome(result)} ({signed(surprise)})"
            bars.append(Bar(day(result.date, "short"), surprise, "second" if surprise > 0 else "accent", note))
    title = f"Points by which {team.name} beat or missed the expected margin in each game"
    return column_chart(title, bars, y=Axis(label=lambda x: signed(x, int(x % 1 > 0))), height=240)


@page(blueprint, "/<league:league>/teams/<team>")
def team_page(forecast: Forecast, team: str) -> str:
    found = team_at(forecast, team)
    view, today = team_api(forecast, team), clock.today()
    return render(
        "team.html",
        forecast=forecast,
        team=found,
        view=view,
        placings=placings(forecast, found),
        schedule_rank=ranked({each.id: each.strength_of_schedule for each in ratings_today(forecast)}).get(found.id),
        links=team_links(forecast),
        outlook=team_outlook(forecast, found),
        stages=STAGE_NAMES,
        upcoming=[game for game in view.schedule if game.date >= today],
        rating_chart=rating_chart(found) if found.results else None,
        surprise_chart=surprise_chart(found) if found.results else None,
    )
