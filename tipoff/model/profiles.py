"""Each team in the terms that readers know: its rating, offense, defense, pace and rates."""

import numpy as np
import pandas as pd

from tipoff.model.features import pace_factor, team_margin_terms
from tipoff.model.forecaster import Forecaster
from tipoff.model.pairings import Pairings
from tipoff.model.stack import apply_stack
from tipoff.model.statistics import SHOOTING_AND_BALL_CONTROL
from tipoff.model.timeline import Timeline


def against_average(timeline: Timeline, step: int) -> Pairings:
    """Every team as the host of an average one."""
    teams = timeline.teams_at(step, np.arange(len(timeline.season.teams)))
    average = {name: np.full_like(values, values.mean()) for name, values in teams.items()}
    return Pairings.unscheduled(teams, average, at_home=1)


def ratings_by_day(timeline: Timeline, model: Forecaster) -> np.ndarray:
    """By step and team, in points."""
    steps = range(len(timeline.season.days) + 1)
    return np.array([model.neutral_margin(against_average(timeline, step)) for step in steps])


def team_table(timeline: Timeline, model: Forecaster) -> pd.DataFrame:
    """A row for each of the season's teams, as it stands now. `Team` says what the columns mean."""
    today = against_average(timeline, -1)
    rating, pace = model.neutral_margin(today), 100 * pace_factor(today)
    lineup = apply_stack(model.margin, {"lineup": team_margin_terms(today)["lineup"]})
    # Offense and defense are set apart to match the rating, which draws on more than efficiency.
    edge, level = (rating - lineup) * 100 / pace, today.a["level_efficiency"] + today.b["level_efficiency"]
    table = {
        "rating": rating,
        "offense": (level + edge) / 2,
        "defense": (level - edge) / 2,
        "pace": pace,
        "home_edge": model.home_edge(today),
        "lineup": lineup,
        "preseason_rating": model.neutral_margin(against_average(timeline, 0)),
    }
    for name in SHOOTING_AND_BALL_CONTROL:
        (level,), (edge,) = today.both(f"level_{name}").values(), today.gap(f"edge_{name}").values()
        table |= {f"own_{name}": (level + edge) / 2, f"allowed_{name}": (level - edge) / 2}
    return pd.DataFrame(table, dtype=float)
