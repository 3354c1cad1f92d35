"""`tipoff live`."""

import bisect
import sys
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from tipoff.charts import rival_tones
from tipoff.cli.lines import frame_table
from tipoff.cli.options import OUTPUT_FILE, Day, Seasons, json_option
from tipoff.cli.tables import table
from tipoff.errors import TipoffError
from tipoff.formatting import day, percent
from tipoff.home import replacing
from tipoff.nba.in_game.published import ChartedGame, chance_chart

if TYPE_CHECKING:
    from tipoff.data.store import Store

CHART_COLUMNS, CHART_ROWS = 72, 6  # the rows on each side of an even chance
BACKTEST = {
    "model": ("", ""),
    "given": ("Spread", ""),
    "log_loss": ("Log loss", ".4f"),
    **{period: (period, ".4f") for period in ("Q1", "Q2", "Q3", "Q4", "OT")},
    "brier": ("Brier", ".4f"),
    "gap": ("Less the hybrid's", "+.4f"),
    "gap_error": ("Its standard error", ".4f"),
}


@click.command("live")
@click.argument("game", required=False)
@click.option("--list", "listed", type=Day(), help="List that day's stored games, with their ids.")
@click.option("--no-spread", is_flag=True, help="Chart the game without the market's spread.")
@click.option("--out", type=OUTPUT_FILE, help="Write the game's chart as SVG.")
@click.option("--train", type=Seasons(), help="Train on these seasons, and use that model in place of the bundled one.")
@click.option("--backtest", type=Seasons(), help="Measure the model on every play of these later seasons.")
@click.option("--compare", is_flag=True, help="With --backtest: also without the LSTM, without the trees, and a curve.")
@click.option("--publish", is_flag=True, help="Chart the latest games for the site, as update does.")
@json_option
@click.pass_obj
def live_command(
    home: Path,
    game: str | None,
    listed: date | None,
    no_spread: bool,
    out: Path | None,
    train: range | None,
    backtest: range | None,
    compare: bool,
    publish: bool,
    as_json: bool,
) -> None:
    """Chart an NBA game's win chance, play by play, with its biggest swings.

    GAME is a stored game's id, or a saved ESPN summary of a game that is finished or in progress. The default is the
    latest stored game with plays.
    """
    from tipoff.data.report import spans
    from tipoff.data.store import Store
    from tipoff.nba.in_game.charts import games_on, refresh_charts
    from tipoff.nba.in_game.training import current_model, train_in_game

    if compare and not backtest:
        raise click.UsageError("--compare goes with --backtest.")
    if train and backtest and backtest[0] <= train[-1]:
        raise click.UsageError("--backtest must name seasons after those of --train.")
    store = Store(home, "nba")
    if listed:
        if not (games := games_on(store, listed)):
            raise TipoffError(f"No games with plays are stored for {listed}.")
        click.echo(table(["Id", "Game"], [[str(number), line] for number, line in games], left=(0, 1)))
    if train:
        click.echo(f"Trained on {spans(train_in_game(store, train).seasons)}.", err=True)
    if backtest:
        from tipoff.nba.in_game.backtest import backtest_live

        model = current_model(home)
        report = backtest_live(store, model, backtest, compare)
        shown = report.assign(given=report["spread"].map({True: "with", False: "without"}))
        heading = f"Trained on {spans(model.seasons)}; all {report['plays'][0]:,} plays of {spans(backtest)}."
        text = frame_table(shown if compare else shown.drop(columns=["gap", "gap_error"]), BACKTEST, left=(0, 1))
        click.echo(report.to_json(orient="records") if as_json else f"{heading}\n\n{text}")
    if publish:
        if not (count := refresh_charts(store)):
            raise TipoffError("No plays are stored for games later than those that the in-game model learned from.")
        click.echo(f"Published charts of {count} games.", err=True)
    if game or out or not (listed or train or backtest or publish):
        chart_game(store, game, no_spread, out, as_json)


