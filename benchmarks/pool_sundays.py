"""Forecasts as of each Selection Sunday, with the real fields, for the pool benchmarks."""

import csv
import shutil
from pathlib import Path

from msgspec.structs import replace

from benchmarks.timing import SHARED_DATA, command
from tipoff.bracket.tree import Tree, build_tree, with_field
from tipoff.forecast.field import Outcome
from tipoff.forecast.files import published_path, read_dictionary
from tipoff.forecast.forecast import Forecast

SUNDAYS = {
    2021: "2021-03-14", 2022: "2022-03-13", 2023: "2023-03-12", 2024: "2024-03-17", 2025: "2025-03-16",
    2026: "2026-03-15",
}  # fmt: skip
LAST_WITH_RESULTS = 2025
DEFAULT_FOLDER = Path(__file__).parents[1] / "build" / "sundays"


def picks_file(league: str, season: int) -> Path:
    return SHARED_DATA / "picks" / f"{league}_{season}.csv"


def sunday(folder: Path, league: str, season: int) -> Forecast:
    """The forecast in `folder/SEASON/forecasts/`, which is trained and put there if it is missing."""
    path = published_path(folder / str(season), league)
    if not path.exists():
        home = folder / "home"
        if not (home / "store" / league).exists():
            command("--home", home, "scrape", "--league", league, "--mirror", SHARED_DATA / "releases")()
            command("--home", home, "import", SHARED_DATA / "kaggle", "--league", league)()
        command("--home", home, "publish", "--league", league, "--as-of", SUNDAYS[season])()
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(published_path(home, league), path)
    return Forecast(read_dictionary(path))


def finished(forecast: Forecast) -> Tree:
    """The men's field with the tournament's real results."""

    def rows(*path: str) -> list[dict[str, str]]:
        return list(csv.DictReader(SHARED_DATA.joinpath(*path).read_text().splitlines()))

    ids = {row["TeamID"]: int(row["espn_id"]) for row in rows("reference", "kaggle_espn_ids.csv")}
    games = [row for row in rows("kaggle", "MNCAATourneyCompactResults.csv") if int(row["Season"]) == forecast.season]
    results = [Outcome(ids[game["WTeamID"]], ids[game["LTeamID"]]) for game in games]
    return build_tree(with_field(forecast, replace(build_tree(forecast).field, results=results)))
