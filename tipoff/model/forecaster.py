"""The default model: a linear stack on the ratings, its error scale, and the network's corrections to both."""

import numpy as np
import pandas as pd
from msgspec import Struct

from tipoff.model import features
from tipoff.model.network import Network
from tipoff.model.pairings import Pairings
from tipoff.model.stack import Coefficients, apply_stack
from tipoff.model.uncertainty import error_scale


class Forecaster(Struct, kw_only=True):
    """Plain numbers, so that a fit is stored as JSON. With none, it gives the plain efficiency ratings' margin."""

    margin: Coefficients = {}  # the two stacks
    total: Coefficients = {}
    error_scale: Coefficients = {}
    usual_margin_shift: float = 0  # what rest and travel give a host on average, in points
    usual_total_shift: float = 0
    total_skew: float = 0  # the median total less the mean
    total_sd: float = 0
    network: Network | None = None
    network_share: float = 0

    def stack_margin(self, pairs: Pairings) -> np.ndarray:
        return features.rating_margin(pairs) + apply_stack(self.margin, features.team_margin_terms(pairs))

    def neutral(self, pairs: Pairings) -> tuple[np.ndarray, np.ndarray]:
        """The margin on a neutral floor, and the standard deviation of its error."""
        margin = self.stack_margin(pairs)
        sd = error_scale(self.error_scale, pairs, margin)
        if not self.network:
            return margin, sd
        shift, log_scale = self.network.corrections(pairs, margin)
        return margin + self.network_share * shift, sd * np.exp(self.network_share * log_scale)

    def home_edge(self, pairs: Pairings) -> np.ndarray:
        """Side `a`'s gain from the floor, a usual visitor's rest and travel included."""
        usual = pairs.game["at_home"] * (pairs.a["league_home_edge"] + self.usual_margin_shift)
        return usual + apply_stack(self.margin, features.home_margin_terms(pairs))

    def usual_total(self, pairs: Pairings) -> np.ndarray:
        fitted = apply_stack(self.total, features.team_total_terms(pairs))
        return features.plain_total(pairs) + fitted + self.usual_total_shift + self.total_skew

    def schedule_shifts(self, pairs: Pairings) -> tuple[np.ndarray, np.ndarray]:
        """What these games' own rest and travel add to the margin and to the total."""
        margin = apply_stack(self.margin, features.schedule_margin_terms(pairs))
        total = apply_stack(self.total, features.schedule_total_terms(pairs))
        return margin - pairs.game["at_home"] * self.usual_margin_shift, total - self.usual_total_shift

    def predict(self, pairs: Pairings, scheduled: bool = True) -> pd.DataFrame:
        margin_shift, total_shift = self.schedule_shifts(pairs) if scheduled else (0, 0)
        margin, margin_sd = self.neutral(pairs)
        return pd.DataFrame(
            {
                "game_id": pairs.game["id"],
                "margin": margin + self.home_edge(pairs) + margin_shift,
                "total": self.usual_total(pairs) + total_shift,
                "margin_sd": margin_sd,
                "total_sd": self.total_sd,
            }
        )