def chart_game(store: "Store", name: str | None, no_spread: bool, out: Path | None, as_json: bool) -> None:
    from tipoff.nba.in_game.charts import charted_games, stored_game, summary_game
    from tipoff.nba.in_game.training import current_model

    if name is None or (name.isdecimal() and len(name) < 19 and not Path(name).exists()):
        played, sides = stored_game(store, int(name) if name else None)
    elif not Path(name).is_file():
        raise TipoffError(f"{name} is neither a game's id nor a file. To see ids: tipoff live --list YYYY-MM-DD")
    elif out and out.exists() and out.samefile(name):
        raise click.UsageError(f"{out} is the input. Write to another file.")
    else:
        played, sides = summary_game(store, Path(name))
    model = current_model(store.home)
    [game] = charted_games(model, played.without("home_spread") if no_spread else played, sides)
    click.echo(msgspec.json.encode(game) if as_json else game_text(game))
    if played.games["trees"].isna().all():
        season = played.games["season"][0]
        click.echo(
            "\nThe teams' ratings are not counted. "
            f"To add them: tipoff scrape --league nba --seasons {season - 4}-{season}",
            err=True,
        )
    if game.date <= model.through:
        click.echo(f"\nThe model learned from games up to {model.through}, so this is no test of it.", err=True)
    if out:
        chart = chance_chart(game, rival_tones(game.home, game.away), height=320)
        swings = "; ".join(f"{rank}: {swing.clock}, {swing.what}" for rank, swing in enumerate(game.marked, start=1))
        with replacing(out) as scratch:
            scratch.write_text(chart.standalone(note=f"{day(game.date)}. {swings}"), encoding="utf-8")
        click.echo(f"Wrote the chart to {out}.", err=True)


def game_text(game: ChartedGame) -> str:
    def standing(p_home: float) -> str:
        side, chance = game.favorite(p_home)
        return f"{side.abbreviation} {percent(chance)}"

    spread = "" if game.home_spread is None else f" (spread: {game.home.abbreviation} {game.home_spread:+g})"
    state = "final" if game.final else f"{game.clock}, {standing(game.moments[-1].p_home)}"
    swings = [
        [
            str(rank),
            swing.clock,
            swing.what,
            f"{game.moments[swing.play].away_score}-{game.moments[swing.play].home_score}",
            f"{game.gainer(swing).abbreviation} +{abs(swing.change):.0%}",
            standing(game.moments[swing.play].p_home),
        ]
        for rank, swing in enumerate(game.swings, start=1)
    ]
    return "\n\n".join(
        [
            f"{click.style(game.title, bold=True)}: {day(game.date)}, {state}\n"
            f"At tip-off: {standing(game.moments[0].p_home)}{spread}",
            text_chart(game),
            table(["", "Clock", "Biggest swings", "Score", "Change", "Then"], swings, left=(1, 2)),
        ]
    )


def text_chart(game: ChartedGame) -> str:
    """Bars from an even chance, up for the home team and down for the away team, in half-character steps."""
    full, lower, upper = "█▄▀" if "utf" in (sys.stdout.encoding or "").lower() else "#.'"
    step, seconds = game.length / CHART_COLUMNS, [moment.seconds for moment in game.moments]
    ends = [(column + 1) * step for column in range(CHART_COLUMNS) if column * step <= seconds[-1]]
    halves = [round((game.moments[bisect.bisect(seconds, end) - 1].p_home - 0.5) * 4 * CHART_ROWS) for end in ends]

    def bars(sign: int, half: str) -> list[str]:
        return [
            "".join((" ", half, full)[min(max(sign * at - 2 * row, 0), 2)] for at in halves)
            for row in range(CHART_ROWS)
        ]

    axis = "-" * CHART_COLUMNS
    for start, name in game.periods.items():
        axis = axis[: round(start / step)] + name.ljust(CHART_COLUMNS, "-")
    rows = [*reversed(bars(1, lower)), axis[:CHART_COLUMNS], *bars(-1, upper)]
    labels = {0: game.home.abbreviation, CHART_ROWS: "50%", 2 * CHART_ROWS: game.away.abbreviation}
    return "\n".join(f"{labels.get(at, '')[:5]:>5} |{row}".rstrip() for at, row in enumerate(rows))
