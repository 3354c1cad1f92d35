"""Scraping and unattended operation, on the real data.

python -m benchmarks.data            times
python -m benchmarks.data faults     timeouts, 403, 429, 500 and cut-off bodies
python -m benchmarks.data kills      kill -9 at 20 random moments of an update
python -m benchmarks.data february   February 2026 a day at a time: the ledger against the backtest
"""

import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count, product
from pathlib import Path
from unittest.mock import patch

import pandas as pd
from click.testing import CliRunner

from benchmarks.timing import SHARED_DATA, Bench, Job, command
from tests.replay_server import FAULTS, Replay, replaying
from tipoff.cli import main as tipoff
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, LINES, PLAYER_BOXES, TEAM_BOXES
from tipoff.evaluate.ledger import LEDGER, with_entries
from tipoff.forecast.files import published_path, read_dictionary
from tipoff.leagues import LEAGUES
from tipoff.model.walk_forward import walk_forward
from tipoff.scraper import download
from tipoff.scraper.releases import PLAYER_BOX, SCHEDULE, TEAM_BOX, release_path

RELEASES = SHARED_DATA / "releases"
TABLES = (GAMES, TEAM_BOXES, PLAYER_BOXES, LINES, LEDGER)
RECORDED_DAY = "2026-03-02"
KILLS = 20


def measure(bench: Bench) -> None:
    homes = (bench.scratch / f"data-{number}" for number in count())

    def afresh(*arguments: object) -> Job:
        return lambda: command("--home", next(homes), *arguments)()

    scrape = ("scrape", "--mirror", RELEASES)
    bench.time(
        "command", "scrape", afresh(*scrape, "--seasons", 2026), afresh(*scrape, "--seasons", "2017-2026"), "seasons"
    )
    home = next(homes)
    for league in ("mbb", "wbb"):
        bench.time("command", f"scrape {league} from nothing", command("--home", home, *scrape, "--league", league))
    bench.time("command", "scrape, nothing changed", command("--home", home, *scrape))
    for table in ("games", "players"):
        export = ("--home", home, "export", table, "--out", bench.scratch / "export.csv", "--seasons")
        bench.time("command", f"export {table}", command(*export, 2026), command(*export, "2017-2026"), "seasons")
    day = SHARED_DATA / "espn" / "mbb" / "summaries_20260302_all_18_games.tar.gz"
    page = SHARED_DATA / "pages" / "box_2024-02-07-23-california_ot.html"
    for name, path in {"18 ESPN games": day, "a page": page}.items():
        once, tenfold = (command("--home", home, "import", *[path] * times) for times in (1, 10))
        bench.time("command", f"import {name}", once, tenfold, "files")
    bench.time("command", "import lines", command("--home", home, "import", SHARED_DATA / "lines" / "mbb_lines.csv"))
    with a_day_behind(bench.scratch) as (replay, behind):
        for name, arguments in updates(replay).items():
            bench.time("command", f"update, a new day from {name}", command("--home", copy_of(behind), *arguments))


def run(home: Path, *arguments: object) -> int:
    """A command in this process. Returns its exit status."""
    return CliRunner().invoke(tipoff, ["--home", *map(str, [home, *arguments])], catch_exceptions=False).exit_code


def write_mirror(mirror: Path, through: str, leagues: tuple[str, ...] = ("mbb",)) -> None:
    """The real files as they were at the end of a day of 2026."""
    if not mirror.exists():
        shutil.copytree(RELEASES, mirror, copy_function=shutil.copyfile)
    for league, kind in product(leagues, (SCHEDULE, TEAM_BOX, PLAYER_BOX)):
        path = mirror / (name := release_path(LEAGUES[league], kind, 2026))
        rows = pd.read_parquet(RELEASES / name)
        later = pd.to_datetime(rows["game_date"]) > through
        if kind == SCHEDULE:
            rows.loc[later, ["status_type_name", "home_score", "away_score"]] = ["STATUS_SCHEDULED", 0, 0]
        (rows if kind == SCHEDULE else rows[~later]).to_parquet(path)


@contextmanager
def a_day_behind(scratch: Path) -> Iterator[tuple[Replay, Path]]:
    """A home updated through 1 March 2026, and a server on which both sources have the next day."""
    mirror, home = scratch / "mirror", scratch / "behind"
    with replaying(mirror) as replay, patch.dict(os.environ, TIPOFF_TODAY=RECORDED_DAY):
        write_mirror(mirror, "2026-03-01")
        assert run(home, *updates(replay)["the releases"]) == 0
        os.environ["TIPOFF_TODAY"] = "2026-03-03"
        write_mirror(mirror, RECORDED_DAY)
        replay.add_recorded_day(SHARED_DATA)
        yield replay, home


