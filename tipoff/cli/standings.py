"""`tipoff standings`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tipoff.bracket.pool import ONE_THREAD
from tipoff.cli.options import INPUT_FILE, college_option, json_option, playing_option, without_option
from tipoff.cli.own_chances import WithOwn, own_chances_options
from tipoff.cli.sign_off import sign_off
from tipoff.cli.tables import table
from tipoff.cli.tournament import (
    LOCAL_SITE,
    field_option,
    file_text,
    load_with_field,
    payouts_option,
    semifinals_option,
)

if TYPE_CHECKING:
    from tipoff.bracket.pool.chance import Outlook
    from tipoff.bracket.pool.standings import Standings
    from tipoff.forecast.forecast import Forecast


@click.command("standings")
@click.argument("brackets")
@college_option
@click.option("--me", default="", metavar="NAME", help="Whose rooting guide to print. Default: the likeliest winner's.")
@click.option("--add", type=INPUT_FILE, help="More brackets, to add to a pool's link.")
@click.option("--remove", multiple=True, metavar="NAME", help="An entry to take out of a pool's link.")
@field_option
@semifinals_option
@own_chances_options
@click.option("--scoring", default="", help="As for tipoff pool. Default: that of the links, else espn.")
@payouts_option
@without_option
@playing_option
@json_option
@click.pass_obj
def standings_command(
    home: Path,
    brackets: str,
    add: Path | None,
    league: str,
    field: Path | None,
    with_own: WithOwn,
    as_json: bool,
    **options: Any,
) -> None:
    """Rank a pool's real brackets, and say whom to root for.

    BRACKETS is a pool's link, or a file: a name and a Tipoff link on each line, a sign-up form's export, or a
    table with a name and each round's winners.
    """
    os.environ.update(ONE_THREAD)  # before numpy loads
    import msgspec

    from tipoff.bracket.pool.entries import COLUMNS
    from tipoff.bracket.pool.request import StandingsRequest, checked
    from tipoff.bracket.pool.standings import standings

    file = add
    if "/pool/standings?" in brackets:
        options["pool"] = brackets
    elif add:
        raise click.UsageError("--add is for a pool's link. Put the new brackets in your file instead.")
    else:
        file = Path(INPUT_FILE(brackets))
    forecast = with_own(load_with_field(league, home, field, options.pop("semifinals")))
    options["entries"] = file_text(file, COLUMNS) if file else ""
    found = standings(forecast, checked(StandingsRequest, options), str(file))
    if as_json:
        click.echo(msgspec.json.encode(found))
        return
    notes, link = "\n".join(found.notes), found.url and f"This pool: {LOCAL_SITE}{found.url}"
    sections = [ranking(forecast, found), rooting(found, found.me), notes, link, sign_off(forecast)]
    click.echo("\n\n".join(filter(None, sections)))


def ranking(forecast: "Forecast", found: "Standings") -> str:
    from tipoff.bracket.pool.labels import prize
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
            prize(entry.payout, found.payouts),
        ][:columns]
        for entry in found.entries
    ]
    return table(header[:columns], rows, left=(1, 2))


def rooting(found: "Standings | Outlook", who: str) -> str:
    from tipoff.bracket.pool.labels import fine
    from tipoff.formatting import percent

    columns = 5 if found.payouts == [1] else 7
    rows = [
        [
            wanted.name,
            other.name,
            percent(wanted.chance),
            percent(wanted.p_win, 1),
            percent(other.p_win, 1),
            fine(wanted.payout or 0),
            fine(other.payout or 0),
        ][:columns]
        for wanted, other in found.rooting()
    ]
    if not rows:
        return f"No coming game makes a clear difference to {who}." if found.games else ""
    header = [f"{who} roots for", "Against", "Chance", "Wins the pool if so", "If not", "Payout if so", "If not"]
    return table(header[:columns], rows, left=(0, 1))
