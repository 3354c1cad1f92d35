"""The one distribution of a game's margin. Every win, cover and push chance comes from it.

A margin is split into who wins and by how much. Both use a logistic curve of a cubic, which has a closed form and
tails anywhere between the normal's and the logistic's.
"""

import math

from msgspec import Struct

from tipoff.odds import Numbers

FARTHEST = 9.0  # standard deviations; nothing is told apart beyond this
NORMAL = (1.5976, 0.070566)  # the curve that is within 0.0002 of the normal distribution
CLOSE = 8  # margins up to this one have widths of their own
MISMATCH = 10.0  # points of margin by which most of the skew has set in
MEAN_HYPOTENUSE = 1.35  # of sqrt(1 + z²) for a standard normal z, so that the skew leaves the mean alone

Curve = tuple[float, float]  # the log odds of z standard deviations are curve[0] * z + curve[1] * z³


def below(z: Numbers, curve: Curve = NORMAL) -> Numbers:
    """The chance of a miss of less than `z` standard deviations."""
    z = (abs(z + FARTHEST) - abs(z - FARTHEST)) / 2  # a clip that suits floats and arrays alike
    return 1 / (1 + math.e ** (-z * (curve[0] + curve[1] * z * z)))


class MarginShape(Struct, frozen=True, kw_only=True):
    """A league's margins around their forecast. The default is a bell curve with no ties.

    `margin` is a team's forecast margin and `margin_sd` the standard deviation of the real one around it.
    """

    winner: Curve = NORMAL  # steeper than `size`, since a better team that trails late tries harder
    size: Curve = NORMAL
    skew: float = 0.0  # a favorite beats its forecast by 20 more often than it falls 20 short
    # The points of the curve that a win by 1, 2, ... 8 takes up: late fouls and overtime turn one-point games into
    # wider ones. What is left around zero is the ties', which no game ends in.
    widths: tuple[float, ...] = (1.0,) * CLOSE

    def win_chance(self, margin: Numbers, margin_sd: Numbers) -> Numbers:
        """For floats or arrays."""
        return below(margin / margin_sd, self.winner)

    def margin_for(self, chance: Numbers, margin_sd: Numbers) -> Numbers:
        """The margin that gives this win chance, for floats or arrays: the cubic's one real root."""
        import numpy as np

        chance = np.clip(chance, 1e-12, 1 - 1e-12)
        linear, cubic = self.winner
        unit = math.sqrt(linear / (3 * cubic))
        log_odds = np.log(chance) - np.log(1 - chance)
        return margin_sd * 2 * unit * np.sinh(np.arcsinh(1.5 * log_odds / (linear * unit)) / 3)

    def wins_by_more(self, points: int, margin: Numbers, margin_sd: Numbers) -> Numbers:
        """The chance of a win by more than a whole number of points, which is zero or more."""
        share = self._beyond(points, margin, margin_sd) / self._beyond(0, margin, margin_sd)
        return self.win_chance(margin, margin_sd) * share

    def spread_chances(self, margin: float, margin_sd: float, spread: float) -> tuple[float, float, float]:
        """The chances that a team covers its spread, of a push, and that its opponent covers."""
        if spread > 0:
            return self.spread_chances(-margin, margin_sd, -spread)[::-1]
        if spread > -1:  # no game ends level
            return self.win_chance(margin, margin_sd), 0.0, self.win_chance(-margin, margin_sd)
        covers = self.wins_by_more(math.floor(-spread), margin, margin_sd)
        not_beaten = self.wins_by_more(math.ceil(-spread) - 1, margin, margin_sd)
        return covers, not_beaten - covers, 1 - not_beaten

    def chance_of(self, result: int, margin: Numbers, margin_sd: Numbers) -> Numbers:
        """The chance of exactly this margin."""
        points, margin = abs(result), margin if result > 0 else -margin
        return self.wins_by_more(max(points - 1, 0), margin, margin_sd) - self.wins_by_more(points, margin, margin_sd)

    def _beyond(self, points: int, margin: Numbers, margin_sd: Numbers) -> Numbers:
        z = (margin - (points + 0.5 + max(CLOSE - points, 0) - sum(self.widths[points:]))) / margin_sd
        lean = self.skew * margin / (margin * margin + MISMATCH**2) ** 0.5
        return below(z + lean * ((1 + z * z) ** 0.5 - MEAN_HYPOTENUSE), self.size)


def total_chances(total: float, total_sd: float, line: float) -> tuple[float, float, float]:
    """The chances of the over, of a push and of the under. A total is normal, rounded to whole points."""
    under = below((math.ceil(line) - 0.5 - total) / total_sd)
    not_over = below((math.floor(line) + 0.5 - total) / total_sd)
    return 1 - not_over, not_over - under, under


# Fitted on 2016-2022, and the NBA's on 2016-2021, by `python -m benchmarks.markets HOME --fit`.
SHAPES = {
    "mbb": MarginShape(
        winner=(1.639, 0.109), size=(1.752, 0.032), skew=0.141, widths=(0.7, 0.88, 1.01, 0.96, 0.97, 0.95, 0.94, 0.98)
    ),
    "wbb": MarginShape(
        winner=(1.734, 0.074), size=(1.76, 0.048), skew=0.144, widths=(0.48, 0.71, 0.88, 0.8, 0.86, 0.86, 0.96, 1.02)
    ),
    "nba": MarginShape(
        winner=(1.717, 0.077), size=(1.738, 0.031), skew=0.104, widths=(0.64, 0.79, 0.96, 0.95, 1.1, 1.03, 1.18, 1.2)
    ),
}
