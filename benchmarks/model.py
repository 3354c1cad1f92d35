"""The default model's figures: python -m benchmarks.model HOME [accuracy] [parts]

HOME holds the three leagues, scraped from the development data.
"""

import sys
from collections.abc import Iterable
from functools import partial
from itertools import chain
from pathlib import Path
from unittest.mock import patch

import pandas as pd

from benchmarks.timing import SHARED_DATA, Bench, command
from tests.made_up_releases import write_releases
from tipoff.data.store import Store
from tipoff.evaluate.backtest import run_backtest
from tipoff.evaluate.grading import summarize
from tipoff.forecast.record import Summary
from tipoff.leagues import LEAGUES
from tipoff.model import features
from tipoff.model.columns import times
from tipoff.model.settings import SETTINGS
from tipoff.model.walk_forward import walk_forward

DECADE = range(2016, 2026)
REPORTED = {"mbb": range(2023, 2027), "wbb": range(2023, 2026), "nba": range(2022, 2025)}
PARTS = {
    "The other adjusted statistics": ["statistics", "steady_statistics", "style"],
    "Earlier seasons, reweighted": ["earlier_seasons"],
    "Form, blowouts, non-members": ["form", "outsiders", "blowouts"],
    "Each team's own home court": ["home_court", "own_court", "home_split"],
    "Rest, travel, postseason": ["rest", "travel", "postseason"],
    "Who is expected to play": ["lineup"],
    "Player values and the rotation": ["talent", "rotation"],
    "The roster's earlier seasons": ["roster", "depth", "pedigree", "new_faces"],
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


def stack_error(store: Store, silenced: Iterable[str]) -> float:
    """The linear stack's error when it is fitted and run with some groups of terms set to zero."""

    def without(terms):
        return lambda pairs: {name: times(group, name not in silenced) for name, group in terms(pairs).items()}

    names = ("team_margin_terms", "home_margin_terms", "schedule_margin_terms")
    with patch.multiple(features, **{name: without(getattr(features, name)) for name in names}):
        return error(walk_forward(store, REPORTED[store.league], "stack", settings=SETTINGS[store.league]))


def parts(home: Path) -> None:
    table = {}
    for league in LEAGUES:
        store = Store(home, league)
        whole = stack_error(store, [])
        table[league] = {
            "Efficiency ratings alone (MAE)": stack_error(store, ["rating", *chain(*PARTS.values())]),
            "The stack (MAE)": whole,
            **{part: stack_error(store, groups) - whole for part, groups in PARTS.items()},
            "The network": whole - error(walk_forward(store, REPORTED[league])),
        }
    print(pd.DataFrame(table).round(3))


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
    for chosen in sys.argv[2:] or ["accuracy", "parts"]:
        {"accuracy": accuracy, "parts": parts}[chosen](Path(sys.argv[1]))
