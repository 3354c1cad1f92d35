"""Signs that a source's season is not whole, or has changed its story. Each is a sentence for the user."""

from datetime import date

import pandas as pd

from tipoff.data.report import spans
from tipoff.data.tables import GAMES, PLAYER_BOXES, TEAM_BOXES, Table
from tipoff.leagues import League, selection_sunday

MOST_NAMED = 5
FEWEST_GONE = 10  # unplayed games; a few leave every schedule, when they are moved or dropped
BUSY_DAY = 10  # games, all of which would not lack a box by chance
FULL_SWING = (11, 15)  # month and day; from then until Selection Sunday every league plays, and colleges daily
CHRISTMAS = range(23, 28)
NBA_REST_DAYS = 2  # the most in a row, outside the All-Star break
PANDEMIC = date(2020, 3, 12), date(2021, 3, 10)
Tables = dict[Table, pd.DataFrame]


def changed_winners(before: pd.DataFrame, games: pd.DataFrame, teams: pd.DataFrame) -> list[str]:
    """Both tables are indexed by game id."""
    now = games.loc[before.index[before["played"]]].query("played")
    winners, earlier = winners_of(now), winners_of(before.loc[now.index])
    changed = now[winners.ne(earlier)]
    names = teams.set_index("team_id")["name"]
    named = [
        f"{names.get(winners[game])} now beat {names.get(earlier[game])} on {day:%Y-%m-%d}"
        for game, day in zip(changed.index, changed["date"], strict=True)
    ]
    return [f"The source changed the winner of {counted(len(named), 'game')}: {some(named)}."] if named else []


def winners_of(games: pd.DataFrame) -> pd.Series:
    return games["home_id"].where(games["home_score"].gt(games["away_score"]).astype(bool), games["away_id"])


def shrinkage(before: pd.DataFrame, listed: pd.Series, season: int) -> list[str]:
    """`listed` holds the stored ids of the games on the source's whole schedule."""
    gone = before[before["releases_id"].notna() & before["status"].ne("off") & ~before["game_id"].isin(listed)]
    played = int(gone["played"].sum())
    if not played and len(gone) < FEWEST_GONE:
        return []
    return [
        f"The {season} schedule has shrunk: it no longer lists {counted(len(gone), 'game')}, "
        f"{played:,} of them played. Their results are kept, and the rest are off until they are listed again."
    ]


def new_gaps(league: League, season: int, old: Tables, new: Tables) -> list[str]:
    """Whole days that the season lacks. Each is told once, when it is first seen."""
    gaps = {"games": days_without_games(league, new[GAMES]) - days_without_games(league, old[GAMES])}
    for what, table in {"team boxes": TEAM_BOXES, "player boxes": PLAYER_BOXES}.items():
        days = days_without_boxes(new[GAMES], new[table])
        gaps[what] = days and days - days_without_boxes(old[GAMES], old[table])
    return [lacking(season, what, days) for what, days in gaps.items() if days]


def days_without_games(league: League, games: pd.DataFrame) -> set[date]:
    """Days before the last result on which this league always plays, and the season lists nothing."""
    played = games.loc[games["played"], "date"]
    if played.empty:
        return set()
    season, listed = int(games["season"].iloc[0]), games["date"]
    if league.college:
        last = min(played.max(), pd.Timestamp(selection_sunday(season)))
        days = pd.date_range(date(season - 1, *FULL_SWING), last).difference(listed.unique())
        days = days[~((days.month == 12) & days.day.isin(CHRISTMAS))]
    else:
        regular = games.loc[games["played"] & ~games["postseason"], "date"]
        days = pd.date_range(played.min(), max(regular, default=played.min())).difference(listed.unique())
        run = pd.Series(days.day_of_year - pd.RangeIndex(len(days)))
        all_star = (days.month == 2) & (days.day > 10)
        days = days[run.map(run.value_counts()).gt(NBA_REST_DAYS).to_numpy() & ~all_star]
    return {day for day in days.date if not PANDEMIC[0] <= day <= PANDEMIC[1]}


def days_without_boxes(games: pd.DataFrame, boxes: pd.DataFrame) -> set[date]:
    """Busy days with no box at all, in a season that has most. The last day's may still be on their way."""
    if boxes.empty:
        return set()
    played = games.loc[games["played"], ["game_id", "date"]]
    boxed = played["game_id"].isin(boxes["game_id"].unique())
    by_day = boxed.groupby(played["date"]).agg(["sum", "size"])[:-1]
    bare = by_day.index[by_day["sum"].eq(0) & by_day["size"].ge(BUSY_DAY)]
    return {day.date() for day in bare} if boxed.mean() > 0.5 else set()


def lacking(season: int, what: str, days: set[date]) -> str:
    runs = spans((day.toordinal() for day in days), lambda day: f"{date.fromordinal(day)}", " to ").split(", ")
    return f"The source's {season} season has no {what} on {counted(len(days), 'day')}: {some(runs[::-1])}."


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def some(items: list[str]) -> str:
    return "; ".join(items[:MOST_NAMED]) + ("; and more" if len(items) > MOST_NAMED else "")
