"""Options that several commands share."""

import re
from datetime import date
from pathlib import Path
from typing import Any

import click

from tipoff.leagues import COLLEGE_LEAGUES, FIRST_SEASON, LEAGUES

LAST_SEASON = 2100


class Seasons(click.ParamType):
    name = "seasons"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> range:
        found = re.fullmatch(r"\s*(\d{4})(?:\s*[-–]\s*(\d{4}))?\s*", value)
        if not found:
            self.fail(f"{value!r} is not a season. Give its ending year, as in 2025 or 2016-2025.", param, ctx)
        first, last = int(found[1]), int(found[2] or found[1])
        if not FIRST_SEASON <= first <= last <= LAST_SEASON:
            self.fail(f"{value!r} must run forwards, from {FIRST_SEASON} at the earliest.", param, ctx)
        return range(first, last + 1)


class Day(click.ParamType):
    name = "yyyy-mm-dd"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> date:
        try:
            return date.fromisoformat(value)
        except ValueError:
            self.fail(f"{value!r} is not a date written as YYYY-MM-DD.", param, ctx)


LEAGUE = click.Choice(list(LEAGUES), case_sensitive=False)
INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)

league_option = click.option(
    "--league", type=LEAGUE, default="mbb", show_default=True, help="Men's college, women's college or the NBA."
)
college_option = click.option(
    "--league",
    type=click.Choice(COLLEGE_LEAGUES, case_sensitive=False),
    default="mbb",
    show_default=True,
    help="Whose tournament: the men's or the women's.",
)
as_of_option = click.option(
    "--as-of", type=Day(), help="Use games up to this day, inclusive. Default: the last played game."
)
model_option = click.option(
    "--model",
    type=click.Choice(["default", "market"], case_sensitive=False),
    default="default",
    envvar="TIPOFF_MODEL",
    help="market also learns from the stored betting lines. Default: TIPOFF_MODEL, else box scores alone.",
)
without_option = click.option(
    "--without", multiple=True, metavar="PLAYER", help="A player who is out, by name or id. Repeat for more."
)
playing_option = click.option(
    "--playing", multiple=True, metavar="PLAYER", help="A doubtful or listed player who will play. Repeat for more."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, as the API returns it.")
