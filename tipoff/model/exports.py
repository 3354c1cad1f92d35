"""Leak-free features and forecasts as tables, for other people's models."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from tipoff.data.store import Store
from tipoff.data.tables import GAMES
from tipoff.errors import TipoffError
from tipoff.leagues import selection_sunday
from tipoff.model.columns import Columns
from tipoff.model.forecaster import Forecaster
from tipoff.model.history import History
from tipoff.model.pairings import Pairings
from tipoff.model.profiles import describe
from tipoff.model.walk_forward import FACTS

RATES = {
    "two_point": "two-point shots made, per attempt",
    "three_point": "three-point shots made, per attempt",
    "free_throw": "free throws made, per attempt",
    "three_point_rate": "three-point attempts, per field goal attempt",
    "free_throw_rate": "free throw attempts, per field goal attempt",
    "turnovers": "turnovers, per possession",
    "offensive_rebounds": "offensive rebounds, per chance at one",
    "assists": "assists, per field goal made",
    "blocks": "blocks, per two-point attempt faced",
}
FEATURES = {
    "rating": "Margin against an average team on a neutral floor, in points",
    "offense": "Points scored per 100 possessions against an average team",
    "defense": "Points allowed per 100 possessions against an average team",
    "pace": "Possessions in a game with an average team",
    "home_edge": "Points of margin gained by playing at home",
    "lineup": "The part of the rating owed to who is expected to play, in points",
    **{f"own_{name}": f"Its {meaning}, against an average team" for name, meaning in RATES.items()},
    **{f"allowed_{name}": f"An average opponent's {meaning}" for name, meaning in RATES.items()},
    "form": "How far it has lately beaten expectations, in points per 100 possessions",
    "unproven": "The share of its rating that is still its preseason value",
    "rest_days": "Days since its last game, up to 10; 4 for a game with no date",
    "travel_km": "Kilometers from its home state to the venue's; 0 where unknown",
}
USUAL_REST = 4  # days


def readable(side: Columns, model: Forecaster) -> pd.DataFrame:
    """`FEATURES`, each row worked out from that row alone."""
    average = {name: side.get(f"league_{name}", np.zeros_like(values)) for name, values in side.items()}
    columns = describe(side, average, model.stack_margin(Pairings.unscheduled(side, average)), model) | {
        "form": side["form"],
        "unproven": side["unproven"],
        "rest_days": np.exp(side["rest"]).round() if "rest" in side else np.full_like(side["pace"], USUAL_REST),
        "travel_km": 1000 * side.get("travel", 0) ** 2,
    }
    return pd.DataFrame(columns, dtype=float)[list(FEATURES)]


def stack_for(history: History, year: int) -> Forecaster:
    """The first stored season has none to learn from, and so has the plain efficiency ratings."""
    if year not in history.years:
        raise TipoffError(f"The store has no {history.store.league} games from {year}. Scrape that season first.")
    return history.model(year, network=False) if history.before(year) else Forecaster()


def pregame_features(store: Store, seasons: Iterable[int]) -> pd.DataFrame:
    """Each played game between members: its facts, then `home_` and `away_` `FEATURES` as known the day before."""
    history, seasons, parts = History(store), list(seasons), []
    for year in seasons:
        model = stack_for(history, year)
        for games in history.played(year):
            home, away = readable(games.a, model).add_prefix("home_"), readable(games.b, model).add_prefix("away_")
            parts.append(home.join(away).assign(game_id=games.game["id"]))
    if not parts:
        raise TipoffError(f"Those seasons have no played {store.league} games between members.")
    table = store.read(GAMES, seasons)[FACTS].merge(pd.concat(parts), on="game_id")
    return table.sort_values(["date", "game_id"], ignore_index=True)


def selection_sundays(store: Store, seasons: Iterable[int]) -> pd.DataFrame:
    """Each team's `FEATURES` on each Selection Sunday, by a model fitted on earlier seasons."""
    history, parts = History(store), []
    for year in seasons:
        stack, timeline = stack_for(history, year), history.timeline(year, selection_sunday(year))
        parts.append(timeline.season.teams[["team_id"]].assign(season=year).join(readable(timeline.today, stack)))
    return pd.concat(parts, ignore_index=True)
