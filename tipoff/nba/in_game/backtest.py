"""The in-game model's log loss over every play of later seasons, and what each of its parts adds."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from tipoff.data.store import Store
from tipoff.errors import TipoffError
from tipoff.evaluate.grading import losses
from tipoff.evaluate.measures import mean_interval
from tipoff.nba.in_game.inputs import seconds_left
from tipoff.nba.in_game.network import HOME_COURT, LAST_SHOT_SECONDS
from tipoff.nba.in_game.published import GAME_SECONDS, PERIODS
from tipoff.nba.in_game.training import InGameModel, Played, fit, read_played, win_chances

Forecaster = Callable[[Played], np.ndarray]
CURVE = "logistic curve"


def results(played: Played) -> pd.DataFrame:
    """The row of each play's game."""
    games = played.games.set_index("game_id")[["home_score", "away_score", "home_spread"]].astype(float)
    return games.loc[played.plays["game_id"]].reset_index(drop=True)


def curve_terms(played: Played) -> np.ndarray:
    plays = played.plays
    lead, root = (
        plays["home_score"] - plays["away_score"],
        np.sqrt((seconds_left(plays) + LAST_SHOT_SECONDS) / GAME_SECONDS),
    )
    return np.column_stack([lead, lead / root, -results(played)["home_spread"].fillna(-HOME_COURT) * root])


def logistic_curve(training: Played) -> Forecaster:
    """The usual baseline, on margin, time and spread."""
    final = results(training)
    curve = LogisticRegression().fit(curve_terms(training), final["home_score"] > final["away_score"])
    return lambda played: curve.predict_proba(curve_terms(played))[:, 1]


def rivals(store: Store, model: InGameModel) -> dict[str, Forecaster]:
    """Each trained on the model's own seasons."""
    training = read_played(store, model.seasons)
    treeless = fit(training.without("trees"), model.settings)
    return {
        "without the LSTM": partial(win_chances, fit(training, replace(model.settings, memory=0))),
        "without the trees": lambda played: win_chances(treeless, played.without("trees")),
        CURVE: logistic_curve(training),
    }


def backtest_live(store: Store, model: InGameModel, seasons: Sequence[int], compare: bool) -> pd.DataFrame:
    """A row for each forecaster, with and without the spread. `gap` is its log loss less the hybrid's."""
    if min(seasons) <= max(model.seasons):
        raise TipoffError(
            f"The in-game model learned from seasons up to {max(model.seasons)}, so only later ones can measure it. "
            "Add --train with earlier seasons."
        )
    played = read_played(store, seasons)
    forecasters: dict[str, Forecaster] = {"hybrid": partial(win_chances, model)}
    forecasters |= rivals(store, model) if compare else {}
    period = played.plays["period"].clip(upper=PERIODS + 1).map({1: "Q1", 2: "Q2", 3: "Q3", 4: "Q4", 5: "OT"})
    rows = []
    for spread in [True, False] if played.games["home_spread"].notna().any() else [False]:
        given = played if spread else played.without("home_spread")
        scored = {
            name: losses(pd.DataFrame({"p_home": ask(given)}), results(played)) for name, ask in forecasters.items()
        }
        for name, loss in scored.items():
            # A game's plays share one result, so the game is the unit of chance.
            gap = mean_interval(loss["log_loss"] - scored["hybrid"]["log_loss"], played.plays["game_id"])
            by_period = loss["log_loss"].groupby(period, sort=False).mean()
            scores = {"log_loss": loss["log_loss"].mean(), **by_period, "brier": loss["brier"].mean()}
            behind = {"gap": gap.value, "gap_error": (gap.high - gap.value) / 1.96}
            rows.append({"model": name, "spread": spread, "plays": len(loss)} | scores | behind)
    return pd.DataFrame(rows)
