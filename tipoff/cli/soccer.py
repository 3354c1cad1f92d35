"""tipoff soccer"""

from datetime import date
from pathlib import Path

import click
import msgspec
import pandas as pd

from tipoff.cli.options import OUTPUT_FILE, Day, json_option
from tipoff.cli.soccer_report import (
    describe_import,
    describe_matches,
    describe_report,
    describe_skipped,
    describe_update,
)
from tipoff.data.store import Store
from tipoff.sheets import write_sheet
from tipoff.soccer.backtest import backtest as run_backtest
from tipoff.soccer.daily import Forecaster, listed, publish, stored_matches
from tipoff.soccer.grading import grade
from tipoff.soccer.importing import import_files
from tipoff.soccer.matches import CHANCES, OPENING


def add_files(store: Store, files: tuple[str, ...]) -> None:
    for imported in import_files(store, files):
        click.echo(describe_import(imported))


def write_forecasts(path: Path, forecasts: pd.DataFrame) -> None:
    columns = ["date", "home", "away", *CHANCES, "country", "league", *OPENING, "open_source"]
    rows = forecasts.assign(date=forecasts["date"].dt.date)[columns]
    write_sheet(path, columns, rows.itertuples(index=False))


out_option = click.option("--out", type=OUTPUT_FILE, help="Write each match's forecast to this CSV file.")


@click.group("soccer")
def soccer_command() -> None:
    """Can form improve on the opening odds? Forecast home, draw or away from match files that you bring."""


@soccer_command.command("import")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.pass_obj
def import_matches(home: Path, files: tuple[str, ...]) -> None:
    """Store results and fixtures from files.

    Each FILE is a path or URL, in the Oddsportal or football-data.co.uk layout.
    """
    add_files(Store(home, "soccer"), files)


@soccer_command.command()
@click.pass_obj
def train(home: Path) -> None:
    """Train the network now, due or not."""
    network = Forecaster(Store(home, "soccer")).retrain()
    click.echo(f"Trained on {network.matches:,} matches before {network.trained_before}.")


@soccer_command.command()
@out_option
@json_option
@click.pass_obj
def predict(home: Path, out: Path | None, as_json: bool) -> None:
    """Forecast the stored fixtures, without publishing."""
    forecaster = Forecaster(Store(home, "soccer"))
    forecasts = forecaster.upcoming()
    if out:
        write_forecasts(out, forecasts)
    if as_json:
        click.echo(msgspec.json.encode({"as_of": forecaster.as_of, "upcoming": listed(forecasts)}))
    else:
        click.echo(describe_matches(listed(forecasts)) + describe_skipped(forecaster))


@soccer_command.command()
@click.option("--from", "first", type=Day(), help="The first day. Default: a year before the last.")
@click.option("--to", "last", type=Day(), help="The last day, inclusive. Default: that of the last result.")
@click.option("--min-chance", type=click.FloatRange(0, 1), help="Back outcomes likelier than this. Default: 0.8.")
@click.option("--min-edge", type=click.FloatRange(0, 1), help="Back bets that promise more than this. Default: 0.02.")
@click.option("--publish", "to_site", is_flag=True, help="Show this backtest on the site, in place of the bundled one.")
@out_option
@json_option
@click.pass_obj
def backtest(
    home: Path,
    first: date | None,
    last: date | None,
    to_site: bool,
    out: Path | None,
    as_json: bool,
    **thresholds: float | None,
) -> None:
    """Forecast past matches and bet on them.

    Each forecast uses its match's opening odds and earlier days only.
    """
    store = Store(home, "soccer")
    forecasts = run_backtest(stored_matches(store), first, last)
    report = grade(forecasts, **{name: value for name, value in thresholds.items() if value is not None})
    if out:
        write_forecasts(out, forecasts)
    if to_site:
        with store.locked():
            publish(home, backtest=report)
    click.echo(msgspec.json.encode(report) if as_json else describe_report(report))


@soccer_command.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.pass_obj
def update(home: Path, files: tuple[str, ...]) -> None:
    """Import, grade, forecast and publish: the daily command.

    It retrains when that is due. Tipoff has no default soccer source, so name the day's files, by path or URL.
    """
    store = Store(home, "soccer")
    with store.locked():
        if files:
            add_files(store, files)
        forecaster = Forecaster(store)
        click.echo(describe_update(forecaster, forecaster.update()))
