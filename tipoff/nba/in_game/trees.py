"""The in-game model's view before tip-off: boosted trees over team ratings, rest, and who is expected to play."""

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor
from threadpoolctl import threadpool_limits

from tipoff.data.store import Store
from tipoff.model.columns import matrix
from tipoff.model.features import margin_terms, plain_margin
from tipoff.model.history import History
from tipoff.model.pairings import Pairings
from tipoff.model.season import read_season, with_positions
from tipoff.model.settings import stored_settings
from tipoff.model.stack import ungrouped
from tipoff.model.timeline import replay

TREE_SEASONS = 3
FEWEST_GAMES = 500  # with fewer, the ratings answer alone
# Many shallow trees, each on a few columns: three seasons hold little that the ratings have missed.
TREES = {"max_iter": 150, "learning_rate": 0.02, "max_depth": 2, "min_samples_leaf": 100, "max_features": 0.2}


def columns(pairs: Pairings) -> np.ndarray:
    return np.nan_to_num(matrix(ungrouped(margin_terms(pairs))))


def pregame_margins(store: Store, year: int, games: pd.DataFrame) -> np.ndarray:
    """The expected home margin of rows of the games table, each from earlier days only; NaN for unknown teams.

    The trees take a second to fit, so they are fitted afresh on the seasons before `year` and never stored.
    """
    if year not in store.seasons():
        return np.full(len(games), np.nan)
    settings = stored_settings(store)
    history = History(store, settings).before(year)
    # The first stored season has no pre-season ratings to learn from.
    earlier, last = [past.played for past in history[1:][-TREE_SEASONS:]], history[-1].closing if history else {}
    season = read_season(store, year)
    # Rest depends on the season's other games, among which these may or may not be.
    schedule = pd.concat([with_positions(games, season.teams), season.games], ignore_index=True)
    schedule = schedule.drop_duplicates(["date", "home_id", "away_id"]).sort_values("date", ignore_index=True)
    pairs = replay(season, last, settings).pairings(schedule, season.steps_before(schedule["date"]))
    margins = plain_margin(pairs)
    if len(pairs) and sum(map(len, earlier)) >= FEWEST_GAMES:
        known = Pairings.join(earlier)
        with threadpool_limits(1, "openmp"):
            trees = HistGradientBoostingRegressor(**TREES, early_stopping=False, random_state=0)
            trees.fit(columns(known), known.game["margin"] - plain_margin(known))
            margins = margins + trees.predict(columns(pairs))
    return pd.Series(margins, pairs.game["id"]).reindex(games["game_id"]).to_numpy(float)
