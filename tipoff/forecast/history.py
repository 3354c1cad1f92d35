"""Every team's ratings on each earlier day of the season, as the dictionary holds them."""

import datetime
from bisect import bisect_right

from msgspec import Struct

STEPS_A_POINT = {"rating": 100, "offense": 10, "defense": 10, "pace": 10}


class RatingHistory(Struct, frozen=True):
    """Small whole numbers, which keep the file and the server's memory small.

    `moves[measure][team]` has the preseason value and then its change on each of `days`, in the measure's steps.
    """

    days: list[datetime.date]
    moves: dict[str, list[list[int]]]

    def after(self, day: datetime.date, measure: str) -> list[float]:
        """Each team's value once that day's games were played, in the dictionary's order."""
        count = bisect_right(self.days, day) + 1
        return [sum(moves[:count]) / STEPS_A_POINT[measure] for moves in self.moves[measure]]
