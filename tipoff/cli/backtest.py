"""`tipoff backtest`."""

from pathlib import Path

import click

from tipoff.cli.options import INPUT_FILE, OUTPUT_FILE, Seasons, json_option, league_option


@click.command("backtest")
@league_option
@click.option("--seasons", type=Seasons(), help="As in 2025 or 2016-2025. Default: the last three stored.")
@click.option("--tournament", is_flag=True, help="Only the round of 64 on, forecast on Selection Sunday.")
@click.option(
    "--model",
    default="default",
    show_default=True,
    help="default, market (which also learns from earlier days' lines), or a part such as stack.",
)
@click.option("--lines", type=INPUT_FILE, help="Betting lines to compare with and bet against. Default: those stored.")
@click.option("--against", type=INPUT_FILE, multiple=True, help="Other systems: game_id, source, and margin or p_home.")
@click.option("--threshold", type=click.FloatRange(0, 10), help="The expected profit a bet must beat.  [default: 0]")
@click.option("--kelly", type=click.FloatRange(0.001, 1), help="The share of the Kelly stake to bet.  [default: 0.25]")
@click.option("--out", type=OUTPUT_FILE, help="Write each game's forecast and result as CSV.")
@click.option("--chart", type=OUTPUT_FILE, help="Write the bankrolls as an SVG chart.")
@click.option("--save", is_flag=True, help="Keep these seasons for the record page, from the next publish on.")
@json_option
@click.pass_obj
def backtest_command(
    home: Path,
    league: str,
    seasons: range | None,
    tournament: bool,
    model: str,
    lines: Path | None,
    against: tuple[Path, ...],
    threshold: float | None,
    kelly: float | None,
    out: Path | None,
    chart: Path | None,
    save: bool,
    as_json: bool,
) -> None:
    """Measure the model on past seasons.

    Each season is forecast by a model fitted on earlier seasons, and each game from earlier days only.
    """
    import msgspec

    from tipoff.cli.backtest_report import bankroll_chart, report
    from tipoff.data.store import Store
    from tipoff.evaluate.backtest import run_backtest, save_backtest, write_forecasts
    from tipoff.evaluate.betting import KELLY_FRACTION, THRESHOLD
    from tipoff.evaluate.grading import summarize
    from tipoff.home import replacing
    from tipoff.leagues import find_league

    if save and model != "default":
        raise click.UsageError("The record page is the default model's, so --save cannot go with --model.")
    if tournament and not find_league(league).college:
        raise click.UsageError("--tournament is for mbb and wbb. An NBA backtest reports the playoffs apart.")
    for written in filter(None, (out, chart)):
        if written.exists() and any(map(written.samefile, filter(None, (lines, *against)))):
            raise click.UsageError(f"{written} is one of the inputs. Write to another file.")
    store = Store(home, league)
    backtest, notes = run_backtest(store, seasons, model, tournament, lines, against)
    threshold = THRESHOLD if threshold is None else threshold
    summary = summarize(find_league(league), backtest.games, backtest.rivals, threshold, kelly or KELLY_FRACTION, model)
    title = f"{find_league(league).name}{', tournament' * tournament}, {model} model"
    click.echo(msgspec.json.encode(summary) if as_json else report(title, summary, kelly or KELLY_FRACTION))

    if out:
        write_forecasts(store, backtest, out)
        notes.append(f"Wrote {len(backtest.games):,} forecasts to {out}.")
    if chart and summary.betting:
        with replacing(chart) as scratch:
            scratch.write_text(bankroll_chart(summary), encoding="utf-8")
    if chart:
        notes.append(f"Wrote the chart to {chart}." if summary.betting else "No bets were made, so there is no chart.")
    if save:
        save_backtest(store, backtest)
        notes.append(f"Saved. To put it on the record page: tipoff publish --league {league}")
    if notes:
        click.echo("\n".join(["", *notes]), err=True)
