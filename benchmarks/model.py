"""The default model's figures: python -m benchmarks.model HOME [accuracy] [what-if] [parts]

HOME holds the three leagues, scraped from the development data.
"""

import sys
from collections.abc import Iterable
from functools import partial
from itertools import chain
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.stats import linregress

from benchmarks.timing import SHARED_DATA, Bench, command
from tests.made_up_releases import write_releases
from tipoff.data.store import Store
from tipoff.evaluate.backtest import run_backtest
from tipoff.evaluate.grading import summarize
from tipoff.forecast.record import Summary
from tipoff.leagues import LEAGUES
from tipoff.model import features
from tipoff.model.columns import times
from tipoff.model.forecaster import fit
from tipoff.model.history import History, training_games
from tipoff.model.season import read_season
from tipoff.model.settings import SETTINGS
from tipoff.model.timeline import replay
from tipoff.model.walk_forward import walk_forward

DECADE = range(2016, 2026)
REPORTED = {"mbb": range(2023, 2027), "wbb": range(2023, 2026), "nba": range(2022, 2025)}
WITH_PLAYERS = {"mbb": [2025, 2026], "wbb": [2023, 2024, 2025, 2026], "nba": [2022, 2023, 2024, 2025]}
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


def shortfalls(history: History, year: int) -> pd.DataFrame:
    """For each side that had a regular sit out: what marking the game's absentees out predicts, and what happened."""
    earlier = history.before(year)
    model = fit(training_games([past.played for past in earlier]), history.settings)
    timeline = replay(read_season(history.store, year), earlier[-1].closing, history.settings)
    absent = {name: values[~timeline.regulars["played"]] for name, values in timeline.regulars.items()}
    step, team = absent["step"], absent["team"]
    pace = timeline.by_day["pace"][step, team] + timeline.by_day["league_pace"][step, team]
    lost, newly_out = np.zeros((2, *timeline.by_day["pace"].shape))
    np.add.at(lost, (step, team), absent["chance"] * model.player_worth(absent["worth"], pace)[0])
    np.add.at(newly_out, (step, team), absent["chance"] > 0.5)
    played, games = timeline.played(), timeline.season.games[timeline.season.rated]
    steps = timeline.season.steps_before(games["date"])
    predicted = lost[steps, games["home"]] - lost[steps, games["away"]]
    actual = model.predict(played)["margin"].to_numpy() - played.game["margin"]
    sides = [(newly_out[steps, games[side]] > 0, sign) for side, sign in (("home", 1), ("away", -1))]
    return pd.concat(
        pd.DataFrame({"predicted": sign * predicted[out], "actual": sign * actual[out]}) for out, sign in sides
    )


def what_if(home: Path) -> None:
    for league, years in WITH_PLAYERS.items():
        history = History(Store(home, league), SETTINGS[league])
        rows = pd.concat(shortfalls(history, year) for year in years)
        line = linregress(rows["predicted"], rows["actual"])
        print(
            f"{league} {years}: {len(rows)} absences, slope {line.slope:.2f} ± {1.96 * line.stderr:.2f}, intercept "
            f"{line.intercept:.2f}; shortfall {rows['actual'].mean():.2f}, predicted {rows['predicted'].mean():.2f}"
        )


def stack_error(store: Store, silenced: Iterable[str]) -> float:
    """The linear stack's error when it is fitted and run with some groups of terms set to zero."""

    def without(terms):
        return lambda pairs: {name: times(group, name not in silenced) for name, group in terms(pairs).items()}

    names = ("team_margin_terms", "home_margin_terms", "schedule_margin_terms")
    with patch.multiple(features, **{name: without(getattr(features, name)) for name in names}):
        return error(walk_forward(store, REPORTED[store.league], "stack"))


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
    for chosen in sys.argv[2:] or ["accuracy", "what-if", "parts"]:
        {"accuracy": accuracy, "what-if": what_if, "parts": parts}[chosen](Path(sys.argv[1]))
