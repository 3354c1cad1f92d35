"""`tipoff export`."""

from pathlib import Path

import click

from tipoff.cli.options import OUTPUT_FILE, Seasons, league_option


@click.command("export")
@click.argument("table", type=click.Choice(["games", "players", "teams", "boxes", "lines"], case_sensitive=False))
@league_option
@click.option("--seasons", type=Seasons(), help="Such as 2025 or 2016-2025. Default: all that are stored.")
@click.option("--out", type=OUTPUT_FILE, required=True, help="The CSV file to write.")
@click.pass_obj
def export_command(home: Path, table: str, league: str, seasons: range | None, out: Path) -> None:
    """Write a stored table as CSV: games, player lines, teams, team boxes or betting lines."""
    from tipoff.data.export import export
    from tipoff.data.store import Store

    click.echo(f"Wrote {export(Store(home, league), table, seasons, out):,} rows to {out}.")
