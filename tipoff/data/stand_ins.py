"""Teams under a made-up id, because their source's name for them fits no known team, and who they turn out to be."""

import pandas as pd

from tipoff.data.checks import FIRST_MADE_UP_ID
from tipoff.data.tables import Table

TEAM_COLUMNS = ["team_id", "home_id", "away_id"]
SIDES = (["home_id", "away_id", "home_score", "away_score"], ["away_id", "home_id", "away_score", "home_score"])
# What two sources' accounts of a game share, and the votes that it gives. Other games have the same score by chance.
CLUES = ((["date", "opponent"], 3), (["date", "scored", "allowed"], 1))
ENOUGH_VOTES = 3


def from_each_side(games: pd.DataFrame) -> pd.DataFrame:
    columns = ["date", "team", "opponent", "scored", "allowed"]
    return pd.concat(games[["date", *side]].set_axis(columns, axis=1) for side in SIDES)


def real_ids(games: pd.DataFrame, others: pd.DataFrame) -> dict[int, int]:
    """For each stand-in in `games`, the team that plays its games in `others` and is not in `games` itself."""
    if games.empty or games[["home_id", "away_id"]].to_numpy().max() < FIRST_MADE_UP_ID:
        return {}
    ours, theirs = from_each_side(games), from_each_side(others)
    stand_ins = ours[ours["team"] >= FIRST_MADE_UP_ID]
    unnamed = theirs[theirs["team"].lt(FIRST_MADE_UP_ID) & ~theirs["team"].isin(ours["team"])]
    ballots = pd.concat(
        stand_ins.merge(unnamed.dropna(subset=clue), on=clue, suffixes=("", "_real")).assign(votes=votes)
        for clue, votes in CLUES
    )
    tally = ballots.groupby(["team", "team_real"], as_index=False)[["votes"]].sum().sort_values("votes")
    tally = tally[
        tally["votes"].ge(ENOUGH_VOTES) & tally["votes"].gt(tally.groupby("team")["votes"].transform("sum") / 2)
    ]
    tally = tally.drop_duplicates("team_real", keep="last")
    return dict(zip(tally["team"].tolist(), tally["team_real"].tolist(), strict=True))


def with_real_ids(tables: dict[Table, pd.DataFrame], ids: dict[int, int]) -> dict[Table, pd.DataFrame]:
    changes = dict.fromkeys(TEAM_COLUMNS, ids)
    return {table: rows.replace(changes) for table, rows in tables.items()} if ids else tables
