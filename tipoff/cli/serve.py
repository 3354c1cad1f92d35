"""`tipoff serve`."""

import os
from pathlib import Path
from wsgiref.types import WSGIApplication

import click

from tipoff.app import server
from tipoff.cli.options import college_option
from tipoff.cli.tournament import field_option, load_with_field
from tipoff.errors import TipoffError


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="Use 0.0.0.0 to let other machines connect.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port.")
@field_option
@college_option
@click.option(
    "--workers",
    type=click.IntRange(1, 64),
    envvar="WEB_CONCURRENCY",
    help=f"Processes. Default: WEB_CONCURRENCY, else one a core, up to {server.MOST_DEFAULT_WORKERS}.",
)
@click.pass_obj
def serve_command(home: Path, host: str, port: int, field: Path | None, league: str, workers: int | None) -> None:
    """Run the website and the JSON API. Newly published forecasts are picked up with no restart."""
    if field:
        load_with_field(league, home, field)  # a faulty file is refused here, not in a worker's log

    def build() -> WSGIApplication:
        from tipoff.app.factory import create_app

        return create_app(home, field, league)

    try:
        listener = server.listen(host, port)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise TipoffError(f"Cannot listen on {host}:{port} ({cause}). Try another --port or --host.") from error
    address = f"[{host}]" if ":" in host else host
    click.echo(f"Tipoff is at http://{address}:{listener.getsockname()[1]}/ (Ctrl+C stops it)")
    server.run(build, listener, workers or server.default_workers())
