"""The default model: a linear stack on the ratings, the network's correction to it, and calibrated errors."""

import numpy as np
import pandas as pd
from msgspec import Struct
from threadpoolctl import threadpool_limits

from tipoff.errors import TipoffError
from tipoff.model import features
from tipoff.model.network import Network, train_network
from tipoff.model.pairings import Pairings
from tipoff.model.settings import Settings
from tipoff.model.stack import Coefficients, apply_stack, fit_stack
from tipoff.model.uncertainty import error_scale, fit_error_scale

FEWEST_GAMES = 50
# The line-up terms also learn from players coming back, who add less than a fit player's absence takes away.
ABSENCE_SCALE = 1.3
WORTH_EASING = 0.25  # points
HELD_OUT = 5  # one game in this many is kept from the network, to calibrate on


class Forecaster(Struct, kw_only=True):
    """Plain numbers, so that a fit is stored as JSON."""

    margin: Coefficients  # the two stacks
    total: Coefficients
    usual_margin_shift: float  # what rest and travel give a host on average, in points
    usual_total_shift: float
    total_skew: float  # the median total less the mean
    total_sd: float
    network: Network | None = None
    network_share: float
    error_scale: list[float] = []

    def stack_margin(self, pairs: Pairings) -> np.ndarray:
        return features.rating_margin(pairs) + apply_stack(self.margin, features.team_margin_terms(pairs))

    def neutral_margin(self, pairs: Pairings) -> np.ndarray:
        margin = self.stack_margin(pairs)
        if not self.network:
            return margin
        return margin + self.network_share * self.network.correction(pairs, margin)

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
        usual_margin = pairs.game["at_home"] * self.usual_margin_shift
        return margin - usual_margin, total - self.usual_total_shift

    def margin_sd(self, pairs: Pairings) -> np.ndarray:
        return error_scale(self.error_scale, pairs)

    def player_worth(self, worth: np.ndarray, pace: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
        """In points of margin and of total."""
        margin = ABSENCE_SCALE * worth @ [self.margin[name] for name in features.LINEUP] * pace / 100
        # The coach prefers this player to the stand-ins, so an estimate below zero is eased up to just above it.
        total = worth @ [self.total[name] for name in features.LINEUP]
        return WORTH_EASING * np.logaddexp(0, margin / WORTH_EASING), total

    def predict(self, pairs: Pairings, scheduled: bool = True) -> pd.DataFrame:
        margin_shift, total_shift = self.schedule_shifts(pairs) if scheduled else (0, 0)
        return pd.DataFrame(
            {
                "game_id": pairs.game["id"],
                "margin": self.neutral_margin(pairs) + self.home_edge(pairs) + margin_shift,
                "total": self.usual_total(pairs) + total_shift,
                "margin_sd": self.margin_sd(pairs),
                "total_sd": self.total_sd,
            }
        )


@threadpool_limits.wrap(1, "blas")
def fit(games: Pairings, settings: Settings, network: bool = True) -> Forecaster:
    if len(games) < FEWEST_GAMES:
        raise TipoffError(
            f"The model needs at least {FEWEST_GAMES} earlier games to learn from, and the store has {len(games)}. "
            "Scrape earlier seasons."
        )
    weight = settings.season_decay ** (games.game["season"].max() - games.game["season"]).astype(float)
    # The stacks learn what the plain ratings miss.
    margin = games.game["margin"] - features.plain_margin(games)
    total = games.game["total"] - features.plain_total(games)

    # A past game teaches most about players' worth when it is told who really turned out.
    margin_terms, total_terms = features.margin_terms(games), features.total_terms(games)
    for name in features.LINEUP:
        own, other = games.a[f"turnout_{name}"], games.b[f"turnout_{name}"]
        margin_terms["lineup"][name] += (own - other) * features.pace_factor(games)
        total_terms["lineup"][name] += own + other
    margin_stack = fit_stack(margin_terms, margin, weight, settings.starting_coefficients)
    total_stack = fit_stack(total_terms, total, weight)
    margin_shift = apply_stack(margin_stack, features.schedule_margin_terms(games))
    total_miss = total - apply_stack(total_stack, total_terms)
    total_shift = apply_stack(total_stack, features.schedule_total_terms(games))
    model = Forecaster(
        margin=margin_stack,
        total=total_stack,
        usual_margin_shift=float(np.average(margin_shift, weights=weight * games.game["at_home"] + 1e-9)),
        usual_total_shift=float(np.average(total_shift, weights=weight)),
        # Overtime pulls the mean total up. Like a betting line, the forecast is the total passed half the time.
        total_skew=float(np.median(total_miss)),
        total_sd=float(np.sqrt(np.average(total_miss**2, weights=weight))),
        network_share=settings.network_share,
    )

    held_out = np.arange(len(games)) % HELD_OUT == 0
    if network:
        miss = margin - apply_stack(margin_stack, margin_terms)
        seen = games.take(~held_out)
        model.network = train_network(seen, model.stack_margin(seen), miss[~held_out], weight[~held_out], settings)
    unseen = games.take(held_out)
    forecast = model.neutral_margin(unseen) + model.home_edge(unseen) + model.schedule_shifts(unseen)[0]
    model.error_scale = fit_error_scale(unseen, forecast, weight[held_out]).tolist()
    return model
