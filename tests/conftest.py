import os
import socket
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from tipoff.cli import main

os.environ["TIPOFF_LIGHT"] = "1"  # the bundled weights; the tests of training unset it

pytest_plugins = ["tests.browser", "tests.stores", "tests.kaggle_homes"]

settings.register_profile("quick", max_examples=50, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared_data():
    """The real development data, which sits beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"the real data is not at {folder}")
    return folder


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home folder, so that no test reads or writes the user's own."""
    monkeypatch.setenv("TIPOFF_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TIPOFF_MIRROR", str(tmp_path / "mirror"))  # nor reaches the real source
    monkeypatch.delenv("TIPOFF_TODAY", raising=False)
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    look_up = socket.getaddrinfo

    def guarded(host, *rest, **named):
        assert host in (None, "localhost", "127.0.0.1", "::1"), f"a test tried to reach {host}"
        return look_up(host, *rest, **named)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.fixture(scope="session")
def run():
    """Run a command line in this process. A traceback fails the test, and so does an exit code other than `code`."""

    def run_command(*arguments, code=0):
        result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run_command
