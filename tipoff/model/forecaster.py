"""The default model: a linear stack on the ratings, the network's correction to it, and calibrated errors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from tipoff.errors import TipoffError
from tipoff.model import features
from tipoff.model.network import Network, train_network
from tipoff.model.pairings import Pairings
from tipoff.model.season import Arrays
from tipoff.model.settings import Settings
from tipoff.model.stack import apply_stack, fit_stack
from tipoff.model.uncertainty import fit_spread, margin_spread

FEWEST_GAMES = 50
# The line-up terms also learn from players coming back, who add less than a fit player's absence takes away.
ABSENCE_SCALE = 1.3
WORTH_EASING = 0.25  # points
HELD_OUT = 5  # one game in this many is kept from the network, to calibrate on


@dataclass
class Forecaster:
    """Every field is a set of named arrays, so a fit is stored without pickle."""

    margin: Arrays  # the stacks' coefficients
    total: Arrays
    network: Arrays  # empty for the stack alone
    constants: Arrays

    @cached_property
    def _network(self) -> Network:
        return Network(self.network)

    def stack_margin(self, pairs: Pairings) -> np.ndarray:
        return features.rating_margin(pairs)[:, 0] + apply_stack(self.margin, features.team_margin_terms(pairs))

    def neutral_margin(self, pairs: Pairings) -> np.ndarray:
        margin = self.stack_margin(pairs)
        if not self.network:
            return margin
        return margin + self.constants["network_share"] * self._network.correction(pairs, margin)

    def home_edge(self, pairs: Pairings) -> np.ndarray:
        """Side `a`'s gain from the floor, a usual visitor's rest and travel included."""
        usual = pairs.game["at_home"] * (pairs.a["league"][:, 0] + self.constants["usual_margin_shift"])
        return usual + apply_stack(self.margin, features.home_margin_terms(pairs))

    def usual_total(self, pairs: Pairings) -> np.ndarray:
        fitted = apply_stack(self.total, features.team_total_terms(pairs))
        return features.plain_total(pairs) + fitted + self.constants["usual_total_shift"] + self.constants["total_skew"]

    def schedule_shifts(self, pairs: Pairings) -> tuple[np.ndarray, np.ndarray]:
        """What these games' own rest and travel add to the margin and to the total."""
        margin = apply_stack(self.margin, features.schedule_margin_terms(pairs))
        total = apply_stack(self.total, features.schedule_total_terms(pairs))
        usual_margin = pairs.game["at_home"] * self.constants["usual_margin_shift"]
        return margin - usual_margin, total - self.constants["usual_total_shift"]

    def margin_sd(self, pairs: Pairings) -> np.ndarray:
        return margin_spread(self.constants["spread"], pairs)

    def player_worth(self, worth: np.ndarray, pace: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
        """In points of margin and of total."""
        margin = ABSENCE_SCALE * worth @ self.margin["lineup"] * pace / 100
        # The coach prefers this player to the stand-ins, so an estimate below zero is eased up to just above it.
        return WORTH_EASING * np.logaddexp(0, margin / WORTH_EASING), worth @ self.total["lineup"]

    def predict(self, pairs: Pairings, scheduled: bool = True) -> pd.DataFrame:
        margin_shift, total_shift = self.schedule_shifts(pairs) if scheduled else (0, 0)
        return pd.DataFrame(
            {
                "game_id": pairs.game["id"],
                "margin": self.neutral_margin(pairs) + self.home_edge(pairs) + margin_shift,
                "total": self.usual_total(pairs) + total_shift,
                "margin_sd": self.margin_sd(pairs),
                "total_sd": float(self.constants["total_sd"]),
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
    margin_terms["lineup"] += games.gap("turnout") * features.pace_factor(games)
    total_terms["lineup"] += games.both("turnout")
    start = {"lineup": np.array(settings.lineup_start), "roster": np.array(settings.roster_start)}
    margin_stack = fit_stack(margin_terms, margin, weight, start)
    total_stack = fit_stack(total_terms, total, weight)
    margin_shift = apply_stack(margin_stack, features.schedule_margin_terms(games))
    total_miss = total - apply_stack(total_stack, total_terms)
    constants = {
        "network_share": settings.network_share,
        "usual_margin_shift": np.average(margin_shift, weights=weight * games.game["at_home"] + 1e-9),
        "usual_total_shift": np.average(apply_stack(total_stack, features.schedule_total_terms(games)), weights=weight),
        # Overtime pulls the mean total up. Like a betting line, the forecast is the total passed half the time.
        "total_skew": np.median(total_miss),
        "total_sd": np.sqrt(np.average(total_miss**2, weights=weight)),
    }
    model = Forecaster(margin_stack, total_stack, {}, {name: np.array(value) for name, value in constants.items()})

    held_out = np.arange(len(games)) % HELD_OUT == 0
    if network:
        miss = margin - apply_stack(margin_stack, margin_terms)
        seen = games.take(~held_out)
        model.network = train_network(seen, model.stack_margin(seen), miss[~held_out], weight[~held_out], settings)
    unseen = games.take(held_out)
    forecast = model.neutral_margin(unseen) + model.home_edge(unseen) + model.schedule_shifts(unseen)[0]
    model.constants["spread"] = fit_spread(unseen, forecast, weight[held_out])
    return model
