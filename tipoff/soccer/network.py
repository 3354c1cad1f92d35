"""The network: a Keras MLP that learns how far to move the opening odds."""

import datetime
from dataclasses import dataclass
from itertools import chain

import msgspec
import numpy as np
import pandas as pd
from scipy.special import softmax

from tipoff.errors import TipoffError
from tipoff.model.perceptron import Scaler, Weights, flat_weights, forward
from tipoff.model.training import import_keras
from tipoff.soccer.matches import CHANCES, OPENING, final_chances, happened, is_played, is_priced, market_chances

WARM_UP_DAYS = 60  # of each league, while its ratings and form fill in
FEWEST_MATCHES = 100
RETRAIN_DAYS = 92


@dataclass(frozen=True)
class SoccerSettings:
    hidden: tuple[int, ...] = (64, 64)
    dropout: float = 0.1
    epochs: int = 12
    batch: int = 512
    learning_rate: float = 3e-3
    # A past match's closing odds are a far less noisy lesson than its result, so they are most of the target.
    closing_weight: float = 0.9
    half_life_days: float = 1500
    seed: int = 0


class Network(msgspec.Struct, frozen=True, kw_only=True):
    """A trained network as plain numbers: it is stored as JSON, and forecasts without loading TensorFlow."""

    trained_before: datetime.date
    matches: int
    features: list[str]
    scaler: Scaler
    weights: Weights

    @classmethod
    def from_note(cls, note: dict) -> "Network":
        if "kernels" in note:  # as Tipoff 0.1 stored it
            layers = chain(*zip(note["kernels"], note["biases"], strict=True))
            weights = [np.ravel(layer).tolist() for layer in layers]
            note = note | {"scaler": {"mean": note["centre"], "scale": note["scale"]}, "weights": weights}
        return msgspec.convert(note, cls)

    def forecast(self, matches: pd.DataFrame, features: pd.DataFrame) -> pd.DataFrame:
        """`matches` with the CHANCES columns."""
        inputs = self.scaler(features.loc[matches.index, self.features].to_numpy())
        shift = forward(inputs, self.weights, ["relu"] * (len(self.weights) // 2 - 1) + ["linear"])
        chances = softmax(np.log(market_chances(matches, OPENING)) + shift, axis=1)
        return matches.assign(**dict(zip(CHANCES, chances.T, strict=True)))


def training_rows(matches: pd.DataFrame, before: datetime.date) -> pd.Series:
    league_start = matches.groupby(["country", "league"])["date"].transform("min")
    warm = matches["date"] >= league_start + pd.Timedelta(days=WARM_UP_DAYS)
    return is_played(matches) & is_priced(matches) & warm & (matches["date"] < pd.Timestamp(before))


def too_few(found: int, before: datetime.date) -> TipoffError:
    return TipoffError(
        f"Training needs {FEWEST_MATCHES} results with opening odds before {before}, not counting each league's "
        f"first {WARM_UP_DAYS} days, and the store has {found}. Import earlier seasons."
    )


def train(
    matches: pd.DataFrame, features: pd.DataFrame, before: datetime.date, settings: SoccerSettings | None = None
) -> Network:
    """Fit on the matches of the days before `before`, which alone set the scaling too."""
    settings, rows = settings or SoccerSettings(), training_rows(matches, before)
    matches, features = matches[rows], features[rows]
    if len(matches) < FEWEST_MATCHES:
        raise too_few(len(matches), before)
    scaler = Scaler.fit(features.to_numpy())
    target = settings.closing_weight * final_chances(matches) + (1 - settings.closing_weight) * happened(matches)
    age = (pd.Timestamp(before) - matches["date"]).dt.days.to_numpy()
    inputs = [scaler(features.to_numpy()), np.log(market_chances(matches, OPENING))]
    weights = fit(inputs, target, 0.5 ** (age / settings.half_life_days), settings)
    return Network(
        trained_before=before, matches=len(matches), features=list(features.columns), scaler=scaler, weights=weights
    )


def fit(inputs: list[np.ndarray], target: np.ndarray, weight: np.ndarray, settings: SoccerSettings) -> Weights:
    keras = import_keras(settings.seed)
    features, log_opening = (keras.Input(each.shape[1:]) for each in inputs)
    values = features
    for units in settings.hidden:
        values = keras.layers.Dropout(settings.dropout)(keras.layers.Dense(units, activation="relu")(values))
    # Starting from zero, the untrained network repeats the opening odds.
    shift = keras.layers.Dense(3, kernel_initializer="zeros")(values)
    model = keras.Model([features, log_opening], keras.layers.Softmax()(log_opening + shift))
    steps = settings.epochs * -(-len(target) // settings.batch)
    optimizer = keras.optimizers.Adam(keras.optimizers.schedules.CosineDecay(settings.learning_rate, steps))
    model.compile(optimizer, "categorical_crossentropy", steps_per_execution=32)
    model.fit(inputs, target, settings.batch, settings.epochs, verbose=0, sample_weight=weight / weight.mean())
    return flat_weights(model)
