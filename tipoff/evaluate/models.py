"""The models that a backtest can measure, by name."""

from collections.abc import Iterable

import pandas as pd

from tipoff.data.store import Store
from tipoff.data.tables import GAMES, LINES
from tipoff.errors import TipoffError
from tipoff.evaluate.grading import with_lines
from tipoff.leagues import find_league, selection_sunday
from tipoff.model.history import History
from tipoff.model.market import Market, first_round_ids, gap_settings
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
    parts = []
    for year in seasons:
        games = with_lines(walk_forward(store, [year]), lines)
        market = opening_market(store, year, teams_in(games), lines)
        if tournament:
            frozen = with_lines(walk_forward(store, [year], tournament=True), lines)
            market.follow(games[games["date"] <= pd.Timestamp(selection_sunday(year))])
            market.see_lines(frozen[frozen["game_id"].isin(first_round_ids(store.read(GAMES, [year]), year))])
        parts.append(market.corrected(frozen) if tournament else market.follow(games))
    return beside_results(store, seasons, pd.concat(parts)[SAID])


def opening_market(store: Store, year: int, team_ids: list[int], lines: pd.DataFrame) -> Market:
    """Before a season's first game: with what the season before's lines taught, where that season can be forecast."""
    earlier, last_season = History(store).before(year), None
    if gap_settings(store.league)[0].carried and year - 1 in earlier[1:] and lines["season"].eq(year - 1).any():
        games = with_lines(walk_forward(store, [year - 1]), lines)
        last_season = Market(store.league, teams_in(games))
        last_season.follow(games)
    return Market(store.league, team_ids, last_season)


def teams_in(games: pd.DataFrame) -> list[int]:
    return sorted({*games["home_id"], *games["away_id"]})
