"""The season outlook: every team's chances, and each conference's race."""

import datetime
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

from flask import Blueprint, Response, redirect
from flask.sansio.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue
from markupsafe import Markup, escape
from msgspec import Meta, Struct
from werkzeug.exceptions import NotFound

from tipoff.app.filters import TeamFilter, chosen_teams
from tipoff.app.routes import api, csv_file, page
from tipoff.app.standing import team_links
from tipoff.app.templating import render
from tipoff.bracket.outlook import (
    NoOutlookError,
    SeasonReport,
    TeamSeason,
    TeamSeasonDetail,
    detailed,
    flat_rows,
    narrowed,
    projected_record,
    season_report,
    span,
)
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.remembered import per_forecast
from tipoff.forecast.season import conference_path, conference_slug
from tipoff.forecast.selection import conferences
from tipoff.formatting import heat

blueprint = Blueprint("season", __name__)
report = per_forecast(season_report)


class ConferenceRace(Struct):
    conference: str
    as_of: datetime.date
    teams: Annotated[list[TeamSeasonDetail], Meta(description="By projected finish.")]


class Conference(Struct):
    name: str
    path: str
    rating: Annotated[float, Meta(description="Its teams' mean.")]
    bids: Annotated[float, Meta(description="How many of its teams are expected to get in.")]
    favorite: Annotated[int, Meta(description="The id of the team likeliest to finish first.")]
    p_favorite: float


@blueprint.record
def add_template_globals(state: BlueprintSetupState) -> None:
    state.app.jinja_env.globals.update(projected_record=projected_record, span=span, conference_path=conference_path)


@per_forecast
def by_id(forecast: Forecast) -> dict[int, TeamSeason]:
    return {row.id: row for row in report(forecast).teams}


def require_outlook(forecast: Forecast) -> SeasonReport:
    try:
        return report(forecast)
    except NoOutlookError as error:
        raise NotFound(str(error)) from error


@api(blueprint, "/<league:league>/season")
def season_api(forecast: Forecast, query: TeamFilter) -> SeasonReport:
    """Every team's projected record, and its chance of the conference title, a bid, each seed and each round."""
    return narrowed(require_outlook(forecast), chosen_teams(forecast, query))


@api(blueprint, "/<league:league>/season.csv", media_type="text/csv")
def season_csv(forecast: Forecast, query: TeamFilter) -> Response:
    """The season outlook as a spreadsheet, one row a team."""
    return csv_file(forecast, "season", flat_rows(forecast, season_api(forecast, query).teams))


@api(blueprint, "/<league:league>/conferences")
def conferences_api(forecast: Forecast) -> list[Conference]:
    """The conferences, strongest first, each with its favorite and its expected number of bids."""
    members: dict[str, list[TeamSeason]] = {}
    for row in require_outlook(forecast).teams:
        members.setdefault(row.conference, []).append(row)
    found = []
    for name, rows in members.items():
        favorite = max(rows, key=lambda row: row.p_conference)
        if favorite.p_conference:
            rating = sum(forecast.team(row.id).rating for row in rows) / len(rows)
            bids, path = sum(row.p_bid for row in rows), conference_path(forecast.league.code, name)
            found.append(Conference(name, path, round(rating, 2), round(bids, 2), favorite.id, favorite.p_conference))
    return sorted(found, key=lambda conference: -conference.rating)


def conference_named(forecast: Forecast, slug: str) -> str:
    known = {conference_slug(name): name for name in conferences(forecast)}
    if conference_slug(slug) not in known:
        raise NotFound(f"There is no such conference. They are: {', '.join(known) or 'none in this forecast'}.")
    return known[conference_slug(slug)]


@api(blueprint, "/<league:league>/conferences/<conference>", example="/api/v1/mbb/conferences/big-ten")
def conference_api(forecast: Forecast, conference: str) -> ConferenceRace:
    """One conference's standings, with each team's chance of every place, the title and the automatic bid."""
    name = conference_named(forecast, conference)
    rows = sorted(
        (row for row in require_outlook(forecast).teams if row.conference == name), key=lambda row: row.place or 0
    )
    return ConferenceRace(name, forecast.as_of, detailed(forecast, rows))


@per_forecast
def chance_cells(forecast: Forecast) -> Callable[..., Markup]:
    """Draws a chance's table cell. A long table repeats a few hundred of them."""
    words = report(forecast).chance

    @cache
    def cell(chance: float, can_be_sure: bool = False) -> Markup:
        text = escape(words(chance, can_be_sure))
        return Markup(f'<td class="num {heat(chance)}" data-value="{chance}">{text}</td>')

    return cell


@per_forecast
def table_cells(forecast: Forecast) -> dict[int, Markup]:
    """By id, a row of the long table after the team's name. A cell's place gives its look, which keeps it light."""
    cell = chance_cells(forecast)

    def cells(row: TeamSeason) -> Markup:
        won, lost = row.record
        way_in = row.p_automatic if forecast.league.college else row.p_play_in
        return Markup(
            f'<td data-value="{won - lost}">{won}–{lost}</td>'
            f'<td data-value="{row.wins}">{projected_record(row.wins, row.losses)}</td>'
            f'<td data-value="{row.wins_range[1]}">{span(row.wins_range)}</td>'
            f'<td data-value="{row.conference_wins}">{projected_record(row.conference_wins, row.conference_losses)}'
            f"</td>{cell(row.p_conference, row.finished)}{cell(way_in, row.finished)}{cell(row.p_bid, row.qualified)}"
            f"<td>{row.seed or ''}</td>{cell(row.odds[-3])}{cell(row.odds[-1])}"
        )

    return {row.id: cells(row) for row in report(forecast).teams}


def shared(forecast: Forecast) -> dict[str, Any]:
    return {
        "forecast": forecast,
        "report": report(forecast),
        "links": team_links(forecast),
        "cell": chance_cells(forecast),
    }


@page(blueprint, "/<league:league>/season")
def season_page(forecast: Forecast, query: TeamFilter) -> str:
    if forecast.dictionary.outlook is None:
        return render("season/missing.html", forecast=forecast, twin=None)
    return render(
        "season/page.html",
        **shared(forecast),
        query=query,
        cells=table_cells(forecast),
        rows=by_id(forecast),
        teams=season_api(forecast, TeamFilter(query.conference)).teams,
        shown=chosen_teams(forecast, query),
        races=conferences_api(forecast),
    )


@page(blueprint, "/<league:league>/conferences")
def conferences_page(forecast: Forecast) -> ResponseReturnValue:
    return redirect(f"/{forecast.league.code}/season#conferences")


@page(blueprint, "/<league:league>/conferences/<conference>")
def conference_page(forecast: Forecast, conference: str) -> str:
    if forecast.dictionary.outlook is None:
        return render("season/missing.html", forecast=forecast, twin=None)
    return render("season/conference.html", **shared(forecast), race=conference_api(forecast, conference))
