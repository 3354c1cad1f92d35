"""Games to learn from or to forecast: what was known of each side, row by row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tipoff.model.season import Arrays


def joined(parts: Sequence[Arrays]) -> Arrays:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


@dataclass(frozen=True)
class Pairings:
    a: Arrays  # the home side, where there is one
    b: Arrays
    game: Arrays

    def __len__(self) -> int:
        return len(self.game["at_home"])

    def take(self, rows: np.ndarray) -> "Pairings":
        return Pairings(
            *({name: values[rows] for name, values in part.items()} for part in (self.a, self.b, self.game))
        )

    def gap(self, name: str) -> np.ndarray:
        """Side `a`'s columns minus side `b`'s."""
        return np.column_stack([self.a[name] - self.b[name]])

    def both(self, name: str) -> np.ndarray:
        return np.column_stack([self.a[name] + self.b[name]])

    @staticmethod
    def join(parts: Sequence["Pairings"]) -> "Pairings":
        return Pairings(*(joined([getattr(part, side) for part in parts]) for side in ("a", "b", "game")))

    @staticmethod
    def unscheduled(a: Arrays, b: Arrays, at_home: np.ndarray | float = 0) -> "Pairings":
        """Meetings with no date, and so no rest or travel."""
        return Pairings(a, b, {"at_home": np.zeros(len(a["pace"]), np.float32) + at_home})
