"""Free throws that have been awarded and not yet shot, and what they will do to the lead."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from tipoff.nba.in_game.published import PERIODS

MAKE_RATE = 0.77  # the NBA's, in 2016-2018
# From this team foul of a period on, any foul gives free throws. So does the second in its last two minutes.
PENALTY_FOULS, OVERTIME_PENALTY_FOULS, LATE_PENALTY_FOULS = 5, 4, 2
LATE_SECONDS = 120


def free_throws_owed(plays: pd.DataFrame) -> pd.Series:
    """After each play, up to two: positive for the home team. A play's type does not tell a three-shot foul."""
    kind, side = plays["kind"], plays["side"]
    fouled, by_team = kind.isin(["foul", "shooting_foul"]), [plays["game_id"], plays["period"], side]
    limit = np.where(plays["period"] > PERIODS, OVERTIME_PENALTY_FOULS, PENALTY_FOULS)
    late_fouls = (fouled & (plays["clock"] <= LATE_SECONDS)).groupby(by_team).cumsum()
    in_penalty = (fouled.groupby(by_team).cumsum() >= limit) | (late_fouls >= LATE_PENALTY_FOULS)
    before = plays[["points", "clock", "side"]].shift()
    and_one = (before["points"] > 1) & (before["clock"] == plays["clock"]) & (before["side"] == -side)
    owed = np.select(
        [
            kind == "shooting_foul",
            (kind == "foul") & in_penalty,
            kind == "technical_foul",
            kind == "free_throw",
            kind.isin(["other", "timeout", "substitution", "offensive_rebound"]),
        ],
        [-side * (2 - and_one), -side * 2, -side, side, np.nan],
        0,
    )
    return pd.Series(owed, plays.index).groupby(plays["game_id"]).ffill().fillna(0)


def after_free_throws(value: Callable[[np.ndarray], np.ndarray], lead: np.ndarray, owed: np.ndarray) -> np.ndarray:
    """The mean of `value(lead)` over the ways in which the owed free throws can fall."""
    first, second = (np.float32(MAKE_RATE) * (np.abs(owed) > shot) for shot in (0, 1))
    neither, both = (1 - first) * (1 - second), first * second
    return neither * value(lead) + (1 - neither - both) * value(lead + np.sign(owed)) + both * value(lead + owed)
