"""Telling a whole season from a few games of one."""

import pandas as pd

from tipoff.data.store import Store
from tipoff.data.tables import GAMES, TEAMS

# Games between members, for each member. By then every member has appeared, so one that has not has left.
PLAYED_TO_SETTLE = 3
SCHEDULED_TO_SETTLE = 6
LEAVING_SHARE = 0.02  # of the members; more than have left in any one summer


def fragments(store: Store) -> set[int]:
    """Past seasons of which only stray games are stored, such as an imported page. They cannot rate or list teams."""
    past = store.seasons()[:-1]
    games = store.read(GAMES, past).groupby("season")["played"].sum()
    members = store.read(TEAMS, past).groupby("season")["member"].sum()
    return {season for season in past if games.get(season, 0) < PLAYED_TO_SETTLE * max(members.get(season, 0), 1)}


def has_settled(games: pd.DataFrame, teams: pd.DataFrame, last: pd.DataFrame, released: bool) -> bool:
    """Whether enough of a season is known to say which of the `last` members have left. Schedules come in pieces."""
    members = teams.loc[teams["member"], "team_id"]
    games = games[games["home_id"].isin(members) & games["away_id"].isin(members)]
    if games["played"].sum() >= PLAYED_TO_SETTLE * len(last):
        return True
    absent = ~last["team_id"].isin(pd.concat([games["home_id"], games["away_id"]]))
    return released and (
        absent.sum() <= max(1, LEAVING_SHARE * len(last)) or len(games) >= SCHEDULED_TO_SETTLE * len(last)
    )
