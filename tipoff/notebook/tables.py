"""A forecast's tables as DataFrames, and a user's DataFrame as a sheet."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import pandas as pd

from tipoff.bracket.outlook import season_rows
from tipoff.bracket.report import BracketQuery, answer, best_first
from tipoff.bracket.stages import STAGE_NAMES
from tipoff.errors import TipoffError
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.player_table import player_rows
from tipoff.forecast.ratings import rating_rows
from tipoff.forecast.slate import game_rows
from tipoff.sheets import Sheet, parse_sheet, read_sheet
from tipoff.sheets.sheet import Columns


def bracket_rows(forecast: Forecast) -> list[dict[str, Any]]:
    _, report = answer(forecast, BracketQuery())
    stages = [f"p_{name.lower().replace(' ', '_')}" for name in STAGE_NAMES]
    return [
        {"id": team.id, "name": team.name, "region": team.region, "seed": team.seed}
        | {"source": "guessed" if team.guessed else report.source, "p_opening": team.opening_odds}
        | dict(zip(stages[-len(team.odds) :], team.odds, strict=True))
        for team in best_first(report.teams)
    ]


ROWS: dict[str, Callable[[Forecast], list[dict[str, Any]]]] = {
    "teams": rating_rows,
    "players": player_rows,
    "games": game_rows,
    "season": season_rows,
    "bracket": bracket_rows,
}


def table(forecast: Forecast, name: str) -> pd.DataFrame:
    if name not in ROWS:
        raise TipoffError(f"There is no table {name!r}. The tables are {', '.join(ROWS)}.")
    rows = pd.DataFrame(ROWS[name](forecast))
    # A column with no value yet, such as the lines of a day that has none, keeps the type that it will have.
    rows = rows.astype({column: float for column in rows if rows[column].isna().all()})
    moments = {
        column: pd.to_datetime(rows[column], utc=column == "tip") for column in ("date", "tip") if column in rows
    }
    return rows.assign(**moments)


def sheet_of(given: pd.DataFrame | str | Path, columns: Columns, required: Collection[str] | None = None) -> Sheet:
    """So that a DataFrame is checked exactly as its file would be."""
    if isinstance(given, pd.DataFrame):
        return parse_sheet(given.to_csv(index=any(given.index.names)), "your table", columns, required)
    return read_sheet(given, columns, required)
