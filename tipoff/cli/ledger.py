"""`tipoff ledger`."""

from datetime import date
from pathlib import Path

import click

from tipoff.cli.options import Day, league_option
from tipoff.cli.tables import table
from tipoff.errors import TipoffError

Days = tuple[date, date] | None


@click.command("ledger")
@league_option
@click.option(
    "--set-aside",
    "aside",
    type=Day(),
    nargs=2,
    metavar="FIRST LAST",
    help="Leave the unchecked entries as of these days, and those between, out of the live record.",
)
@click.option("--restore", type=Day(), nargs=2, metavar="FIRST LAST", help="Count those days' entries again.")
@click.pass_obj
def ledger_command(home: Path, league: str, aside: Days, restore: Days) -> None:
    """List the forecasts behind the live record, and set aside those that a replay made.

    An entry is checked if Tipoff made sure that its game had not begun. Only unchecked entries can be set aside, and
    nothing is deleted.
    """
    from tipoff.data.store import Store
    from tipoff.evaluate.ledger import LEDGER, UNCHECKED, days_set_aside, is_set_aside, set_aside

    store = Store(home, league)
    entries = store.read(LEDGER)
    entries = entries.assign(day=entries["as_of"].dt.date, unchecked=entries["serial"] == UNCHECKED)

    def unchecked_days(days: Days) -> set[date]:
        found = {day for day in set(entries.loc[entries["unchecked"], "day"]) if days and min(days) <= day <= max(days)}
        if days and not found:
            raise TipoffError(f"The {league} ledger has no unchecked entry as of {min(days)} to {max(days)}.")
        return found

    if aside or restore:
        set_aside(store, (days_set_aside(store) | unchecked_days(aside)) - unchecked_days(restore))
    by_day = entries.assign(all=1, aside=is_set_aside(store, entries)).groupby("day")[["all", "unchecked", "aside"]]
    rows = [[str(day), *(f"{count:,}" for count in counts)] for day, *counts in by_day.sum().itertuples()]
    click.echo(table(["As of", "Entries", "Unchecked", "Set aside"], rows) if rows else "The ledger is empty.")
    if aside or restore:
        click.echo(f"\nTo bring the record page up to date: tipoff publish --league {league}")
