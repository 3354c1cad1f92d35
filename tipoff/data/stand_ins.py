"""Teams under a made-up id, because their source's name for them fits no known team, and who they turn out to be."""

import pandas as pd

from tipoff.data.checks import FIRST_MADE_UP_ID
from tipoff.data.tables import Table

TEAM_COLUMNS = ["team_id", "home_id", "away_id"]
AGREEMENT = 0.8  # of a stand-in's games that the other source lists, since a team can play twice in a day


def from_each_side(games: pd.DataFrame) -> pd.DataFrame:
    sides = (["date", "home_id", "away_id"], ["date", "away_id", "home_id"])
    return pd.concat(games[side].set_axis(["date", "team", "opponent"], axis=1) for side in sides)


def real_ids(games: pd.DataFrame, others: pd.DataFrame) -> dict[int, int]:
    """For each stand-in in `games`, the team that `others` has playing the same opponents on the same days."""
    if games.empty or games[["home_id", "away_id"]].max(axis=None) < FIRST_MADE_UP_ID:
        return {}
    stand_ins = from_each_side(games).query("team >= @FIRST_MADE_UP_ID")
    real = from_each_side(others).query("team < @FIRST_MADE_UP_ID")
    both = stand_ins.merge(real, on=["date", "opponent"], suffixes=("", "_real"))
    votes = both.groupby("team")["team_real"].value_counts(normalize=True)
    return {int(stand_in): int(team) for stand_in, team in votes.index[votes >= AGREEMENT]}


def with_real_ids(tables: dict[Table, pd.DataFrame], ids: dict[int, int]) -> dict[Table, pd.DataFrame]:
    changes = dict.fromkeys(TEAM_COLUMNS, ids)
    return {table: rows.replace(changes) for table, rows in tables.items()} if ids else tables
