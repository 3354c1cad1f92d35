"""Hyperparameter searches that can be stopped, resumed and shared between machines."""

from collections.abc import Callable
from pathlib import Path

import optuna
from sqlalchemy.exc import SQLAlchemyError

from tipoff.errors import TipoffError


def default_storage(home: Path) -> str:
    home.mkdir(parents=True, exist_ok=True)
    return f"sqlite:///{home / 'tuning.db'}"


def run_study(
    name: str, objective: Callable[[optuna.Trial], float], trials: int, storage: str, start: dict | None = None
) -> optuna.Study:
    """Add `trials` trials to the named study, minimizing. A new study tries `start` first."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        study = optuna.create_study(study_name=name, storage=storage, load_if_exists=True)
    except (SQLAlchemyError, ImportError) as error:
        raise TipoffError(f"Cannot open the study's storage: {str(error).splitlines()[0]}") from error
    # Seeded by the trials so far: a resumed study must not propose its first settings again.
    study.sampler = optuna.samplers.TPESampler(seed=len(study.trials), constant_liar=True)
    if start and not study.trials:
        study.enqueue_trial(start)
    study.optimize(objective, n_trials=trials)
    return study
