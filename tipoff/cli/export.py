"""`tipoff export`."""

from pathlib import Path

import click

from tipoff.cli.options import OUTPUT_FILE, Seasons, league_option


@click.command("export")
@click.argument(
    "table", type=click.Choice(["games", "players", "teams", "boxes", "lines", "ratings"], case_sensitive=False)
)
@league_option
@click.option("--seasons", type=Seasons(), help="Such as 2025 or 2016-2025. Default: all that are stored.")
@click.option("--out", type=OUTPUT_FILE, required=True, help="The CSV file to write.")
@click.pass_obj
def export_command(home: Path, table: str, league: str, seasons: range | None, out: Path) -> None:
    """Write the ratings as CSV, or a stored table: games, player lines, teams, team boxes or betting lines."""
    if table == "ratings":
        count = write_ratings(home, league, seasons, out)
    else:
        from tipoff.data.export import export
        from tipoff.data.store import Store

        count = export(Store(home, league), table, seasons, out)
    click.echo(f"Wrote {count:,} rows to {out}.")


def write_ratings(home: Path, league: str, seasons: range | None, out: Path) -> int:
    from tipoff import load
    from tipoff.forecast.ratings import rating_rows
    from tipoff.sheets import write_sheet

    forecast = load(league, home)
    if seasons and list(seasons) != [forecast.season]:
        raise click.UsageError(
            f"The ratings are the published forecast's, for {forecast.season}. For others, see: tipoff kaggle features"
        )
    rows = rating_rows(forecast)
    write_sheet(out, list(rows[0]), (row.values() for row in rows))
    return len(rows)
