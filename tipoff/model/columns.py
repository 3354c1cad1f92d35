"""Named columns, the form in which every feature travels: `side["pace"]`, never a position in a matrix."""

from collections.abc import Iterable, Sequence

import numpy as np

Columns = dict[str, np.ndarray]  # of one shape: a value for each team, each game, or each day and team


def named(names: Iterable[str], values: np.ndarray) -> Columns:
    """The columns of a matrix."""
    return dict(zip(names, values.T, strict=True))


def matrix(columns: Columns, names: Iterable[str] | None = None) -> np.ndarray:
    return np.stack([columns[name] for name in names or columns], axis=-1)


def times(columns: Columns, factor: np.ndarray) -> Columns:
    return {name: values * factor for name, values in columns.items()}


def joined(parts: Sequence[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
