"""Names, files, matchups and the record. Run alone, it also times plain fuzzy matching of names."""

import datetime
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
from rapidfuzz import process, utils

import tipoff
from benchmarks.timing import SHARED_DATA, Bench, command, seconds
from tests.made_up import made_up_dictionary, publish_into
from tests.made_up_releases import write_releases
from tipoff.data.store import Store
from tipoff.data.tables import GAMES
from tipoff.evaluate.backtest import Backtest, save_backtest
from tipoff.evaluate.grading import with_lines
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.markets import Offer
from tipoff.names import TeamNames
from tipoff.publish.record import track_record
from tipoff.scraper.lines_file import read_lines
from tipoff.sheets import read_sheet, write_sheet

TEAMS, TENFOLD_PAIRS = 300, 949
OFFER = Offer(spread=-3, total=141.5, moneyline_a="-150")


def record_jobs(folder: Path, seasons: int):
    """Reading lines for, and summarizing a saved backtest of, that many made-up seasons of 300 teams."""
    mirror = write_releases(folder / "mirror", seasons=range(2027 - seasons, 2027), teams=TEAMS)
    command("--home", folder, "scrape", "--mirror", mirror)()
    store, path = Store(folder, "mbb"), folder / "lines.csv"
    games = store.read(GAMES).query("played")
    margin = (games["away_id"] - games["home_id"]) / 10
    noise = np.random.default_rng(0).normal(0, 3, len(games))
    games[["date", "home_id", "away_id"]].assign(spread=(noise - margin).round(), total=140.5).to_csv(path, index=False)
    games = games.assign(
        margin=margin, total=140.0, margin_sd=11.0, total_sd=17.0, p_home=1 / (1 + np.exp(-margin / 7))
    )
    rivals = games[["game_id", "season", "margin", "p_home"]].assign(source="Rival")
    read = partial(read_lines, path, store, sign="minus")  # made-up spreads do not follow the results
    save_backtest(store, Backtest(with_lines(games, read().lines), rivals, False))
    return read, lambda: track_record(store, datetime.date(2026, 3, 15))


def sheet_job(path: Path, rows: int):
    write_sheet(path, ["team", "day", "spread"], [(f"Team {n % 365}", "2026-03-14", n % 61 / 2) for n in range(rows)])

    def job():
        sheet = read_sheet(path, {"team": (), "day": (), "spread": ()})
        return sheet.texts("team"), sheet.dates("day"), sheet.numbers("spread")

    return job


def measure(bench: Bench) -> None:
    usual, tenfold = (made_up_dictionary(count=count) for count in (TEAMS, TENFOLD_PAIRS))
    forecasts = [Forecast(usual), Forecast(tenfold)]
    for name, job in {
        "matchup by name": lambda forecast: forecast.matchup("Alder Bay", "birch bay"),
        "matchup with lines, as JSON": lambda forecast: msgspec.json.encode(forecast.matchup(1, 2).report(OFFER)),
        "matchup without a player": lambda forecast: forecast.matchup(1, 2, without=["Alder Bay Player A"]),
        "index the team names": lambda forecast: TeamNames(forecast.teams).resolve("Alder Bay"),
        "suggest teams": lambda forecast: forecast.names.suggest("ced"),
        "refuse a name": lambda forecast: forecast.names.find("Atlantis State"),
    }.items():
        bench.time("Python", name, *(lambda f=forecast, job=job: job(f) for forecast in forecasts), "pairs")

    homes = [bench.scratch / "usual", bench.scratch / "tenfold"]
    for home, dictionary in zip(homes, (usual, tenfold), strict=True):
        publish_into(home, dictionary)
    bench.time(
        "command", "predict", *(command("--home", home, "predict", "Alder Bay", "Elm Bay") for home in homes), "pairs"
    )
    sheets = [sheet_job(bench.scratch / f"{rows}.csv", rows) for rows in (15_000, 150_000)]
    bench.time("Python", "read a CSV file", *sheets, "rows")
    lines, records = zip(*(record_jobs(bench.scratch / f"record-{count}", count) for count in (1, 10)), strict=True)
    bench.time("Python", "read a lines file", *lines, "seasons")
    bench.time("Python", "track record", *records, "seasons")


def compare_names() -> None:
    forecast = tipoff.load("mbb")
    by_name = {team.name: team.id for team in forecast.teams}
    right = pd.read_csv(SHARED_DATA / "reference/kaggle_espn_ids.csv").set_index("TeamID")["espn_id"]
    spellings = pd.read_csv(SHARED_DATA / "kaggle/MTeamSpellings.csv")
    spellings = spellings[spellings["TeamID"].map(right).isin(by_name.values())]
    typed, wanted = spellings["TeamNameSpelling"].tolist(), spellings["TeamID"].map(right).tolist()
    known = [name for name in typed if forecast.names.find(name)]

    def fuzzy(name: str) -> int:
        return by_name[process.extractOne(name, list(by_name), processor=utils.default_process)[0]]

    for label, job in {
        "Tipoff, new index": lambda: list(map(TeamNames(forecast.teams).find, typed)),
        "RapidFuzz extractOne": lambda: list(map(fuzzy, typed)),
    }.items():
        found = job()
        good, none = sum(a == b for a, b in zip(found, wanted, strict=True)), found.count(None)
        each = seconds(job) / len(typed) * 1e6
        print(f"{label}: {good} right, {len(typed) - good - none} wrong, {none} refused; {each:.1f} µs a name")
    print(f"Tipoff, seen before: {seconds(lambda: list(map(forecast.names.resolve, known))) / len(known) * 1e6:.2f} µs")


if __name__ == "__main__":
    compare_names()
