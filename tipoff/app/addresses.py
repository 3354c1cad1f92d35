"""A game's one address, which outlasts the game."""

import datetime

from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Game
from tipoff.forecast.record import Graded
from tipoff.forecast.remembered import per_forecast
from tipoff.forecast.slate import Schedule


@per_forecast
def schedule(forecast: Forecast) -> Schedule:
    return Schedule(forecast)


def dated_game(forecast: Forecast, a: str, b: str, date: datetime.date) -> Game | Graded | None:
    """The game that a matchup link names by its teams and day, if it is still on the schedule or was played."""
    teams = {forecast.names.find(a), forecast.names.find(b)}
    return next((game for game in schedule(forecast).on([date]) if {game.home_id, game.away_id} == teams), None)


def played_address(forecast: Forecast, a: str, b: str, date: datetime.date) -> str | None:
    game = dated_game(forecast, a, b, date)
    return f"/{forecast.league.code}/games/{game.id}" if isinstance(game, Graded) else None
