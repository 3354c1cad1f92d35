"""The sportsdataverse release files: where they are, and which of their columns mean what."""

from collections.abc import Collection
from functools import partial

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from pandera.errors import SchemaErrors

from tipoff.data.tables import BOX_COUNTS
from tipoff.errors import TipoffError
from tipoff.leagues import League
from tipoff.scraper import plays

RELEASES_URL = "https://github.com/sportsdataverse/sportsdataverse-data/releases/download"
SCHEDULE, TEAM_BOX, PLAYER_BOX, PLAY_BY_PLAY = "schedule", "team boxes", "player boxes", "play-by-play"
PATHS = {
    SCHEDULE: "espn_{sport}_schedules/{league}_schedule_{season}.parquet",
    TEAM_BOX: "espn_{sport}_team_boxscores/team_box_{season}.parquet",
    PLAYER_BOX: "espn_{sport}_player_boxscores/player_box_{season}.parquet",
    PLAY_BY_PLAY: "espn_nba_pbp/play_by_play_{season}.parquet",
}
NUMBER, TEXT, FLAG, DAY = pa.float64(), pa.string(), pa.bool_(), pa.date32()
MISSING = ["", "NA", "--"]
PARSERS = {NUMBER: pd.to_numeric, DAY: partial(pd.to_datetime, format="ISO8601")}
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
COUNT_COLUMNS: Columns = dict.fromkeys(
    [*COUNT_NAMES, *(n for n in BOX_COUNTS if n not in COUNT_NAMES.values())], NUMBER
)
BOX_NEEDS: Columns = {"game_id": NUMBER, "team_id": NUMBER, **COUNT_COLUMNS}
PLAYER_NAMES = {"athlete_id": "player_id", "athlete_display_name": "name"}


def release_path(league: League, kind: str, season: int) -> str:
    return PATHS[kind].format(sport=league.espn_path.replace("-", "_"), league=league.code, season=season)


def read_columns(name: str, body: bytes, columns: Columns, optional: Collection[str] = ()) -> pd.DataFrame:
    """Just these columns of a Parquet file, in these types whatever the file's own. Absent optional ones are empty."""
    try:
        file = pq.ParquetFile(pa.BufferReader(body))
        present = [column for column in columns if column in file.schema_arrow.names]
        rows = file.read(present)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise TipoffError(f"{name} is truncated or is not a Parquet file, so nothing was stored.") from error
    if lacking := [column for column in columns if column not in present and column not in optional]:
        raise TipoffError(f"{name} lacks the columns {', '.join(lacking)}, so nothing was stored.")
    typed = {}
    for column, kind in columns.items():
        try:
            typed[column] = cast(rows[column], kind) if column in present else pa.nulls(len(rows), kind)
        except pa.ArrowException as error:
            raise TipoffError(f"{name} has a malformed column {column} ({error}), so nothing was stored.") from error
    return pa.table(typed).to_pandas(date_as_object=False)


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
    rows = read_columns(name, body, SCHEDULE_NEEDS | SCHEDULE_EXTRAS, optional)
    if len(rows) and not rows["season"].eq(season).any():
        raise TipoffError(f"{name} holds no games of the {season} season, so nothing was stored.")
    return rows


def read_team_boxes(name: str, body: bytes) -> pd.DataFrame:
    turnovers = dict.fromkeys(["turnovers", "team_turnovers", "total_turnovers"], NUMBER)
    rows = read_columns(name, body, BOX_NEEDS | turnovers, optional=turnovers).rename(columns=COUNT_NAMES)
    if len(rows) and rows[["turnovers", "total_turnovers"]].isna().all(axis=None):
        raise TipoffError(f"{name} lacks the columns turnovers and total_turnovers, so nothing was stored.")
    summed = rows["turnovers"] + rows["team_turnovers"].fillna(0)
    # A total below the players' own was never recorded.
    total = rows["total_turnovers"]
    rows["turnovers"] = total.where(total.notna() & ~total.lt(rows["turnovers"]), summed)
    return rows


def read_player_boxes(name: str, body: bytes) -> pd.DataFrame:
    columns = {"athlete_id": NUMBER, "athlete_display_name": TEXT, "minutes": NUMBER, "points": NUMBER}
    rows = read_columns(name, body, BOX_NEEDS | columns | {"did_not_play": FLAG}, optional=["did_not_play"])
    return rows[rows["did_not_play"].ne(True)].rename(columns=COUNT_NAMES | PLAYER_NAMES)


def read_plays(name: str, body: bytes, season: int) -> pd.DataFrame:
    columns = dict.fromkeys(plays.RELEASE_COLUMNS, NUMBER) | {"type_text": TEXT}
    try:
        return plays.plays_from_release(read_columns(name, body, columns), season)
    except SchemaErrors as error:
        raise TipoffError(f"{name} holds impossible periods, clocks or scores, so nothing was stored.") from error
