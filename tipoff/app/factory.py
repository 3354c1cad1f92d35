"""Builds the Flask application."""

from pathlib import Path

from flask import Flask

from tipoff.app import (
    assets,
    bracket,
    errors,
    front,
    games,
    headers,
    in_game,
    matchup,
    openapi,
    players,
    pool,
    record,
    soccer,
    teams,
    templating,
)
from tipoff.app.published import Shelf
from tipoff.app.routes import CollegeConverter, LeagueConverter
from tipoff.home import find_home

# In the order that the API's reference lists them.
SECTIONS = [matchup, teams, players, games, bracket, pool, record, front, in_game, soccer, openapi, assets]
MAX_BODY_BYTES = 2_000_000


def create_app(home: str | Path | None = None, field: Path | None = None, league: str = "mbb") -> Flask:
    """The site for the forecasts under `home`. `field` is a field file that replaces `league`'s published field."""
    app = Flask("tipoff", static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY_BYTES, MAX_FORM_MEMORY_SIZE=MAX_BODY_BYTES)
    app.url_map.converters.update(league=LeagueConverter, college=CollegeConverter)
    app.extensions["shelf"] = Shelf(find_home(home), {league: field} if field else {})
    templating.install(app)
    errors.install(app)
    headers.install(app)
    for section in SECTIONS:
        app.register_blueprint(section.blueprint)
    return app
