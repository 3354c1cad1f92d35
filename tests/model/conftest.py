import shutil

import pytest

from tests.made_up_releases import write_releases
from tipoff.data.store import Store


@pytest.fixture(scope="session")
def three_seasons(tmp_path_factory, run):
    """A home with a made-up league's 2023 to 2025, all played."""
    folder = tmp_path_factory.mktemp("three_seasons")
    mirror = write_releases(folder / "mirror", seasons=range(2023, 2027))
    run("--home", folder / "home", "scrape", "--mirror", mirror, "--seasons", "2023-2025")
    return folder / "home"


@pytest.fixture
def store(three_seasons, home):
    shutil.copytree(three_seasons, home)
    return Store(home, "mbb")
