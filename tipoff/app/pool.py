"""The pool optimizer and the standings: pages and API."""

from typing import Any
from urllib.parse import urlencode

import msgspec
from flask import Blueprint, Response, current_app, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import ServiceUnavailable, TooManyRequests

from tipoff.app.pool_jobs import Jobs
from tipoff.app.routes import api, page
from tipoff.app.templating import render
from tipoff.bracket.pool import labels
from tipoff.bracket.pool.advice import Advice
from tipoff.bracket.pool.request import PoolRequest, StandingsRequest, checked
from tipoff.bracket.pool.standings import Standings
from tipoff.bracket.scoring import PRESETS, parse_scoring
from tipoff.bracket.stages import stage_names
from tipoff.bracket.tree import build_tree
from tipoff.errors import TipoffError
from tipoff.forecast.forecast import Forecast
from tipoff.sheets.reading import decode

USUAL_SIZE = 100
MOST_ROWS_SHOWN = 300
LISTS = ("lock", "without", "favourite")
blueprint = Blueprint("pool", __name__)
blueprint.record_once(lambda state: state.app.extensions.update(pool_jobs=Jobs()))


def answer(forecast: Forecast, asked: PoolRequest | StandingsRequest) -> Any:
    """The reply, already encoded."""
    parse_scoring(asked.scoring)  # a common slip, and quick to refuse here
    return current_app.extensions["pool_jobs"].answer(forecast, asked)


@api(blueprint, "/<college:league>/pool", example='{"size": 100}')
def pool_api(forecast: Forecast, body: PoolRequest) -> Advice:
    """The brackets most likely to win a pool, with their chances. A busy server answers 429 with Retry-After."""
    return answer(forecast, body)


@api(blueprint, "/<college:league>/pool", example="size=100")
def pool_link_api(forecast: Forecast, query: PoolRequest) -> Advice:
    """The same as the POST, for a request that fits in a link."""
    return answer(forecast, query)


@api(blueprint, "/<college:league>/pool/standings", example='{"entries": "name,round,team\\nAl,6,Duke\\nBo,6,Arizona"}')
def standings_api(forecast: Forecast, body: StandingsRequest) -> Standings:
    """A pool's real brackets ranked, each one's chance of winning, and whom to root for in the coming games."""
    return answer(forecast, body)


@page(blueprint, "/<college:league>/pool", methods=("GET", "POST"))
def pool_page(forecast: Forecast) -> ResponseReturnValue:
    form = read_form(PoolRequest)
    if team := request.values.get("lock_team"):
        form["lock"] = [*form.get("lock", []), f"{team}={request.values.get('lock_stage', 'champion')}"]
    if request.method == "POST" and "shares" not in form and not any(request.files.values()):
        entry = request.values.get("entry", type=int)
        query = urlencode(form | {"entry": entry or []}, doseq=True)
        return redirect(f"{request.path}?{query}#{'entry' if entry else 'answer'}", 303)
    return show(forecast, "pool.html", form, PoolRequest, Advice, upload="shares", needed="size")


@page(blueprint, "/<college:league>/pool/standings", methods=("GET", "POST"))
def standings_page(forecast: Forecast) -> ResponseReturnValue:
    form = read_form(StandingsRequest)
    return show(forecast, "pool_standings.html", form, StandingsRequest, Standings, upload="entries", needed="entries")


def read_form(shape: type[msgspec.Struct]) -> dict[str, Any]:
    """The request's fields that are filled in, and differ from their defaults."""
    form: dict[str, Any] = {}
    for field in msgspec.structs.fields(shape):
        given = list(dict.fromkeys(filter(str.strip, request.values.getlist(field.name))))
        default = f"{field.default:g}" if isinstance(field.default, float) else str(field.default)
        if given and given != [default]:
            form[field.name] = given if field.name in LISTS else given[-1]
    return form


def show(
    forecast: Forecast, template: str, form: dict[str, Any], shape: Any, reply: type, upload: str, needed: str
) -> Response:
    """The form as it was sent, with the answer or with what is wrong."""
    found: Advice | Standings | None = None
    problem, status, headers = None, 200, {}
    try:
        if file := request.files.get("file"):
            form[upload] = decode(file.read(), "The file") or " "
            form.pop("me", None)
        if forecast.dictionary.field and (needed in form or request.method == "POST"):
            found = msgspec.json.decode(answer(forecast, checked(shape, {needed: "", **form})), type=reply)
    except TipoffError as error:
        problem, status = str(error), 400
    except (TooManyRequests, ServiceUnavailable) as error:
        problem, status, headers = error.description, error.code, {"Retry-After": str(error.retry_after)}
    tree = build_tree(forecast) if forecast.dictionary.field else None
    linked = tree and not problem and request.method != "POST" and shape is PoolRequest
    html = render(
        template,
        forecast=forecast,
        tree=tree,
        stages=stage_names(tree) if tree else [],
        form=form,
        found=found,
        problem=problem,
        usual_size=USUAL_SIZE,
        presets=PRESETS,
        labels=labels,
        link=lambda **changed: urlencode(form | changed, doseq=True),
        most_rows=MOST_ROWS_SHOWN,
        shown=request.values.get("entry", 1, int),
        twin=f"/api/v1{request.path}?{urlencode({'size': USUAL_SIZE} | form, doseq=True)}" if linked else None,
    )
    return Response(html, status, headers, mimetype="text/html")
