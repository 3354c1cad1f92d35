"""The ratings table, each team's page, and the search behind the team pickers."""

import datetime
from typing import Annotated

from flask import Blueprint
from msgspec import Meta, Struct, structs
from werkzeug.exceptions import NotFound

from tipoff.app.published import per_forecast
from tipoff.app.routes import api, page
from tipoff.app.standing import TournamentOdds, best_first, placings, ranks, tournament_odds
from tipoff.app.templating import fragment, render
from tipoff.bracket.stages import STAGE_NAMES
from tipoff.charts import Axis, Bar, Chart, Series, column_chart, line_chart, team_tone
from tipoff.errors import TipoffError, UnknownNameError
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Result, Team
from tipoff.forecast.players import Player
from tipoff.formatting import day, signed

SEARCH_RESULTS = 8
NEXT_GAMES = 5
blueprint = Blueprint("teams", __name__)


class RatedTeam(Struct):
    id: int
    name: str
    mascot: str
    abbreviation: str
    color: Annotated[str, Meta(description="Six hex digits.")]
    conference: str
    wins: int
    losses: int
    rank: int
    rating: Annotated[float, Meta(description="The margin against an average team on a neutral floor.")]
    offence: Annotated[float, Meta(description="Points per 100 possessions against an average team.")]
    defence: Annotated[float, Meta(description="The same, allowed.")]
    pace: Annotated[float, Meta(description="Possessions a game.")]


class Ratings(Struct):
    league: str
    season: int
    as_of: datetime.date
    teams: Annotated[list[RatedTeam], Meta(description="Best first.")]


class PlayedGame(Struct):
    date: datetime.date
    opponent_id: int
    opponent: str
    site: Annotated[str, Meta(description="home, away or neutral.")]
    scored: int
    allowed: int
    expected: Annotated[float | None, Meta(description="The margin that the day before's ratings gave.")]
    rating: Annotated[float, Meta(description="After the game.")]


class TeamSeason(RatedTeam):
    as_of: datetime.date
    preseason_rating: float
    home_edge: Annotated[float, Meta(description="Points gained by playing at home.")]
    stats: Annotated[dict[str, tuple[float, float]], Meta(description="Opponent-adjusted rates: own, then allowed.")]
    ranks: dict[str, int]
    tournament: TournamentOdds | None
    rotation: Annotated[list[Player], Meta(description="`worth` is the points of margin lost without the player.")]
    results: list[PlayedGame]


class RatingsQuery(Struct):
    conference: Annotated[str | None, Meta(description="Only this conference's teams.")] = None


class SearchQuery(Struct):
    q: Annotated[str, Meta(max_length=100, description="Part of a name, as typed so far.")] = ""


class Suggestion(Struct):
    id: int
    name: Annotated[str, Meta(description="Fits this team alone.")]
    abbreviation: str
    tone: Annotated[str, Meta(description="The class of the team's color on this site.")]


class Suggestions(Struct):
    teams: list[Suggestion]


def rated(team: Team) -> RatedTeam:
    return RatedTeam(*(getattr(team, name) for name in RatedTeam.__struct_fields__))


@per_forecast
def conferences(forecast: Forecast) -> dict[str, str]:
    """Names in lower case -> as written."""
    return {name.lower(): name for name in sorted({team.conference for team in forecast.teams}) if name}


def chosen_conference(forecast: Forecast, query: RatingsQuery) -> str | None:
    known = conferences(forecast)
    if query.conference and query.conference.lower() not in known:
        raise TipoffError(f"There is no conference {query.conference!r}. They are: {', '.join(known.values())}.")
    return known[query.conference.lower()] if query.conference else None


@per_forecast
def ratings(forecast: Forecast, conference: str | None) -> Ratings:
    teams = list(map(rated, best_first(forecast, conference)))
    return Ratings(forecast.league.code, forecast.season, forecast.as_of, teams)


@per_forecast
def ratings_table(forecast: Forecast, conference: str | None) -> str:
    return fragment("tables.html").ratings(
        forecast.league, best_first(forecast, conference), ranks(forecast), tournament_odds(forecast)
    )


@api(blueprint, "/<league:league>/teams")
def teams_api(forecast: Forecast, query: RatingsQuery) -> Ratings:
    """Every team with its ratings."""
    return ratings(forecast, chosen_conference(forecast, query))


@page(blueprint, "/<league:league>/teams")
def teams_page(forecast: Forecast, query: RatingsQuery) -> str:
    conference = chosen_conference(forecast, query)
    return render(
        "teams.html",
        forecast=forecast,
        table=ratings_table(forecast, conference),
        conference=conference,
        conferences=conferences(forecast).values(),
    )


def team_at(forecast: Forecast, team: str) -> Team:
    try:
        return forecast.team(team)
    except UnknownNameError as error:
        raise NotFound(str(error)) from error


@api(blueprint, "/<league:league>/teams/<team>", example="/api/v1/mbb/teams/Duke")
def team_api(forecast: Forecast, team: str) -> TeamSeason:
    """One team, by id or name: its ratings, rotation, results and tournament odds."""
    found = team_at(forecast, team)
    return TeamSeason(
        **structs.asdict(rated(found)),
        as_of=forecast.as_of,
        preseason_rating=found.preseason_rating,
        home_edge=found.home_edge,
        stats=found.stats,
        ranks={key: by_team[found.id] for key, by_team in ranks(forecast).items()},
        tournament=tournament_odds(forecast).get(found.id),
        rotation=found.rotation,
        results=[PlayedGame(**structs.asdict(result)) for result in found.results],
    )


def outcome(result: Result) -> str:
    verb = "Beat" if result.scored > result.allowed else "Lost to"
    return f"{day(result.date, 'short')}: {verb} {result.opponent}, {result.scored}–{result.allowed}"


def rating_chart(team: Team) -> Chart:
    eve = team.results[0].date - datetime.timedelta(days=1)
    points = [(eve, team.preseason_rating), *((result.date, result.rating) for result in team.results)]
    line = Series("Rating", points, team_tone(team), dots=True, notes=["Pre-season", *map(outcome, team.results)])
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
    games = [game for game in forecast.dictionary.games if found.id in (game.home_id, game.away_id)]
    games = sorted(games, key=lambda game: game.date)[:NEXT_GAMES]
    opponents = [game.home_id if game.away_id == found.id else game.away_id for game in games]
    return render(
        "team.html",
        forecast=forecast,
        team=found,
        placings=placings(forecast, found),
        rated=ranks(forecast)["rating"],
        tournament=tournament_odds(forecast).get(found.id),
        stages=STAGE_NAMES,
        upcoming=[
            (game.date, forecast.matchup(found, other, date=game.date))
            for game, other in zip(games, opponents, strict=True)
        ],
        rating_chart=rating_chart(found) if found.results else None,
        surprise_chart=surprise_chart(found) if found.results else None,
    )


@api(blueprint, "/<league:league>/search", example="q=san+d")
def search_api(forecast: Forecast, query: SearchQuery) -> Suggestions:
    """Teams that fit the start of a name, for a type-ahead. With nothing typed, the best teams."""
    names = forecast.names
    found = map(forecast.team, names.suggest(query.q, SEARCH_RESULTS))
    teams = found if query.q else best_first(forecast, None)[:SEARCH_RESULTS]
    return Suggestions(
        [Suggestion(team.id, names.label(team.id), team.abbreviation, team_tone(team)) for team in teams]
    )
