"""The models that a backtest can measure, by name."""

from collections.abc import Iterable

import pandas as pd

from tipoff.data.store import Store
from tipoff.errors import TipoffError
from tipoff.leagues import find_league, selection_sunday
from tipoff.model.walk_forward import beside_results, walk_forward
from tipoff.nba.completion.scores import SOLVERS, complete_season

# `stack` leaves out the network and `teams-only` the players' box scores, to show what each adds.
MODELS = ["default", "stack", "teams-only", *SOLVERS]


def past_forecasts(
    store: Store, seasons: Iterable[int], model: str = "default", tournament: bool = False
) -> pd.DataFrame:
    """The named model's forecast of each played game, as it would have been made."""
    if model not in MODELS:
        raise TipoffError(f"There is no model {model!r}. The models are {', '.join(MODELS)}.")
    if tournament and not find_league(store.league).college:
        raise TipoffError("Only the college leagues have a tournament.")
    if model not in SOLVERS:
        return walk_forward(store, seasons, model, tournament)
    seasons = list(seasons)
    frozen_on = {year: selection_sunday(year) if tournament else None for year in seasons}
    forecasts = pd.concat(complete_season(store, year, model, frozen_on=day) for year, day in frozen_on.items())
    return beside_results(store, seasons, forecasts)
