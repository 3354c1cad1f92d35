"""A game's one address, which outlasts the game."""

import datetime

from tipoff.app.published import per_forecast
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.record import Graded
from tipoff.forecast.slate import Schedule


@per_forecast
def schedule(forecast: Forecast) -> Schedule:
    return Schedule(forecast)


def game_address(forecast: Forecast, game_id: int) -> str:
    return f"/{forecast.league.code}/games/{game_id}"


def played_address(forecast: Forecast, a: str, b: str, date: datetime.date | None) -> str | None:
    """Where a preview that names its game by teams and day leads, once that game has been played."""
    teams = {forecast.names.find(a), forecast.names.find(b)} if date else set()
    for game in schedule(forecast).on([date] if date else []):
        if isinstance(game, Graded) and {game.home_id, game.away_id} == teams:
            return game_address(forecast, game.id)
    return None
