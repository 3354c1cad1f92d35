"""`tipoff publish`."""

from datetime import date
from pathlib import Path

import click

from tipoff.cli.options import as_of_option, league_option, model_option
from tipoff.cli.sign_off import model_notes


@click.command("publish")
@league_option
@as_of_option
@model_option
@click.pass_obj
def publish_command(home: Path, league: str, as_of: date | None, model: str) -> None:
    """Fit the model to the stored games, then predict every pair of teams.

    A running server picks the new forecast up by itself.
    """
    from tipoff.data.store import Store
    from tipoff.forecast.files import published_path
    from tipoff.publish.dictionary import publish

    published = publish(Store(home, league), as_of, market=model == "market")
    click.echo(
        f"Published the {published.season} {league} forecast as of {published.as_of}: {len(published.teams)} teams, "
        f"{len(published.pairs.margin):,} pairs, {len(published.games):,} games to come."
    )
    click.echo("\n".join([*model_notes(published.model, model), str(published_path(home, league))]))
