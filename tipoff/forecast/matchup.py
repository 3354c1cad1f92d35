"""One game's forecast: the single source of every number shown for it."""

import datetime
import math
from dataclasses import dataclass
from typing import Literal

from tipoff.forecast.format import Player, Team

Site = Literal["neutral", "a", "b"]


def win_chance(margin: float, margin_sd: float) -> float:
    return 0.5 + 0.5 * math.erf(margin / (margin_sd * math.sqrt(2)))


@dataclass(slots=True)
class Matchup:
    """Margins are team `a`'s score minus team `b`'s."""

    a: Team
    b: Team
    site: Site
    as_of: datetime.date
    margin: float
    total: float
    margin_sd: float
    total_sd: float
    home_court: float = 0.0
    absences: float = 0.0
    schedule: float = 0.0
    without: tuple[Player, ...] = ()

    @property
    def p_a(self) -> float:
        return win_chance(self.margin, self.margin_sd)

    @property
    def p_b(self) -> float:
        return win_chance(-self.margin, self.margin_sd)

    @property
    def score_a(self) -> float:
        return (self.total + self.margin) / 2

    @property
    def score_b(self) -> float:
        return (self.total - self.margin) / 2

    @property
    def parts(self) -> dict[str, float]:
        """The margin in parts that sum to it."""
        hundreds_of_possessions = (self.a.pace + self.b.pace) / 200
        named = {
            "offence": (self.a.offence - self.b.offence) * hundreds_of_possessions,
            "defence": (self.b.defence - self.a.defence) * hundreds_of_possessions,
            "home_court": self.home_court,
            "who_is_playing": self.a.lineup - self.b.lineup + self.absences,
            "rest_and_travel": self.schedule,
        }
        return {**named, "other": self.margin - sum(named.values())}
