"""The default model's figures: python -m benchmarks.model HOME [accuracy] [ratings] [network] [parts]

HOME holds the three leagues, scraped from the development data.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import partial
from itertools import chain
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.timing import SHARED_DATA, Bench, command
from tests.made_up_releases import write_releases
from tipoff.data.store import Store
from tipoff.evaluate.backtest import run_backtest
from tipoff.evaluate.grading import summarize
from tipoff.forecast.margins import SHAPES
from tipoff.forecast.record import Summary
from tipoff.leagues import LEAGUES, selection_sunday
from tipoff.model import features, pedigree
from tipoff.model.columns import times
from tipoff.model.fitting import fit_network
from tipoff.model.history import History
from tipoff.model.profiles import Profiles
from tipoff.model.settings import with_changes
from tipoff.model.walk_forward import beside_results, walk_forward
from tipoff.model.weights import bundled_network

DECADE = range(2016, 2026)
REPORTED = {"mbb": range(2023, 2027), "wbb": range(2023, 2026), "nba": range(2022, 2025)}
RATED_DAYS = [(2026, date(2025, 11, 20)), (2026, date(2026, 1, 20))]
RATED_DAYS += [(year, selection_sunday(year)) for year in (2026, 2025, 2024)]
PARTS = {
    "The other adjusted statistics": ["statistics", "steady_statistics", "style", "favorites_game"],
    "Earlier seasons, reweighted": ["earlier_seasons"],
    "Form, blowouts, non-members": ["form", "outsiders", "blowouts"],
    "Each team's own home court": ["home_court", "own_court", "home_split"],
    "Rest, travel, postseason": ["rest", "travel", "postseason"],
    "Who is expected to play": ["lineup", "postseason_lineup"],
    "Player values and the rotation": ["talent", "rotation"],
    "The roster's earlier seasons": [*pedigree.COLUMNS, "pedigree", "new_faces"],
}


def error(games: pd.DataFrame) -> float:
    return (games["home_score"] - games["away_score"] - games["margin"]).abs().mean()


def show(title: str, summary: Summary) -> None:
    print(f"\n{title}: {summary.overall}")
    for rival in summary.comparisons:
        ours, theirs = rival.scores
        print(
            f"  {rival.source}, {rival.scope}, {rival.measure}, {rival.ours.games} games: {ours:.4f} and {theirs:.4f}, "
            f"ratio {ours / theirs:.4f}, gap {rival.gap.value:+.4f} ({rival.gap.low:+.4f} to {rival.gap.high:+.4f}), "
            f"winners {rival.ours.winners or 0:.3f} and {rival.theirs.winners or 0:.3f}"
        )


def accuracy(home: Path) -> None:
    for league in ("mbb", "wbb"):
        store, summary = Store(home, league), partial(summarize, LEAGUES[league])
        men = league == "mbb"
        lines, against = SHARED_DATA / "lines/mbb_lines.csv", [SHARED_DATA / "reference/mbb_margins.csv"]
        decade, _ = run_backtest(store, DECADE, lines=lines if men else None, against=against if men else [])
        for first, last in [(2023, 2024), (2020, 2021)] if men else [(2023, 2025)]:
            show(f"{league} {first}-{last}", summary(decade.games.query(f"{first} <= season <= {last}"), decade.rivals))
        gaps = [round(100 * (decile.happened - decile.forecast), 1) for decile in summary(decade.games).calibration]
        print(f"  2016-2025 calibration by decile, in points: {gaps}")
        march, _ = run_backtest(
            store, DECADE, tournament=True, against=[SHARED_DATA / f"reference/{league}_tournament.csv"]
        )
        show(f"{league} tournaments", summary(march.games, march.rivals))
    with_lines, without = (error(walk_forward(Store(home, "mbb"), [2026], name)) for name in ("default", "teams-only"))
    print(f"\nmbb 2026: {with_lines:.4f} with player lines, {without:.4f} without, gain {without - with_lines:.4f}")
    nba, _ = run_backtest(Store(home, "nba"), REPORTED["nba"], lines=SHARED_DATA / "lines/nba_lines.csv")
    show("nba 2022-2024", summarize(LEAGUES["nba"], nba.games))


def stack_error(history: History, silenced: Iterable[str]) -> float:
    """The linear stack's error when it is fitted and run with some groups of terms set to zero."""

    def without(terms):
        return lambda pairs: {name: times(group, name not in silenced) for name, group in terms(pairs).items()}

    names = ("team_margin_terms", "home_margin_terms", "schedule_margin_terms")
    years = REPORTED[history.store.league]
    with patch.multiple(features, **{name: without(getattr(features, name)) for name in names}):
        forecasts = [history.fit(year, False).predict(next(history.played(year))) for year in years]
    return error(beside_results(history.store, years, pd.concat(forecasts)))


