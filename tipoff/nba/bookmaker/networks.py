"""Three networks that forecast a bookmaker's lines. Each learns what the running ratings miss."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tipoff.model.training import import_keras
from tipoff.nba.bookmaker.inputs import TARGETS, TYPICAL_MISS, WIDEST_MISS, Inputs


def by_target(**values: float) -> np.ndarray:
    return np.array([values.get(name, 0) for name in TARGETS], "float32")


# A score is mostly luck: at full weight it would teach the shared layers noise.
LOSS_WEIGHTS = by_target(moneyline=0.3, spread=1.0, total=0.6, second_half_total=0.6, score=0.3)
# Swapping the teams negates the spread and keeps the totals. Moneyline and score are each side's own.
OTHER_SHARE = by_target(spread=-0.5, total=0.5, second_half_total=0.5)
OWN_SHARE = 1 - np.abs(OTHER_SHARE)
BATCH = 256
MOST_EPOCHS = 60
PATIENCE = 6


@dataclass(frozen=True)
class LineSettings:
    last_games: int = 8
    width: int = 32
    dropout: float = 0.1
    learning_rate: float = 0.003
    weight_decay: float = 0.1


def summarize(keras: Any, network: str, recent: Any, settings: LineSettings) -> Any:
    """One team's last games as a vector: the only part in which the three networks differ."""
    layers, width = keras.layers, settings.width
    if network == "recurrent":
        return layers.GRU(width, unroll=True)(recent)
    if network == "convolutional":
        patterns = layers.Conv1D(width, 2, padding="causal", activation="swish")(recent)
        return layers.Flatten()(layers.DepthwiseConv1D(settings.last_games)(patterns))
    return layers.Dense(width, activation="swish")(layers.Flatten()(layers.Dense(width // 2, "swish")(recent)))


def build_network(network: str, inputs: Inputs, settings: LineSettings, seed: int) -> Any:
    keras = import_keras(seed)
    layers, ops = keras.layers, keras.ops
    recent, context = keras.Input(inputs.recent.shape[1:]), keras.Input(inputs.context.shape[1:])
    # Both teams pass through the same weights.
    summary = summarize(keras, network, ops.reshape(recent, (-1, *inputs.recent.shape[2:])), settings)
    own = ops.concatenate([ops.reshape(summary, (-1, 2, settings.width)), context], axis=-1)
    pair = layers.Dropout(settings.dropout)(ops.concatenate([own, ops.flip(own, 1)], axis=-1))
    hidden = ops.concatenate([pair, layers.Dense(settings.width, activation="swish")(pair)], axis=-1)
    miss = layers.Dense(len(TARGETS), kernel_initializer="zeros")(hidden)
    model = keras.Model([recent, context], miss * OWN_SHARE + ops.flip(miss, 1) * OTHER_SHARE)

    def loss(actual: Any, predicted: Any) -> Any:
        known = ops.cast(ops.logical_not(ops.isnan(actual)), "float32")
        return ops.mean(LOSS_WEIGHTS * known * ops.square(ops.nan_to_num(actual) - predicted), axis=-1)

    optimizer = keras.optimizers.AdamW(
        settings.learning_rate, weight_decay=settings.weight_decay, use_ema=True, ema_momentum=0.98
    )
    model.compile(optimizer, loss, steps_per_execution=16)
    return model


def examples(inputs: Inputs) -> tuple[list[np.ndarray], np.ndarray]:
    miss = ((inputs.actual - inputs.expected) / TYPICAL_MISS).clip(-WIDEST_MISS, WIDEST_MISS)
    return [inputs.recent, inputs.context], miss.astype("float32")


def train(network: str, training: Inputs, validation: Inputs, settings: LineSettings, seed: int = 0) -> Any:
    """Train until the validation games stop improving, and keep the best weights."""
    model = build_network(network, training, settings, seed)
    callbacks = import_keras(seed).callbacks
    model.fit(
        *examples(training),
        validation_data=examples(validation),
        batch_size=BATCH,
        validation_batch_size=len(validation.actual),
        epochs=MOST_EPOCHS,
        callbacks=[
            callbacks.SwapEMAWeights(swap_on_epoch=True),
            callbacks.EarlyStopping(patience=PATIENCE, restore_best_weights=True),
        ],
        verbose=0,
    )
    return model


def predict(model: Any, inputs: Inputs) -> np.ndarray:
    """The targets for both sides of each game."""
    return inputs.expected + TYPICAL_MISS * np.asarray(model([inputs.recent, inputs.context]))
