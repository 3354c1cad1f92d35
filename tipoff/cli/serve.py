"""`tipoff serve`."""

import os
from contextlib import nullcontext
from pathlib import Path
from typing import Any
from wsgiref.types import WSGIApplication

import click

from tipoff.app import server
from tipoff.cli.keeper import Plan, keeping
from tipoff.cli.options import college_option, model_option
from tipoff.cli.own_chances import WithOwn, own_chances_options
from tipoff.cli.scrape import mirror_option
from tipoff.cli.tournament import field_option, load_with_field, semifinals_option
from tipoff.errors import TipoffError
from tipoff.forecast.files import SERVED
from tipoff.leagues import LEAGUES


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="Use 0.0.0.0 to let other machines connect.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port.")
@field_option
@semifinals_option
@own_chances_options
@college_option
@click.option(
    "--workers",
    type=click.IntRange(1, 64),
    envvar="WEB_CONCURRENCY",
    help="Processes. Default: WEB_CONCURRENCY, else one a core, up to 4 (1 with --update).",
)
@click.option(
    "--update", is_flag=True, help="Keep the forecasts current: at the start, every 4 hours, hourly in March."
)
@mirror_option
@model_option
@click.option(
    "--follow", metavar="URL", envvar="TIPOFF_FOLLOW", help="Take the forecasts from the Tipoff at URL, each minute."
)
@click.option(
    "--every", type=click.FloatRange(0.01, 10_080), metavar="MINUTES", help="Update or follow this often instead."
)
@click.pass_obj
def serve_command(
    home: Path,
    host: str,
    port: int,
    field: Path | None,
    semifinals: str,
    with_own: WithOwn,
    league: str,
    workers: int | None,
    **upkeep: Any,
) -> None:
    """Run the website and the JSON API. Newly published forecasts are picked up with no restart.

    Without --update or --follow it requests nothing from the network.
    """
    plan = upkeep_plan(home, **upkeep)
    if field or semifinals or click.get_current_context().params["probabilities"]:
        with_own(load_with_field(league, home, field, semifinals))  # a fault is refused here, not in a worker's log

    def build() -> WSGIApplication:
        from tipoff.app.factory import create_app
        from tipoff.app.upkeep import announce

        app = create_app(home, field, league, semifinals, with_own)
        return announce(app) if plan else app

    try:
        listener = server.listen(host, port)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise TipoffError(f"Cannot listen on {host}:{port} ({cause}). Try another --port or --host.") from error
    address = f"[{host}]" if ":" in host else host
    click.echo(f"Tipoff is at http://{address}:{listener.getsockname()[1]}/ (Ctrl+C stops it)")
    with keeping(plan) if plan else nullcontext():
        # Each worker holds every forecast, and only one fits beside an update on a 512 MB host.
        server.run(build, listener, workers or (1 if plan and not plan.leader else server.default_workers()))


def upkeep_plan(
    home: Path, update: bool, mirror: str | None, model: str, follow: str | None, every: float | None
) -> Plan | None:
    """Following outranks updating, so that TIPOFF_FOLLOW turns the Procfile's or the image's server into a replica."""
    folder, seconds = str(home.absolute()), every and 60 * every
    if follow:
        if not follow.lower().startswith(("http://", "https://")):
            raise TipoffError(f"--follow takes another Tipoff's address, such as http://10.0.0.5:8000, not {follow!r}.")
        return Plan(folder, SERVED, leader=follow, seconds_apart=seconds)
    if update:
        leagues = [
            code for code, league in LEAGUES.items() if league.college or (home / "store" / code / "games").exists()
        ]
        return Plan(
            folder, leagues, ["--model", model, *(["--mirror", mirror] if mirror else [])], seconds_apart=seconds
        )
    if every:
        raise TipoffError("--every needs --update or --follow.")
    return None
