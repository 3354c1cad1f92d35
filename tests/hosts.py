"""Stand-ins for the hosts that run Tipoff from its folder, uninstalled: a Procfile's, and a container engine."""

import importlib.metadata
import json
import os
import re
import shutil
import subprocess
import sysconfig
import time
import venv
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

from packaging.requirements import Requirement

PROJECT = Path(__file__).parents[1]


def get(port, path):
    with urlopen(f"http://127.0.0.1:{port}{path}", timeout=30) as reply:
        return json.load(reply) if "json" in reply.headers["Content-Type"] else reply.read()


def eventually(check, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def descendants(pid):
    try:
        listed = " ".join(task.read_text() for task in Path(f"/proc/{pid}/task").glob("*/children"))
    except OSError:  # it has just ended
        return []
    return [each for child in map(int, listed.split()) for each in (child, *descendants(child))]


def attempts(port):
    return {
        file["name"]: file["update"]["state"] for file in get(port, "/api/v1/forecasts")["forecasts"] if file["update"]
    }


@contextmanager
def serving(line, **settings):
    """A server's process and its port."""
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True, **settings) as process:
        try:
            yield process, int(re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())[1])
        finally:
            process.terminate()


class Host:
    """A new Python with nothing installed. It listens on loopback alone, and scrapes `mirror`."""

    def __init__(self, root, mirror, real_pip=False):
        self.root, self.folder, self.real_pip = root, root, real_pip
        venv.create(root / "env", symlinks=True, with_pip=real_pip)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "TIPOFF"))}
        path = f"{root / 'env/bin'}{os.pathsep}{os.environ['PATH']}"
        self.environment = inherited | {"PATH": path, "TIPOFF_MIRROR": str(mirror), "WEB_CONCURRENCY": "1"}

    def run(self, line):
        if line.startswith("pip install") and not self.real_pip:
            self.link_requirements(self.folder / line.partition(" -r ")[2])
        else:
            subprocess.run(line, shell=True, check=True, cwd=self.folder, env=self.environment)

    def link_requirements(self, file):
        """What pip would install, and no more, borrowed from the tests' own Python."""
        packages = Path(sysconfig.get_path("purelib", "venv", {"base": self.root / "env"}))
        wanted = [Requirement(line) for line in file.read_text().splitlines() if not line.startswith("#")]
        for name in [each.name for each in wanted if not each.marker or each.marker.evaluate()]:
            installed = importlib.metadata.distribution(name)
            for top in {path.parts[0] for path in installed.files} - {"..", "__pycache__"}:
                if not (packages / top).exists():
                    (packages / top).symlink_to(installed.locate_file(top))

    def copy(self, source, target):
        if (PROJECT / source).is_dir():
            shutil.copytree(PROJECT / source, self.folder / target)
        else:
            shutil.copy(PROJECT / source, self.folder / target)

    def serve(self, line):
        line = f"exec {line.removeprefix('exec ')}".replace("0.0.0.0", "127.0.0.1")
        return serving(line, shell=True, cwd=self.folder, env=self.environment | {"PORT": "0"})

    def build(self):
        """Take the Dockerfile's steps under `root`, as the present user. Returns those that a running image uses."""
        steps, here = {}, rf"{self.root}\1"
        for line in (PROJECT / "Dockerfile").read_text().splitlines():
            step, _, rest = re.sub(r"(?<=[ =])(/app|/data)\b", here, line).partition(" ")
            if step == "ENV":
                self.environment |= dict(pair.split("=") for pair in rest.split())
            elif step == "WORKDIR":
                self.folder = Path(rest)
                self.folder.mkdir()
            elif step == "COPY":
                assert f"!{rest.split()[0]}" in (PROJECT / ".dockerignore").read_text().split()
                self.copy(*rest.split())
            elif step == "RUN":
                self.run(rest.replace("-o 1000", f"-o {os.getuid()}"))
            else:
                assert step in ("#", "FROM", "USER", "VOLUME", "EXPOSE", "HEALTHCHECK", "CMD")
                steps[step] = rest
        return steps


def check_image(root, mirror, real_pip=False):
    """The image serves, passes its health check, and keeps what it publishes in its volume."""
    host = Host(root, mirror, real_pip)
    steps = host.build()
    with host.serve(steps["CMD"]) as (_, port):
        host.run(f"PORT={port}; {steps['HEALTHCHECK'].removeprefix('CMD ')}")
        eventually(lambda: attempts(port)["mbb"] != "first")
        eventually(lambda: get(port, "/api/v1/mbb/teams/1")["name"] == "Alder Bay", 10)
    assert (Path(steps["VOLUME"]) / "store" / "mbb" / "games").is_dir()
