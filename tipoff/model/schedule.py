"""Rest and travel: what the schedule alone says about each side of a game."""

import numpy as np
import pandas as pd

from tipoff.model.columns import Columns
from tipoff.model.earlier import earlier_games, look_up
from tipoff.model.geography import distance, locate

FULLY_RESTED = 10  # days
BUSY_DAYS = 5  # a fourth game within this many days of the first
REST = ["back_to_back", "short_rest", "rest", "busy", "was_at_home"]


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


def rest_and_travel(games: pd.DataFrame, homes: np.ndarray) -> tuple[Columns, Columns]:
    """For the home sides and the away sides of one season's games, played or not.

    back_to_back, short_rest  1 when the last game was a day ago; at most two days ago
    rest                      the log of the days since it, up to `FULLY_RESTED`
    busy, was_at_home         1 for a fourth game in `BUSY_DAYS`; when the team hosted its last game, or has had none
    games_played              the log of one more than the games so far
    travel                    the square root of the thousands of kilometers from home
    """
    sides = sides_in_order(games)
    team, day = sides["team"].to_numpy(), sides["day"].to_numpy()
    last, _, third_last = earlier_games(team, day, np.ones(len(day), bool), 3).T
    days_off = np.fmin(day - look_up(day, last), FULLY_RESTED)
    columns = {
        "back_to_back": days_off == 1,
        "short_rest": days_off <= 2,
        "rest": np.log(days_off),
        "busy": day - look_up(day, third_last) <= BUSY_DAYS,
        "was_at_home": look_up(sides["hosting"].to_numpy(), last) != 0,
        "games_played": np.log1p(sides.groupby("team").cumcount().to_numpy()),
        "travel": np.sqrt(distance(latest_homes(sides, homes).to_numpy(), sides[["latitude", "longitude"]].to_numpy())),
    }
    home, away = (
        {name: values[rows].astype(np.float32) for name, values in columns.items()}
        for rows in np.split(np.argsort(sides.index), 2)
    )
    return home, away
