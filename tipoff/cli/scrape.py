"""`tipoff scrape`, and the options and output that `update` and `import` share with it."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tipoff.cli.options import Seasons, league_option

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
        click.option("--mirror", metavar="URL_OR_FOLDER", help="Use this in place of the source's base URL."),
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
    from rich.console import Console
    from rich.progress import Progress

    from tipoff.data.report import Report

    console = Console(stderr=True)
    bar = Progress(console=console, transient=True, disable=not console.is_terminal)
    task = bar.add_task(league, total=None)
    report = Report(lambda step, done, total: bar.update(task, description=step, completed=done, total=total))
    with bar:
        yield report
    for sentence in report.sentences():
        click.echo(f"{league}: {sentence}")
    for warning in report.warnings:
        click.echo(f"{league}: Warning: {warning}", err=True)


@click.command("scrape")
@league_option
@scrape_options
@click.pass_obj
def scrape_command(home: Path, league: str, **options: Any) -> None:
    """Collect schedules and box scores into the store.

    Unchanged files and finished games are not downloaded again. A damaged release file is refused by name, and the
    store stays as it was.
    """
    from tipoff.data.store import Store
    from tipoff.scraper.sources import Scrape

    with reporting(league) as report:
        Scrape(**options).run(Store(home, league), report)
