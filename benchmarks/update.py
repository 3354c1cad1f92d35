"""The light update beside version 0.1.0's, and a server that keeps itself current (Linux, GNU time).

python -m benchmarks.update speed [PYTHON]   both leagues; PYTHON has 0.1.0 and its `train` extra (default: install it)
python -m benchmarks.update memory           `serve --update` from nothing, while it is being visited
python -m benchmarks.update replicas         two followers behind nginx, under load (Debian's nginx and wrk)

Today's Tipoff runs with the packages in requirements.txt alone, so without TensorFlow.
"""

import datetime
import os
import re
import shutil
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import venv
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from benchmarks.data import write_mirror
from tests.hosts import PROJECT, Host, attempts, descendants, eventually, get, serving
from tipoff.cli.tables import table

RELEASE = "741cbc9"
COLLEGES = ("mbb", "wbb")
# Each step's name, and the day through which the source then has results.
STEPS = [
    ("From nothing", "2026-01-14"),
    ("A new day in January", "2026-01-15"),
    ("", "2026-03-01"),
    ("A new day in March", "2026-03-02"),
]
REPEATS = 3  # of a new day, whose median is shown
PAGES = [
    "/",
    *(f"/{league}/{page}" for league in (*COLLEGES, "nba") for page in ("games", "teams", "season", "players")),
    *(f"/{league}/bracket" for league in COLLEGES),
]
SETTLE_SECONDS = 10  # of load before the update, and after the kill
MAPPING = re.compile(r"^\w+-\w+ \S+ (\w+ \S+ \d+).*?^Rss:\s+(\d+).*?^Anonymous:\s+(\d+)", re.M | re.S)
NGINX = """
daemon off; pid {folder}/nginx.pid; error_log {folder}/error.log;
events {{ }}
http {{
  access_log off;
  client_body_temp_path {folder}; proxy_temp_path {folder}; fastcgi_temp_path {folder};
  uwsgi_temp_path {folder}; scgi_temp_path {folder};
  upstream tipoff {{ server 127.0.0.1:{first}; server 127.0.0.1:{second}; }}
  server {{ listen 127.0.0.1:{port}; location / {{ proxy_pass http://tipoff; }} }}
}}
"""


