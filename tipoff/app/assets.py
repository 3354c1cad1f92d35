"""Static files, served from memory at addresses that change with their content, and each league's team colors."""

import mimetypes
import zlib
from functools import cache
from pathlib import Path

from flask import Blueprint, Response, abort, request
from markupsafe import Markup

from tipoff.app.published import per_forecast
from tipoff.app.routes import page
from tipoff.charts.colors import team_rules
from tipoff.charts.frame import STYLESHEET
from tipoff.forecast.forecast import Forecast

STATIC = Path(__file__).parents[1] / "static"
# Python reads these from the Windows registry, where they are often wrong or missing.
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".woff2": "font/woff2", ".svg": "image/svg+xml"}
blueprint = Blueprint("assets", __name__)


@cache
def static_files() -> dict[str, bytes]:
    files = {path.relative_to(STATIC).as_posix(): path.read_bytes() for path in STATIC.rglob("*") if path.is_file()}
    files["site.css"] = b"".join(
        [files["base.css"], files["components.css"], files["pages.css"], STYLESHEET.read_bytes()]
    )
    return files


def version(content: bytes) -> str:
    return f"{zlib.crc32(content):x}"


@cache
def static_url(name: str) -> str:
    return f"/static/{name}?v={version(static_files()[name])}"


@per_forecast
def team_colors(forecast: Forecast) -> bytes:
    return team_rules(team.color for team in forecast.teams).encode()


@per_forecast
def color_link(forecast: Forecast) -> Markup:
    address = f"/{forecast.league.code}/colours.css?v={version(team_colors(forecast))}"
    return Markup('<link rel="stylesheet" href="{}">').format(address)


def send(content: bytes, media_type: str | None) -> Response:
    response = Response(content, mimetype=media_type)
    if request.args.get("v") == version(content) or media_type == "font/woff2":
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
    return response


@blueprint.get("/static/<path:name>")
def static(name: str) -> Response:
    if name not in static_files():
        abort(404, "There is no such file.")
    return send(static_files()[name], MEDIA_TYPES.get(Path(name).suffix) or mimetypes.guess_type(name)[0])


@page(blueprint, "/<league:league>/colours.css")
def colors(forecast: Forecast) -> Response:
    return send(team_colors(forecast), "text/css")
