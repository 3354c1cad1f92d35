"""A search over the default model's settings, and keeping what it finds."""

from collections.abc import Sequence
from operator import attrgetter

import optuna

from tipoff.data.store import Store
from tipoff.model.settings import SETTINGS, with_changes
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


def tune_model(store: Store, seasons: Sequence[int], trials: int, storage: str) -> tuple[optuna.Study, dict, float]:
    """The study, the defaults and their margin error. Tournament games are too few to tune on, and are left out."""
    defaults = SETTINGS[store.league]

    def error(changes: dict[str, float]) -> float:
        games = walk_forward(store, seasons, settings=with_changes(defaults, changes)).query("not tournament")
        return float((games["home_score"] - games["away_score"] - games["margin"]).abs().mean())

    def objective(trial: optuna.Trial) -> float:
        return error({name: trial.suggest_float(name, *bounds, log=True) for name, bounds in RANGES.items()})

    start = {name: attrgetter(name)(defaults) for name in RANGES}
    study = run_study(f"{store.league}-{seasons[0]}-{seasons[-1]}", objective, trials, storage, start)
    default_error = next((trial.value for trial in study.trials if trial.params == start), None)
    return study, start, default_error or error(start)
