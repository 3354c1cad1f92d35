"""Soccer timings. `python -m benchmarks.soccer [speed|networks]` uses the real matches."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import count
from pathlib import Path
from time import perf_counter, process_time

from benchmarks.timing import SHARED_DATA, Bench, Job, command
from tests.soccer.made_up_soccer import as_fixtures, made_up_matches, saved
from tipoff.app.factory import create_app
from tipoff.data.store import Store
from tipoff.model.training import import_keras
from tipoff.soccer.daily import Forecaster, stored_matches
from tipoff.soccer.features import build_features
from tipoff.soccer.grading import grade
from tipoff.soccer.importing import import_files
from tipoff.soccer.matches import is_priced
from tipoff.soccer.network import SoccerSettings, train

NETWORKS = {
    "No hidden layer": SoccerSettings(hidden=()),
    "32-32": SoccerSettings(hidden=(32, 32)),
    "64-64, the default": SoccerSettings(),
    "64-64, taught by results alone": SoccerSettings(closing_weight=0),
    "800-800": SoccerSettings(hidden=(800, 800), learning_rate=1e-3, dropout=0.5, epochs=8),
}


def jobs(folder: Path, leagues: int) -> dict[tuple[str, str], Job]:
    """Three years of made-up leagues, and a round of fixtures."""
    folder.mkdir()
    rows, a_round = made_up_matches(weeks=151, leagues=leagues), 10 * leagues
    results = saved(rows[:-a_round], folder / "results.csv")
    fixtures = saved(as_fixtures(rows[-a_round:]), folder / "fixtures.csv")
    store, homes = Store(folder, "soccer"), count()
    import_files(store, [str(results), str(fixtures)])
    forecaster = Forecaster(store)
    forecaster.update()
    client, soccer = create_app(folder).test_client(), ("--home", folder, "soccer")
    return {
        ("command", "soccer import"): lambda: command(
            "--home", folder / str(next(homes)), "soccer", "import", results
        )(),
        ("command", "soccer train"): command(*soccer, "train"),
        ("command", "soccer predict"): command(*soccer, "predict"),
        ("command", "soccer backtest"): command(*soccer, "backtest", "--from", "2022-09-01"),
        ("command", "soccer update"): command(*soccer, "update", fixtures),
        ("page", "/soccer"): lambda: client.get("/soccer"),
        ("API", "/api/v1/soccer"): lambda: client.get("/api/v1/soccer"),
        ("Python", "soccer build_features"): lambda: build_features(forecaster.matches),
    }


def measure(bench: Bench) -> None:
    usual, tenfold = jobs(bench.scratch / "soccer", 4), jobs(bench.scratch / "soccer-tenfold", 40)
    for (interface, name), job in usual.items():
        bench.time(interface, name, job, tenfold[interface, name], "leagues")


@contextmanager
def timed(name: str) -> Iterator[None]:
    wall, cpu = perf_counter(), process_time()
    yield
    print(f"{name}: {perf_counter() - wall:.1f} s ({process_time() - cpu:.1f} s of CPU)", flush=True)


def main(part: str = "speed") -> None:
    with tempfile.TemporaryDirectory() as home:
        store = Store(Path(home), "soccer")
        with timed("Import"):
            import_files(store, [str(SHARED_DATA / "soccer" / "oddsportal_matches.csv.gz")])
        matches = stored_matches(store)
    with timed(f"Features for {len(matches):,} matches"):
        features = build_features(matches)
    with timed("Loading TensorFlow"):
        import_keras()
    if part == "speed":
        with timed("Training"):
            train(matches, features, matches["date"].max().date())
        return
    held_out = matches[is_priced(matches) & (matches["date"].dt.year == 2021)]
    for name, settings in NETWORKS.items():
        with timed(name):
            loss = grade(train(matches, features, date(2021, 1, 1), settings).forecast(held_out, features)).overall
        print(f"  log loss on {loss.matches:,} matches of 2021: {loss.tipoff:.4f} (opening odds {loss.opening:.4f})")


if __name__ == "__main__":
    main(*sys.argv[1:])
