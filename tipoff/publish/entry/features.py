"""Each team's pre-tournament features under Kaggle's ids, for an entrant's own model."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from tipoff.data.export import with_names
from tipoff.data.store import Store
from tipoff.errors import TipoffError
from tipoff.kaggle.folder import PREFIXES, KaggleLeague
from tipoff.model.exports import FEATURES, selection_sundays
from tipoff.model.history import History
from tipoff.scraper.kaggle_teams import KaggleTeams

OF_A_GAME = ("rest_days", "travel_km")  # not of a team


def team_features(store: Store, seasons: Collection[int] | None = None, kaggle: Path | None = None) -> pd.DataFrame:
    """A row for each team on each Selection Sunday, or on the latest day before one. `kaggle` adds `TeamID`."""
    years = [year for year in History(store).years if seasons is None or year in seasons]
    if not years:
        raise TipoffError(
            f"The store has no {store.league} games{' in those seasons' * bool(seasons)}. "
            f"Run: tipoff scrape, or tipoff import {kaggle or 'FOLDER'}"
        )
    rows = with_names(store, selection_sundays(store, years))
    keys = ["season", "team_id", "team"]
    if kaggle:
        ids = KaggleTeams(store, KaggleLeague(kaggle, store.league)).ids
        rows = rows.merge(pd.DataFrame({"TeamID": ids.index, "team_id": ids.to_numpy()}))
        keys.insert(1, "TeamID")
    return rows[[*keys, *(name for name in FEATURES if name not in OF_A_GAME)]].sort_values(keys, ignore_index=True)


def kaggle_features(home: Path, folder: Path, seasons: Collection[int] | None) -> pd.DataFrame:
    """Both leagues, where the download and the store have them."""
    stores = [Store(home, league) for league in PREFIXES if KaggleLeague(folder, league).has("Teams")]
    stores = [store for store in stores if store.seasons()] or stores
    rows = pd.concat(team_features(store, seasons, folder).assign(league=store.league) for store in stores)
    return rows.rename(columns={"season": "Season"})
