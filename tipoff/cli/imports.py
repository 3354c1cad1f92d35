"""`tipoff import`."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from tipoff.cli.options import LAST_SEASON, Day, league_option
from tipoff.cli.scrape import reporting
from tipoff.leagues import FIRST_SEASON


@click.command("import")
@click.argument("paths", nargs=-1, metavar="PATH...", type=click.Path(exists=True, path_type=Path))
@league_option
@click.option(
    "--season",
    type=click.IntRange(FIRST_SEASON, LAST_SEASON),
    metavar="YEAR",
    help="The ending year of the season, for a field, a page, or lines whose dates have no year.",
)
@click.option("--date", "day", type=Day(), help="The day of a page's game, where the page does not give it.")
@click.option("--home-team", metavar="TEAM", help="A page's home team. Default: its second table's.")
@click.option("--away-team", metavar="TEAM", help="A page's visiting team. Default: its first table's.")
@click.option("--neutral/--not-neutral", default=None, help="Whether a page's game was at a neutral site.")
@click.option(
    "--favorite-sign",
    type=click.Choice(["minus", "plus"]),
    help="The sign of a favorite's spread in a lines file. Default: what its moneylines and the results show.",
)
@click.option("--remove-field", is_flag=True, help="Take out the imported field of --season, by default the latest.")
@click.pass_obj
def import_command(
    home: Path, paths: tuple[Path, ...], league: str, favorite_sign: Any, remove_field: bool, **facts: Any
) -> None:
    """Add your own files to the store. Importing twice changes nothing.

    \b
    Each PATH is recognized by what it holds:
      ESPN scoreboards and summaries as JSON, singly or in a tar archive
      a saved HTML box-score page
      betting lines as CSV or .xlsx, by game_id or by date, home and away
      a tournament field as CSV or .xlsx: region, seed, team
      Kaggle's March Mania zip or folder: results, box totals and fields, for both leagues
      a folder of such files
    """
    from tipoff.data.store import Store
    from tipoff.kaggle.folder import leagues_downloaded
    from tipoff.scraper.import_field import remove_stored_field
    from tipoff.scraper.import_page import PageFacts
    from tipoff.scraper.imports import import_paths

    if bool(paths) == remove_field:
        raise click.UsageError("Give a PATH to import, or --remove-field by itself.")
    leagues = [league]
    if click.get_current_context().get_parameter_source("league") is ParameterSource.DEFAULT:
        leagues = leagues_downloaded(paths) or leagues
    for store in (Store(home, code) for code in leagues):
        with reporting(store.league) as report:
            if remove_field:
                report.notes.append(remove_stored_field(store, facts["season"]))
            else:
                import_paths(store, paths, PageFacts(**facts), report, favorite_sign)