def light(scratch: Path) -> tuple[list[str], dict[str, str]]:
    """The command and the environment of a plain install."""
    host = Host(scratch / "light", scratch / "mirror")
    host.link_requirements(PROJECT / "requirements.txt")
    for setting in ("WEB_CONCURRENCY", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        host.environment.pop(setting, None)
    return [str(host.root / "env/bin/python"), "-P", "-m", "tipoff"], host.environment | {"PYTHONPATH": str(PROJECT)}


def morning_after(day: str, scratch: Path) -> dict[str, str]:
    """Bring the mirror to the end of `day`, and return the clock's setting for the next morning."""
    write_mirror(scratch / "mirror", day, COLLEGES)
    return {"TIPOFF_TODAY": str(datetime.date.fromisoformat(day) + datetime.timedelta(1))}


def megabytes(pids: list[int]) -> tuple[float, float]:
    """What the processes hold, with each shared page once, as a container counts; and their resident sizes added up.

    The kernel's own `Pss` would also share a library's pages with every other Python on the machine.
    """
    private, resident, files = 0, 0, Counter[str]()
    for pid in pids:
        with suppress(OSError, TypeError):  # it has just ended
            private += int(re.search(r"Pss_Anon:\s+(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1])
            for part, size, own in MAPPING.findall(Path(f"/proc/{pid}/smaps").read_text()):
                resident += int(size)
                files[part] = max(files[part], int(size) - int(own))
    return (private + files.total()) * 1024 / 10**6, resident * 1024 / 10**6


def cost(line: list[object], environment: dict[str, str]) -> tuple[float, float, float]:
    """A command's seconds, CPU seconds and peak resident megabytes."""
    timed = ["/usr/bin/time", "-f", "%e %U %S %M", *map(str, line)]
    printed = subprocess.run(timed, env=environment, check=True, capture_output=True, text=True).stderr
    wall, user, system, peak = map(float, printed.split()[-4:])
    return wall, user + system, peak * 1024 / 10**6


def install_release(folder: Path) -> Path:
    venv.create(folder / "env", with_pip=True)
    subprocess.run(f"git archive {RELEASE} | tar -xC {folder}", shell=True, check=True, cwd=PROJECT)
    python = folder / "env/bin/python"
    subprocess.run([python, "-m", "pip", "install", "-q", "-r", "requirements-train.txt", "."], check=True, cwd=folder)
    return python


def speed(scratch: Path, python: str | None = None) -> None:
    subprocess.run([sys.executable, "-m", "compileall", "-q", PROJECT / "tipoff"], check=True)
    line, environment = light(scratch)
    versions = {
        "0.1.0": ([python or install_release(scratch / "release"), *line[1:]], environment | {"PYTHONPATH": ""}),
        "now": (line, environment),
    }
    rows = []
    for step, day in STEPS:
        clock, found = morning_after(day, scratch), []
        for name, (line, environment) in versions.items():
            home = scratch / name
            copies = [shutil.copytree(home, scratch / f"copy-{n}") for n in range(1, REPEATS) if "day" in step]
            update = ["update", "--mirror", scratch / "mirror"]
            costs = [cost([*line, "--home", each, *update], environment | clock) for each in [home, *copies]]
            found.append([statistics.median(column) for column in zip(*costs, strict=True)])
            for copy in copies:
                shutil.rmtree(copy)
        cells = [f"{wall:.2f} s, {cpu:.2f} s of CPU, {peak:,.0f} MB" for wall, cpu, peak in found]
        rows += [[step, *cells, f"{found[0][0] / found[1][0]:.2f}"]] if step else []
    print(table(["Men and women", *versions, "Times as fast"], rows))


def memory(scratch: Path) -> None:
    line, environment = light(scratch)
    environment |= morning_after(STEPS[0][1], scratch)
    peaks, done = [0.0, 0.0], threading.Event()
    with serving([*line, "--home", scratch / "home", "serve", "--update", "--port", "0"], env=environment) as (
        server,
        port,
    ):

        def watch() -> None:
            while not done.wait(0.1):
                peaks[:] = map(max, peaks, megabytes([server.pid, *descendants(server.pid)]))

        threading.Thread(target=watch).start()
        try:
            while "first" in attempts(port).values():
                for page in PAGES:
                    get(port, page)
                time.sleep(0.5)
            assert set(attempts(port).values()) == {"ok"}
        finally:
            done.set()
    print(f"Server and update peak at {peaks[0]:.0f} MB, or {peaks[1]:.0f} MB counting shared pages again.")


@contextmanager
def nginx(folder: Path, first: int, second: int) -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "nginx.conf").write_text(NGINX.format(folder=folder, first=first, second=second, port=port))
    with subprocess.Popen([shutil.which("nginx") or "/usr/sbin/nginx", "-c", folder / "nginx.conf"]) as process:
        try:
            eventually((folder / "nginx.pid").exists, 10)
            yield port
        finally:
            process.terminate()


def replicas(scratch: Path) -> None:
    def day(port: int) -> str:
        return get(port, "/healthz")["forecasts"]["mbb"]["as_of"]

    (_, old), (_, new) = STEPS[:2]
    line, environment = light(scratch)
    environment |= morning_after(old, scratch)
    update = [*line, "--home", scratch / "leader", "update", "--league", "mbb", "--mirror", scratch / "mirror"]
    cost(update, environment)
    environment |= morning_after(new, scratch)
    with ExitStack() as stack:

        def start(name: str, *options: str) -> tuple[subprocess.Popen, int]:
            serve = [*line, "--home", scratch / name, "serve", "--port", "0", "--workers", "1", *options]
            return stack.enter_context(serving(serve, env=environment))

        follow = ["--follow", f"http://127.0.0.1:{start('leader')[1]}", "--every", "0.02"]
        (doomed, first), (_, second) = start("first", *follow), start("second", *follow)
        eventually(lambda: day(first) == day(second) == old)
        port = stack.enter_context(nginx(scratch, first, second))
        wrk = ["wrk", "-t1", "-c16", "-d10m", "--latency", "--timeout", "10s"]
        url = f"http://127.0.0.1:{port}/api/v1/mbb/matchup?a=Duke&b=UNC"
        load = stack.enter_context(subprocess.Popen([*wrk, url], stdout=subprocess.PIPE, text=True))
        time.sleep(SETTLE_SECONDS)
        cost(update, environment)
        eventually(lambda: day(first) == day(second) == new)
        for pid in [doomed.pid, *descendants(doomed.pid)]:
            os.kill(pid, signal.SIGKILL)
        time.sleep(SETTLE_SECONDS)
        assert load.poll() is None, "the load ended too soon"
        load.send_signal(signal.SIGINT)
        report = load.communicate()[0]
    lost = sum(
        int(count)
        for fault in re.findall(r"(?:Socket errors|or 3xx responses):.*", report)
        for count in re.findall(r" (\d+)", fault)
    )
    retried = (scratch / "error.log").read_text().count("[error]")
    print(f"{report}Both replicas took the new forecast, and one was killed. nginx retried {retried}. Lost: {lost}.")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, memory, replicas)}
    for name in sys.argv[1:2] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder), *sys.argv[2:])
