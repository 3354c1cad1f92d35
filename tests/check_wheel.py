"""Install Tipoff in a new environment outside the checkout, and use it as a new user would.

python -m tests.check_wheel [--python PYTHON] [--source PATH_OR_GIT_URL] [--train]
"""

import argparse
import json
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import urlopen

from tenacity import retry, stop_after_delay, wait_fixed

from tests.made_up_releases import write_releases

PROJECT = Path(__file__).parents[1]
PATHS = ["/", "/mbb/bracket", "/wbb/teams", "/nba/record", "/nba/live", "/soccer", "/api/v1/mbb/teams"]


@retry(stop=stop_after_delay(30), wait=wait_fixed(0.2), reraise=True)
def fetch(url):
    with urlopen(url, timeout=10) as reply:
        return reply.read()


def check(folder, python, source, train):
    def run(*line, check=True):
        done = subprocess.run(list(map(str, line)), cwd=folder, capture_output=True, text=True)
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    if not source:
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", PROJECT)
        source = next(folder.glob("*.whl")).as_uri()
    run(python, "-m", "venv", "env")
    pip, tipoff = [folder / "env/bin/pip", "install"], [folder / "env/bin/tipoff", "--home", folder / "home"]
    run(*pip, f"tipoff @ {source}")
    assert json.loads(run(*tipoff, "predict", "Duke", "UNC", "--json").stdout)["b"]["name"] == "North Carolina"

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([*tipoff, "serve", "--port", str(port)], cwd=folder, stderr=subprocess.DEVNULL) as server:
        try:
            assert all(fetch(f"http://127.0.0.1:{port}{path}") for path in PATHS)
        finally:
            server.terminate()

    update = [*tipoff, "update", "--league", "mbb", "--mirror", write_releases(folder / "mirror")]
    assert 'pip install ".[train]"' in run(*update, check=False).stderr
    if train:
        run(*pip, f"tipoff[train] @ {source}")
        run(*update)
        assert "Alder Bay" in run(*tipoff, "predict", 1, 2).stdout


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--source", help="what to install, such as git+file:///checkout; by default a wheel built now")
    parser.add_argument("--train", action="store_true", help="also install the training libraries and run an update")
    with tempfile.TemporaryDirectory() as scratch:
        check(Path(scratch), **vars(parser.parse_args()))
    print("The installed package works.")
