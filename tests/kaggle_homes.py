"""A made-up download, and homes that hold the same games. tests/conftest.py loads these fixtures."""

import shutil

import pytest

from tests.made_up_kaggle import write_download
from tests.made_up_releases import write_releases
from tipoff.leagues import COLLEGE_LEAGUES


@pytest.fixture(scope="session")
def download(tmp_path_factory):
    """For 2023 to 2025. Tests that change it copy it first."""
    return write_download(tmp_path_factory.mktemp("kaggle") / "march-mania")


@pytest.fixture(scope="session")
def two_leagues(tmp_path_factory, run):
    folder = tmp_path_factory.mktemp("two_leagues")
    for league in COLLEGE_LEAGUES:
        mirror = write_releases(folder / "mirror", league, range(2023, 2027))
        run("--home", folder / "home", "scrape", "--league", league, "--mirror", mirror, "--seasons", "2023-2025")
    return folder / "home"


@pytest.fixture
def both_scraped(two_leagues, home):
    """The test's own home holds both leagues' 2023 to 2025, tournaments included."""
    shutil.copytree(two_leagues, home)
