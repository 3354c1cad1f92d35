"""The ranking of players, and each player's page."""

import datetime
from bisect import bisect_left
from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeAlias
from urllib.parse import urlencode

from flask import Blueprint, Response, request
from msgspec import Meta, Raw, Struct, json, structs
from werkzeug.exceptions import NotFound

from tipoff import clock
from tipoff.app.addresses import schedule
from tipoff.app.filters import TeamFilter, chosen_teams
from tipoff.app.routes import api, csv_file, page
from tipoff.app.templating import render
from tipoff.errors import TipoffError
from tipoff.forecast.careers import Career
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Game
from tipoff.forecast.matchup import Matchup
from tipoff.forecast.missing import missing_lately
from tipoff.forecast.player_table import FIGURES, PlayerSeason, player_season, qualified
from tipoff.forecast.players import Player
from tipoff.forecast.remembered import per_forecast
from tipoff.names.spelling import id_in, one_of
from tipoff.sheets import sheet_text

PAGE_SIZE = 50
# The ranking's columns after the value, in the sets that a reader can choose.
VIEWS = {
    "overview": ["offense", "defense", "games", "minutes", "points", "rebounds", "assists", "usage", "true_shooting"],
    "shooting": [name for name in FIGURES if name.endswith(("_shooting", "_point", "_throw", "_rate"))],
    "per_100": [name for name in FIGURES if name.endswith("_per_100")],
}
Figure: TypeAlias = Literal[tuple(FIGURES)]  # type: ignore[valid-type]
blueprint = Blueprint("players", __name__)


class PlayersQuery(TeamFilter):
    name: Annotated[
        str, Meta(max_length=100, description="Only players whose names fit this, or start as it does.")
    ] = ""
    minutes: Annotated[int, Meta(ge=0, le=48, description="Only those who average at least this many.")] = 0
    transfers: Annotated[bool, Meta(description="Only those who last played for another team.")] = False
    sort: Annotated[Figure, Meta(description="For a rate, those with too few minutes or attempts come last.")] = "value"
    order: Annotated[Literal["descending", "ascending"], Meta(description="Of the sort.")] = "descending"
    page: Annotated[int, Meta(ge=0, description=f"Only this page of {PAGE_SIZE} players. 0 is all of them.")] = 0


class RankingQuery(PlayersQuery):
    view: Literal["overview", "shooting", "per_100"] = "overview"


class Ranking(Struct):
    league: str
    season: Annotated[int, Meta(description="Last season, until this one has player box scores.")]
    as_of: datetime.date
    count: Annotated[int, Meta(description="The players who pass the filters, on all pages.")]
    players: list[PlayerSeason]


class PlayerCareer(PlayerSeason):
    as_of: datetime.date
    percentiles: Annotated[
        dict[str, float],
        Meta(description="The share of players with a lower figure, given enough minutes or attempts."),
    ]
    rotation: Annotated[Player | None, Meta(description="Worth and chance to play; null outside the rotation.")]
    earlier: Annotated[list[PlayerSeason], Meta(description="Earlier seasons and teams, the latest first.")]


@per_forecast
def sorted_by(forecast: Forecast, figure: str, order: str) -> list[Career]:
    sign, value, enough = -1 if order == "descending" else 1, FIGURES[figure], qualified(forecast.careers, figure)
    return sorted(forecast.careers, key=lambda one: (not enough(one.stints[0]), sign * (value(one.stints[0]) or 0)))


def chosen_players(forecast: Forecast, query: PlayersQuery) -> list[Career]:
    teams = chosen_teams(forecast, query)
    named = {career.id for _, career in forecast.find_players(query.name, None)} if query.name else None
    return [
        career
        for career in sorted_by(forecast, query.sort, query.order)
        if (teams is None or career.stints[0].team_id in teams)
        and (named is None or career.id in named)
        and career.stints[0].minutes >= query.minutes * career.stints[0].games
        and (not query.transfers or career.transferred)
    ]


def on_page(chosen: list[Career], page: int) -> list[Career]:
    return chosen[(page - 1) * PAGE_SIZE : page * PAGE_SIZE] if page else chosen


def latest_season(forecast: Forecast, career: Career) -> PlayerSeason:
    return player_season(forecast, career, career.stints[0])


@per_forecast
def written(forecast: Forecast, write: Callable[[PlayerSeason], Any]) -> dict[int, Any]:
    """Each player's row, kept as text: writing thousands again would hold up other visitors."""
    return {career.id: write(latest_season(forecast, career)) for career in forecast.careers}


def as_json(row: PlayerSeason) -> Raw:
    return Raw(json.encode(row))


