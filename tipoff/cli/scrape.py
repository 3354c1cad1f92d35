"""`tipoff scrape`."""

from pathlib import Path

import click

from tipoff.cli.options import Seasons, league_option


@click.command("scrape")
@league_option
@click.option("--seasons", type=Seasons())
@click.option("--mirror")
@click.pass_obj
def scrape_command(home: Path, league: str, seasons: range | None, mirror: str | None) -> None:
    """Collect schedules and box scores."""
    from tipoff.data.store import Store
    from tipoff.jobs.scrape import scrape_releases

    click.echo(scrape_releases(Store(home, league), seasons, mirror))
