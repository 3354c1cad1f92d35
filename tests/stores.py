"""Made-up sources and stores for the offline tests. tests/conftest.py loads these fixtures."""

import shutil

import pytest

from tests.made_up_releases import made_up_season, write_releases, write_season
from tests.replay_server import replaying
from tipoff.data.store import Store
from tipoff.data.tables import GAMES
from tipoff.scraper import download


@pytest.fixture(autouse=True)
def no_patience(monkeypatch):
    monkeypatch.setattr(download, "FIRST_WAIT_SECONDS", 0.001)


@pytest.fixture
def store(home):
    return Store(home, "mbb")


@pytest.fixture
def files():
    """A whole 2026 season of 16 teams, which a test may change."""
    return {kind: rows.copy() for kind, rows in made_up_season(teams=16).items()}


@pytest.fixture
def mirror(tmp_path):
    return tmp_path / "mirror"


@pytest.fixture
def scrape(run, mirror):
    """Write a season's release files, and scrape them."""

    def write_and_scrape(files, league="mbb", season=2026, code=0):
        write_season(mirror, league, season, files)
        return run("scrape", "--league", league, "--mirror", mirror, "--seasons", season, code=code).output

    return write_and_scrape


@pytest.fixture
def replay(mirror):
    with replaying(mirror) as server:
        yield server


@pytest.fixture
def scrape_espn(run, replay):
    def from_replay(*days, code=0, delay=0):
        dates = ["--dates", ",".join(map(str, days))] if days else []
        return run("scrape", "--source", "espn", "--mirror", replay.url, "--delay", delay, *dates, code=code).output

    return from_replay


@pytest.fixture
def snapshot(home):
    """The bytes of every stored table."""
    return lambda: {path: path.read_bytes() for path in home.rglob("*.parquet")}


@pytest.fixture(scope="session")
def three_seasons(tmp_path_factory, run):
    """A home with a made-up league's 2023 to 2025, all played."""
    folder = tmp_path_factory.mktemp("three_seasons")
    mirror = write_releases(folder / "mirror", seasons=range(2023, 2027))
    run("--home", folder / "home", "scrape", "--mirror", mirror, "--seasons", "2023-2025")
    return folder / "home"


@pytest.fixture
def three_season_store(three_seasons, home):
    shutil.copytree(three_seasons, home)
    return Store(home, "mbb")


@pytest.fixture(scope="session")
def scraped(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("scraped")
    run("--home", folder / "home", "scrape", "--mirror", write_releases(folder / "mirror"))
    return folder / "home"


@pytest.fixture
def scraped_store(scraped, home):
    """Made-up men's seasons 2023 to 2026, in the test's own home."""
    shutil.copytree(scraped, home)
    return Store(home, "mbb")


@pytest.fixture
def games(scraped_store):
    """The games of 2025, in order."""
    return scraped_store.read(GAMES, [2025]).sort_values(["date", "game_id"], ignore_index=True)
