"""The `tipoff` command. A command's module is imported only when it runs, which keeps start-up quick."""

import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from tipoff import __version__
from tipoff.errors import TipoffError
from tipoff.home import find_home

# Section -> command -> (its module, its line in `tipoff --help`). The module holds `<command>_command`.
SECTIONS = {
    "Use the forecasts": {
        "serve": ("serve", "Run the website and the JSON API."),
        "games": ("games", "List a day's games with their forecasts, or its results."),
        "predict": ("predict", "Forecast a game between any two teams."),
        "season": ("season", "Show where each team will finish, and whether it gets in."),
        "bracket": ("bracket", "Print tournament odds and a filled bracket."),
        "pool": ("pool", "Find the bracket most likely to win your pool."),
        "standings": ("standings", "Rank a pool's real brackets and say whom to root for."),
        "out": ("out", "Keep a list of who is out, for every page and command."),
        "kaggle": ("kaggle", "Write a Kaggle March Mania submission."),
    },
    "Make the forecasts": {
        "update": ("update", "Scrape and publish: the one daily command."),
        "scrape": ("scrape", "Collect schedules and box scores."),
        "import": ("imports", "Add your own files: fields, lines, saved box scores."),
        "export": ("export", "Write stored games or player lines as CSV."),
        "publish": ("publish", "Fit the model and predict every pair of teams."),
        "backtest": ("backtest", "Measure the model on past seasons."),
        "ledger": ("ledger", "List the forecasts behind the live record, and set replays aside."),
        "tune": ("tune", "Search for better model settings (needs the train extra)."),
    },
    "Other models (need the train extra)": {
        "lines": ("lines", "Forecast the bookmakers' NBA lines."),
        "live": ("live", "Chart an NBA game's win chance, play by play."),
        "soccer": ("soccer", "Forecast soccer matches against the opening odds."),
    },
}
COMMANDS = {name: entry for section in SECTIONS.values() for name, entry in section.items()}
TRAINING_PACKAGES = {"keras", "optuna", "sklearn", "sqlalchemy", "tensorflow"}


class TipoffGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(import_module(f"tipoff.cli.{COMMANDS[cmd_name][0]}"), f"{cmd_name}_command")

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name, summary) for name, (_, summary) in section.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TipoffError as error:
            raise click.ClickException(str(error)) from error
        except ModuleNotFoundError as error:
            if (error.name or "").partition(".")[0] not in TRAINING_PACKAGES:
                raise
            raise click.ClickException(
                f"This command needs the training libraries ({error.name} is missing). "
                'In the Tipoff folder, run: pip install ".[train]"'
            ) from error
        except BrokenPipeError:
            raise  # Click ends quietly when the reader, such as `head`, has gone
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise click.ClickException(cause) from error


@click.group(cls=TipoffGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    help="Folder for the store and forecasts. Default: TIPOFF_HOME, else your user data folder.",
)
@click.version_option(__version__, prog_name="tipoff")
@click.pass_context
def main(ctx: click.Context, home: Path | None) -> None:
    """Basketball forecasts from box scores."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name may have letters that the terminal lacks
    # Arrow's own pool keeps what it frees, which is a third of an update's memory.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    ctx.obj = find_home(home)
