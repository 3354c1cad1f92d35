"""The sportsdataverse release files: where they are, and which of their columns mean what."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from tipoff.data.tables import BOX_COUNTS
from tipoff.errors import TipoffError
from tipoff.leagues import League
from tipoff.scraper import plays
from tipoff.scraper.espn_box import all_turnovers
from tipoff.scraper.schedule import regulation_periods

RELEASES_URL = "https://github.com/sportsdataverse/sportsdataverse-data/releases/download"
SCHEDULE, TEAM_BOX, PLAYER_BOX, PLAY_BY_PLAY = "schedule", "team boxes", "player boxes", "play-by-play"
PATHS = {
    SCHEDULE: "espn_{sport}_schedules/{league}_schedule_{season}.parquet",
    TEAM_BOX: "espn_{sport}_team_boxscores/team_box_{season}.parquet",
    PLAYER_BOX: "espn_{sport}_player_boxscores/player_box_{season}.parquet",
    PLAY_BY_PLAY: "espn_nba_pbp/play_by_play_{season}.parquet",
}
NUMBER, COUNT, TEXT, FLAG, DAY = pa.float64(), pa.float32(), pa.string(), pa.bool_(), pa.date32()
LEAGUE_NUMBERS = {"mbb": 41, "wbb": 54, "nba": 46}
FEWEST_TO_JUDGE = 20  # games or rows, before a file is called another league's
LEAST_SHARE_LISTED = 0.01  # of a box file's rows; low, since a schedule that stops early is no fault of the boxes
MISSING = ["", "NA", "--"]
PARSERS: dict[pa.DataType, Callable[..., Any]] = {
    NUMBER: pd.to_numeric,
    COUNT: pd.to_numeric,
    DAY: partial(pd.to_datetime, format="ISO8601"),
}
Columns = dict[str, pa.DataType]


def for_both_sides(columns: Columns) -> Columns:
    return {f"{side}_{name}": kind for side in ("home", "away") for name, kind in columns.items()}


SCHEDULE_NEEDS: Columns = {
    "game_id": NUMBER,
    "season": NUMBER,
    "season_type": NUMBER,
    "game_date": DAY,
    "neutral_site": FLAG,
    "status_type_name": TEXT,
    **for_both_sides({"id": NUMBER, "score": NUMBER, "location": TEXT}),
}
SCHEDULE_EXTRAS: Columns = {
    "date": TEXT,  # of the tip-off, in UTC
    "time_valid": FLAG,
    "broadcast": TEXT,  # the national ones
    "broadcast_name": TEXT,  # the first, which may be local
    "conference_competition": FLAG,
    "status_period": NUMBER,
    "tournament_id": NUMBER,
    "type_abbreviation": TEXT,
    "notes_headline": TEXT,
    "venue_address_city": TEXT,
    "venue_address_state": TEXT,
    **for_both_sides(dict.fromkeys(["name", "short_display_name", "abbreviation", "color"], TEXT)),
    **for_both_sides({"conference_id": NUMBER, "current_rank": NUMBER}),
}
COUNT_NAMES = {"three_point_field_goals_made": "threes_made", "three_point_field_goals_attempted": "threes_attempted"}
COUNT_COLUMNS: Columns = dict.fromkeys([*COUNT_NAMES, *(n for n in BOX_COUNTS if n not in COUNT_NAMES.values())], COUNT)
BOX_NEEDS: Columns = {"game_id": NUMBER, "team_id": NUMBER, **COUNT_COLUMNS}
PLAYER_NAMES = {"athlete_id": "player_id", "athlete_display_name": "name"}


def release_path(league: League, kind: str, season: int) -> str:
    return PATHS[kind].format(sport=league.espn_path.replace("-", "_"), league=league.code, season=season)


def read_columns(name: str, body: bytes, columns: Columns, optional: Collection[str] = ()) -> pd.DataFrame:
    """Just these columns of a Parquet file, in these types whatever the file's own. Absent optional ones are empty."""
    try:
        file = pq.ParquetFile(pa.BufferReader(body))
        present = [column for column in columns if column in file.schema_arrow.names]
        rows = dict(zip(present, file.read(present, use_threads=False).select(present).columns, strict=True))
    except (pa.ArrowException, OSError, ValueError) as error:
        raise TipoffError(f"{name} is truncated or is not a Parquet file.") from error
    if lacking := [column for column in columns if column not in present and column not in optional]:
        raise TipoffError(f"{name} lacks the columns {', '.join(lacking)}.")
    typed = {}
    for column, kind in columns.items():
        try:
            typed[column] = (
                cast(rows.pop(column), kind) if column in present else pa.nulls(file.metadata.num_rows, kind)
            )
        except pa.ArrowException as error:
            raise TipoffError(f"{name} has a malformed column {column} ({error}).") from error
    return pa.table(typed).to_pandas(date_as_object=False, use_threads=False)


