"""`tipoff scrape`, and the options and output that `update` and `import` share with it."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tipoff.cli.options import Seasons, league_option
from tipoff.errors import TipoffError, printable

if TYPE_CHECKING:
    from tipoff.data.report import Report

DAY = r"\d{4}-?\d\d-?\d\d"
MOST_DAYS = 3660


class Days(click.ParamType):
    name = "days"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> list[date]:
        days: set[date] = set()
        for part in value.split(","):
            found = re.fullmatch(rf"\s*({DAY})(?:\s*(?:\.\.|[-–:/]|to)\s*({DAY}))?\s*", part)
            try:
                first, last = map(date.fromisoformat, (found[1], found[2] or found[1]) if found else (part, part))
            except ValueError:
                self.fail(
                    f"{part!r} is not a day such as 2026-03-02, or days such as 2026-03-02..2026-03-08.", param, ctx
                )
            if not 0 <= (last - first).days <= MOST_DAYS:
                self.fail(f"{part!r} must run forwards, for at most {MOST_DAYS:,} days.", param, ctx)
            days.update(first + timedelta(offset) for offset in range((last - first).days + 1))
        return sorted(days)


mirror_option = click.option(
    "--mirror",
    metavar="URL_OR_FOLDER",
    envvar="TIPOFF_MIRROR",
    help="Use this in place of the source's base URL. Default: TIPOFF_MIRROR.",
)


def scrape_options(command: Callable[..., None]) -> Callable[..., None]:
    """The fields of `scraper.sources.Scrape`."""
    options = [
        click.option("--seasons", type=Seasons(), help="Such as 2025 or 2016-2025. Default: 2008 to the latest."),
        click.option(
            "--source",
            type=click.Choice(["releases", "espn"], case_sensitive=False),
            default="releases",
            show_default=True,
            help="sportsdataverse's files, or ESPN's API for same-day results and lines. Read ESPN's terms first.",
        ),
        mirror_option,
        click.option(
            "--dates",
            type=Days(),
            help="ESPN only: 2026-03-02, or 2026-03-02..2026-03-08. Default: from the last stored day.",
        ),
        click.option(
            "--delay",
            type=click.FloatRange(0, 3600),
            metavar="SECONDS",
            default=1.0,
            show_default=True,
            help="ESPN only: the least time between two requests.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@contextmanager
def reporting(league: str) -> Iterator["Report"]:
    """Show progress on a terminal while the work runs, and its report when it ends."""
    from tipoff.data.report import Report

    report = Report()
    with ExitStack() as stack:
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress, TextColumn

            columns = TextColumn("{task.description}", markup=False), *Progress.get_default_columns()[1:]
            bar = stack.enter_context(Progress(*columns, console=Console(stderr=True), transient=True))
            task = bar.add_task(league, total=None)
            report.progress = lambda step, done, total: bar.update(
                task, description=printable(step), completed=done, total=total
            )
        yield report
    for sentence in report.sentences():
        click.echo(printable(f"{league}: {sentence}"))
    for warning in report.warnings:
        click.echo(printable(f"{league}: Warning: {warning}"), err=True)
    if report.errors:
        raise TipoffError(" ".join(report.errors))


@click.command("scrape")
@league_option
@scrape_options
@click.pass_obj
def scrape_command(home: Path, league: str, **options: Any) -> None:
    """Collect schedules and box scores into the store.

    Unchanged files and finished games are not downloaded again. A damaged release file is set aside by name, and
    what is stored stays.
    """
    from tipoff.data.store import Store
    from tipoff.scraper.sources import Scrape

    with reporting(league) as report:
        Scrape(**options).run(Store(home, league), report)
