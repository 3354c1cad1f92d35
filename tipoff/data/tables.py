"""The canonical tables, one strict schema each."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
import pandera.pandas as pa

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


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    key: list[str]
    schema: pa.DataFrameSchema

    def typed(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The table's columns, in its order and types. Those that `rows` lacks are left missing."""
        return rows.reindex(columns=self._no_rows.columns).astype(self._no_rows.dtypes).reset_index(drop=True)

    def empty(self) -> pd.DataFrame:
        return self._no_rows.copy()

    @cached_property
    def _no_rows(self) -> pd.DataFrame:
        return self.schema.validate(pd.DataFrame(columns=list(self.schema.columns)))


def table(name: str, key: list[str], columns: dict[str, str]) -> Table:
    """A table from its columns' types. Floats and capitalized integers may be missing; nothing else may."""
    checked = {column: pa.Column(kind, nullable=kind.startswith(("float", "Int"))) for column, kind in columns.items()}
    return Table(name, key, pa.DataFrameSchema(checked, unique=key, strict=True, coerce=True, name=name))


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
        "source": "str",  # whose account of the game is stored: releases, espn or page
        "releases_id": "Int64",
        "espn_id": "Int64",
        "espn_box": "str",  # empty until the finished game's summary is read, then "ok" or why it was set aside
        "espn_line": "bool",  # the stored line is ESPN's, so a later one from ESPN may replace it
    },
)
