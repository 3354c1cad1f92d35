"""The bracket page and its API."""

from typing import Annotated, Literal

from flask import Blueprint, Response, current_app, redirect
from msgspec import Meta, Struct, structs
from werkzeug.exceptions import NotFound
from werkzeug.wrappers import Response as AnyResponse

from tipoff.app.bracket_view import Held, Path, View
from tipoff.app.pausing import let_others_go
from tipoff.app.routes import api, page
from tipoff.app.templating import render
from tipoff.bracket.link import LinkError, code, read
from tipoff.bracket.named import reopened_note
from tipoff.bracket.report import BracketQuery, BracketReport, answer, odds_csv
from tipoff.bracket.tree import build_tree
from tipoff.forecast.forecast import Forecast

# The macros of bracket/parts.html that a pick can change, each drawn into the element with its id.
PARTS = ("score", "notes", "tabs", "board", "adjusted", "absent", "odds_choice", "odds_rows")
blueprint = Blueprint("bracket", __name__)


class PageQuery(BracketQuery, kw_only=True):
    odds: Annotated[
        Literal["picks", "forecast"], Meta(description="Whether the table's odds take the picks as given.")
    ] = "picks"


class Redrawn(Struct):
    """`query` is the page's new address, `parts` its changed HTML by element id, and `paths` each team's odds."""

    query: str
    state: Held
    reopened: str
    parts: dict[str, str]
    paths: dict[str, Path]
    summary: str


def with_a_field(forecast: Forecast) -> Forecast:
    if forecast.dictionary.field is None:
        raise NotFound("This forecast has no tournament field. Serve it with one: tipoff serve --field FILE")
    return forecast


@api(blueprint, "/<college:league>/bracket", example="fill=points")
def bracket(forecast: Forecast, query: BracketQuery) -> BracketReport:
    """Each team's exact odds of winning each round, and a bracket with its score.

    Start from the code in `picks`, or from an empty bracket. `unpick`, `pick` and `fill` then apply in that order, and
    the reply's `picks` is the new code.
    """
    return answer(with_a_field(forecast), query)[1]


@api(blueprint, "/<college:league>/bracket.csv", media_type="text/csv")
def bracket_csv(forecast: Forecast, query: BracketQuery) -> Response:
    """The round odds as CSV, the likeliest champion first."""
    name = f"tipoff-{forecast.league.code}-{forecast.season}-odds.csv"
    text = odds_csv(bracket(forecast, query))
    return Response(text, mimetype="text/csv", headers={"Content-Disposition": f"attachment; filename={name}"})


@api(blueprint, "/<college:league>/bracket/view")
def bracket_view(forecast: Forecast, query: PageQuery) -> Redrawn:
    """The same answer, drawn for the bracket page, which calls this after each pick."""
    view = view_of(with_a_field(forecast), query)
    macros = current_app.jinja_env.get_template("bracket/parts.html").module
    parts = {part: str(getattr(macros, part)(view)) for part in PARTS}
    return Redrawn(view.query(), view.held, reopened_note(view.report.reopened), parts, view.paths, view.summary)


@page(blueprint, "/<college:league>/bracket")
def bracket_page(forecast: Forecast, query: PageQuery) -> str | AnyResponse:
    if forecast.dictionary.field is None:
        return render("bracket/no_field.html", forecast=forecast, twin=None)
    query, refusals = still_valid(forecast, query)
    let_others_go()
    view = view_of(forecast, query)
    if (query.pick or query.unpick or query.fill) and not refusals:  # a form sent with scripts off
        return redirect(f"/{forecast.league.code}/bracket?{view.query()}", 303)
    return render("bracket/page.html", forecast=forecast, view=view, refusals=refusals, twin=view.twin)


def view_of(forecast: Forecast, query: PageQuery) -> View:
    tree, report = answer(forecast, query)
    other_pairing = report.regions != build_tree(forecast).field.regions
    link = report.picks if other_pairing or any(game.pick is not None for game in report.games) else ""
    if report.reopened and not (query.pick or query.unpick or query.fill or query.semifinals):
        link = code(read(tree, query.picks))  # until its picks are changed, it keeps those that a later field may allow
    let_others_go()
    return View(tree, report, query.odds, link)


def still_valid(forecast: Forecast, query: PageQuery) -> tuple[PageQuery, list[str]]:
    """A link can outlive its field, or a player's place in a rotation. The page opens, and says what it dropped."""
    tree = build_tree(forecast)
    picks, refusals = query.picks, []
    try:
        if picks:
            read(tree, picks)
    except LinkError as error:
        picks = ""
        refusals.append(f"{error} No picks from it are shown.")
    gone = forecast.not_in_rotation([*query.without, *query.playing], tree.teams)
    without, playing = ([name for name in names if name not in gone] for names in (query.without, query.playing))
    refusals += dict.fromkeys(gone.values())
    return structs.replace(query, picks=picks, without=without, playing=playing), refusals