def as_csv(row: PlayerSeason) -> str:
    return sheet_text(structs.astuple(row), ())


@api(blueprint, "/<league:league>/players", example="conference=ACC&page=1")
def players_api(forecast: Forecast, query: PlayersQuery) -> Ranking:
    """Every player, the most valuable first."""
    chosen, table = chosen_players(forecast, query), forecast.dictionary.players
    if query.page:
        rows = [latest_season(forecast, career) for career in on_page(chosen, query.page)]
    else:
        encoded = written(forecast, as_json)
        rows = [encoded[career.id] for career in chosen]
    return Ranking(forecast.league.code, table.season if table else forecast.season, forecast.as_of, len(chosen), rows)


@api(blueprint, "/<league:league>/players.csv", media_type="text/csv", example="team=Duke")
def players_csv(forecast: Forecast, query: PlayersQuery) -> Response:
    """The same players as a spreadsheet."""
    lines, response = written(forecast, as_csv), csv_file(forecast, "players", [])
    rows = [lines[career.id] for career in on_page(chosen_players(forecast, query), query.page)]
    response.set_data("".join([sheet_text(PlayerSeason.__struct_fields__, ()), *rows]))
    return response


@per_forecast
def missing_by_id(forecast: Forecast) -> dict[int, Player]:
    return {player.id: player for _, player in missing_lately(forecast.teams)}


def address(path: str, **changes: object) -> str:
    """`path` with this request's query, from the first page unless the changes say otherwise."""
    query = {name: value for name, value in (request.args.to_dict() | {"page": None} | changes).items() if value}
    return f"{path}?{urlencode(query)}" if query else path


@page(blueprint, "/<league:league>/players")
def players_page(forecast: Forecast, query: RankingQuery) -> str:
    query.page = query.page or 1
    ranking = players_api(forecast, query)
    return render(
        "players.html",
        forecast=forecast,
        ranking=ranking,
        query=query,
        columns=["value", *VIEWS[query.view]],
        first=(query.page - 1) * PAGE_SIZE,
        address=address,
        missing=missing_by_id(forecast),
        path=request.path,
    )


def career_at(forecast: Forecast, player: str) -> Career:
    if (player_id := id_in(player)) is not None:
        found = [forecast.careers[forecast.player_ranks[player_id] - 1]] if forecast.has_page(player_id) else []
    else:
        found = [career for _, career in forecast.find_players(player, 5)]
        found = [career for career in found if career.name.casefold() == player.casefold()] or found
    if not found:
        raise NotFound(f"This season's forecast has no player {player[:100]!r}.")
    if len(found) > 1:
        raise TipoffError(f"{player!r} could be {one_of([f'{career.id} ({career.name})' for career in found])}.")
    return found[0]


@api(blueprint, "/<league:league>/players/<player>", example="/api/v1/mbb/players/Cameron%20Boozer")
def player_api(forecast: Forecast, player: str) -> PlayerCareer:
    """One player, by id or name: value, rates, earlier seasons and teams."""
    career = career_at(forecast, player)
    stint = career.stints[0]
    latest, *earlier = (player_season(forecast, career, each) for each in career.stints)
    steps = forecast.dictionary.players.percentiles if forecast.dictionary.players else {}
    ranked = [name for name in steps if qualified(forecast.careers, name)(stint)]
    return PlayerCareer(
        **structs.asdict(latest),
        as_of=forecast.as_of,
        percentiles={name: bisect_left(steps[name], getattr(latest, name)) / 100 for name in ranked},
        rotation=next((one for one in forecast.team(stint.team_id).rotation if one.id == career.id), None),
        earlier=earlier,
    )


@page(blueprint, "/<league:league>/players/<player>")
def player_page(forecast: Forecast, player: str) -> str:
    found = player_api(forecast, player)
    return render(
        "player.html",
        forecast=forecast,
        player=found,
        team=forecast.team(found.team_id),
        views=VIEWS,
        coming=next_game(forecast, found),
    )


def next_game(forecast: Forecast, player: PlayerCareer) -> tuple[Game, dict[str, Matchup]] | None:
    """The team's, and its forecast from the team's side with the player marked each way."""
    games = schedule(forecast).of_team.get(player.team_id, [])
    game = next((game for game in games if isinstance(game, Game) and game.date >= clock.today()), None)
    if not (game and player.rotation):
        return None
    teams = player.team_id, game.away_id if game.home_id == player.team_id else game.home_id
    return game, {
        "playing": forecast.matchup(*teams, date=game.date, playing=[player.id]),
        "without": forecast.matchup(*teams, date=game.date, without=[player.id]),
    }
