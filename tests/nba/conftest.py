import shutil

import pytest

from tests.nba.made_up_nba import fill_store
from tipoff.data.store import Store


@pytest.fixture(scope="session")
def filled(tmp_path_factory, run):
    return fill_store(tmp_path_factory.mktemp("nba"), run)


@pytest.fixture
def store(filled, home):
    """A copy of the made-up NBA, in the home that commands use."""
    shutil.copytree(filled.home / "store", home / "store")
    return Store(home, "nba")
