"""The point-spread network: Dense 200 softsign, 75 softsign, 10 relu, 1 linear."""

from typing import Any

import numpy as np
from msgspec import Struct

from tipoff.model.columns import matrix
from tipoff.model.features import network_inputs
from tipoff.model.pairings import Pairings
from tipoff.model.perceptron import Scaler, Weights, flat_weights, forward
from tipoff.model.settings import Settings
from tipoff.model.training import import_keras

LAYERS = ((200, "softsign"), (75, "softsign"), (10, "relu"))
BATCH = 512
POINTS = 10  # the network works in tens of points, which is about one game's noise


def build(width: int) -> Any:
    """One MLP, shown each game from both sides, so that swapping the teams negates the answer exactly."""
    keras = import_keras()
    hidden = [keras.layers.Dense(units, activation) for units, activation in LAYERS]
    # Starting at zero, it begins as the linear stack and departs from it only on evidence.
    mlp = keras.Sequential([*hidden, keras.layers.Dense(1, kernel_initializer="zeros")])
    views = [keras.Input((width,)), keras.Input((width,))]
    return keras.Model(views, mlp(views[0]) - mlp(views[1]))


def both_views(pairs: Pairings, margin: np.ndarray, scaler: Scaler) -> list[np.ndarray]:
    a, b = (scaler(matrix(network_inputs(side))) for side in (pairs.a, pairs.b))
    lead = margin[:, None] / POINTS
    return [np.hstack([a, b, lead], dtype=np.float32), np.hstack([b, a, -lead], dtype=np.float32)]


def train_network(
    pairs: Pairings, margin: np.ndarray, miss: np.ndarray, weight: np.ndarray, settings: Settings
) -> "Network":
    """Learn what the stack's neutral-floor `margin` misses."""
    scaler = Scaler.fit(np.vstack([matrix(network_inputs(side)) for side in (pairs.a, pairs.b)]))
    views = both_views(pairs, margin, scaler)
    keras, network = import_keras(), build(views[0].shape[1])
    steps = settings.epochs * -(-len(pairs) // BATCH)
    rate = keras.optimizers.schedules.CosineDecay(settings.learning_rate, steps)
    network.compile(keras.optimizers.Adam(rate), "mean_squared_error", steps_per_execution=64, jit_compile=False)
    network.fit(views, miss / POINTS, BATCH, settings.epochs, verbose=0, sample_weight=weight / weight.mean())
    return Network(scaler, flat_weights(network))


class Network(Struct, frozen=True):
    scaler: Scaler
    weights: Weights

    def correction(self, pairs: Pairings, margin: np.ndarray) -> np.ndarray:
        activations = [*(activation for _, activation in LAYERS), "linear"]
        own, other = (forward(view, self.weights, activations) for view in both_views(pairs, margin, self.scaler))
        return POINTS * (own - other).ravel()
