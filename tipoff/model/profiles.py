"""Each team in the terms that readers know: its rating, offense, defense, pace and rates.

Readers subtract ratings, so they are the numbers whose differences come closest to the neutral-floor margins, above
all between teams of about the same strength. The average team's is zero.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np
import pandas as pd

from tipoff.model.columns import Columns
from tipoff.model.features import LINEUP, pace_factor
from tipoff.model.forecaster import Forecaster
from tipoff.model.pairings import Pairings
from tipoff.model.stack import apply_stack
from tipoff.model.statistics import SHOOTING_AND_BALL_CONTROL
from tipoff.model.timeline import Timeline

CLOSE_GAME = 4.0  # points; a pair this far apart counts a quarter as much as an even one
CONTENDERS, AMONG_CONTENDERS = 30, 0.1  # readers compare the best teams however far apart, so their pairs count more
PAIRS_AT_ONCE, CORES = 3_000, 2


def pair_tables(teams: Columns, model: Forecaster) -> Columns:
    """The neutral-floor `margin`, `margin_sd` and `total` of every pair, as team-by-team matrices."""
    count = len(teams["pace"])
    tables = {name: np.zeros((count, count)) for name in ("margin", "margin_sd", "total")}
    starts = [0]
    while starts[-1] < count:
        starts.append(starts[-1] + max(PAIRS_AT_ONCE // (count - starts[-1]), 1))

    def fill(start: int, stop: int) -> None:
        rows, later = slice(start, stop), slice(start, None)
        a, b = ({name: values[part] for name, values in teams.items()} for part in ((rows, None), later))
        pairs = Pairings.unscheduled(a, b)
        for table, values in zip(tables.values(), (*model.neutral(pairs), model.usual_total(pairs)), strict=True):
            table[rows, later] = values

    with ThreadPoolExecutor(CORES) as threads:
        list(threads.map(fill, starts, starts[1:]))
    signs = {"margin": -1, "margin_sd": 1, "total": 1}
    return {name: np.triu(table) + signs[name] * np.triu(table, 1).T for name, table in tables.items()}


def ratings_from(margins: np.ndarray) -> np.ndarray:
    """Weighted least squares. Margins do not quite add up: they depend on pace and style, the wide ones most."""
    best = np.argsort(-margins.sum(axis=1))[:CONTENDERS]
    weight = 1 / (1 + (margins / CLOSE_GAME) ** 2) ** 2
    weight[np.ix_(best, best)] += AMONG_CONTENDERS
    return np.linalg.solve(np.diag(weight.sum(axis=1)) - weight + 1, (weight * margins).sum(axis=1))


def describe(teams: Columns, average: Columns, rating: np.ndarray, model: Forecaster) -> Columns:
    """`Team` says what the columns mean. The rates and the pace are those of a game with the `average` team."""
    game = Pairings.unscheduled(teams, average, at_home=1)
    pace = 100 * pace_factor(game)
    lineup = apply_stack(model.margin, {"lineup": game.gap(*LINEUP)}) * pace / 100
    # Offense and defense are set apart to match the rating, which draws on more than efficiency.
    edge, level = (rating - lineup) * 100 / pace.clip(min=1), teams["level_efficiency"] + average["level_efficiency"]
    columns = {
        "rating": rating,
        "offense": (level + edge) / 2,
        "defense": (level - edge) / 2,
        "pace": pace,
        "home_edge": model.home_edge(game),
        "lineup": lineup,
    }
    for name in SHOOTING_AND_BALL_CONTROL:
        (level,), (edge,) = game.both(f"level_{name}").values(), game.gap(f"edge_{name}").values()
        columns |= {f"own_{name}": (level + edge) / 2, f"allowed_{name}": (level - edge) / 2}
    return columns


class Profiles:
    """The teams of a timeline as a model sees them. Give `earlier_model` if that has learned from the season."""

    def __init__(self, timeline: Timeline, model: Forecaster, earlier_model: Forecaster | None = None) -> None:
        self.timeline, self.model, self.earlier_model = timeline, model, earlier_model or model
        self.pairs = pair_tables(timeline.today, model)
        self.rating = ratings_from(self.pairs["margin"])

    @cached_property
    def by_day(self) -> Columns:
        """By step and team. An earlier rating is today's plus the margin by which that team would beat today's."""
        teams = self.timeline.by_day
        average = {name: values.mean(axis=1, keepdims=True) for name, values in teams.items()}
        rating = self.rating + self.model.stack_margin(Pairings.unscheduled(teams, self.timeline.today))
        return describe(teams, average, rating - rating.mean(axis=1, keepdims=True), self.model)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each of the season's teams, as it stands now."""
        now = {name: values[-1] for name, values in self.by_day.items()}
        return pd.DataFrame(now | {"preseason_rating": self.by_day["rating"][0]}, dtype=float)

    @cached_property
    def played_forecasts(self) -> pd.DataFrame:
        """Of the season's games between members, in order, each from what could be known before its day."""
        return self.earlier_model.predict(self.timeline.played())

    def doubt(self) -> tuple[np.ndarray, float]:
        """The covariance of the errors in today's ratings, and the variance each gains a day, in points squared."""
        edge, game_noise = self.timeline.ratings.filters["edge"], np.exp(2 * self.model.error_scale["constant"])
        return game_noise * edge.covariance[:-1, :-1].astype(float), game_noise * edge.variances.drift
