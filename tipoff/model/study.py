"""Hyperparameter searches that can be stopped, resumed and shared between machines."""

import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import optuna
from sqlalchemy.exc import IntegrityError, ProgrammingError, SQLAlchemyError

from tipoff.errors import TipoffError

PAUSES = (1, 2)  # seconds


def default_storage(home: Path) -> str:
    home.mkdir(parents=True, exist_ok=True)
    return f"sqlite:///{home / 'tuning.db'}"


def open_study(name: str, storage: str) -> optuna.Study:
    """Workers that start together race to create an empty database's tables, so the losers try again."""
    for pause in PAUSES:
        with suppress(IntegrityError, ProgrammingError):
            return optuna.create_study(study_name=name, storage=storage, load_if_exists=True)
        time.sleep(pause)
    return optuna.create_study(study_name=name, storage=storage, load_if_exists=True)


def run_study(
    name: str, objective: Callable[[optuna.Trial], float], trials: int, storage: str, start: dict | None = None
) -> optuna.Study:
    """Add `trials` trials to the named study, minimizing. Its very first trial is `start`."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        study = open_study(name, storage)
    except (SQLAlchemyError, ImportError) as error:
        raise TipoffError(f"Cannot open the study's storage: {str(error).splitlines()[0]}") from error

    def numbered(trial: optuna.Trial) -> float:
        # The storage numbers the trials, so neither another worker nor a resumed run proposes the same settings.
        sampler = optuna.samplers.TPESampler(seed=trial.number, constant_liar=True)
        with warnings.catch_warnings(action="ignore", category=optuna.exceptions.ExperimentalWarning):
            study.sampler = optuna.samplers.PartialFixedSampler(start if start and not trial.number else {}, sampler)
        return objective(trial)

    study.optimize(numbered, n_trials=trials)
    return study
