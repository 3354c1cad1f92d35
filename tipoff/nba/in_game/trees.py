"""The in-game model's view before tip-off: boosted trees over team ratings, rest, and who is expected to play."""

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from tipoff.data.store import Store
from tipoff.model.columns import matrix
from tipoff.model.features import margin_terms, plain_margin
from tipoff.model.history import History
from tipoff.model.pairings import Pairings
from tipoff.model.season import with_positions
from tipoff.model.stack import ungrouped
from tipoff.model.training import can_train

TREE_SEASONS = 3
FEWEST_GAMES = 500  # with fewer, the ratings answer alone
# Many shallow trees, each on a few columns: three seasons hold little that the ratings have missed.
TREES = {"max_iter": 150, "learning_rate": 0.02, "max_depth": 2, "min_samples_leaf": 100, "max_features": 0.2}


def columns(pairs: Pairings) -> np.ndarray:
    return np.nan_to_num(matrix(ungrouped(margin_terms(pairs))))


def boosted(known: Pairings, pairs: Pairings) -> np.ndarray:
    from sklearn.ensemble import HistGradientBoostingRegressor

    with threadpool_limits(1, "openmp"):
        trees = HistGradientBoostingRegressor(**TREES, early_stopping=False, random_state=0)
        trees.fit(columns(known), known.game["margin"] - plain_margin(known))
        return plain_margin(pairs) + trees.predict(columns(pairs))


def pregame_margins(store: Store, year: int, games: pd.DataFrame) -> np.ndarray:
    """The expected home margin of rows of the games table, each from earlier days only; NaN for unknown teams.

    The trees take a second to fit, so they are fitted afresh on the seasons before `year` and never stored. Without
    the training libraries the default model's stack stands in for them.
    """
    if year not in store.seasons():
        return np.full(len(games), np.nan)
    history = History(store)
    timeline = history.timeline(year)
    season = timeline.season
    # Rest depends on the season's other games, among which these may or may not be.
    schedule = pd.concat([with_positions(games, season.teams), season.games], ignore_index=True)
    schedule = schedule.drop_duplicates(["date", "home_id", "away_id"]).sort_values("date", ignore_index=True)
    pairs = timeline.pairings(schedule, season.steps_before(schedule["date"]))
    margins = plain_margin(pairs)
    # The first stored season has no preseason ratings to learn from.
    earlier = list(history.played(*history.before(year)[1:][-TREE_SEASONS:]))
    if len(pairs) and sum(map(len, earlier)) >= FEWEST_GAMES:
        if can_train():
            margins = boosted(Pairings.join(earlier), pairs)
        else:
            margins = history.model(year, network=False).predict(pairs)["margin"].to_numpy()
    return pd.Series(margins, pairs.game["id"]).reindex(games["game_id"]).to_numpy(float)
