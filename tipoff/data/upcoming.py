"""The games that were known to be coming on a given day.

A store that runs past that day also holds games whose teams a later result decided. They are told apart by the shape of
the schedule alone, never by a score or by whether a game has been played, so a replay gives what a live run gave.
"""

from datetime import date

import pandas as pd

from tipoff.data.conference_games import in_conference_tournament, in_tournament_weeks, shared_conference
from tipoff.leagues import League, selection_sunday

ROUND_GAP = pd.Timedelta(days=2)  # the most between two rounds of an early-season event at one site
EVENT_GAP = pd.Timedelta(days=10)  # and of one that moves between sites
EVENT_MONTHS = (11, 12)
FIRST_NBA_CUP_SEASON = 2024
NBA_CUP_DECEMBER_DAYS = (4, 16)  # the group stage decides every game between these


def known_games(league: League, games: pd.DataFrame, as_of: date, teams: pd.DataFrame | None = None) -> pd.DataFrame:
    """Of one season's games, those to come on `as_of` whose teams were known that day, with their results blanked.

    Without the season's `teams`, any college game of the last weeks may be a conference tournament's, and is held back.
    """
    if games.empty:
        return games
    season = int(games["season"].iloc[0])
    if league.college:
        knockout = in_tournament_weeks(games) if teams is None else in_conference_tournament(games, teams)
    else:
        knockout = games["postseason"]
    later = _still_to_come(league, games, as_of, knockout)
    if later.empty:
        return later
    knockout = knockout[later.index]
    gap, after_neutral = previous_games(later)
    if league.college:
        selected = as_of >= selection_sunday(season)
        postseason = later["postseason"] & ~knockout | later["date"].gt(pd.Timestamp(selection_sunday(season)))
        by_standings = knockout
        if teams is not None:
            conference = shared_conference(later, teams)
            by_standings = knockout & conference.isin(conference[~knockout & ~postseason].dropna())
        early_event = later["date"].dt.month.isin(EVENT_MONTHS) & _may_be_a_later_round(later, gap, after_neutral)
        by_bracket = postseason | knockout | early_event
    else:
        by_bracket = postseason = knockout
        selected = bool(postseason.all())
        cup_days = later["date"].dt.month.eq(12) & later["date"].dt.day.between(*NBA_CUP_DECEMBER_DAYS)
        by_standings = cup_days & (season >= FIRST_NBA_CUP_SEASON)
    by_standings = by_standings | postseason & (not selected)

    # No result can come before the next day of play, and none of a bracket's before both teams' next game.
    known = later["date"].eq(later["date"].iloc[0]) | (~by_standings & (~by_bracket | gap.isna()))
    if league.college and not selected:
        known &= ~postseason
    blank = pd.Series(pd.NA, later.index, dtype="Int16")
    later = later.assign(home_score=blank, away_score=blank, played=False, status="scheduled", overtimes=0)
    return later[known].astype(games.dtypes).reset_index(drop=True)


def _still_to_come(league: League, games: pd.DataFrame, as_of: date, knockout: pd.Series) -> pd.DataFrame:
    """A live store's cancellations are known. A replay cannot tell when they came, so takes them for later news."""
    is_later = games["date"] > pd.Timestamp(as_of)
    to_come = is_later | (games["date"].eq(pd.Timestamp(as_of)) & games["status"].eq("scheduled"))
    later = games[to_come].sort_values(["date", "game_id"])
    off = later["status"].eq("off")
    if not games["played"][is_later].any():
        return later[~off]
    regular = ~knockout[later.index] & ~later["postseason"]
    # A college team hosts another once a season, so a second listing makes up for the first.
    times_off = (off & regular).groupby([later["home_id"], later["away_id"]]).cumsum()
    made_up = regular & times_off.gt(off) & league.college
    return later[~made_up & (regular | ~off)]


def _may_be_a_later_round(games: pd.DataFrame, gap: pd.Series, after_neutral: pd.Series) -> pd.Series:
    in_event = games["event"] | games["neutral"]
    event_gap = previous_games(games[in_event])[0].reindex(games.index)
    return (gap.le(ROUND_GAP) & (in_event | after_neutral)) | event_gap.le(EVENT_GAP)


def previous_games(games: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """For each game, the time since either team's last one here, and whether either's was at a neutral site."""
    sides = games.melt(["date", "neutral"], ["home_id", "away_id"], value_name="team", ignore_index=False)
    sides = sides.reset_index(names="game").sort_values("date", kind="stable")
    before = sides.groupby("team")[["date", "neutral"]].shift()
    gap = (sides["date"] - before["date"]).groupby(sides["game"]).min()
    after_neutral = before["neutral"].eq(True).groupby(sides["game"]).any()
    return gap.reindex(games.index), after_neutral.reindex(games.index)
