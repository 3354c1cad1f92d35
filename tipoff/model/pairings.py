"""Games to learn from or to forecast: what was known of each side, row by row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tipoff.model.columns import Columns, joined


@dataclass(frozen=True)
class Pairings:
    a: Columns  # the home side, where there is one
    b: Columns
    game: Columns

    def __len__(self) -> int:
        return len(self.game["at_home"])

    def take(self, rows: np.ndarray | slice) -> "Pairings":
        return Pairings(*({name: values[rows] for name, values in part.items()} for part in vars(self).values()))

    def gap(self, *names: str) -> Columns:
        """Side `a`'s columns minus side `b`'s."""
        return {name: self.a[name] - self.b[name] for name in names}

    def both(self, *names: str) -> Columns:
        return {name: self.a[name] + self.b[name] for name in names}

    @staticmethod
    def join(parts: Sequence["Pairings"]) -> "Pairings":
        return Pairings(*(joined([getattr(part, side) for part in parts]) for side in ("a", "b", "game")))

    @staticmethod
    def unscheduled(a: Columns, b: Columns, at_home: np.ndarray | float = 0) -> "Pairings":
        """Meetings with no date, and so no rest or travel. The sides broadcast, as a column against a row does."""
        return Pairings(a, b, {"at_home": np.zeros_like(a["pace"]) + at_home})
