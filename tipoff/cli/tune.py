"""`tipoff tune`."""

from pathlib import Path

import click

from tipoff.cli.options import Seasons, league_option
from tipoff.cli.tables import table


@click.command("tune")
@league_option
@click.option("--seasons", type=Seasons(), help="Score on these; choose seasons before any that you will report.")
@click.option("--trials", type=click.IntRange(1, 10_000), default=20, show_default=True, help="Settings to try now.")
@click.option("--storage", metavar="URL", help="A database that machines share. Default: tuning.db in the home folder.")
@click.option("--save", is_flag=True, help="Use the best settings in later forecasts and backtests.")
@click.option("--reset", is_flag=True, help="Go back to the default settings, and search nothing.")
@click.pass_obj
def tune_command(
    home: Path, league: str, seasons: range | None, trials: int, storage: str | None, save: bool, reset: bool
) -> None:
    """Search for model settings with a lower backtest error. Run it again to go on where it stopped."""
    from tipoff.data.store import Store
    from tipoff.model.settings import TUNED_NOTE
    from tipoff.model.study import default_storage
    from tipoff.model.tuning import tune_model

    store = Store(home, league)
    if reset:
        store.write_note(TUNED_NOTE, {})
        click.echo(f"The {league} model is back on its default settings.")
        return
    if not seasons:
        raise click.UsageError("Give the seasons to score on, such as --seasons 2019-2022.")
    study, defaults, default_error = tune_model(store, seasons, trials, storage or default_storage(home))
    rows = [[name, f"{defaults[name]:.4g}", f"{best:.4g}"] for name, best in study.best_params.items()]
    rows.append(["Margin error", f"{default_error:.4f}", f"{study.best_value:.4f}"])
    click.echo(table(["Setting", "Default", f"Best of {sum(one.value is not None for one in study.trials)}"], rows))
    if save:
        store.write_note(TUNED_NOTE, study.best_params)
    click.echo("Saved for later forecasts and backtests." if save else "Add --save to use the best settings.")
