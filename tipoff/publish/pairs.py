"""The model for a day, and its neutral-floor forecast for every pair of teams."""

import datetime

import numpy as np

from tipoff.forecast.format import Pairs
from tipoff.model.forecaster import Forecaster
from tipoff.model.history import History
from tipoff.model.pairings import Pairings
from tipoff.model.profiles import Profiles
from tipoff.model.timeline import Timeline

ENOUGH_SEASONS = 2  # with fewer before it, a season's own games have much to teach


def fitted(history: History, timeline: Timeline, as_of: datetime.date, refit_days: int | None) -> Profiles:
    """By the model that a backtest of the season uses, unless `refit_days` asks for one that follows the season."""
    year = timeline.season.year
    earlier = len(history.before(year))
    if refit_days is None and earlier >= ENOUGH_SEASONS:
        return Profiles(timeline, history.model(year))
    model = history.model_with(timeline, as_of, refit_days or 0)
    return Profiles(timeline, model, history.model(year, network=False) if earlier else Forecaster())


def every_pair(profiles: Profiles) -> Pairs:
    upper = np.triu_indices(len(profiles.rating), 1)
    digits = {"margin": 2, "total": 1, "margin_sd": 1}
    return Pairs(**{name: table[upper].round(digits[name]).tolist() for name, table in profiles.pairs.items()})


def home_total(profiles: Profiles) -> float:
    teams, model = profiles.timeline.today, profiles.model
    at_home, neutral = (model.usual_total(Pairings.unscheduled(teams, teams, site)).mean() for site in (1, 0))
    return round(float(at_home - neutral), 1)
