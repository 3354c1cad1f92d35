"""The server under load, on loopback: `python -m benchmarks.site [throughput|latency|start]` (Linux, wrk)."""

import datetime
import json
import os
import random
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import urllib.error
import urllib.request
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count, cycle
from pathlib import Path
from urllib.parse import urlencode

from msgspec.structs import replace

import tipoff
from benchmarks.timing import Bench
from tests.app.made_up_site import filled
from tests.made_up import made_up_dictionary, publish_into
from tipoff.app.factory import create_app
from tipoff.leagues import LEAGUES

ROUNDS, ROUND_SECONDS = 5, 2
LATENCY_SECONDS = 15
SLOW_CLIENTS = 500
# A bare Flask application under gunicorn's own defaults, with two workers.
EMPTY_SERVER = """
import sys
from flask import Flask
from gunicorn.app.wsgiapp import run
from tipoff.app.server import listen

app = Flask("empty")
app.add_url_rule("/empty", "empty", lambda: "")
listener = listen("127.0.0.1", 0)
print(f"http://127.0.0.1:{listener.getsockname()[1]}/", flush=True)
sys.argv = ["gunicorn", "-w2", f"-bfd://{listener.detach()}", "--log-level=warning", "--no-control-socket"]
sys.argv.append("__main__:app")
run()
"""
WRK_SCRIPT = """
local requests, at = {}, 0
function init(arguments)
  for path in io.lines(arguments[1]) do requests[#requests + 1] = wrk.format("GET", path) end
end
function request() at = at % #requests + 1; return requests[at] end
function done(summary, latency)
  local e = summary.errors
  print(string.format('{"rate": %f, "requests": %d, "p99_ms": %f, "max_ms": %f, "failed": %d}',
    summary.requests / summary.duration * 1e6, summary.requests, latency:percentile(99) / 1e3, latency.max / 1e3,
    e.connect + e.read + e.write + e.status + e.timeout))
end
"""


@contextmanager
def running(*arguments: object) -> Iterator[tuple[str, int]]:
    """A server's address and process id."""
    with subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.findall(r"http://[\d.:]+", process.stdout.readline())[0], process.pid
        finally:
            process.terminate()


def serving(home: Path, workers: int):
    return running("-m", "tipoff", "--home", home, "serve", "--port", 0, "--workers", workers)


def fetch(url: str, body: dict | None = None) -> tuple[int, bytes]:
    headers = {"Accept-Encoding": "gzip", "Content-Type": "application/json"}
    try:
        with urllib.request.urlopen(urllib.request.Request(url, body and json.dumps(body).encode(), headers)) as reply:
            return reply.status, reply.read()
    except urllib.error.HTTPError as error:
        return error.code, error.read()


def random_pairs(path: str, home: Path, pairs: int = 40_000) -> list[str]:
    forecast, chance = tipoff.load("mbb", home), random.Random(0)
    names = [forecast.names.label(team.id) for team in forecast.teams]
    return [f"{path}?{urlencode(dict(zip('ab', chance.sample(names, 2), strict=True)))}" for _ in range(pairs)]


def wrk(url: str, paths: list[str], seconds: int, compressed: bool = True, connections: int = 16) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        script, listed = Path(folder, "script.lua"), Path(folder, "paths")
        script.write_text(WRK_SCRIPT)
        listed.write_text("\n".join(random.sample(paths, len(paths))))
        header = ["-H", "Accept-Encoding: gzip"] if compressed else []
        line = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", *header, "-s", script, url, "--", listed]
        return json.loads(subprocess.run(line, check=True, capture_output=True).stdout.splitlines()[-1])


def worker_files(master: int, name: str) -> list[str]:
    """What /proc says of each of a server's workers."""
    workers = Path(f"/proc/{master}/task/{master}/children").read_text().split()
    return [Path(f"/proc/{worker}/{name}").read_text() for worker in workers]


def cpu_seconds(master: int) -> float:
    return sum(int(times.split()[0]) for times in worker_files(master, "schedstat")) / 1e9


def settle(url: str, master: int) -> None:
    """Wait until a new server has started and has nothing left to do."""
    fetch(f"{url}/healthz")
    before = -1.0
    while (now := cpu_seconds(master)) - before > 0.01:
        before = now
        time.sleep(1)


