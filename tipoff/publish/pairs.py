"""The model fitted up to a day, and its neutral-floor forecast for every pair of teams."""

import datetime

import msgspec
import numpy as np

from tipoff.data.store import Store
from tipoff.forecast.format import Pairs
from tipoff.model import cache
from tipoff.model.forecaster import Forecaster, fit
from tipoff.model.history import PastSeason, training_games
from tipoff.model.pairings import Pairings
from tipoff.model.settings import stored_settings
from tipoff.model.timeline import Timeline

PAIRS_AT_ONCE = 20_000


def fitted(
    store: Store, earlier: list[PastSeason], timeline: Timeline, as_of: datetime.date, refit_days: int
) -> Forecaster:
    """The stored fit while it is younger than `refit_days` and saw nothing after `as_of`, else a new one."""
    settings = stored_settings(store)
    path = store.home / "cache" / store.league / "model.npz"
    made_from = cache.fingerprint(settings, timeline.season.year, earlier[-1].fingerprint if earlier else None)
    stored = cache.load(path, made_from)
    if stored and 0 <= as_of.toordinal() - stored["fit"]["day"] < refit_days:
        return msgspec.json.decode(stored["fit"]["model"].item(), type=Forecaster)
    model = fit(training_games([*(past.played for past in earlier), timeline.played()]), settings)
    fit_of_the_day = {"day": np.array(as_of.toordinal()), "model": np.array(msgspec.json.encode(model))}
    cache.save(path, made_from, {"fit": fit_of_the_day})
    return model


def every_pair(timeline: Timeline, model: Forecaster) -> Pairs:
    first, second = np.triu_indices(len(timeline.season.teams), 1)
    columns = []
    for start in range(0, len(first), PAIRS_AT_ONCE):
        some = slice(start, start + PAIRS_AT_ONCE)
        pairs = Pairings.unscheduled(timeline.teams_at(-1, first[some]), timeline.teams_at(-1, second[some]))
        columns.append([model.neutral_margin(pairs), model.usual_total(pairs), model.margin_sd(pairs)])
    margin, total, margin_sd = np.hstack(columns)
    return Pairs(margin.round(2).tolist(), total.round(1).tolist(), margin_sd.round(1).tolist())


def home_total(timeline: Timeline, model: Forecaster) -> float:
    teams = timeline.teams_at(-1, np.arange(len(timeline.season.teams)))
    at_home, neutral = (model.usual_total(Pairings.unscheduled(teams, teams, site)).mean() for site in (1, 0))
    return round(float(at_home - neutral), 1)
