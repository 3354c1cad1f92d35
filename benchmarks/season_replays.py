"""Past seasons as they were published on chosen days, and what then happened."""

import datetime
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import SHARED_DATA
from tipoff.data.store import Store
from tipoff.data.tables import GAMES
from tipoff.forecast.files import read_dictionary, write_published
from tipoff.forecast.forecast import Forecast
from tipoff.publish.dictionary import modeled
from tipoff.publish.season.schedule import Games
from tipoff.publish.season.unlisted import season_games

KAGGLE_LETTERS = {"mbb": "M", "wbb": "W"}
OUT = 17  # the seed of a team with no bid


def replayed(store: Store, day: datetime.date) -> Forecast:
    """Without its outlook. Made once and kept under the home's `replays`. Delete those after changing the model."""
    path = Path(store.home, "replays", f"{store.league}-{day}.json.gz")
    if not path.exists():
        write_published(path, modeled(store, day, None, False))
    return Forecast(read_dictionary(path))


def games_of(store: Store, forecast: Forecast) -> Games:
    return season_games(forecast, store.read(GAMES, [forecast.season]))[0]


@cache
def kaggle(league: str, name: str) -> pd.DataFrame:
    """One of Kaggle's tables, with ESPN's team ids."""
    table = pd.read_csv(SHARED_DATA / "kaggle" / f"{KAGGLE_LETTERS[league]}{name}.csv")
    ids = pd.read_csv(SHARED_DATA / "reference" / "kaggle_espn_ids.csv").set_index("TeamID")["espn_id"]
    return table.assign(**{column: table[column].map(ids) for column in table if column.endswith("TeamID")})


def real_seeds(forecast: Forecast) -> np.ndarray:
    """In the order of the forecast's teams."""
    field = kaggle(forecast.league.code, "NCAATourneySeeds").query(f"Season == {forecast.season}")
    seeds = dict(zip(field["TeamID"], field["Seed"].str[1:3].astype(int), strict=True))
    return np.array([seeds.get(team.id, OUT) for team in forecast.teams])
