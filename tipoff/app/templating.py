"""Rendering pages: the navigation, and the filters that write numbers and dates one way everywhere."""

from typing import Any

from flask import Flask, current_app, request
from jinja2 import StrictUndefined

from tipoff.charts import labels
from tipoff.charts.colours import team_tone
from tipoff.forecast.age import age
from tipoff.leagues import LEAGUES

COLLEGE_SECTIONS = {
    "bracket": "Bracket", "pool": "Pool", "matchup": "Matchup", "teams": "Ratings", "games": "Games",
    "record": "Record",
}  # fmt: skip
NBA_SECTIONS = {"matchup": "Matchup", "teams": "Ratings", "games": "Games", "live": "Live", "record": "Record"}
SECTIONS = {code: COLLEGE_SECTIONS if league.college else NBA_SECTIONS for code, league in LEAGUES.items()}


def fragment(template: str) -> Any:
    """A template's macros, to call from Python for a part of a page that is worth remembering."""
    return current_app.jinja_env.get_template(template).module


def render(template: str, **context: Any) -> str:
    """Render a page that extends base.html. Pass `forecast`, or `as_of` for a page that has none."""
    path, query = request.path, request.query_string.decode(errors="replace")
    place, _, rest = path[1:].partition("/")
    forecast = context.setdefault("forecast", None)
    context.setdefault("as_of", forecast.as_of if forecast else None)
    context.setdefault("twin", f"/api/v1{path}?{query}" if query else f"/api/v1{path}")
    league = forecast.league if forecast else LEAGUES.get(place)
    frame = {"place": place, "section": rest.partition("/")[0], "league": league}
    return current_app.jinja_env.get_template(template).render({**frame, **context})


def install(app: Flask) -> None:
    from tipoff.app.assets import colours_url, static_url

    environment = app.jinja_env
    environment.undefined = StrictUndefined
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.globals.update(static=static_url, colours_url=colours_url, LEAGUES=LEAGUES, SECTIONS=SECTIONS)
    environment.filters.update(
        percent=labels.percent, signed=labels.signed, number=labels.number, day=labels.day, ordinal=labels.ordinal,
        heat=labels.heat, tone=team_tone, age=age, season=labels.season,
    )  # fmt: skip