def updates(replay: Replay) -> dict[str, list[object]]:
    update: list[object] = ["update", "--league", "mbb", "--mirror", replay.url]
    return {"the releases": update, "ESPN": [*update, "--source", "espn", "--dates", RECORDED_DAY, "--delay", 0.1]}


def copy_of(home: Path) -> Path:
    return shutil.copytree(home, Path(tempfile.mkdtemp(dir=home.parent)) / "home")


def contents(home: Path) -> list[object]:
    store = Store(home, "mbb")
    return [*(store.read(table, [2026]).to_csv() for table in TABLES), published_path(home, "mbb").read_bytes()]


def check_nothing_lost(home: Path, before: Path) -> None:
    store, earlier = Store(home, "mbb"), Store(before, "mbb")
    for table in TABLES:
        kept = earlier.read(table)[table.key].merge(store.read(table)[table.key])
        assert len(kept) == len(earlier.read(table)), f"rows of {table.name} were lost"
    played = store.read(GAMES).query("played")["game_id"]
    assert len(played) >= earlier.read(GAMES)["played"].sum(), "results were lost"
    assert store.read(PLAYER_BOXES)["game_id"].isin(played).all(), "the tables are from different moments"
    read_dictionary(published_path(home, "mbb"))


def faults(scratch: Path) -> None:
    with a_day_behind(scratch) as (replay, behind), patch.multiple(download, TIMEOUT_SECONDS=1, FIRST_WAIT_SECONDS=0):
        targets = {"the releases": "player_box_2026", "ESPN": f"event={sorted(replay.summaries)[9]}"}
        for source, arguments in updates(replay).items():
            whole = copy_of(behind)
            assert run(whole, *arguments) == 0
            for fault in FAULTS:
                replay.fail(targets[source], fault)
                home = copy_of(behind)
                assert run(home, *arguments) == 1
                check_nothing_lost(home, behind)
                replay.faults.clear()
                assert run(home, *arguments) == 0
                assert contents(home) == contents(whole)
                print(f"{fault} from {source}: exit 1, nothing lost, and the next run matches an undisturbed one")


def kills(scratch: Path) -> None:
    moments = random.Random(0)
    with a_day_behind(scratch) as (replay, behind):
        for source, arguments in updates(replay).items():
            start = time.perf_counter()
            command("--home", whole := copy_of(behind), *arguments)()
            length, killed = time.perf_counter() - start, 0
            while killed < KILLS // 2:
                home, moment = copy_of(behind), moments.uniform(0, length)
                replay.requests.clear()
                line = [sys.executable, "-m", "tipoff", "--home", *map(str, [home, *arguments])]
                with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(moment)
                    process.kill()
                if process.returncode == -signal.SIGKILL:
                    killed += 1
                    check_nothing_lost(home, behind)
                    assert run(home, *arguments) == 0
                    assert contents(home) == contents(whole)
                    asked = len(replay.asked("summary"))
                    print(f"{source}, killed at {moment:.1f} of {length:.1f} s: recovered; {asked} summaries fetched")
                shutil.rmtree(home)


def february(scratch: Path) -> None:
    for morning in pd.date_range("2026-02-01", "2026-03-01"):
        write_mirror(scratch / "mirror", f"{morning - pd.Timedelta(days=1):%F}")
        with patch.dict(os.environ, TIPOFF_TODAY=f"{morning:%F}"):
            assert run(scratch, "update", "--league", "mbb", "--mirror", scratch / "mirror") == 0
    store = Store(scratch, "mbb")
    backtest = walk_forward(store, [2026]).query("'2026-02-01' <= date <= '2026-02-28'").set_index("game_id")
    games = store.read(GAMES, [2026])
    ledger = with_entries(store, games[games["game_id"].isin(backtest.index)]).dropna(subset="margin")
    ledger = ledger.set_index("game_id")
    actual = (ledger["home_score"] - ledger["away_score"]).astype(float)
    print(f"The ledger holds {len(ledger):,} of February's {len(backtest):,} games.")
    for name, rows in {"Ledger": ledger, "Backtest": backtest.loc[ledger.index]}.items():
        print(f"{name} MAE: {(rows['margin'] - actual).abs().mean():.3f}")


def times(scratch: Path) -> None:
    measure(bench := Bench(scratch))
    for _, name, usual, tenfold, grows in bench.rows:
        print(f"{name:40} {usual:6.2f} s" + (f" {tenfold:6.2f} s with ten times the {grows}" if tenfold else ""))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (times, faults, kills, february)}
    for name in sys.argv[1:] or ["times"]:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))
