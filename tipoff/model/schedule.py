"""Rest and travel: what the schedule alone says about each side of a game."""

import numpy as np
import pandas as pd

from tipoff.model.geography import distance, locate
from tipoff.model.season import Arrays

FULLY_RESTED = 10  # days
BUSY_DAYS = 5  # a fourth game within this many days of the first


def sides_in_order(games: pd.DataFrame) -> pd.DataFrame:
    """Two rows a game, by date. The index counts the home sides, then the away sides."""
    venue = locate(games["state"])
    hosting = np.concatenate([~games["neutral"], np.zeros(len(games), bool)])
    sides = pd.DataFrame(
        {
            "team": np.concatenate([games["home"], games["away"]]),
            "day": np.tile(games["date"].to_numpy("datetime64[D]").astype(int), 2),
            "hosting": hosting,
            "latitude": np.tile(venue[:, 0], 2),
            "longitude": np.tile(venue[:, 1], 2),
        }
    )
    return sides.sort_values("day", kind="stable")


def latest_homes(sides: pd.DataFrame, homes: np.ndarray) -> pd.DataFrame:
    """Where each side last hosted a game, starting from `homes`, last season's."""
    hosted = sides[["latitude", "longitude"]].where(sides["hosting"], axis=0).groupby(sides["team"]).ffill()
    return hosted.fillna(pd.DataFrame(homes[sides["team"]], hosted.index, hosted.columns))


def closing_homes(games: pd.DataFrame, homes: np.ndarray) -> np.ndarray:
    sides = sides_in_order(games)
    latest = latest_homes(sides, homes).groupby(sides["team"]).last().reindex(range(len(homes))).to_numpy()
    return np.where(np.isnan(latest), homes, latest)


def rest_and_travel(games: pd.DataFrame, homes: np.ndarray) -> tuple[Arrays, Arrays]:
    """For the home sides and the away sides of one season's games, played or not."""
    sides = sides_in_order(games)
    earlier = sides.groupby("team")
    days_off = earlier["day"].diff().fillna(FULLY_RESTED).clip(1, FULLY_RESTED)
    named = {
        "back_to_back": days_off == 1,
        "short_rest": days_off <= 2,
        "rest": np.log(days_off),
        "busy": sides["day"] - earlier["day"].shift(3) <= BUSY_DAYS,
        "was_at_home": earlier["hosting"].shift(fill_value=True),
        "games_played": np.log1p(earlier.cumcount()),
        "travel": np.sqrt(distance(latest_homes(sides, homes).to_numpy(), sides[["latitude", "longitude"]].to_numpy())),
    }
    table = pd.DataFrame(named, sides.index).sort_index().to_numpy(np.float32)
    home, away = ({"rest": half[:, :-1], "travel": half[:, -1]} for half in np.split(table, 2))
    return home, away
