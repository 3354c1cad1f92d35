"""Free throws that have been awarded and not yet shot, and what they will do to the lead."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from tipoff.nba.in_game.published import PERIODS

MAKE_RATE = 0.77  # the NBA's, in 2016-2018
# From this team foul of a period on, any foul gives free throws. So does the second in its last two minutes.
PENALTY_FOULS, OVERTIME_PENALTY_FOULS, LATE_PENALTY_FOULS = 5, 4, 2
LATE_SECONDS = 120
# A foul's type does not tell two shots from three. Down by three on the last possession, it is three this often.
THIRD_SHOT, LAST_POSSESSION_SECONDS = 0.65, 10


def free_throws_owed(plays: pd.DataFrame) -> pd.Series:
    """After each play: positive for the home team. A fraction is the chance of one more."""
    kind, side = plays["kind"], plays["side"]
    fouled, by_team = kind.isin(["foul", "shooting_foul"]), [plays["game_id"], plays["period"], side]
    limit = np.where(plays["period"] > PERIODS, OVERTIME_PENALTY_FOULS, PENALTY_FOULS)
    late_fouls = (fouled & (plays["clock"] <= LATE_SECONDS)).groupby(by_team).cumsum()
    in_penalty = (fouled.groupby(by_team).cumsum() >= limit) | (late_fouls >= LATE_PENALTY_FOULS)
    before = plays[["points", "clock", "side"]].shift()
    and_one = (before["points"] > 1) & (before["clock"] == plays["clock"]) & (before["side"] == -side)
    ending = (plays["period"] >= PERIODS) & (plays["clock"] <= LAST_POSSESSION_SECONDS)
    needs_three = ending & (side * (plays["home_score"] - plays["away_score"]) == 3)
    owed = np.select(
        [
            kind == "shooting_foul",
            (kind == "foul") & in_penalty,
            kind == "technical_foul",
            kind == "first_of_three",
            kind == "free_throw",
            kind.isin(["other", "timeout", "substitution", "offensive_rebound"]),
        ],
        [-side * np.where(and_one, 1, 2 + THIRD_SHOT * needs_three), -side * 2, -side, side * 2, side, np.nan],
        0,
    )
    return pd.Series(owed, plays.index).groupby(plays["game_id"]).ffill().fillna(0)


def after_free_throws(value: Callable[[np.ndarray], np.ndarray], lead: np.ndarray, owed: np.ndarray) -> np.ndarray:
    """The mean of `value(lead)` over the ways in which the owed free throws can fall."""
    made = [np.ones_like(lead)]  # the chance of each number of points
    for shot in range(3):
        makes = np.float32(MAKE_RATE) * (np.abs(owed) - shot).clip(0, 1)
        made = [missed * (1 - makes) + scored * makes for missed, scored in zip([*made, 0], [0, *made], strict=True)]
    return np.sum([chance * value(lead + points * np.sign(owed)) for points, chance in enumerate(made)], axis=0)