def cast(values: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray | pa.Array:
    """Values stored as text may spell out a missing one, or hold a stray mark. Neither makes a file malformed."""
    try:
        return values.cast(kind)
    except pa.ArrowInvalid:
        texts = values.cast(TEXT).to_pandas().replace(MISSING, None)
        read = PARSERS[kind](texts, errors="coerce") if kind in PARSERS else texts
        return pa.array(read if read.notna().any() else texts).cast(kind, safe=False)


def read_schedule(name: str, body: bytes, league: League, season: int) -> pd.DataFrame:
    optional = [column for column in SCHEDULE_EXTRAS if not (league.college and column.endswith("conference_id"))]
    rows = read_columns(name, body, SCHEDULE_NEEDS | SCHEDULE_EXTRAS | {"uid": TEXT}, [*optional, "uid"])
    if is_another_leagues(rows, league, season):
        raise TipoffError(f"{name} holds another league's games, not those of {league.code}.")
    if len(rows) and not rows["season"].eq(season).any():
        raise TipoffError(f"{name} holds no games of the {season} season.")
    return rows


def is_another_leagues(schedule: pd.DataFrame, league: League, season: int) -> bool:
    """By the league's number in ESPN's uid. Without one, by how many periods its games take: men play halves."""
    if len(uids := schedule["uid"].dropna()):
        return uids.str.contains(f"~l:{LEAGUE_NUMBERS[league.code]}~").mean() < 0.5
    periods = schedule.loc[schedule["status_type_name"].eq("STATUS_FINAL"), "status_period"]
    others = {2, 4} - {regulation_periods(league, season)}
    return len(periods) >= FEWEST_TO_JUDGE and periods.isin(others).mean() > 0.5


def read_boxes(
    name: str, body: bytes, columns: Columns, optional: Collection[str], games: pd.DataFrame
) -> pd.DataFrame:
    rows = read_columns(name, body, BOX_NEEDS | columns, optional).rename(columns=COUNT_NAMES | PLAYER_NAMES)
    sides = games[["game_id", "home_id", "away_id"]].set_index("game_id").reindex(rows["game_id"]).to_numpy()
    listed = (sides == rows[["team_id"]].to_numpy()).any(axis=1)
    if min(len(games), len(rows)) >= FEWEST_TO_JUDGE and listed.mean() < LEAST_SHARE_LISTED:
        raise TipoffError(f"{name} holds the games of another league or season.")
    return rows


def read_team_boxes(name: str, body: bytes, games: pd.DataFrame) -> pd.DataFrame:
    turnovers = dict.fromkeys(["turnovers", "team_turnovers", "total_turnovers"], NUMBER)
    rows = read_boxes(name, body, turnovers, turnovers, games)
    if len(rows) and rows[["turnovers", "total_turnovers"]].isna().all(axis=None):
        raise TipoffError(f"{name} lacks the columns turnovers and total_turnovers.")
    return rows.assign(turnovers=all_turnovers(rows["turnovers"], rows["team_turnovers"], rows["total_turnovers"]))


def read_player_boxes(name: str, body: bytes, games: pd.DataFrame) -> pd.DataFrame:
    columns = {"athlete_id": NUMBER, "athlete_display_name": TEXT, "minutes": COUNT, "points": COUNT}
    rows = read_boxes(name, body, columns | {"did_not_play": FLAG}, ["did_not_play"], games)
    return rows[rows.pop("did_not_play").ne(True)]


def read_plays(name: str, body: bytes, season: int) -> pd.DataFrame:
    columns = dict.fromkeys(plays.RELEASE_COLUMNS, NUMBER) | {"type_text": TEXT}
    try:
        return plays.plays_from_release(read_columns(name, body, columns), season)
    except ValueError as error:
        raise TipoffError(f"{name} holds impossible periods, clocks or scores.") from error
