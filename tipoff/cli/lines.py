"""`tipoff lines`."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tipoff.cli.options import INPUT_FILE, LEAGUE, OUTPUT_FILE, Day, json_option
from tipoff.cli.tables import table

if TYPE_CHECKING:
    import pandas as pd

NETWORKS = ["dense", "recurrent", "convolutional"]
ERRORS = {
    "moneyline": ("Moneyline", ".0f"),
    "spread": ("Spread", ".3f"),
    "total": ("Total", ".3f"),
    "second_half_total": ("2nd half", ".3f"),
    "score": ("Score", ".3f"),
    "mse_lines": ("MSE, lines", ".5f"),
    "mse_all": ("MSE, with score", ".4f"),
}
RESULTS = {"mae": ("Margin MAE", ".3f"), "total_mae": ("Total MAE", ".3f"), "winners": ("Winners", ".1%")}
COMING = {
    "date": ("Date", "%Y-%m-%d"),
    "away": ("Away", ""),
    "home": ("Home", ""),
    "home_spread": ("Spread", "+.1f"),
    "total": ("Total", ".1f"),
    "second_half_total": ("2nd half", ".1f"),
    "away_moneyline": ("Away price", "+.0f"),
    "home_moneyline": ("Home price", "+.0f"),
    "away_score": ("Away score", ".0f"),
    "home_score": ("Home score", ".0f"),
}


def frame_table(rows: "pd.DataFrame", columns: dict[str, tuple[str, str]], left: tuple[int, ...] = (0,)) -> str:
    """`columns` maps each column to show to its heading and format."""
    shown = {name: column for name, column in columns.items() if name in rows}
    cells = [rows[name].map(f"{{:{style}}}".format, na_action="ignore") for name, (_, style) in shown.items()]
    lines = zip(*(column.astype(object).fillna("-") for column in cells), strict=True)
    return table([heading for heading, _ in shown.values()], list(lines), left)


@click.command("lines")
@click.argument("file", type=INPUT_FILE, required=False)
@click.option("--league", type=LEAGUE, default="nba", show_default=True, help="Whose stored lines to use.")
@click.option(
    "--network",
    "networks",
    type=click.Choice(NETWORKS, case_sensitive=False),
    multiple=True,
    help="Repeat for more. Default: all three, or recurrent with --upcoming.",
)
@click.option("--last-games", type=click.IntRange(1, 40), help="How many of each team's games a network sees.")
@click.option(
    "--split",
    type=(int, int),
    metavar="ROW ROW",
    help="The rows of FILE at which validation and test begin.  [default: 20777 25972]",
)
@click.option("--tune", type=click.IntRange(1, 10_000), metavar="TRIALS", help="First search for better settings.")
@click.option("--storage", metavar="URL", help="Where --tune keeps its trials. Default: a file in the home folder.")
@click.option("--upcoming", is_flag=True, help="Forecast the lines of the next day's stored games.")
@click.option("--as-of", type=Day(), help="With --upcoming: use games up to this day. Default: the last played game.")
@click.option("--out", type=OUTPUT_FILE, help="Write each game's forecast as CSV.")
@json_option
@click.pass_obj
def lines_command(
    home: Path,
    file: Path | None,
    league: str,
    networks: tuple[str, ...],
    last_games: int | None,
    split: tuple[int, int] | None,
    tune: int | None,
    storage: str | None,
    upcoming: bool,
    as_of: date | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Forecast the bookmakers' lines before they are posted.

    Trains a dense, a recurrent and a convolutional network and measures them on later games. They learn from the
    stored lines, or from FILE, laid out as Kaggle's "NBA Odds Data" is.
    """
    from dataclasses import replace

    from tipoff.data.store import Store
    from tipoff.model.study import default_storage
    from tipoff.nba.bookmaker import backtest
    from tipoff.nba.bookmaker.expected import DAILY_NETWORK, next_lines, save_settings, saved_settings
    from tipoff.sheets import write_sheet

    for wrong, problem in [
        (upcoming and (file or tune or len(networks) > 1), "--upcoming takes one --network, and no FILE or --tune."),
        (as_of and not upcoming, "--as-of goes with --upcoming."),
        (split and not file, "--split counts the rows of a FILE."),
        (storage and not tune, "--storage goes with --tune."),
        (file and out and out.exists() and out.samefile(file), f"{out} is the input. Write to another file."),
    ]:
        if wrong:
            raise click.UsageError(problem)
    store = Store(home, league)
    chosen = {name: saved_settings(store, name) for name in networks or ([DAILY_NETWORK] if upcoming else NETWORKS)}
    if not upcoming:
        sample = backtest.odds_file_sample(file, split) if file else backtest.stored_sample(store)
        for name in chosen if tune else ():
            chosen[name], error = backtest.tune_lines(sample, name, tune or 0, storage or default_storage(home))
            save_settings(store, name, chosen[name])
            click.echo(f"Kept for {name}, with validation MSE {error:.5f}: {chosen[name]}", err=True)
    chosen = {name: replace(one, last_games=last_games or one.last_games) for name, one in chosen.items()}

    if upcoming:
        report = forecasts = next_lines(store, as_of, *chosen.popitem())
        text = frame_table(report, COMING, left=(0, 1, 2))
    else:
        report, forecasts = backtest.backtest_lines(sample, chosen)
        first, last = (f"{day:%Y-%m-%d}" for day in forecasts["date"].agg(["min", "max"]))
        model = {"model": ("", "")}
        text = "\n\n".join(
            [
                f"Tested on {len(sample.rows(2)):,} games, {first} to {last}.",
                "Root mean squared error, and the mean squared error on the published scales",
                frame_table(report.dropna(subset="spread"), model | ERRORS),
                "As forecasts of the games themselves",
                frame_table(report, model | RESULTS),
            ]
        )
    click.echo(report.astype({"date": str} if upcoming else {}).to_json(orient="records") if as_json else text)
    if out:
        rows = forecasts.assign(date=forecasts["date"].dt.date)
        write_sheet(out, list(rows.columns), rows.itertuples(index=False))
        click.echo(f"Wrote {len(rows):,} forecasts to {out}.", err=True)
