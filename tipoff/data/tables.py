"""The canonical tables, one strict schema each."""

from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from tipoff.errors import CONTROL_CHARACTERS

# Team boxes and player boxes count the same things under the same names.
BOX_COUNTS = [
    "field_goals_made",
    "field_goals_attempted",
    "threes_made",
    "threes_attempted",
    "free_throws_made",
    "free_throws_attempted",
    "offensive_rebounds",
    "defensive_rebounds",
    "assists",
    "steals",
    "blocks",
    "turnovers",
    "fouls",
]
MOMENT = "datetime64[ms, UTC]"
MAY_BE_MISSING = ("float", "Int", "boolean", MOMENT)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    key: list[str]
    columns: dict[str, str]  # their types. Only those in MAY_BE_MISSING may lack a value
    defaults: dict[str, object] = field(default_factory=dict)  # for the columns that older files lack

    def typed(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The table's columns, in its order and types. One that `rows` lacks is its default, else missing."""
        rows, types = rows.reset_index(drop=True), self._no_rows.dtypes
        if rows.dtypes.equals(types):
            return rows
        columns = {
            name: rows[name].astype(kind) if name in rows else pd.Series(self.defaults.get(str(name)), rows.index, kind)
            for name, kind in types.items()
        }
        return pd.DataFrame(columns, copy=False)

    def checked(self, rows: pd.DataFrame) -> pd.DataFrame:
        """`rows` fit to be stored, with no control character that could reach a terminal. Else a ValueError."""
        if unfit := set(rows.columns) ^ set(self.columns):
            raise ValueError(f"The {self.name} table does not fit the columns {sorted(unfit)}.")
        rows = self.typed(rows)
        needed = [column for column, kind in self.columns.items() if not kind.startswith(MAY_BE_MISSING)]
        if rows[needed].isna().any(axis=None) or rows.duplicated(self.key).any():
            raise ValueError(f"The {self.name} table has a missing value or a repeated {self.key}.")
        for column in [column for column, kind in self.columns.items() if kind == "str"]:
            if rows[column].drop_duplicates().str.contains(CONTROL_CHARACTERS).any():
                rows[column] = rows[column].str.replace(f"{CONTROL_CHARACTERS}+", " ", regex=True).str.strip()
        return rows

    def empty(self) -> pd.DataFrame:
        return self._no_rows.copy(deep=False)

    @cached_property
    def _no_rows(self) -> pd.DataFrame:
        return pd.DataFrame({column: pd.Series(dtype=kind) for column, kind in self.columns.items()})


def table(name: str, key: list[str], columns: dict[str, str], **defaults: object) -> Table:
    return Table(name, key, columns, defaults)


MEETING = ["date", "home_id", "away_id"]
COUNTS = dict.fromkeys(BOX_COUNTS, "float32")

GAMES = table(
    "games",
    ["game_id"],
    {
        "game_id": "int64",
        "season": "int16",
        "date": "datetime64[ms]",  # the US Eastern day
        "home_id": "int64",
        "away_id": "int64",
        "home_score": "Int16",  # missing until played
        "away_score": "Int16",
        "neutral": "bool",
        "played": "bool",
        "status": "str",  # final, scheduled, or off (postponed, cancelled, forfeited)
        "overtimes": "int8",
        "postseason": "bool",
        "tournament": "bool",  # the NCAA tournament
        "event": "bool",  # any named tournament, a conference's included
        "home_seed": "Int8",
        "away_seed": "Int8",
        "headline": "str",
        "city": "str",
        "state": "str",
        "tip_time": MOMENT,  # missing until it is set
        "broadcast": "str",
        "conference_game": "boolean",  # a conference tournament's too; missing where the source does not say
    },
    tip_time=None,
    broadcast="",
    conference_game=None,
)
# Listed games of which only one team is known yet, such as a top seed's first in the tournament.
UNDECIDED = table(
    "undecided",
    ["game_id"],
    {
        **{column: GAMES.columns[column] for column in ("game_id", "season", "date")},
        "team_id": "int64",
        "seed": "Int8",
        "at_home": "bool",  # listed as the home team
        **{column: GAMES.columns[column] for column in ("neutral", "tournament", "headline", "city", "state")},
    },
)
TEAMS = table(
    "teams",
    ["season", "team_id"],
    {
        "season": "int16",
        "team_id": "int64",
        "name": "str",
        "mascot": "str",
        "short_name": "str",
        "abbreviation": "str",
        "color": "str",
        "conference_id": "Int32",
        "member": "bool",  # of Division I, or of the NBA
    },
)
TEAM_BOXES = table(
    "team_boxes", ["game_id", "team_id"], {"game_id": "int64", "season": "int16", "team_id": "int64", **COUNTS}
)
PLAYER_BOXES = table(
    "player_boxes",
    ["game_id", "player_id"],
    {
        "game_id": "int64",
        "season": "int16",
        "team_id": "int64",
        "player_id": "int64",
        "name": "str",
        "minutes": "float32",
        "points": "float32",
        **COUNTS,
    },
)
LINES = table(
    "lines",
    ["game_id"],
    {
        "game_id": "int64",
        "season": "int16",
        "home_spread": "float64",  # negative when the home team is favored
        "total": "float64",
        "home_moneyline": "float64",
        "away_moneyline": "float64",
        "second_half_total": "float64",
    },
)
# What each source has said of a game. Only merging and scraping read it.
ORIGINS = table(
    "origins",
    ["game_id"],
    {
        "game_id": "int64",
        "season": "int16",
        "source": "str",  # whose account of the game is stored: a key of games.TRUST
        "releases_id": "Int64",
        "espn_id": "Int64",
        "espn_box": "str",  # empty until the finished game's summary is read, then "ok" or why it was set aside
        "espn_line": "bool",  # the stored line is ESPN's, so a later one from ESPN may replace it
        **{column: GAMES.columns[column] for column in MEETING},  # to give each game its id back if GAMES is lost
    },
    date=pd.Timestamp(0),
    home_id=0,
    away_id=0,
)
