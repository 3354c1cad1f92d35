"""Two `tipoff tune` workers on one study in PostgreSQL: python -m benchmarks.shared_study

It needs Debian's `postgresql` and the `psycopg` driver, and starts a throwaway cluster on loopback.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path

import optuna

from benchmarks.timing import command
from tests.made_up_releases import write_releases

TRIALS = 12  # in all


@contextmanager
def cluster(folder: Path, *databases: str) -> Iterator[list[str]]:
    """The addresses of these empty databases."""
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
    user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    if user:
        shutil.chown(folder, user)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])

    def run(program: str, *arguments: str) -> None:
        subprocess.run([programs / program, *arguments], user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    run("initdb", "-D", "data", "-U", "tipoff", "--auth", "trust", "--no-sync")
    run("pg_ctl", "-D", "data", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder}", "start")
    try:
        for name in databases:
            run("createdb", "-h", "127.0.0.1", "-p", port, "-U", "tipoff", name)
        yield [f"postgresql+psycopg://tipoff@127.0.0.1:{port}/{name}" for name in databases]
    finally:
        run("pg_ctl", "-D", "data", "stop")


def tune(homes: list[Path], storage: str) -> None:
    """A worker for each home, all started at once on an empty database."""
    options = ["tune", "--seasons", "2026", "--trials", str(TRIALS // len(homes)), "--storage", storage]
    start = time.perf_counter()
    workers = [
        subprocess.Popen([sys.executable, "-m", "tipoff", "--home", home, *options], stdout=subprocess.DEVNULL)
        for home in homes
    ]
    failed = sum(worker.wait() != 0 for worker in workers)
    seconds = time.perf_counter() - start
    [name] = optuna.get_all_study_names(storage)
    trials = optuna.load_study(study_name=name, storage=storage).trials
    finished = [trial for trial in trials if trial.value is not None]
    overlaps = sum(b.datetime_start < a.datetime_complete for a, b in combinations(finished, 2))
    distinct = len({tuple(trial.params.values()) for trial in finished})
    print(
        f"Workers: {len(homes)}, failed: {failed}. {seconds:.1f} s. One study with {len(finished)} of {TRIALS} trials "
        f"finished, {distinct} different, and {overlaps} pairs that ran at the same time."
    )
    if failed or distinct != TRIALS:
        sys.exit("The workers did not share the study.")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as server:
        homes = [Path(scratch, name) for name in ("one", "other")]
        mirror = write_releases(Path(scratch, "mirror"))
        command("--home", homes[0], "scrape", "--mirror", mirror)()
        shutil.copytree(*homes)
        with cluster(Path(server), "alone", "shared") as (alone, shared):
            tune(homes[:1], alone)
            tune(homes, shared)


if __name__ == "__main__":
    main()
