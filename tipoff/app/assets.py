"""Static files at addresses that change with their content, and each league's team colors."""

import mimetypes
import posixpath
import zlib
from functools import cache
from pathlib import Path

from flask import Blueprint, Response, request
from markupsafe import Markup

from tipoff.app.routes import page
from tipoff.charts.colors import team_rules
from tipoff.charts.frame import STYLESHEET
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.remembered import per_forecast

STATIC = Path(__file__).parents[1] / "static"
SITE_CSS = [STATIC / "base.css", STATIC / "components.css", STATIC / "pages.css", STYLESHEET]
FOR_GOOD = "public, max-age=31536000, immutable"
blueprint = Blueprint("assets", __name__, static_folder=STATIC, static_url_path="/static")

# Python reads these from the Windows registry, where they are often wrong or missing.
for suffix, kind in {".js": "text/javascript", ".css": "text/css", ".woff2": "font/woff2"}.items():
    mimetypes.add_type(kind, suffix)


def content(name: str) -> bytes:
    return b"".join(path.read_bytes() for path in (SITE_CSS if name == "site.css" else [STATIC / name]))


@cache
def static_url(name: str) -> str:
    return f"/static/{name}?v={zlib.crc32(content(name)):x}"


@per_forecast
def team_colors(forecast: Forecast) -> tuple[str, str]:
    """The stylesheet's address, and its text."""
    rules = team_rules(team.color for team in forecast.teams)
    return f"/{forecast.league.code}/colours.css?v={zlib.crc32(rules.encode()):x}", rules


@per_forecast
def color_link(forecast: Forecast) -> Markup:
    return Markup('<link rel="stylesheet" href="{}">').format(team_colors(forecast)[0])


@blueprint.get("/static/site.css")
def site_css() -> Response:
    return Response(content("site.css"), mimetype="text/css")


@page(blueprint, "/<league:league>/colours.css")
def colors(forecast: Forecast) -> Response:
    address, rules = team_colors(forecast)
    return Response(
        rules, headers={"Cache-Control": FOR_GOOD} if request.full_path == address else {}, mimetype="text/css"
    )


@blueprint.after_request
def keep_for_good(response: Response) -> Response:
    """Only at its current address: during an upgrade, a replica can be asked for another version's file."""
    name = request.path.removeprefix("/static/")
    if name != request.path and response.status_code in (200, 304):
        lasting = name.endswith(".woff2") or (
            name == posixpath.normpath(name) and request.full_path == static_url(name)
        )
        response.headers["Cache-Control"] = FOR_GOOD if lasting else "public, no-cache"
    return response
