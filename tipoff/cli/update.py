"""`tipoff update`."""

import traceback
from datetime import date
from pathlib import Path
from typing import Any

import click

from tipoff.cli.options import LEAGUE, as_of_option, model_option
from tipoff.cli.scrape import reporting, scrape_options
from tipoff.cli.sign_off import model_notes
from tipoff.errors import TipoffError, printable
from tipoff.leagues import COLLEGE_LEAGUES


@click.command("update")
@click.option("--league", "leagues", type=LEAGUE, multiple=True, help="Repeat for more. Default: mbb and wbb.")
@scrape_options
@as_of_option
@model_option
@click.option(
    "--refit-days",
    type=click.IntRange(0),
    metavar="DAYS",
    help="Also learn from this season's games, again every this many days. Default: from earlier seasons alone.",
)
@click.pass_obj
def update_command(
    home: Path, leagues: tuple[str, ...], as_of: date | None, model: str, refit_days: int | None, **options: Any
) -> None:
    """Scrape, publish, and enter the coming games in the ledger: the one daily command.

    A league that fails keeps its last forecast and does not stop the others. The exit status is then 1.
    """
    from tipoff.data.store import Store
    from tipoff.publish.dictionary import refuse_future
    from tipoff.publish.update import update
    from tipoff.scraper.sources import Scrape

    def update_league(league: str) -> None:
        with reporting(league) as report:
            published = update(Store(home, league), Scrape(**options), as_of, refit_days, report, model == "market")
            report.notes += [
                f"Published the {published.season} forecast as of {published.as_of}: "
                f"{len(published.teams)} teams, {len(published.games):,} games to come.",
                *model_notes(published.model, model),
            ]

    refuse_future(as_of)
    failed = []
    for league in dict.fromkeys(leagues or COLLEGE_LEAGUES):
        try:
            update_league(league)
        except Exception as error:  # whatever is wrong with one league, the next may be fine
            cause = error if isinstance(error, TipoffError | OSError) else traceback.format_exc()
            click.echo(printable(f"{league}: Error: {cause}"), err=True)
            failed.append(league)
    if failed:
        raise TipoffError(f"The update failed for {' and '.join(failed)}.")
