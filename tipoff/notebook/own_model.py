"""A user's scikit-learn-style estimator, fitted on Tipoff's features as Tipoff fits its own model."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any, Protocol

import numpy as np
import pandas as pd

from tipoff.errors import TipoffError
from tipoff.forecast.margins import SHAPES
from tipoff.model.exports import FEATURES


class Estimator(Protocol):
    """One with `predict_proba` learns who wins. Any other learns the margin."""

    def fit(self, inputs: Any, targets: Any, /) -> Any: ...

    def predict(self, inputs: Any, /) -> Any: ...


def seen_by(side: str, games: pd.DataFrame, features: Sequence[str]) -> pd.DataFrame:
    """The estimator's inputs, with that side as the team and the other as its opponent."""
    other = "away" if side == "home" else "home"
    columns = {"site": (1 if side == "home" else -1) * ~games["neutral"]}
    for name in features:
        team, opponent = games[f"{side}_{name}"], games[f"{other}_{name}"]
        columns |= {f"team_{name}": team, f"opponent_{name}": opponent, f"gap_{name}": team - opponent}
    return pd.DataFrame(columns)


class OwnModel:
    """Each game is shown from both sides, since on a neutral floor the listed home team is usually the favorite."""

    def __init__(self, estimator: Estimator, league: str, games: pd.DataFrame, features: Sequence[str] | None) -> None:
        self.features = list(FEATURES) if features is None else [features] if isinstance(features, str) else features
        if unknown := [name for name in self.features if name not in FEATURES]:
            raise TipoffError(f"There is no feature {unknown[0]!r}. The features are {', '.join(FEATURES)}.")
        if isinstance(estimator, type) or not hasattr(estimator, "fit"):
            raise TipoffError("Give an estimator with fit and predict, such as sklearn.linear_model.Ridge().")
        self.estimator: Any = deepcopy(estimator)
        self.shape, self.classifies = SHAPES[league], hasattr(estimator, "predict_proba")
        margin = (games["home_score"] - games["away_score"]).to_numpy(float)
        margins = np.concatenate([margin, -margin])
        self.estimator.fit(self._both_sides(games), (margins > 0).astype(int) if self.classifies else margins)
        # An estimator's own misses on the games that it has learned from would be too small.
        by_ratings = games["home_rating"] - games["away_rating"] + games["home_home_edge"] * ~games["neutral"]
        self.margin_sd = float((margin - by_ratings).std())

    def _both_sides(self, games: pd.DataFrame) -> pd.DataFrame:
        return pd.concat([seen_by(side, games, self.features) for side in ("home", "away")], ignore_index=True)

    def forecast(self, games: pd.DataFrame) -> pd.DataFrame:
        """`p_home`, and `margin` unless the estimator only classifies."""
        inputs = self._both_sides(games)
        if self.classifies:
            home, away = np.asarray(self.estimator.predict_proba(inputs))[:, 1].reshape(2, -1)
            return pd.DataFrame({"margin": np.nan, "p_home": (home + 1 - away) / 2}, games.index)
        home, away = np.asarray(self.estimator.predict(inputs), float).reshape(2, -1)
        margin = (home - away) / 2
        return pd.DataFrame({"margin": margin, "p_home": self.shape.win_chance(margin, self.margin_sd)}, games.index)
