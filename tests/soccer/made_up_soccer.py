"""A seeded league whose opening odds are noisy and whose closing odds are right, so that form has something to add."""

import numpy as np
import pandas as pd
from scipy.stats import skellam

OPEN = ["ho_pinnacle", "do_pinnacle", "ao_pinnacle"]
CLOSE = ["hc_pinnacle", "dc_pinnacle", "ac_pinnacle"]


def goal_rates(gap):
    return 1.5 * np.exp(gap / 2), 1.2 * np.exp(-gap / 2)


def prices(gap):
    rates = goal_rates(gap)
    chances = np.column_stack([skellam.sf(0, *rates), skellam.pmf(0, *rates), skellam.cdf(-1, *rates)])
    return (1 / (1.04 * chances)).round(2).clip(1.02)


def made_up_matches(weeks=70, leagues=2, clubs=20, seed=0):
    """Rows in the Oddsportal layout, a round each Saturday from 4 January 2020."""
    random = np.random.default_rng(seed)
    strength = random.normal(0, 0.3, leagues * clubs)
    order = random.permuted(np.tile(np.arange(leagues * clubs).reshape(leagues, clubs), (weeks, 1)), axis=1)
    home, away = order.reshape(-1, 2).T
    gap = strength[home] - strength[away]
    days = pd.date_range("2020-01-04", periods=weeks, freq="7D").strftime("%Y-%m-%d")
    rows = pd.DataFrame({"country": "atlantis", "league": [f"division-{club // clubs}" for club in home]})
    rows["h_team"], rows["a_team"] = ([f"Town {club:03}" for club in side] for side in (home, away))
    rows["date"] = days.repeat(leagues * clubs // 2)
    rows["fthg"], rows["ftag"] = map(random.poisson, goal_rates(gap))
    rows[OPEN], rows[CLOSE] = prices(gap + random.normal(0, 0.3, len(gap))), prices(gap)
    return rows


def as_fixtures(rows):
    return rows.drop(columns=["fthg", "ftag", *CLOSE])


def saved(rows, path):
    rows.to_csv(path, index=False)
    return path
