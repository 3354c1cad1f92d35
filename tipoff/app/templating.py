"""Rendering pages: the navigation, and the filters that write numbers and dates one way everywhere."""

import datetime
from functools import cache, lru_cache
from typing import Any

from flask import Flask, current_app, request
from jinja2 import StrictUndefined
from markupsafe import Markup

from tipoff import formatting
from tipoff.app.assets import color_link, static_url
from tipoff.charts.colors import team_tone
from tipoff.clock import EASTERN
from tipoff.forecast.age import age
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.missing import status
from tipoff.forecast.selection import conferences
from tipoff.forecast.slate import season_over
from tipoff.leagues import LEAGUES

EVERY_LEAGUE = {"games": "Games", "season": "Season", "teams": "Ratings", "players": "Players", "matchup": "Matchup"}
SECTIONS = {
    code: EVERY_LEAGUE
    | ({"bracket": "Bracket", "pool": "Pool"} if league.college else {"live": "Live"})
    | {"record": "Record"}
    for code, league in LEAGUES.items()
}


def fragment(template: str) -> Any:
    """A template's macros, to call from Python for a part of a page that is worth remembering."""
    return current_app.jinja_env.get_template(template).module


@lru_cache(maxsize=256)
def masthead(place: str, section: str) -> Markup:
    return fragment("frame.html").masthead(place, section)


@lru_cache(maxsize=64)
def dateline(as_of: datetime.date, old: str | None, place: str, finished: int | None, kept_current: bool) -> Markup:
    return fragment("frame.html").dateline(as_of, old, place, finished, kept_current)


@cache
def script(name: str) -> Markup:
    return Markup('<script type="module" src="{}"></script>').format(static_url(name))


@cache
def common_links() -> Markup:
    return fragment("frame.html").common_links()


def eastern_time(moment: datetime.datetime) -> str:
    """What a page shows until its script has put the reader's own time in its place."""
    return f"{moment.astimezone(EASTERN):%I:%M %p} ET".lstrip("0")


def whose_numbers(forecast: Forecast | None) -> str | None:
    if forecast and (source := forecast.dictionary.chances_from):
        return (
            f"Matchups, the bracket and pools use the win chances in {source}. "
            "Ratings, the season outlook and the record are still Tipoff’s."
        )
    if forecast and forecast.dictionary.model == "market":
        return "Market model: these forecasts also learn from betting lines."
    return None


def render(template: str, **context: Any) -> str:
    """Render a page that extends base.html. Pass `forecast`, or `as_of` for a page that has none, and any `notice`."""
    path, query = request.path, request.query_string.decode(errors="replace")
    place, _, rest = path[1:].partition("/")
    forecast = context.get("forecast")
    league = forecast.league if forecast else LEAGUES.get(place)
    as_of = context.get("as_of", forecast.as_of if forecast else None)
    finished = forecast.season if forecast and as_of == forecast.as_of and season_over(forecast) else None
    kept = bool(current_app.config.get("KEPT_CURRENT"))
    notices = [*(notice(forecast) for notice in current_app.extensions["notices"]), context.get("notice")]
    frame = {
        "forecast": None,
        "league": league,
        "as_of": as_of,
        "twin": f"/api/v1{path}?{query}" if query else f"/api/v1{path}",
        "notices": filter(None, notices),
        "common_links": common_links(),
        "color_link": color_link(forecast) if forecast else "",
        "masthead": masthead(place, rest.partition("/")[0]),
        "dateline": dateline(as_of, age(as_of), league.code if league else place, finished, kept) if as_of else "",
    }
    return current_app.jinja_env.get_template(template).render(frame | context)


def install(app: Flask) -> None:
    # Each is given the page's forecast, if it has one, and returns a sentence for the top of the page or None.
    app.extensions["notices"] = [whose_numbers]
    environment = app.jinja_env
    environment.undefined = StrictUndefined
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.globals.update(static=static_url, script=script, color_link_of=color_link, conferences=conferences)
    environment.globals.update(LEAGUES=LEAGUES, SECTIONS=SECTIONS)
    environment.filters.update(
        percent=formatting.percent,
        signed=formatting.signed,
        number=formatting.number,
        day=formatting.day,
        time=eastern_time,
        ordinal=formatting.ordinal,
        heat=formatting.heat,
        tone=team_tone,
        age=age,
        season=formatting.season,
        status=status,
    )
