"""Forecasts of past games as they would have been made: by a model fitted on earlier seasons, from earlier days."""

from collections.abc import Iterable

import pandas as pd

from tipoff.data.store import Store
from tipoff.data.tables import GAMES
from tipoff.errors import TipoffError
from tipoff.forecast.margins import SHAPES
from tipoff.leagues import selection_sunday
from tipoff.model.history import History
from tipoff.model.settings import Settings

FACTS = [
    "game_id", "season", "date", "home_id", "away_id", "neutral", "postseason", "tournament",
    "home_score", "away_score",
]  # fmt: skip


def forecast_season(history: History, year: int, network: bool, tournament: bool) -> pd.DataFrame:
    if (games := next(history.played(year), None)) is None:
        raise TipoffError(
            f"The store has no played {history.store.league} games from {year}. Scrape that season first."
        )
    if not history.before(year):
        raise TipoffError(f"{year} is the first stored season, so there is no earlier one to learn from.")
    if tournament:
        games = history.timeline(year).after(selection_sunday(year))
    # A bracket or Kaggle entry is filled before the later rounds' days and places are known.
    return history.model(year, network).predict(games, scheduled=not tournament)


def walk_forward(
    store: Store,
    seasons: Iterable[int],
    model: str = "default",
    tournament: bool = False,
    settings: Settings | None = None,
) -> pd.DataFrame:
    """A row for each played game between members. With `tournament`, those after Selection Sunday, frozen on it."""
    seasons, history = list(seasons), History(store, settings, player_boxes=model != "teams-only")
    forecasts = pd.concat(forecast_season(history, year, model != "stack", tournament) for year in seasons)
    return beside_results(store, seasons, forecasts)


def beside_results(store: Store, seasons: Iterable[int], forecasts: pd.DataFrame) -> pd.DataFrame:
    """Forecasts by game id, with each game's facts and the home team's chance."""
    games = store.read(GAMES, seasons)[FACTS].merge(forecasts, on="game_id")
    games["p_home"] = SHAPES[store.league].win_chance(games["margin"].to_numpy(), games["margin_sd"].to_numpy())
    return games.sort_values(["date", "game_id"], ignore_index=True)
