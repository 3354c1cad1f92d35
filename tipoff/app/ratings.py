"""The ratings table: today's or an earlier day's, with the week's movers."""

import datetime
from typing import Annotated, Literal

from flask import Blueprint, Response
from msgspec import Meta, Struct, structs

from tipoff.app.filters import TeamFilter, chosen_teams
from tipoff.app.routes import api, csv_file, page
from tipoff.app.standing import ranked, ratings_today, team_links, tournament_odds
from tipoff.app.templating import render
from tipoff.errors import TipoffError
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.ratings import COLUMNS, RatedTeam, checked_day, rated_teams, rating_row
from tipoff.forecast.selection import find_conference

MOVERS = 5
blueprint = Blueprint("ratings", __name__)


class Ratings(Struct):
    league: str
    season: int
    as_of: datetime.date
    teams: Annotated[list[RatedTeam], Meta(description="Best first.")]


class RatingsQuery(TeamFilter):
    as_of: Annotated[
        datetime.date | None, Meta(description="An earlier day of the season: the ratings after its games.")
    ] = None


class RatingsForm(RatingsQuery):
    view: Literal["ratings", "factors"] = "ratings"


def ratings_on(forecast: Forecast, day: datetime.date) -> list[RatedTeam]:
    return ratings_today(forecast) if day == forecast.as_of else rated_teams(forecast, day)


def movers(teams: list[RatedTeam]) -> dict[str, list[RatedTeam]]:
    moved = sorted((team for team in teams if team.week_change), key=lambda team: team.week_change or 0)
    return {
        "Rising": [team for team in reversed(moved) if (team.week_change or 0) > 0][:MOVERS],
        "Falling": [team for team in moved if (team.week_change or 0) < 0][:MOVERS],
    }


@api(blueprint, "/<league:league>/teams")
def teams_api(forecast: Forecast, query: RatingsQuery) -> Ratings:
    """Every team with its ratings, four factors, strength of schedule and move over a week."""
    day, ids = checked_day(forecast, query.as_of), chosen_teams(forecast, query)
    teams = [team for team in ratings_on(forecast, day) if ids is None or team.id in ids]
    return Ratings(forecast.league.code, forecast.season, day, teams)


@api(blueprint, "/<league:league>/teams.csv", media_type="text/csv")
def teams_csv(forecast: Forecast, query: RatingsQuery) -> Response:
    """The same teams as CSV."""
    ratings = teams_api(forecast, query)
    return csv_file(forecast, f"ratings-{ratings.as_of}", list(map(rating_row, ratings.teams)), COLUMNS)


@page(blueprint, "/<league:league>/teams")
def teams_page(forecast: Forecast, query: RatingsForm) -> str:
    try:
        day, refusal = checked_day(forecast, query.as_of), None
    except TipoffError as error:
        day, refusal = forecast.as_of, str(error)
    conference, earlier = find_conference(forecast, query.conference), day != forecast.as_of
    query = structs.replace(query, conference=conference, as_of=day if earlier else None)
    everyone = ratings_on(forecast, day)
    teams = [team for team in everyone if conference in ("", team.conference)]
    return render(
        "teams.html",
        forecast=forecast,
        query=query,
        refusal=refusal,
        teams=teams,
        shown=chosen_teams(forecast, TeamFilter(team=query.team)),  # the rest are hidden, ready for another name
        links=team_links(forecast),
        ranks=lambda key, more_is_better=True: ranked({t.id: getattr(t, key) for t in everyone}, more_is_better),
        odds={} if earlier else tournament_odds(forecast),
        movers=movers(teams),
        twin=f"/api/v1/{forecast.league.code}/teams?{query.address(view=None)}".rstrip("?"),
    )
