"""What a player's absence costs while the bench can take the minutes. `forecast/lineups.py` adds what it cannot."""

import numpy as np

from tipoff.model.players import TRAITS
from tipoff.model.season import Arrays

# Points per 100 possessions, for production above the stand-ins' and for the square of the usual share: a coach's
# minutes tell of what the box score misses. `python -m benchmarks.absences HOME --fit` fits them through
# the origin; these are for the seasons up to 15 March 2026.
WEIGHTS = {"mbb": (0.43, 1.6), "wbb": (0.6, 2.23), "nba": (0.29, 2.71)}
# A coach prefers the player to the stand-ins, so a softplus keeps the worth above zero. This is its width.
EASING = 0.3  # points, for a whole game's minutes


def bench_worth(stints: Arrays, pace: np.ndarray, weights: tuple[float, float]) -> np.ndarray:
    """In points of margin, for stints as `Rosters.today` gives them and their teams' possessions a game."""
    production, share = stints["worth"][:, TRAITS.index("production")], stints["usual"]
    estimate = (weights[0] * production + weights[1] * share**2) * pace / 100
    width = EASING * share.clip(min=0.01)
    return width * np.logaddexp(0, estimate / width)
