"""The games that were known to be coming on a given day.

A store that runs past that day also holds games whose teams a later result decided. They are told apart by the shape of
the schedule alone, never by a score or by whether a game has been played, so a replay gives what a live run gave.
"""

from datetime import date

import pandas as pd

from tipoff.leagues import League, selection_sunday

CONFERENCE_TOURNAMENT_DAYS = 18  # before Selection Sunday; the earliest began 17 days before it, in 2021
MARKED_EVENTS = 50  # a source that marks tournaments has marked this many games by December
ROUND_GAP = pd.Timedelta(days=2)  # the most between two rounds of an early-season event
FIRST_NBA_CUP_SEASON = 2024
NBA_CUP_DECEMBER_DAYS = (4, 16)  # the group stage decides every game between these


def known_games(league: League, games: pd.DataFrame, as_of: date) -> pd.DataFrame:
    """Of one season's games, those after `as_of` whose teams were known on that day, with their results blanked."""
    is_later = games["date"] > pd.Timestamp(as_of)
    later = games[is_later & games["status"].ne("off")].sort_values(["date", "game_id"])
    if later.empty:
        return later
    season = int(later["season"].iloc[0])
    gap, after_neutral = previous_games(later)
    if league.college:
        days_left = (pd.Timestamp(selection_sunday(season)) - later["date"]).dt.days
        marked = (games["event"] & ~games["tournament"] & ~is_later).sum() >= MARKED_EVENTS
        selected = as_of >= selection_sunday(season)
        knockout = later["event"] | later["neutral"] | (not marked)
        by_standings = knockout & days_left.between(0, CONFERENCE_TOURNAMENT_DAYS)
        postseason = later["postseason"] | days_left.lt(0)
    else:
        postseason = later["postseason"]
        selected = bool(postseason.all())
        cup_days = later["date"].dt.month.eq(12) & later["date"].dt.day.between(*NBA_CUP_DECEMBER_DAYS)
        by_standings = cup_days & (season >= FIRST_NBA_CUP_SEASON)
    by_standings |= postseason & (not selected)
    by_bracket = postseason | later["event"] | later["neutral"] | (after_neutral & gap.le(ROUND_GAP))

    # No result can come before the next day of play, and none of a bracket's before both teams' next game.
    known = later["date"].eq(later["date"].iloc[0]) | (~by_standings & (~by_bracket | gap.isna()))
    if league.college and not selected:
        known &= ~later["tournament"]
    blank = pd.Series(pd.NA, later.index, dtype="Int16")
    later = later.assign(home_score=blank, away_score=blank, played=False, status="scheduled", overtimes=0)
    return later[known].astype(games.dtypes).reset_index(drop=True)


def previous_games(games: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """For each game, the time since either team's last one here, and whether either's was at a neutral site."""
    sides = games.melt(["date", "neutral"], ["home_id", "away_id"], value_name="team", ignore_index=False)
    sides = sides.reset_index(names="game").sort_values("date", kind="stable")
    before = sides.groupby("team")[["date", "neutral"]].shift()
    gap = (sides["date"] - before["date"]).groupby(sides["game"]).min()
    after_neutral = before["neutral"].eq(True).groupby(sides["game"]).any()
    return gap.reindex(games.index), after_neutral.reindex(games.index)
