"""Telling a conference's tournament from its regular season, by the schedule alone and never by a result."""

from collections import Counter
from statistics import mode

import numpy as np
import pandas as pd

from tipoff.leagues import selection_sunday

TOURNAMENT_DAYS = 18  # before Selection Sunday; the earliest tournament began 17 days before it, in 2021
MARKED_EVENTS = 50  # a source that marks tournaments has marked this many games in November and December
# What counts against a guess at the day a tournament began. A team with one game more or less than the rest costs 1.
NEUTRAL_GAME_COST = 3.0  # for each neutral-site game left in the regular season
ODD_SCHEDULE_COST = 0.9  # conferences nearly always play an even number of games
LOOSE_END_COST = 1.2  # for each tournament game, beyond the final, whose teams never play again


def shared_conference(games: pd.DataFrame, teams: pd.DataFrame) -> pd.Series:
    """The id of the conference that both teams belong to, else NaN."""
    conference = teams.set_index("team_id")["conference_id"].astype(float)
    home = games["home_id"].map(conference)
    return home.where(home.eq(games["away_id"].map(conference)))


def in_tournament_weeks(games: pd.DataFrame) -> pd.Series:
    days_left = (pd.Timestamp(selection_sunday(int(games["season"].iloc[0]))) - games["date"]).dt.days
    return days_left.between(0, TOURNAMENT_DAYS) & ~games["tournament"]


def in_conference_tournament(games: pd.DataFrame, teams: pd.DataFrame) -> pd.Series:
    """Which of one college season's games belong to a conference's tournament.

    The source's own marks decide where it gives them. Otherwise the tournament is the closing run of games that is
    shaped like a knockout and leaves the most even regular season behind it.
    """
    late = in_tournament_weeks(games)
    found = late & games["event"]
    if (games["event"] & ~games["postseason"] & ~late).sum() >= MARKED_EVENTS:
        return found
    conference = shared_conference(games, teams).mask(games["postseason"] & ~late)
    conference = conference.mask(conference.isin(conference[found]))
    columns = [games[name].to_numpy() for name in ("date", "home_id", "away_id", "neutral")]
    in_order, is_late, is_found = np.argsort(columns[0], kind="stable"), late.to_numpy(), found.to_numpy(copy=True)
    for rows in conference.iloc[in_order].pipe(lambda ids: ids.groupby(ids).indices).values():
        rows = in_order[rows]
        days, homes, aways, neutral = (column[rows].tolist() for column in columns)
        first = _first_tournament_game(days, homes, aways, neutral, int(is_late[rows].sum()))
        is_found[rows[first:]] = True
    return pd.Series(is_found, games.index)


def _first_tournament_game(days: list, homes: list[int], aways: list[int], neutral: list[bool], late: int) -> int:
    """Of one conference's games in order, of which the last `late` could be its tournament's."""
    counts = Counter(homes + aways)
    playing_later: set[int] = set()
    loose_ends = neutral_games = 0

    def cost() -> float:
        usual = mode(counts.values())
        uneven = sum(abs(count - usual) for count in counts.values())
        shape = ODD_SCHEDULE_COST * (usual % 2) + LOOSE_END_COST * max(loose_ends - 1, 0)
        return uneven + shape - NEUTRAL_GAME_COST * neutral_games

    costs = {len(days): cost()}
    for game in range(len(days) - 1, len(days) - late - 1, -1):
        pair = {homes[game], aways[game]}
        if pair <= playing_later:  # a loser would have played on
            break
        loose_ends += pair.isdisjoint(playing_later)
        neutral_games += neutral[game]
        playing_later |= pair
        counts.subtract(pair)
        if not game or days[game - 1] != days[game]:
            costs[game] = cost()
    return min(costs, key=costs.__getitem__)
