"""`tipoff standings`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tipoff.bracket.pool import ONE_THREAD
from tipoff.cli.options import INPUT_FILE, college_option, json_option, without_option
from tipoff.cli.tables import table
from tipoff.cli.tournament import field_option, file_text, load_with_field, payouts_option, scoring_option

if TYPE_CHECKING:
    from tipoff.bracket.pool.standings import Standings
    from tipoff.forecast.forecast import Forecast


@click.command("standings")
@click.argument("brackets", type=INPUT_FILE)
@college_option
@click.option("--me", default="", metavar="NAME", help="Whose rooting guide to print. Default: the likeliest winner's.")
@field_option
@scoring_option
@payouts_option
@without_option
@json_option
@click.pass_obj
def standings_command(
    home: Path, brackets: Path, league: str, field: Path | None, as_json: bool, **options: Any
) -> None:
    """Rank a pool's real brackets, and say whom to root for.

    BRACKETS has a name and a Tipoff link on each line, or is CSV with the columns name and round1 to round6.
    """
    os.environ.update(ONE_THREAD)  # before numpy loads
    import msgspec

    from tipoff.bracket.pool.request import StandingsRequest, checked
    from tipoff.bracket.pool.standings import standings
    from tipoff.forecast.age import freshness

    forecast = load_with_field(league, home, field)
    found = standings(forecast, checked(StandingsRequest, {**options, "entries": file_text(brackets)}), str(brackets))
    if as_json:
        click.echo(msgspec.json.encode(found))
        return
    sections = [ranking(forecast, found), rooting(found), "\n".join(found.notes), freshness(found.as_of, league)]
    click.echo("\n\n".join(filter(None, sections)))


def ranking(forecast: "Forecast", found: "Standings") -> str:
    from tipoff.bracket.pool.labels import fine
    from tipoff.formatting import percent

    columns = 7 if found.payouts == [1] else 8
    header = ["#", "Entry", "Champion", "Points", "Possible", "Expected", "Wins", "Payout"]
    rows = [
        [
            str(entry.rank),
            entry.name,
            forecast.team(entry.champion).name if entry.champion else "-",
            f"{entry.points:,.10g}",
            f"{entry.possible:,.10g}",
            f"{entry.expected:,.1f}",
            percent(entry.p_win, 1),
            fine(entry.payout),
        ][:columns]
        for entry in found.entries
    ]
    return table(header[:columns], rows, left=(1, 2))


def rooting(found: "Standings") -> str:
    from tipoff.formatting import percent

    rows = [
        [wanted.name, other.name, percent(wanted.chance), percent(wanted.p_win, 1), percent(other.p_win, 1)]
        for wanted, other in found.rooting()
    ]
    if not rows:
        return f"No coming game makes a clear difference to {found.me}." if found.games else ""
    return table([f"{found.me} roots for", "Against", "Chance", "Wins the pool if so", "If not"], rows, left=(0, 1))
