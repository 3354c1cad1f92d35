import datetime
import functools

import pytest

import tipoff
from tests.made_up_releases import write_releases


@pytest.fixture(scope="session")
def home_on(tmp_path_factory, run):
    """A home published on a day of a made-up season. With `replay`, its store already holds the whole season."""

    @functools.cache
    def published(day, league, replay):
        day, folder = datetime.date.fromisoformat(day), tmp_path_factory.mktemp("season")
        season = day.year + (day.month > 8)
        through = datetime.date(season, 6, 30) if replay else day
        write_releases(folder / "mirror", league, [season - 1, season], 30 if league == "nba" else 80, through)
        common = ["--home", folder / "home"]
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TIPOFF_TODAY", str(through + datetime.timedelta(days=1)))
            run(
                *common,
                "scrape",
                "--league",
                league,
                "--mirror",
                folder / "mirror",
                "--seasons",
                f"{season - 1}-{season}",
            )
            run(*common, "publish", "--league", league, "--as-of", day)
        return folder / "home"

    return lambda day, league="mbb", replay=False: published(day, league, replay)


@pytest.fixture(scope="session")
def january(home_on):
    return tipoff.load("mbb", home_on("2025-01-15"))
