"""The point-spread network: Dense 200 softsign, 75 softsign, 10 relu, then two linear outputs.

One corrects the stack's margin and the other the log of its error scale. Keras trains it, and numpy applies it.
"""

from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct

from tipoff.model.columns import matrix
from tipoff.model.features import network_inputs
from tipoff.model.pairings import Pairings
from tipoff.model.perceptron import Scaler, Weights, flat_weights, forward, softsign
from tipoff.model.settings import Settings
from tipoff.model.training import import_keras

LAYERS = ((200, "softsign"), (75, "softsign"), (10, "relu"), (2, "linear"))
BATCH = 512
POINTS = 10  # the network works in tens of points, which is about one game's noise
# Each game is seen from both sides. The margin is their difference and the scale their sum, so that swapping the teams
# negates the one and keeps the other exactly.
OTHER_SIDE = np.array([-1, 1], np.float32)


class Network(Struct, frozen=True, dict=True):
    through: int  # the last season that it learned from
    inputs: list[str]
    scaler: Scaler
    weights: Weights

    def corrections(self, pairs: Pairings, margin: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """To the stack's neutral-floor `margin`, in points, and to the log of its error scale."""
        kernel, bias, *later = self.arrays
        as_own, as_other, by_lead = np.split(kernel.reshape(-1, len(bias)), [len(self.inputs), -1])
        a, b = (self.scaler(matrix(network_inputs(side), self.inputs)) for side in (pairs.a, pairs.b))
        lead = (margin / POINTS).astype(np.float32)[..., None] * by_lead[0]
        # The first layer is taken a side at a time, so that a table of pairs costs one product a team.
        views = (a @ as_own + bias) + b @ as_other + lead, (b @ as_own + bias) + a @ as_other - lead
        activations = [activation for _, activation in LAYERS[1:]]
        own, other = (forward(softsign(view).reshape(-1, len(bias)), later, activations) for view in views)
        shift, log_scale = (own + OTHER_SIDE * other).T.reshape(2, *margin.shape)
        return POINTS * shift, log_scale

    @cached_property
    def arrays(self) -> list[np.ndarray]:
        return [np.array(layer, np.float32) for layer in self.weights]


def build(width: int) -> Any:
    keras = import_keras()
    *hidden, (outputs, _) = LAYERS
    # Starting at zero, it begins as the linear stack and departs from it only on evidence.
    mlp = keras.Sequential(
        [*(keras.layers.Dense(*layer) for layer in hidden), keras.layers.Dense(outputs, kernel_initializer="zeros")]
    )
    own, other = keras.Input((width,)), keras.Input((width,))
    return keras.Model([own, other], mlp(own) + mlp(other) * OTHER_SIDE)


def both_views(pairs: Pairings, margin: np.ndarray, scaler: Scaler) -> list[np.ndarray]:
    a, b = (scaler(matrix(network_inputs(side))) for side in (pairs.a, pairs.b))
    lead = margin[:, None] / POINTS
    return [np.hstack([a, b, lead], dtype=np.float32), np.hstack([b, a, -lead], dtype=np.float32)]


def train_network(
    pairs: Pairings, margin: np.ndarray, miss: np.ndarray, sd: np.ndarray, weight: np.ndarray, settings: Settings
) -> Network:
    """Learn from the `miss` of the stack, whose neutral-floor forecast was `margin` with an error scale of `sd`."""
    scaler = Scaler.fit(np.vstack([matrix(network_inputs(side)) for side in (pairs.a, pairs.b)]))
    views = both_views(pairs, margin, scaler)
    keras, network = import_keras(), build(views[0].shape[1])
    ops = keras.ops

    def normal_log_loss(known: Any, corrections: Any) -> Any:
        (miss, sd), (shift, log_scale) = ops.unstack(known, axis=1), ops.unstack(corrections, axis=1)
        return log_scale + ops.square((miss - shift) / sd) * ops.exp(-2 * log_scale) / 2

    steps = settings.epochs * -(-len(pairs) // BATCH)
    rate = keras.optimizers.schedules.CosineDecay(settings.learning_rate, steps)
    network.compile(keras.optimizers.Adam(rate), normal_log_loss, steps_per_execution=64, jit_compile=False)
    known = np.column_stack([miss, sd]) / POINTS
    network.fit(views, known, BATCH, settings.epochs, verbose=0, sample_weight=weight / weight.mean())
    return Network(int(pairs.game["season"].max()), list(network_inputs(pairs.a)), scaler, flat_weights(network))
