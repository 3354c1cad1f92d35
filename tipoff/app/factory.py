"""Builds the Flask application."""

from collections.abc import Callable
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
    ratings,
    record,
    search,
    season,
    soccer,
    teams,
    templating,
    upkeep,
)
from tipoff.app.published import Shelf
from tipoff.app.routes import CollegeConverter, LeagueConverter
from tipoff.bracket.semifinals import by_league
from tipoff.forecast.forecast import Forecast
from tipoff.home import find_home

# In the order that the API's reference lists them.
SECTIONS = [
    matchup,
    ratings,
    teams,
    players,
    search,
    games,
    season,
    bracket,
    pool,
    record,
    front,
    in_game,
    soccer,
    upkeep,
    openapi,
    assets,
]
MAX_BODY_BYTES = 2_000_000


def create_app(
    home: str | Path | None = None,
    field: Path | None = None,
    league: str = "mbb",
    semifinals: str = "",
    with_own: Callable[[Forecast], Forecast] = lambda forecast: forecast,
) -> Flask:
    """The site for the forecasts under `home`.

    `field` is a field file that replaces `league`'s published field, `semifinals` settles a guessed pairing, and
    `with_own` puts the host's own win chances into each forecast as it is loaded.
    """
    app = Flask("tipoff", static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY_BYTES, MAX_FORM_MEMORY_SIZE=MAX_BODY_BYTES)
    app.url_map.converters.update(league=LeagueConverter, college=CollegeConverter)
    fields = {league: field} if field else {}
    app.extensions["shelf"] = Shelf(find_home(home), fields, by_league(semifinals, league), with_own)
    templating.install(app)
    app.extensions["notices"].append(app.extensions["shelf"].notice)
    errors.install(app)
    headers.install(app)
    for section in SECTIONS:
        app.register_blueprint(section.blueprint)
    return app
