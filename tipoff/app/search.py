"""The one search, for teams and players: behind the search box and the team pickers."""

from typing import Annotated

from flask import Blueprint, redirect
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct

from tipoff.app.routes import api, page
from tipoff.app.standing import best_first
from tipoff.app.templating import render
from tipoff.charts import team_tone
from tipoff.forecast.forecast import Forecast

MOST_FOUND = 25
blueprint = Blueprint("search", __name__)


class SearchQuery(Struct):
    q: Annotated[str, Meta(max_length=100, description="Part of a name, as typed so far.")] = ""
    limit: Annotated[int, Meta(ge=1, le=MOST_FOUND, description="The most teams, and the most players.")] = 8
    players: Annotated[bool, Meta(description="Whether to look for players too.")] = True


class Suggestion(Struct):
    id: int
    name: Annotated[str, Meta(description="A team's fits that team alone.")]
    abbreviation: Annotated[str, Meta(description="The team's.")]
    tone: Annotated[str, Meta(description="The class of the team's color on this site.")]


class PlayerSuggestion(Suggestion):
    team: str


class Suggestions(Struct):
    teams: list[Suggestion]
    players: list[PlayerSuggestion]


@api(blueprint, "/<league:league>/search", example="q=san+d")
def search_api(forecast: Forecast, query: SearchQuery) -> Suggestions:
    """Teams and players that fit the start of a name, for a type-ahead. With nothing typed, the best teams."""
    names = forecast.names
    players = forecast.find_players(query.q, query.limit) if query.q and query.players else []
    if not query.q:
        ids = [team.id for team in best_first(forecast)]
    else:  # a player's name is no misspelled team's
        ids = names.suggest(query.q, query.limit, alike=not players)
    return Suggestions(
        [
            Suggestion(team.id, names.label(team.id), team.abbreviation, team_tone(team))
            for team in map(forecast.team, ids[: query.limit])
        ],
        [PlayerSuggestion(each.id, each.name, team.abbreviation, team_tone(team), team.name) for team, each in players],
    )


@page(blueprint, "/<league:league>/search")
def search_page(forecast: Forecast, query: SearchQuery) -> ResponseReturnValue:
    found = search_api(forecast, SearchQuery(query.q, MOST_FOUND))
    if (team_id := forecast.names.find(query.q, typos=False)) is not None:
        return redirect(f"/{forecast.league.code}/teams/{team_id}")
    if len(found.players) == 1 and not found.teams:
        return redirect(f"/{forecast.league.code}/players/{found.players[0].id}")
    return render("search.html", forecast=forecast, typed=query.q, found=found)
