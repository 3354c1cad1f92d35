"""One error shape: problem+json from the API, and a page that says the same everywhere else."""

from collections.abc import Sequence
from http import HTTPStatus

from flask import Flask, Response, request
from msgspec import Struct
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from tipoff.app.routes import encode
from tipoff.app.templating import render
from tipoff.errors import TipoffError
from tipoff.leagues import LEAGUES


class Problem(Struct):
    """An error, as RFC 9457 describes."""

    type: str
    title: str
    status: int
    detail: str
    suggestions: list[str]


def problem(status: int, detail: str, suggestions: Sequence[str] = ()) -> Response:
    found = Problem("about:blank", HTTPStatus(status).phrase, status, detail, list(suggestions))
    if request.path.startswith("/api/"):
        return Response(encode(found), status, content_type="application/problem+json")
    return Response(render("error.html", problem=found, twin=None), status, mimetype="text/html")


def user_error(error: TipoffError) -> Response:
    return problem(400, str(error), getattr(error, "suggestions", ()))


def http_error(error: HTTPException) -> Response:
    detail = error.description or ""
    if isinstance(error, RequestEntityTooLarge):
        detail = f"A request may be at most {(request.max_content_length or 0) / 1e6:g} MB."
    elif request.url_rule is None and error.code == 404:
        detail = "There is nothing at this address."
        if request.path.startswith("/api/"):
            detail += f" /api lists the routes, and the leagues are {', '.join(LEAGUES)}."
    response = problem(error.code or 500, detail, getattr(error.__cause__, "suggestions", ()))
    response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
    return response


def install(app: Flask) -> None:
    app.register_error_handler(TipoffError, user_error)
    app.register_error_handler(HTTPException, http_error)
