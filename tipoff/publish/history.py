"""Each day's ratings, for the dictionary."""

import numpy as np

from tipoff.forecast.history import STEPS_A_POINT, RatingHistory
from tipoff.model.profiles import Profiles


def rating_history(profiles: Profiles) -> RatingHistory:
    moves = {
        measure: np.diff((profiles.by_day[measure] * steps).round().astype(int), axis=0, prepend=0).T.tolist()
        for measure, steps in STEPS_A_POINT.items()
    }
    return RatingHistory(profiles.timeline.season.days.astype("datetime64[D]").tolist(), moves)
