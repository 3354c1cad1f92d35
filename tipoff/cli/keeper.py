"""The small process beside `tipoff serve` that keeps its forecasts current.

It stands apart from the server, which forks, and runs each update in a child of its own, so that no crash, hang or
leak can reach either. It ends, with that child, when the server writes to its standard input or dies.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from tipoff import clock
from tipoff.errors import TipoffError, printable
from tipoff.forecast.upkeep import Attempt, write_attempts

HOUR = 3600
USUAL_SECONDS, MARCH_SECONDS, FOLLOW_SECONDS = 4 * HOUR, HOUR, 60
FIRST_RETRY_SECONDS = 120  # doubles with each failure, up to the usual wait
LONGEST_UPDATE_SECONDS = HOUR
LAST_APRIL_DAY = 9  # the finals are played by then
NICENESS = 10  # visitors come first
# One thread, and glibc gives freed arrays back, which is half of the room to spare on a 512 MB host.
LEAN = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_MMAP_THRESHOLD_": "1000000", "MALLOC_TRIM_THRESHOLD_": "4000000"}


class Plan(msgspec.Struct):
    home: str
    names: list[str]  # of the forecasts to keep current
    options: list[str] = []  # for `tipoff update`
    leader: str | None = None  # the URL to follow, in place of updating
    seconds_apart: float | None = None

    def wait(self, failures: int) -> float:
        """The seconds until a forecast's next turn, after so many failures in a row."""
        today = clock.today()
        madness = today.month == 3 or (today.month == 4 and today.day <= LAST_APRIL_DAY)
        usual = self.seconds_apart or (FOLLOW_SECONDS if self.leader else MARCH_SECONDS if madness else USUAL_SECONDS)
        return min(usual, FIRST_RETRY_SECONDS * 2 ** min(failures - 1, 10)) if failures else usual


def python(*arguments: str) -> subprocess.Popen[bytes]:
    """A child that finds Tipoff where this process did, installed or not, and that Ctrl+C does not reach."""
    environment = {**LEAN, **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    line = [sys.executable, "-P", "-m", *arguments]
    return subprocess.Popen(line, stdin=subprocess.PIPE, env=environment, start_new_session=True)


@contextmanager
def keeping(plan: Plan) -> Iterator[None]:
    """Run the keeper for as long as the server runs."""
    note(plan, dict.fromkeys(plan.names, Attempt("first", clock.now())))
    server, keeper = os.getpid(), python(__name__, msgspec.json.encode(plan).decode())
    try:
        yield
    finally:
        if os.getpid() == server:  # its forked workers leave this way too
            keeper.communicate(b"stop\n")


def note(plan: Plan, attempts: dict[str, Attempt]) -> None:
    try:
        write_attempts(Path(plan.home), attempts)
    except OSError as error:
        say(f"Cannot write to {plan.home} ({error.strerror}), so no forecast can be updated. Try another --home.")


def say(message: str) -> None:
    with suppress(OSError):
        print(printable(message), file=sys.stderr, flush=True)


class Keeper:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.child: subprocess.Popen[bytes] | None = None
        self.starting = threading.Lock()

    def update(self, league: str) -> None:
        with self.starting:
            self.child = python("tipoff", "--home", self.plan.home, "update", "--league", league, *self.plan.options)
        with self.child as child:
            try:
                status = child.wait(LONGEST_UPDATE_SECONDS)
            finally:
                child.kill()
        if status:
            raise TipoffError(f"It was killed by signal {-status}." if status < 0 else "See above.")

    def run(self, refresh: Callable[[str], None]) -> None:
        names = self.plan.names
        attempts = dict.fromkeys(names, Attempt("first", clock.now()))
        due, failures = dict.fromkeys(names, 0.0), dict.fromkeys(names, 0)
        while True:
            name = min(names, key=due.__getitem__)
            time.sleep(max(0, due[name] - time.monotonic()))
            try:
                refresh(name)
                failures[name] = 0
            except Exception as error:  # whatever went wrong, the last forecast is still being served
                failures[name] += 1
                say(f"{name}: The update failed. {error} Next try in {self.plan.wait(failures[name]) / 60:.3g} min.")
            due[name] = time.monotonic() + self.plan.wait(failures[name])
            attempts[name] = Attempt("failed" if failures[name] else "ok", clock.now())
            note(self.plan, attempts)

    def stop(self) -> None:
        """The store and the forecasts change in whole steps, so an update may be killed at any moment."""
        self.starting.acquire()
        if self.child:
            self.child.kill()
            self.child.wait()


def main(plan: Plan) -> None:
    if sys.platform != "win32" and not plan.leader:
        os.nice(NICENESS)
    keeper = Keeper(plan)
    refresh: Callable[[str], None] = keeper.update
    if plan.leader:
        from tipoff.publish.follow import Follower

        refresh = Follower(Path(plan.home), plan.leader).take
    threading.Thread(target=keeper.run, args=[refresh], daemon=True).start()
    with suppress(KeyboardInterrupt):
        sys.stdin.buffer.readline()
    keeper.stop()
    os._exit(0)  # without waiting for a download, or reporting the update that was just killed


if __name__ == "__main__":
    main(msgspec.json.decode(sys.argv[1], type=Plan))
