"""The models that a backtest can measure, by name."""

from collections.abc import Iterable

import pandas as pd

from tipoff.data.store import Store
from tipoff.data.tables import GAMES, LINES
from tipoff.errors import TipoffError
from tipoff.evaluate.grading import with_lines
from tipoff.leagues import find_league, selection_sunday
from tipoff.model.market import Market, first_round_ids
from tipoff.model.walk_forward import beside_results, walk_forward
from tipoff.nba.completion.scores import SOLVERS, complete_season

# `stack` leaves out the network and `teams-only` the players' box scores, to show what each adds.
MODELS = ["default", "market", "stack", "teams-only", *SOLVERS]
SAID = ["game_id", "margin", "total", "margin_sd", "total_sd"]


def past_forecasts(
    store: Store,
    seasons: Iterable[int],
    model: str = "default",
    tournament: bool = False,
    lines: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """The named model's forecast of each played game, as it would have been made.

    The market model learns from `lines`, rows of the LINES table, as well as from those stored.
    """
    if model not in MODELS:
        raise TipoffError(f"There is no model {model!r}. The models are {', '.join(MODELS)}.")
    if tournament and not find_league(store.league).college:
        raise TipoffError("Only the college leagues have a tournament.")
    if model == "market":
        known = pd.concat([lines, store.read(LINES)]).drop_duplicates("game_id")
        return market_forecasts(store, list(seasons), tournament, known)
    if model not in SOLVERS:
        return walk_forward(store, seasons, model, tournament)
    seasons = list(seasons)
    frozen_on = {year: selection_sunday(year) if tournament else None for year in seasons}
    forecasts = pd.concat(complete_season(store, year, model, frozen_on=day) for year, day in frozen_on.items())
    return beside_results(store, seasons, forecasts)


def market_forecasts(store: Store, seasons: list[int], tournament: bool, lines: pd.DataFrame) -> pd.DataFrame:
    daily = with_lines(walk_forward(store, seasons), lines)
    if not tournament:
        return beside_results(store, seasons, with_market_model(store.league, daily)[SAID])
    frozen, parts = with_lines(walk_forward(store, seasons, tournament=True), lines), []
    for year in seasons:
        games = daily[daily["season"] == year]
        market = Market(store.league, teams_in(games))
        market.follow(games[games["date"] <= pd.Timestamp(selection_sunday(year))])
        market.see_lines(frozen[frozen["game_id"].isin(first_round_ids(store.read(GAMES, [year]), year))])
        parts.append(market.corrected(frozen[frozen["season"] == year]))
    return beside_results(store, seasons, pd.concat(parts)[SAID])


def with_market_model(league: str, games: pd.DataFrame) -> pd.DataFrame:
    """Day-ahead forecasts beside their lines, with each margin and total moved by the lines of earlier days."""
    return pd.concat(Market(league, teams_in(season)).follow(season) for _, season in games.groupby("season"))


def teams_in(games: pd.DataFrame) -> list[int]:
    return sorted({*games["home_id"], *games["away_id"]})
