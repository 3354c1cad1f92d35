"""The soccer tables, and what is read straight off a match."""

import numpy as np
import pandas as pd

from tipoff import clock
from tipoff.data.tables import table
from tipoff.odds import fair_chances
from tipoff.soccer.published import OUTCOMES

OPENING = [f"open_{outcome}" for outcome in OUTCOMES]
CLOSING = [f"close_{outcome}" for outcome in OUTCOMES]
CHANCES = [f"p_{outcome}" for outcome in OUTCOMES]
GOALS = ["home_goals", "away_goals"]
CLUBS = ["home_club", "away_club"]
KEY = ["date", *CLUBS]

MATCHES = table(
    "matches",
    KEY,
    {
        "date": "datetime64[ms]",
        "country": "str",
        "league": "str",
        "home": "str",  # as the first file to bring the match spelled it
        "away": "str",
        **dict.fromkeys(CLUBS, "str"),  # country/name, the same for every spelling
        **dict.fromkeys(GOALS, "float64"),  # missing until played
        **dict.fromkeys(OPENING, "float64"),  # decimal odds
        "open_source": "str",  # pinnacle, average, or empty without odds
        **dict.fromkeys(CLOSING, "float64"),
        "close_source": "str",
    },
)


def is_played(matches: pd.DataFrame) -> pd.Series:
    return matches["home_goals"].notna()


def is_premature(matches: pd.DataFrame) -> pd.Series:
    """Results dated after today, which must be wrongly dated."""
    return is_played(matches) & matches["date"].gt(pd.Timestamp(clock.today()))


def is_priced(matches: pd.DataFrame) -> pd.Series:
    return matches["open_home"].notna()


def goal_margin(matches: pd.DataFrame) -> np.ndarray:
    return (matches["home_goals"] - matches["away_goals"]).to_numpy()


def happened(matches: pd.DataFrame) -> np.ndarray:
    """A row a match, with 1 under the outcome that happened and 0 under the others."""
    return (np.sign(goal_margin(matches))[:, None] == [1, 0, -1]).astype(float)


def market_chances(matches: pd.DataFrame, odds: list[str]) -> np.ndarray:
    """The chances that the `OPENING` or `CLOSING` odds imply once the margin is removed."""
    return np.column_stack(fair_chances(*matches[odds].to_numpy().T))


def final_chances(matches: pd.DataFrame) -> np.ndarray:
    """The market's last word: the closing chances, else the opening ones."""
    closing = market_chances(matches, CLOSING)
    return np.where(np.isnan(closing), market_chances(matches, OPENING), closing)


def day_numbers(matches: pd.DataFrame) -> np.ndarray:
    return matches["date"].to_numpy().astype("datetime64[D]").astype(int)


def club_numbers(matches: pd.DataFrame) -> np.ndarray:
    """Two rows of small integers: the home clubs and the away clubs."""
    return pd.factorize(pd.concat([matches[side] for side in CLUBS]))[0].reshape(2, -1)
