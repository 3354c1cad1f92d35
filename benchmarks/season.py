"""The season outlook through each interface, on a made-up January of 365 teams and of a third as many."""

import datetime
from functools import partial
from pathlib import Path

from benchmarks.timing import Bench, Job, command
from tests.made_up_releases import write_releases
from tipoff import load
from tipoff.app.factory import create_app
from tipoff.data.store import Store
from tipoff.publish.season.outlook import season_outlook

DAY = datetime.date(2026, 1, 15)
PATHS = ["/mbb/season", "/mbb/conferences/acc", "/api/v1/mbb/season", "/api/v1/mbb/season.csv"]


def jobs(folder: Path, teams: int) -> dict[tuple[str, str], Job]:
    home, mirror = folder / "home", write_releases(folder / "mirror", seasons=[2026], teams=teams, through=DAY)
    command("--home", home, "update", "--league", "mbb", "--mirror", mirror, "--seasons", 2026, "--as-of", DAY)()
    forecast, client = load("mbb", home), create_app(home).test_client()
    assert all(client.get(path).status_code == 200 for path in PATHS)
    return {
        ("Python", "season outlook"): partial(season_outlook, Store(home, "mbb"), forecast),
        ("Python", "season table"): partial(forecast.table, "season"),
        ("command", "season"): command("--home", home, "season"),
        **{("API" if "api" in path else "page", path): partial(client.get, path) for path in PATHS},
    }


def measure(bench: Bench) -> None:
    # The pairs grow as the square of the teams, and 365 is the most that a league has.
    small, whole = (jobs(bench.scratch / str(teams), teams) for teams in (115, 365))
    for key, job in small.items():
        bench.time(*key, job, whole[key], "pairs")
