"""The point-spread network: Dense 200 softsign, 75 softsign, 10 relu, 1 linear."""

from typing import Any

import numpy as np

from tipoff.model.features import network_inputs
from tipoff.model.pairings import Pairings
from tipoff.model.season import Arrays
from tipoff.model.settings import Settings
from tipoff.model.training import import_keras

LAYERS = ((200, "softsign"), (75, "softsign"), (10, "relu"))
BATCH = 512
POINTS = 10  # the network works in tens of points, which is about one game's noise
WILDEST = 5  # standard deviations; no input counts for more


def build(width: int) -> Any:
    """One MLP, shown each game from both sides, so that swapping the teams negates the answer exactly."""
    keras = import_keras()
    hidden = [keras.layers.Dense(units, activation) for units, activation in LAYERS]
    # Starting at zero, it begins as the linear stack and departs from it only on evidence.
    mlp = keras.Sequential([*hidden, keras.layers.Dense(1, kernel_initializer="zeros")])
    views = [keras.Input((width,)), keras.Input((width,))]
    return keras.Model(views, mlp(views[0]) - mlp(views[1]))


def both_views(pairs: Pairings, margin: np.ndarray, scale: np.ndarray) -> list[np.ndarray]:
    a, b = (((network_inputs(side) - scale[0]) / scale[1]).clip(-WILDEST, WILDEST) for side in (pairs.a, pairs.b))
    lead = margin[:, None] / POINTS
    return [np.hstack([a, b, lead], dtype=np.float32), np.hstack([b, a, -lead], dtype=np.float32)]


def train_network(
    pairs: Pairings, margin: np.ndarray, miss: np.ndarray, weight: np.ndarray, settings: Settings
) -> Arrays:
    """Learn what the stack's neutral-floor `margin` misses. Returns the inputs' scale and the weights."""
    inputs = np.vstack([network_inputs(pairs.a), network_inputs(pairs.b)]).astype(float)
    spread = inputs.std(axis=0)
    # An input that never varied in training, such as the rotation without player lines, must stay silent later.
    scale = np.stack([inputs.mean(axis=0), np.where(spread > 1e-6, spread, np.inf)])
    views = both_views(pairs, margin, scale)
    keras, network = import_keras(), build(views[0].shape[1])
    steps = settings.epochs * -(-len(pairs) // BATCH)
    rate = keras.optimizers.schedules.CosineDecay(settings.learning_rate, steps)
    network.compile(keras.optimizers.Adam(rate), "mean_squared_error", steps_per_execution=64, jit_compile=False)
    network.fit(views, miss / POINTS, BATCH, settings.epochs, verbose=0, sample_weight=weight / weight.mean())
    return {"scale": scale} | {f"weights_{index}": weights for index, weights in enumerate(network.get_weights())}


class Network:
    def __init__(self, trained: Arrays) -> None:
        self.scale = trained["scale"]
        weights = [trained[f"weights_{index}"] for index in range(len(trained) - 1)]
        self.model = build(len(weights[0]))
        self.model.set_weights(weights)

    def correction(self, pairs: Pairings, margin: np.ndarray) -> np.ndarray:
        return POINTS * np.asarray(self.model(both_views(pairs, margin, self.scale)))[:, 0]
