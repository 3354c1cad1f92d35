"""What the networks share without Keras: the scaling of inputs, and dense layers as plain numbers."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

WILDEST = 5  # standard deviations; no input counts for more
# Keras's weight arrays in order, each flattened, which JSON can hold. The network's code knows their shapes.
Weights = list[list[float]]


def softsign(values: np.ndarray) -> np.ndarray:
    size = np.abs(values)
    size += 1
    return np.divide(values, size, out=size)


ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "softsign": softsign,
    "relu": lambda values: np.maximum(values, 0),
    "linear": lambda values: values,
}


class Scaler(Struct, frozen=True):
    mean: list[float]
    scale: list[float]  # one over the standard deviation

    @classmethod
    def fit(cls, inputs: np.ndarray) -> "Scaler":
        """An input that never varied, such as the rotation without player boxes, has taught nothing: it is silenced."""
        known = np.ma.masked_invalid(inputs.astype(float))
        scale = 1 / np.ma.masked_less(known.std(axis=0, ddof=1), 1e-6)
        return cls(known.mean(axis=0).filled(0).tolist(), scale.filled(0).tolist())

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        scores = (inputs.astype(np.float32) - np.array(self.mean, np.float32)) * np.array(self.scale, np.float32)
        return np.nan_to_num(scores).clip(-WILDEST, WILDEST)


def flat_weights(network: Any) -> Weights:
    return [layer.ravel().astype(float).round(6).tolist() for layer in network.get_weights()]


def forward(values: np.ndarray, weights: Sequence[Any], activations: Sequence[str]) -> np.ndarray:
    """Dense layers, whose `weights` are a kernel and a bias each."""
    for kernel, bias, activation in zip(weights[::2], weights[1::2], activations, strict=True):
        kernel, bias = np.asarray(kernel, np.float32), np.asarray(bias, np.float32)
        values = ACTIVATIONS[activation](values @ kernel.reshape(-1, len(bias)) + bias)
    return values
