"""Kaggle's commands and the notebook's calls. `python -m benchmarks.kaggle HOME` measures them on the real data."""

import json
import shutil
import sys
import tempfile
import time
from functools import partial
from itertools import combinations
from pathlib import Path

import pandas as pd
from sklearn.linear_model import Ridge

import tipoff
from benchmarks.timing import SHARED_DATA, Bench, Job, command
from tests.made_up import made_up_dictionary, publish_into
from tests.made_up_fields import made_up_field
from tests.made_up_kaggle import write_download
from tipoff.sheets import write_sheet

TEAMS, TENFOLD_PAIRS = 300, 949  # Kaggle's ids stop at 999 teams
REAL = SHARED_DATA / "kaggle"


def entry_jobs(folder: Path, count: int) -> dict[tuple[str, str], Job]:
    dictionary, entry = made_up_dictionary(count=count, field=made_up_field()), folder / "entry.csv"
    publish_into(folder, dictionary)
    teams = [(1000 + team.id, team.name) for team in dictionary.teams]
    write_sheet(folder / "MTeams.csv", ["TeamID", "TeamName"], teams)
    rows = [(f"2026_{a}_{b}", 0.5) for a, b in combinations(range(1001, 1001 + count), 2)]
    write_sheet(folder / "SampleSubmissionStage2.csv", ["ID", "Pred"], rows)
    run, forecast = partial(command, "--home", folder), tipoff.load(home=folder)
    return {
        ("command", "kaggle"): run("kaggle", folder, "--out", entry),
        ("command", "kaggle --blend"): run("kaggle", folder, "--blend", entry, "--out", folder / "blend.csv"),
        ("command", "kaggle check"): run("kaggle", "check", folder, entry),
        ("command", "bracket --probabilities"): run("bracket", "--probabilities", entry),
        ("command", "export ratings"): run("export", "ratings", "--out", folder / "ratings.csv"),
        ("Python", "load"): partial(tipoff.load, home=folder),
        ("Python", 'table("teams")'): partial(forecast.table, "teams"),
        ("Python", 'table("bracket")'): partial(forecast.table, "bracket"),
        ("Python", "draw a bracket"): lambda: forecast.bracket()._repr_svg_(),
        ("Python", "draw a matchup"): lambda: forecast.matchup(1, 2)._repr_svg_(),
    }


def history_jobs(folder: Path, seasons: range) -> dict[tuple[str, str], Job]:
    download, entry = write_download(folder / "download", seasons), folder / "entry.csv"
    run, past = partial(command, "--home", folder), tipoff.history(home=folder)
    return {
        ("command", "import Kaggle's folder"): run("import", download),
        ("command", "kaggle features"): run("kaggle", "features", download, "--out", folder / "features.csv"),
        ("command", "kaggle --seasons"): run("kaggle", download, "--seasons", seasons[-1], "--out", entry),
        ("command", "kaggle score"): run("kaggle", "score", download, entry),
        ("Python", "history().games"): past.games,
        ("Python", "history().features"): past.features,
        ("Python", "history().backtest"): partial(past.backtest, Ridge(), seasons[-1]),
        ("Python", "history().submission"): partial(past.submission, Ridge(), download, seasons[-1]),
    }


def measure(bench: Bench) -> None:
    for jobs, sizes, grows in (
        (entry_jobs, (TEAMS, TENFOLD_PAIRS), "pairs"),
        (history_jobs, (range(2024, 2026), range(2006, 2026)), "seasons"),
    ):
        usual, tenfold = (jobs(bench.scratch / f"{grows}-{at}", size) for at, size in enumerate(sizes))
        for (interface, name), job in usual.items():
            bench.time(interface, name, job, tenfold[interface, name], grows)


def timed(*arguments: object) -> str:
    start = time.perf_counter()
    command(*arguments)()
    return f"{time.perf_counter() - start:.1f} s"


def misses(home: Path) -> pd.Series:
    """Of the women's 2026 backtest, by day and teams."""
    command("--home", home, "backtest", "--league", "wbb", "--seasons", 2026, "--out", home / "backtest.csv")()
    games = pd.read_csv(home / "backtest.csv")
    teams = games[["home_id", "away_id"]]
    games = games.set_index([games["date"], teams.min(axis=1), teams.max(axis=1)])
    return (games["margin"] - games["home_score"] + games["away_score"]).abs()


def on_real_data(scraped: Path, scratch: Path) -> None:
    full, alone, entry = shutil.copytree(scraped, scratch / "full"), scratch / "alone", scratch / "entry.csv"
    print("The 2026 entry:", timed("--home", alone, "kaggle", REAL, "--out", entry))
    print("The first stage:", timed("--home", full, "kaggle", REAL, "--seasons", "2022-2025", "--out", entry))
    scores = tipoff.history(home=full).score(entry, REAL).set_index(["league", "season"])["brier"]
    for league in ("mbb", "wbb"):
        asked = "backtest", "--league", league, "--tournament", "--seasons", "2022-2025", "--json"
        backtest = json.loads(command("--home", full, *asked)().stdout)["overall"]["brier"]
        print(f"  {league} scores {scores[league, 'All']:.5f}, and its tournament backtest {backtest:.5f}")
    print("Importing into an empty store:", timed("--home", alone, "import", REAL))
    stores = {"Kaggle alone": misses(alone), "the scraped store": misses(full)}
    print("Importing over the scraped store:", timed("--home", full, "import", REAL))
    together = pd.DataFrame(stores | {"both": misses(full)}).dropna()
    print(f"Women's 2026 MAE on {len(together):,} games:", together.mean().round(3).to_dict())
    for league in ("mbb", "wbb"):
        before, after = (tipoff.history(league, home).games().query("played") for home in (scraped, full))
        added = ~after["game_id"].isin(before["game_id"])
        sides = after.assign(added=added).melt(["date", "added"], ["home_id", "away_id"], value_name="team")
        twice = sides.duplicated(["date", "team"], keep=False) & sides["added"]
        print(f"{league}: {added.sum():,} results added; {twice.sum()} on a day when one of the teams has another")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        on_real_data(Path(sys.argv[1]), Path(folder))