def parts(home: Path) -> None:
    table = {}
    for league in LEAGUES:
        history = History(Store(home, league))
        whole = stack_error(history, [])
        alike = with_changes(history.settings, {"familiar_variance": 1, "unfamiliar_variance": 0})
        table[league] = {
            "Efficiency ratings alone (MAE)": stack_error(history, ["rating", *chain(*PARTS.values())]),
            "The stack (MAE)": whole,
            **{part: stack_error(history, groups) - whole for part, groups in PARTS.items()},
            "Faster learning for new rosters": stack_error(History(history.store, alike), []) - whole,
        }
    print(pd.DataFrame(table).round(3))


def network(home: Path) -> None:
    """What the network's two outputs add, with the bundled weights and retrained for each season."""
    for league, years in REPORTED.items():
        history, forecasts = History(Store(home, league)), defaultdict(list)
        for year in years:
            games, model = next(history.played(year)), history.model(year, network=False)
            stack = model.predict(games)
            forecasts["stack"].append(stack)
            retrained = fit_network(model, history.played(*history.before(year)), history.settings)
            for name, model.network in (("bundled", bundled_network(league)), ("retrained", retrained)):
                both = model.predict(games)
                forecasts[f"{name}, margin only"].append(both.assign(margin_sd=stack["margin_sd"]))
                forecasts[name].append(both)
        print(f"{league} {years[0]}-{years[-1]}")
        tables = {name: beside_results(history.store, years, pd.concat(each)) for name, each in forecasts.items()}
        scores = {name: log_scores(league, games) for name, games in tables.items()}
        for name, games in tables.items():
            gain = scores["stack"] - scores[name]
            print(
                f"  {name}: MAE {error(games):.4f}, log score {scores[name].mean():.4f}, "
                f"gain {gain.mean():+.4f} ± {1.96 * gain.std() / len(gain) ** 0.5:.4f}"
            )


def log_scores(league: str, games: pd.DataFrame) -> np.ndarray:
    rows = zip(games["home_score"] - games["away_score"], games["margin"], games["margin_sd"], strict=True)
    return -np.log([SHAPES[league].chance_of(*row) for row in rows])


def ratings(home: Path) -> None:
    """How far the gap between two of the top 25 ratings is from their neutral-floor margin."""
    for league in ("mbb", "wbb"):
        history = History(Store(home, league))
        for year, day in RATED_DAYS:
            profiles = Profiles(history.timeline(year, day), history.model(year))
            top = np.argsort(-profiles.rating)[:25]
            higher, lower = (top[side] for side in np.triu_indices(25, 1))
            gap, margin = profiles.rating[higher] - profiles.rating[lower], profiles.pairs["margin"][higher, lower]
            apart = np.abs(gap - margin)
            print(
                f"{league} {day}: mean {apart.mean():.2f}, root mean square {np.sqrt(np.mean(apart**2)):.2f}, "
                f"most {apart.max():.2f}, upside down {((gap > 0.5) & (margin < 0)).sum()}"
            )


def measure(bench: Bench) -> None:
    homes = []
    for seasons in (2, 20):
        home = bench.scratch / f"model-{seasons}"
        mirror = write_releases(home / "mirror", seasons=range(2027 - seasons, 2027))
        command("--home", home, "scrape", "--mirror", mirror, "--seasons", f"{2027 - seasons}-2026")()
        homes.append(home)
    for name, *options in (["publish"], ["tune", "--trials", 2, "--seasons", 2026]):
        bench.time("command", name, *(command("--home", home, name, *options) for home in homes), grows="seasons")


if __name__ == "__main__":
    sections = {section.__name__: section for section in (accuracy, ratings, network, parts)}
    for chosen in sys.argv[2:] or sections:
        sections[chosen](Path(sys.argv[1]))
