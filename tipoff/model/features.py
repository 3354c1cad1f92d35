"""The inputs of the margin and total models, in named groups of columns.

On a neutral floor every margin term changes sign when the sides are swapped: the listed home team there is usually the
favorite, and a model must not learn that.
"""

import numpy as np

from tipoff.model.pairings import Pairings
from tipoff.model.players import TRAITS
from tipoff.model.season import Arrays

LOPSIDED = 20  # points; only a scale for the terms that bend the line


def pace_factor(pairs: Pairings) -> np.ndarray:
    """Turns points per 100 possessions into points in this game."""
    return pairs.both("pace") / 100


def rating_margin(pairs: Pairings) -> np.ndarray:
    return pairs.gap("edge")[:, :1] * pace_factor(pairs)


def new_faces(side: Arrays) -> np.ndarray:
    """The fewer minutes go to known players, the more this season's results should count against expectations."""
    known_minutes, expected = side["roster"][:, len(TRAITS), None], side["priors"][:, :1]
    return known_minutes * np.hstack([side["edge"][:, :1] - expected, expected])


def team_margin_terms(pairs: Pairings) -> Arrays:
    pace, margin = pace_factor(pairs), rating_margin(pairs)
    priors = pairs.gap("priors") * pace
    quality = pairs.both("edge")[:, :1] / LOPSIDED
    return {
        "rating": np.hstack([margin, priors[:, :1]]),
        "statistics": pairs.gap("edge")[:, 1:] * pace,
        "steady_statistics": pairs.gap("steady") * pace,
        "earlier_seasons": priors[:, 1:],
        "style": np.hstack([pairs.gap("level"), pairs.gap("pace")]),
        "form": pairs.gap("form"),
        "outsiders": pairs.gap("outsiders") * pace,
        # Leads are protected rather than stretched, and the more so between weak teams.
        "blowouts": np.hstack([margin * np.abs(margin) / LOPSIDED, margin * quality]),
        "home_split": pairs.gap("home_split"),
        "lineup": pairs.gap("lineup") * pace,
        "talent": pairs.gap("talent") * pace,
        "rotation": pairs.gap("rotation"),
        "roster": pairs.gap("roster") * pace,
        "depth": pairs.gap("depth") * pace,
        "pedigree": pairs.gap("pedigree") * pace,
        "new_faces": (new_faces(pairs.a) - new_faces(pairs.b)) * pace,
    }


def home_margin_terms(pairs: Pairings) -> Arrays:
    """These depend on the host alone, so that a dictionary needs one number a team."""
    at_home, host = pairs.game["at_home"][:, None], pairs.a
    return {
        "home_court": at_home * np.column_stack([np.ones(len(pairs)), host["league"][:, 0]]),
        "own_court": at_home * np.column_stack([host["home_split"], host["edge"][:, 0]]),
    }


def schedule_margin_terms(pairs: Pairings) -> Arrays:
    at_home = pairs.game["at_home"][:, None]
    return {
        "rest": pairs.gap("rest"),
        "travel": pairs.gap("travel") * np.hstack([at_home, 1 - at_home]),
        "postseason": pairs.game["postseason"][:, None] * np.hstack([rating_margin(pairs), at_home]),
    }


def margin_terms(pairs: Pairings) -> Arrays:
    return team_margin_terms(pairs) | home_margin_terms(pairs) | schedule_margin_terms(pairs)


def plain_margin(pairs: Pairings) -> np.ndarray:
    """From the efficiency ratings and the league's home court alone: what the other terms correct."""
    return rating_margin(pairs)[:, 0] + pairs.game["at_home"] * pairs.a["league"][:, 0]


def plain_total(pairs: Pairings) -> np.ndarray:
    return (pairs.both("level")[:, 0] + pairs.game["at_home"] * pairs.a["league"][:, 1]) * pace_factor(pairs)[:, 0]


def team_total_terms(pairs: Pairings) -> Arrays:
    plain = plain_total(pairs)[:, None]
    level = pairs.both("level") - 2 * pairs.a["league_level"]
    pace = pairs.both("pace") - 2 * pairs.a["league"][:, 2:]
    return {
        "constant": np.ones_like(plain),
        "scoring": np.hstack([level[:, :1], pace, pairs.both("level")[:, 1:2] - plain]),
        "statistics": level[:, 3:],
        "preseason": pairs.both("level_priors"),
        "early_season": pairs.both("unproven"),
        "quality": np.hstack([pairs.both("edge")[:, :1], np.abs(rating_margin(pairs))]),
        "form": pairs.both("scoring_form"),
        "lineup": pairs.both("lineup"),
        "roster": np.hstack([pairs.both("talent"), pairs.both("roster")]),
        "home_court": pairs.game["at_home"][:, None],
    }


def schedule_total_terms(pairs: Pairings) -> Arrays:
    # Games played would stand in for the time of year, which an unscheduled meeting shares.
    return {"rest": pairs.both("rest")[:, :-1], "postseason": pairs.game["postseason"][:, None]}


def total_terms(pairs: Pairings) -> Arrays:
    return team_total_terms(pairs) | schedule_total_terms(pairs)


def network_inputs(side: Arrays) -> np.ndarray:
    """One side's adjusted statistics and the aggregates of its players."""
    style = np.column_stack([side["level"] - side["league_level"], side["pace"] - side["league"][:, 2]])
    names = ("edge", "unproven", "form", "lineup", "talent", "roster", "rotation")
    return np.column_stack([style, side["priors"][:, 0], *(side[name] for name in names)])
