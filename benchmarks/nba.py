"""Timings of the NBA's extra models. `python -m benchmarks.nba HOME` measures matrix completion on a real store."""

import datetime
import json
import sys
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.timing import Bench, Job, command, seconds
from tests.nba.made_up_nba import fill_store, made_up_summary
from tipoff.app.factory import create_app
from tipoff.data.store import Store
from tipoff.data.tables import GAMES
from tipoff.evaluate.models import past_forecasts
from tipoff.nba.bookmaker.expected import expected_lines
from tipoff.nba.completion.scores import SOLVERS, choose_penalty, complete_season, season_matrices
from tipoff.nba.in_game.charts import refresh_charts

SEASONS = {"nba": range(2022, 2025), "mbb": range(2023, 2025), "wbb": range(2023, 2025)}
BLEND = 0.2  # completion's share


def jobs(folder: Path, seasons: range) -> dict[tuple[str, str], Job]:
    store = fill_store(folder, lambda *arguments: command(*arguments)(), seasons)
    summary = folder / "summary.json"
    summary.write_text(json.dumps(made_up_summary(plays=30)))
    games, day = store.read(GAMES, [2025]), datetime.date(2025, 2, 12)
    refresh_charts(store)
    client, home = create_app(folder).test_client(), ("--home", folder)
    return {
        ("command", "lines"): command(*home, "lines"),
        ("command", "lines --upcoming"): command(*home, "lines", "--upcoming", "--as-of", day),
        ("command", "live"): command(*home, "live"),
        ("command", "live SUMMARY"): command(*home, "live", summary),
        ("page", "/nba/live"): lambda: client.get("/nba/live"),
        ("API", "/api/v1/nba/live"): lambda: client.get("/api/v1/nba/live"),
        ("Python", "expected_lines"): lambda: expected_lines(store, games[games["date"] > pd.Timestamp(day)], day),
        ("Python", "refresh_charts"): lambda: refresh_charts(store),
        ("Python", "complete_season"): lambda: complete_season(store, 2025),
    }


def measure(bench: Bench) -> None:
    usual, tenfold = jobs(bench.scratch / "nba", range(2024, 2026)), jobs(bench.scratch / "nba-ten", range(2006, 2026))
    for (interface, name), job in usual.items():
        bench.time(interface, name, job, tenfold[interface, name], "seasons")


def score_errors(games: pd.DataFrame) -> str:
    margin = games["margin"] - (games["home_score"] - games["away_score"])
    total = games["total"] - (games["home_score"] + games["away_score"])
    score = ((total + margin).abs() + (total - margin).abs()).mean() / 4
    return f"MAE of a side's score {score:.3f}, margin {margin.abs().mean():.3f}, total {total.abs().mean():.3f}"


def main(home: str, *leagues: str) -> None:
    for league in leagues or SEASONS:
        store, seasons = Store(Path(home), league), SEASONS[league]
        forecasts = {model: past_forecasts(store, seasons, model) for model in ["default", *SOLVERS]}
        default, completion = forecasts["default"], forecasts["completion"]
        blend = {name: (1 - BLEND) * default[name] + BLEND * completion[name] for name in ("margin", "total")}
        print(f"{league} {seasons[0]}-{seasons[-1]}, {len(default):,} games")
        for model, games in (forecasts | {"blend": default.assign(**blend)}).items():
            print(f"  {model}: {score_errors(games)}")
        last, season = season_matrices(store, seasons[-1])
        for model, solver in SOLVERS.items():
            strength = choose_penalty(last, solver)[0]
            choosing = seconds(partial(choose_penalty, last, solver))
            day = season.day.max() + 1
            solving = sum(seconds(partial(season.complete, matrix, day, solver, strength)) for matrix in range(2))
            print(f"  {model}: penalty {strength} chosen in {choosing:.3f} s, the season solved in {solving:.3f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
