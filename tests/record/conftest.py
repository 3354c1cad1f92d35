import shutil

import pytest

from tests.made_up_releases import write_releases
from tipoff.data.store import Store
from tipoff.data.tables import GAMES


@pytest.fixture(scope="package")
def scraped(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("scraped")
    run("--home", folder / "home", "scrape", "--mirror", write_releases(folder / "mirror"))
    return folder / "home"


@pytest.fixture
def store(scraped, home):
    """Made-up men's seasons 2023 to 2026, in the test's own home."""
    shutil.copytree(scraped, home)
    return Store(home, "mbb")


@pytest.fixture
def games(store):
    """The games of 2025, in order."""
    return store.read(GAMES, [2025]).sort_values(["date", "game_id"], ignore_index=True)
