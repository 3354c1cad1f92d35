"""What every benchmark shares. A module here offers `measure(bench)`, and `make bench` prints their one table."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
Job = Callable[[], object]


def seconds(job: Job, budget: float = 0.5) -> float:
    """The median over as many runs as fit in the budget, and at least one."""
    times: list[float] = []
    while sum(times) < budget and len(times) < 1000:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def command(*arguments: object) -> Job:
    """A job that runs `tipoff` in a new process, as a user would."""
    line = [sys.executable, "-m", "tipoff", *map(str, arguments)]
    return lambda: subprocess.run(line, check=True, capture_output=True)


@dataclass
class Bench:
    scratch: Path  # an empty folder for homes and files
    rows: list[tuple[str, str, float, float | None, str]] = field(default_factory=list)

    def time(self, interface: str, name: str, usual: Job, tenfold: Job | None = None, grows: str = "") -> None:
        """Time one command, page, API route or Python call. `grows` names what `tenfold` has ten times as much of."""
        self.rows.append((interface, name, seconds(usual), seconds(tenfold) if tenfold else None, grows))
