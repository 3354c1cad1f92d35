"""A search over the default model's settings, and keeping what it finds."""

from collections.abc import Sequence
from dataclasses import dataclass

import optuna

from tipoff.data.store import Store
from tipoff.model.settings import SETTINGS, TUNED_NOTE, setting, with_changes
from tipoff.model.study import run_study
from tipoff.model.walk_forward import walk_forward

# Each is searched on a log scale between these bounds.
RANGES = {
    "edge.team": (0.02, 1.0),
    "edge.drift": (0.00005, 0.003),
    "steady.team": (0.005, 0.2),
    "home_games": (50.0, 2000.0),
    "minutes_half_life": (2.0, 15.0),
    "lineup_half_life": (5.0, 60.0),
    "career_carry": (0.1, 0.9),
    "career_games": (1.0, 12.0),
    "season_decay": (0.6, 1.0),
    "learning_rate": (0.0002, 0.003),
    "network_share": (0.2, 1.0),
}


@dataclass(frozen=True)
class Tuned:
    trials: int
    default_error: float
    best_error: float
    best: dict[str, float]


def tune_model(store: Store, seasons: Sequence[int], trials: int, storage: str) -> Tuned:
    """Minimize the walk-forward margin error. Tournament games are too few to tune on, and are left out."""
    defaults = SETTINGS[store.league]

    def error(changes: dict[str, float]) -> float:
        games = walk_forward(store, seasons, settings=with_changes(defaults, changes)).query("not tournament")
        return float((games["home_score"] - games["away_score"] - games["margin"]).abs().mean())

    def objective(trial: optuna.Trial) -> float:
        return error({name: trial.suggest_float(name, *bounds, log=True) for name, bounds in RANGES.items()})

    start = {name: setting(defaults, name) for name in RANGES}
    study = run_study(f"{store.league}-{seasons[0]}-{seasons[-1]}", objective, trials, storage, start)
    done = [trial for trial in study.trials if trial.value is not None]
    default_error = next((trial.values[0] for trial in done if trial.params == start), None) or error(start)
    return Tuned(len(done), default_error, study.best_value, study.best_params)


def keep_settings(store: Store, changes: dict[str, float]) -> None:
    """Have `publish` and `backtest` use these changes to the defaults from now on."""
    store.write_note(TUNED_NOTE, changes)
