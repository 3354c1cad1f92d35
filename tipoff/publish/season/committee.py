"""The selection committee: two linear scores of a résumé, one to be chosen and one to be seeded.

Each is a pairwise logistic (Bradley-Terry) model of past fields, so the gap between two teams' claims is the log
odds that the committee prefers the first. `python -m benchmarks.season_fit` fits each season's on earlier ones.
"""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from tipoff.forecast.forecast import Forecast

WEIGHTS = Path(__file__).with_name("committee.json")
WHIM = math.pi / math.sqrt(6)  # the standard deviation, for each team, that makes a pair's difference the logistic's


@dataclass(frozen=True)
class Committee:
    selection: dict[str, float]  # by the names of `Resumes.measures`
    seeding: dict[str, float]


@cache
def _committees() -> dict[str, dict[int, Committee]]:
    return msgspec.json.decode(WEIGHTS.read_bytes(), type=dict[str, dict[int, Committee]])


def committee(forecast: Forecast) -> Committee:
    """The latest that has not seen this season's field, or for an older season than any, the first."""
    fitted = _committees()[forecast.league.code]
    return fitted[max((season for season in fitted if season <= forecast.season), default=min(fitted))]


def claim(weights: dict[str, float], measures: dict[str, np.ndarray]) -> np.ndarray:
    """From whole résumés, or from the measures that single games add to."""
    return np.sum([weight * measures[name] for name, weight in weights.items() if name in measures], axis=0)
