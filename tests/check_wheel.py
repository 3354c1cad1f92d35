"""Install Tipoff in a new environment outside the checkout, and use it as a new user would.

python -m tests.check_wheel [--python PYTHON] [--source PATH_OR_GIT_URL] [--train]
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.hosts import check_image, get, serving
from tests.made_up_releases import write_releases

PROJECT = Path(__file__).parents[1]
PATHS = ["/", "/mbb/bracket", "/wbb/teams", "/nba/record", "/nba/live", "/soccer", "/api/v1/mbb/teams"]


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

    with serving([*tipoff, "serve", "--port", "0"], cwd=folder) as (_, port):
        assert all(get(port, path) for path in PATHS)

    update = [*tipoff, "update", "--league", "mbb", "--mirror", write_releases(folder / "mirror")]
    run(*update)
    assert "Alder Bay" in run(*tipoff, "predict", 1, 2).stdout
    run(*tipoff, "backtest", "--seasons", 2025)
    assert 'pip install ".[train]"' in run(*tipoff, "tune", check=False).stderr
    check_image(folder / "image", folder / "mirror", real_pip=True)
    if train:
        run(*pip, f"tipoff[train] @ {source}")
        run(*update, "--refit-days", 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--source", help="what to install, such as git+file:///checkout; by default a wheel built now")
    parser.add_argument("--train", action="store_true", help="also install the training libraries and retrain")
    with tempfile.TemporaryDirectory() as scratch:
        check(Path(scratch), **vars(parser.parse_args()))
    print("The installed package works.")
