"""Keras, set up once for every network in Tipoff."""

import os
from importlib.util import find_spec
from typing import Any


def can_train() -> bool:
    """Whether the `train` extra is installed, and not set aside by `TIPOFF_LIGHT`. Asking loads none of it."""
    return os.environ.get("TIPOFF_LIGHT", "") in ("", "0") and all(map(find_spec, ("keras", "tensorflow")))


def import_keras(seed: int = 0) -> Any:
    """Keras, freshly seeded, so that the same input trains the same network. Loading it takes seconds."""
    os.environ["KERAS_BACKEND"] = "tensorflow"
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    # oneDNN reorders sums by machine, and announces it on every start.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
    import keras
    import tensorflow

    tensorflow.get_logger().setLevel("ERROR")
    tensorflow.config.experimental.enable_op_determinism()
    keras.utils.set_random_seed(seed)
    return keras
