"""Forecasts of past games as they would have been made: by a model fitted on earlier seasons, from earlier days."""

from collections.abc import Iterable

import pandas as pd

from tipoff.data.store import Store
from tipoff.data.tables import GAMES
from tipoff.errors import TipoffError
from tipoff.forecast.matchup import win_chance
from tipoff.model.forecaster import fit
from tipoff.model.history import History, training_games
from tipoff.model.settings import Settings, stored_settings

FACTS = [
    "game_id", "season", "date", "home_id", "away_id", "neutral", "postseason", "tournament",
    "home_score", "away_score",
]  # fmt: skip


def forecast_season(history: History, year: int, network: bool, tournament: bool) -> pd.DataFrame:
    earlier = history.before(year + 1)[:-1]
    if year not in history.seasons:
        raise TipoffError(
            f"The store has no played {history.store.league} games from {year}. Scrape that season first."
        )
    if not earlier:
        raise TipoffError(f"{year} is the first stored season, so there is no earlier one to learn from.")
    model = fit(training_games([past.played for past in earlier]), history.settings, network)
    season = history.seasons[year]
    # A bracket or Kaggle entry is filled before the later rounds' days and places are known.
    return model.predict(season.frozen, scheduled=False) if tournament else model.predict(season.played)


def walk_forward(
    store: Store,
    seasons: Iterable[int],
    model: str = "default",
    tournament: bool = False,
    settings: Settings | None = None,
) -> pd.DataFrame:
    """A row for each played game between members. With `tournament`, those after Selection Sunday, frozen on it."""
    seasons, player_boxes = list(seasons), model != "teams-only"
    history = History(store, settings or stored_settings(store), player_boxes and not settings, player_boxes)
    forecasts = pd.concat(forecast_season(history, year, model != "stack", tournament) for year in seasons)
    return beside_results(store, seasons, forecasts)


def beside_results(store: Store, seasons: Iterable[int], forecasts: pd.DataFrame) -> pd.DataFrame:
    """Forecasts by game id, with each game's facts and the home team's chance."""
    games = store.read(GAMES, seasons)[FACTS].merge(forecasts, on="game_id")
    games["p_home"] = games["margin"].combine(games["margin_sd"], win_chance)
    return games.sort_values(["date", "game_id"], ignore_index=True)
