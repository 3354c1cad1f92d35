"""What is known before a match: its opening odds, and everything from earlier days."""

import numpy as np
import pandas as pd

from tipoff.model.columns import Columns, named
from tipoff.model.earlier import earlier_games, look_up
from tipoff.odds import overround
from tipoff.soccer.matches import (
    CLOSING,
    OPENING,
    club_numbers,
    day_numbers,
    final_chances,
    goal_margin,
    happened,
    is_played,
    market_chances,
)
from tipoff.soccer.ratings import Rating, rate

LEAGUE_POINTS = np.array([3, 1, 0])
FORM_WINDOWS = {"points": (5, 10), "shock": (1, 3, 5), "realised_value": (3, 5, 9), "backing": (1, 3)}
RECENT_MATCHES = 10
LARGEST_MARGIN = 4  # goals beyond this say little more about the clubs
LONGEST_REST_DAYS = 21
LARGEST_GAP = 1.0  # in log odds; a rating further than this from the price is out of date

# Name -> the signal that it follows, and how. Chosen on 2019 to 2021.
RATINGS = {
    "closing_quick": ("closing", Rating(start=0.5, drift=1e-3, noise=0.01, league_rate=0.01, promotion=0.3)),
    "closing_slow": ("closing", Rating(start=0.5, drift=3e-4, noise=0.06, league_rate=0.01, promotion=0.3)),
    "goals": ("goals", Rating(start=0.3, drift=2e-3, noise=2.5, league_rate=0.002, promotion=0.2)),
    "draws": ("draws", Rating(start=0.01, drift=3e-5, noise=0.01, league_rate=0.04, away_sign=1)),
    "backing": ("backing", Rating(start=0.01, drift=3e-4, noise=0.07, league_rate=0.01, kept=0.9)),
    "draw_backing": ("draw_backing", Rating(start=0.001, drift=3e-6, noise=0.01, league_rate=0.02, away_sign=1)),
    "shock": ("shock", Rating(start=0.02, drift=2e-3, noise=2.5, league_rate=0.01, kept=0.9)),
    "volatility": ("volatility", Rating(start=0.002, drift=3e-6, noise=0.05, league_rate=0.01, away_sign=1)),
}


def supremacy(chances: np.ndarray) -> np.ndarray:
    """The log odds of a home win against an away win. One unit is close to one goal of expected margin."""
    home, _, away = chances.T
    return np.log(home / away)


def drawishness(chances: np.ndarray) -> np.ndarray:
    """How likely a draw is for a match of this supremacy: high where few goals are expected."""
    home, draw, away = chances.T
    return np.log(draw / np.sqrt(home * away))


def build_features(matches: pd.DataFrame) -> pd.DataFrame:
    """A row for each of `matches`, which are in date order. NaN marks what is not known.

    supremacy, drawishness, bookmaker_margin  of the opening odds; market_average is 1 where they are an average
    rating_*        each of `RATINGS` less what the opening odds say; rating_doubt* are logs of variances
    home_*, away_*  `FORM_WINDOWS` summed over that many matches, the streak in matches, and rest in days
    met_*           the last meeting
    """
    opening, closing = market_chances(matches, OPENING), market_chances(matches, CLOSING)
    final = final_chances(matches)
    goals = goal_margin(matches).clip(-LARGEST_MARGIN, LARGEST_MARGIN)
    backing = supremacy(closing) - supremacy(opening)  # how far the money moved the price toward the home club
    # These describe a match once it is over, so they are only ever read from earlier days' rows.
    signals = {
        "closing": supremacy(final),
        "goals": goals,
        "draws": drawishness(final),
        "backing": backing,
        "draw_backing": drawishness(closing) - drawishness(opening),
        "shock": goals - supremacy(final),
        "volatility": np.abs(backing),
    }
    prices = {
        "supremacy": supremacy(opening),
        "drawishness": drawishness(opening),
        "bookmaker_margin": overround(*matches[OPENING].to_numpy().T),
        "market_average": (matches["open_source"] == "average").to_numpy(),
    }
    columns = prices | rating_features(matches, signals, prices) | form(matches, signals, final)
    return pd.DataFrame(columns | last_meeting(matches, signals), index=matches.index, dtype="float32")


def rating_features(matches: pd.DataFrame, signals: Columns, prices: Columns) -> Columns:
    followed = np.column_stack([signals[signal] for signal, _ in RATINGS.values()])
    expected, variances = rate(matches, [rating for _, rating in RATINGS.values()], followed)
    # Where the opening odds speak to the same thing, what counts is how far the rating disagrees with them.
    priced = {"closing": prices["supremacy"], "goals": prices["supremacy"], "draws": prices["drawishness"]}
    columns = {
        f"rating_{name}": (values - priced.get(signal, 0)).clip(-LARGEST_GAP, LARGEST_GAP)
        for (name, (signal, _)), values in zip(RATINGS.items(), expected.T, strict=True)
    }
    log_variance = named(RATINGS, np.log(variances))
    return columns | {"rating_doubt": log_variance["closing_quick"], "rating_doubt_slow": log_variance["closing_slow"]}


def earlier_rows(matches: pd.DataFrame, groups: np.ndarray, depth: int) -> np.ndarray:
    """For every home side, then every away side: its group's latest played sides from earlier days."""
    return earlier_games(groups, np.tile(day_numbers(matches), 2), np.tile(is_played(matches), 2), depth)


def mirrored(home_values: np.ndarray) -> np.ndarray:
    return np.concatenate([home_values, -home_values])


def form(matches: pd.DataFrame, signals: Columns, chances: np.ndarray) -> Columns:
    """Each club's streak, rest and totals over its recent matches."""
    recent = earlier_rows(matches, club_numbers(matches).ravel(), RECENT_MATCHES)
    outcome, chances = (np.concatenate([home, home[:, ::-1]]) for home in (happened(matches), chances))
    by_match = {
        "points": outcome @ LEAGUE_POINTS,
        "shock": mirrored(signals["shock"]),
        "realised_value": (outcome - chances) @ LEAGUE_POINTS,
        "backing": mirrored(signals["backing"]),
    }
    by_side = {
        f"{name}_{window}": np.nansum(look_up(by_match[name], recent[:, :window]), axis=1)
        for name, windows in FORM_WINDOWS.items()
        for window in windows
    }
    results = look_up(np.sign(mirrored(signals["goals"])), recent)
    by_side["streak"] = np.nan_to_num(results[:, 0]) * np.cumprod(results == results[:, :1], axis=1).sum(axis=1)
    days = np.tile(day_numbers(matches), 2)
    by_side["rest"] = np.fmin(days - look_up(days, recent[:, 0]), LONGEST_REST_DAYS)
    return {
        f"{side}_{name}": half
        for name, values in by_side.items()
        for side, half in zip(("home", "away"), np.split(values, 2), strict=True)
    }


def last_meeting(matches: pd.DataFrame, signals: Columns) -> Columns:
    """The odds and result when these clubs last met, from the side of today's home club."""
    clubs = club_numbers(matches)
    pairings = clubs * (clubs.max() + 1) + clubs[::-1]
    last = earlier_rows(matches, pairings.ravel(), 1)[: len(matches), 0]
    return {
        "met_supremacy": look_up(mirrored(signals["closing"]), last),
        "met_drawishness": look_up(np.tile(signals["draws"], 2), last),
        "met_goals": look_up(mirrored(signals["goals"]), last),
        "met_at_home": look_up(mirrored(np.ones(len(matches))), last),
    }
