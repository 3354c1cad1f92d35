"""Declaring routes. A view's annotations say what it takes and gives: validation and OpenAPI both come from them.

A view is passed `forecast` for a `<league:league>` or `<college:league>` in its rule, and `query` and `body` when it
has those parameters, each annotated with a Struct.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from inspect import get_annotations
from typing import Any, TypeVar

import msgspec
from flask import Blueprint, Response, request
from msgspec import Struct, inspect
from werkzeug.routing import BaseConverter

from tipoff.app.published import current_forecast
from tipoff.errors import TipoffError
from tipoff.forecast.forecast import Forecast
from tipoff.leagues import COLLEGE_LEAGUES, LEAGUES
from tipoff.sheets.writing import sheet_text
from tipoff.validation import invalid

MAX_PARAMETERS = 400
View = TypeVar("View", bound=Callable[..., Any])
encode = msgspec.json.Encoder().encode


class LeagueConverter(BaseConverter):
    codes = tuple(LEAGUES)
    regex = f"(?:{'|'.join(codes)})"


class CollegeConverter(BaseConverter):
    codes = tuple(COLLEGE_LEAGUES)
    regex = f"(?:{'|'.join(codes)})"


@dataclass(frozen=True)
class Operation:
    """What the OpenAPI document says of an API route."""

    method: str
    description: str
    query: Any
    body: Any
    reply: Any
    media_type: str
    example: str | None


def plain_type(kind: inspect.Type) -> inspect.Type:
    """A field's type, without its description and without `| None`."""
    if isinstance(kind, inspect.UnionType):
        return plain_type(kind.types[0])
    return plain_type(kind.type) if isinstance(kind, inspect.Metadata) else kind


def query_reader(shape: type[Struct]) -> Callable[[], Struct]:
    """Reads the query string into `shape`. An empty value counts as absent, since that is how forms send a blank."""
    fields = inspect.type_info(shape).fields  # type: ignore[attr-defined]
    kinds = {field.encode_name: plain_type(field.type) for field in fields}
    lists = {name for name, kind in kinds.items() if isinstance(kind, inspect.CollectionType)}
    numbers = {name for name, kind in kinds.items() if isinstance(kind, inspect.FloatType | inspect.IntType)}

    def read() -> Struct:
        if request.query_string.count(b"&") >= MAX_PARAMETERS:
            raise TipoffError(f"A request may have at most {MAX_PARAMETERS} parameters.")
        values: dict[str, Any] = {}
        for name, sent in request.args.lists():
            if given := list(filter(None, map(str.strip, sent))):
                values[name] = given if name in lists else given[-1]
                if name in numbers:
                    values[name] = given[-1].removeprefix("+")  # JSON's numbers have none
        try:
            query = msgspec.convert(values, shape, strict=False)
        except msgspec.ValidationError as error:
            raise invalid("parameter", error, kinds) from error
        for name in numbers:
            if isinstance(value := getattr(query, name, None), float) and not math.isfinite(value):
                raise TipoffError(f"Invalid parameter {name}: Expected a finite number.")
        return query

    return read


def csv_file(forecast: Forecast, name: str, rows: Sequence[Mapping[str, Any]], columns: Sequence[str] = ()) -> Response:
    """Flat rows as a download. With `columns`, it has its heading even when there are no rows."""
    text = sheet_text(columns or list(rows[0] if rows else ()), (row.values() for row in rows))
    filename = f"tipoff-{forecast.league.code}-{name}.csv"
    return Response(text, headers={"Content-Disposition": f"attachment; filename={filename}"}, mimetype="text/csv")


def with_inputs(view: Callable[..., Any]) -> Callable[..., Any]:
    hints = get_annotations(view, eval_str=True)
    read_query = query_reader(hints["query"]) if "query" in hints else None
    body = hints.get("body")

    def call(**arguments: Any) -> Any:
        if "league" in arguments:
            arguments["forecast"] = current_forecast(arguments.pop("league"))
        if read_query:
            arguments["query"] = read_query()
        if body:
            try:
                arguments["body"] = msgspec.json.decode(request.get_data() or b"{}", type=body)
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
                raise invalid("JSON body", error) from error
        return view(**arguments)

    return call


def api(
    blueprint: Blueprint,
    rule: str,
    *,
    method: str | None = None,
    media_type: str = "application/json",
    example: str | None = None,
) -> Callable[[View], View]:
    """An API route under /api/v1: POST if the view takes a `body`, else GET. Its docstring describes it.

    `example` is a query string, a whole address, or for POST a JSON body, that the /api page shows.
    """

    def register(view: View) -> View:
        hints = get_annotations(view, eval_str=True)
        call = with_inputs(view)

        def answer(**arguments: Any) -> Response:
            reply = call(**arguments)
            if isinstance(reply, Response):
                return reply
            return Response(reply if isinstance(reply, (str, bytes)) else encode(reply), mimetype=media_type)

        verb = method or ("POST" if "body" in hints else "GET")
        answer.operation = Operation(  # type: ignore[attr-defined]
            verb, view.__doc__ or "", hints.get("query"), hints.get("body"), hints["return"], media_type, example
        )
        blueprint.add_url_rule(f"/api/v1{rule}", view.__name__, answer, methods=[verb])
        return view

    return register


def page(blueprint: Blueprint, rule: str, methods: tuple[str, ...] = ("GET",)) -> Callable[[View], View]:
    """An HTML page. Its JSON twin is /api/v1 plus the same path and query, unless it renders with another `twin`."""

    def register(view: View) -> View:
        blueprint.add_url_rule(rule, view.__name__, with_inputs(view), methods=methods)
        return view

    return register