def throughput(home: Path) -> None:
    """Requests a second by the clock, and by the worker's CPU time, which other work on the machine upsets less."""
    with running("-c", EMPTY_SERVER) as empty, serving(home, 2) as site:
        pages = random_pairs("/mbb/matchup", home)
        loads = {
            "empty Flask route": (empty, ["/empty"], True),
            "matchup API": (site, random_pairs("/api/v1/mbb/matchup", home), True),
            "matchup page, gzipped": (site, pages, True),
            "matchup page, plain": (site, pages, False),
        }
        settle(*site)
        for (url, _), paths, _ in loads.values():
            wrk(url, paths, ROUND_SECONDS)
        rates: dict[tuple[str, str], list[float]] = defaultdict(list)
        for _ in range(ROUNDS):  # in turns, so that a busy moment falls on all alike
            for name, ((url, pid), paths, compressed) in loads.items():
                before = cpu_seconds(pid)
                found = wrk(url, paths, ROUND_SECONDS, compressed)
                assert not found["failed"], (name, found)
                rates[name, "second"].append(found["rate"])
                rates[name, "CPU second"].append(found["requests"] / (cpu_seconds(pid) - before))
    for (name, unit), found_rates in rates.items():
        shares = [rate / base for rate, base in zip(found_rates, rates["empty Flask route", unit], strict=True)]
        print(
            f"{name:22} {statistics.median(found_rates):7,.0f} a {unit:10} {statistics.median(shares):4.0%} of empty "
            f"({min(shares):.0%} to {max(shares):.0%})"
        )


@contextmanager
def repeating(job: Callable[[], object], pause: float) -> Iterator[None]:
    stop = threading.Event()

    def repeat() -> None:
        while not stop.wait(pause):
            job()

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def latency(home: Path) -> None:
    dictionary, paths = tipoff.load("mbb", home).dictionary, random_pairs("/api/v1/mbb/matchup", home)
    sizes, days, optimized = count(100), count(1), Counter()
    with serving(home, 2) as (url, pid), ExitStack() as during:
        settle(url, pid)

        def optimize() -> None:  # a new size each time, so that no answer is remembered
            optimized[fetch(f"{url}/api/v1/mbb/pool", {"size": next(sizes)})[0]] += 1

        def swap() -> None:
            publish_into(home, replace(dictionary, as_of=dictionary.as_of + datetime.timedelta(next(days))))

        address = ("127.0.0.1", int(url.rpartition(":")[2]))
        unfinished = cycle(
            [b"", b"GET / HTTP/1.1\r\n", b"POST /api/v1/mbb/pool HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\n{"]
        )
        for _ in range(SLOW_CLIENTS):
            during.enter_context(socket.create_connection(address)).sendall(next(unfinished))
        for job, pause in ((optimize, 0.1), (optimize, 0.1), (swap, 5.0)):
            during.enter_context(repeating(job, pause))
        found = wrk(url, paths, LATENCY_SECONDS)
        swapped = datetime.date.fromisoformat(json.loads(fetch(url + paths[0])[1])["as_of"]) - dictionary.as_of
    print(
        f"{found['requests']:,} look-ups: p99 {found['p99_ms']:.1f} ms, slowest {found['max_ms']:.0f} ms, "
        f"{found['failed']} failed, during {swapped.days} forecast swaps, {SLOW_CLIENTS} slow clients "
        f"and optimizer replies by status {dict(optimized)}"
    )


def start(home: Path) -> None:
    starts, work = [], []
    for _ in range(5):
        began = time.perf_counter()
        with serving(home, os.cpu_count() or 1) as (url, pid):
            assert fetch(url)[0] == 200
            starts.append(time.perf_counter() - began)
            work.append(int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9 + cpu_seconds(pid))
    print(
        f"From the command to the front page: {statistics.median(starts):.2f} s "
        f"({statistics.median(work):.2f} s of CPU in the master and its workers)"
    )


def measure(bench: Bench) -> None:
    # The pairs grow as the square of the teams, so ten times the forecast is about three times the teams.
    clients = [
        create_app(publish_into(bench.scratch / f"site-{teams}", filled(made_up_dictionary(count=teams)))).test_client()
        for teams in (365, 1154)
    ]
    pair = "matchup?a=Alder+Bay&b=Birch+Bay"
    shared = [pair, f"{pair}&without=100&spread=-3&total=140", "teams", "teams/7", "games", "record"]
    paths = [f"/mbb/{path}" for path in ["", *shared]] + ["/api", "/healthz"]
    paths += [f"/api/v1/mbb/{path}" for path in [*shared, "overview", "search?q=al"]] + ["/api/v1/openapi.json"]
    for path in paths:
        usual, tenfold = (
            lambda client=client, path=path: client.get(path, headers={"Accept-Encoding": "gzip"}) for client in clients
        )
        assert usual().status_code == tenfold().status_code == 200, path
        bench.time("API" if path.startswith("/api/") else "page", path, usual, tenfold, "pairs")


def run_parts(parts: dict[str, Callable[[Path], None]], chosen: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for part in chosen or parts:
            for league in LEAGUES:  # a copy of the forecasts that `tipoff serve` would use
                publish_into(Path(scratch), tipoff.load(league).dictionary)
            parts[part](Path(scratch))


if __name__ == "__main__":
    run_parts({"throughput": throughput, "latency": latency, "start": start}, sys.argv[1:])
