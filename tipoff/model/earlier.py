"""The one lookup of a team's earlier games, since that is where a forecast could come to see its own day."""

import numpy as np


def earlier_games(team: np.ndarray, day: np.ndarray, played: np.ndarray, count: int) -> np.ndarray:
    """For each row (one team in one game), the rows of that team's last `count` played games on earlier days.

    Newest first, and -1 where there are no more.
    """
    span = day.max(initial=0) + 1  # days are counted from any date before the first
    stamps = team * span + day
    rows = np.flatnonzero(played)
    rows = rows[np.argsort(stamps[rows], kind="stable")]
    positions = np.searchsorted(stamps[rows], stamps)[:, None] - np.arange(1, count + 1)
    same_team = positions >= np.searchsorted(stamps[rows], team * span)[:, None]
    return np.append(rows, -1)[np.where(same_team, positions, -1)]


def look_up(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The values at rows from `earlier_games`, NaN where there was no game."""
    return np.append(values, np.nan).astype("float32")[rows]
