"""The published files as downloads, and what a server that keeps itself current says about that."""

import zlib
from functools import partial
from io import BytesIO
from pathlib import Path

from cachetools.func import ttl_cache
from flask import Blueprint, Flask, Response, current_app, send_file
from msgspec import Struct
from werkzeug.exceptions import NotFound

from tipoff import clock
from tipoff.app.published import CHECK_SECONDS, shelf
from tipoff.app.routes import api
from tipoff.forecast.age import age
from tipoff.forecast.files import SERVED, forecast_path
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.upkeep import Attempt, read_attempts

WINTER = (12, 1, 2, 3)  # months in which an old forecast means that the source is behind
blueprint = Blueprint("upkeep", __name__)
recent_attempts = ttl_cache(ttl=CHECK_SECONDS)(read_attempts)


class File(Struct):
    name: str
    url: str
    update: Attempt | None  # the last attempt, on a server that keeps this file current


class Files(Struct):
    forecasts: list[File]


@api(blueprint, "/forecasts")
def forecast_files() -> Files:
    """The files that this server answers from, and how its own updates of each have gone."""
    attempts = recent_attempts(shelf().home) if current_app.config.get("KEPT_CURRENT") else {}
    return Files([File(name, f"/api/v1/forecasts/{name}.json.gz", attempts.get(name)) for name in SERVED])


@api(blueprint, "/forecasts/<name>.json.gz", media_type="application/gzip", example="/api/v1/forecasts/mbb.json.gz")
def forecast_file(name: str) -> Response:
    """A league's whole dictionary as gzipped JSON. `name` is a league, `live` or `soccer`."""
    if name not in SERVED or not (path := forecast_path(shelf().home, name)).exists():
        raise NotFound(f"This server has no such forecast. Try one of {', '.join(SERVED)}.")
    packed = path.read_bytes()  # whole, since an update may replace the file at any moment
    return send_file(BytesIO(packed), "application/gzip", etag=f"{zlib.crc32(packed):08x}-{len(packed)}")


def notice(home: Path, forecast: Forecast | None) -> str | None:
    """Why the page's forecast is old, if it is."""
    attempt = recent_attempts(home).get(forecast.league.code) if forecast else None
    if not forecast or not attempt or not age(forecast.as_of):
        return None
    if attempt.state == "first":
        return "The first update is under way, so this is an older forecast. Reload in a minute or two."
    if attempt.state == "failed":
        return "The last update failed, so this is an older forecast. The server will try again by itself."
    if shelf().held[forecast.league.code].unreadable:
        return "A newer forecast could not be used, so this is an older one. The server’s log says why."
    if clock.today().month in WINTER:
        return "This server updates itself, but its source has no newer results yet."
    return None


def announce(app: Flask) -> Flask:
    """For a server that keeps itself current."""
    app.config["KEPT_CURRENT"] = True
    app.extensions["notices"].append(partial(notice, app.extensions["shelf"].home))
    return app
