"""The inputs of the margin and total models, as groups of named columns.

`Ratings.today`, the `COLUMNS` of `rosters` and `pedigree`, and `rest_and_travel` say what each side's columns mean. On
a neutral floor every margin term changes sign when the sides are swapped: the listed home team there is usually the
favorite, and a model must not learn that.
"""

import numpy as np

from tipoff.model.columns import Columns, times
from tipoff.model.pairings import Pairings
from tipoff.model.pedigree import COLUMNS as PEDIGREE
from tipoff.model.ratings import EARLIER_SEASONS, EDGE, LEVEL, LEVEL_PRIORS, STEADY
from tipoff.model.rosters import COLUMNS as PLAYERS
from tipoff.model.schedule import REST
from tipoff.model.stack import Terms
from tipoff.model.statistics import FROM_THE_BOX, SHOOTING_AND_BALL_CONTROL

LOPSIDED = 20  # points; only a scale for the terms that bend the line
LINEUP = PLAYERS["lineup"]
STYLE = [*(f"level_{name}" for name in SHOOTING_AND_BALL_CONTROL), "pace"]
ROSTER = PEDIGREE["roster"]


def pace_factor(pairs: Pairings) -> np.ndarray:
    """Turns points per 100 possessions into points in this game."""
    return (pairs.a["pace"] + pairs.b["pace"]) / 100


def rating_margin(pairs: Pairings) -> np.ndarray:
    return (pairs.a["edge_efficiency"] - pairs.b["edge_efficiency"]) * pace_factor(pairs)


def quality(pairs: Pairings) -> np.ndarray:
    return pairs.a["edge_efficiency"] + pairs.b["edge_efficiency"]


def above_league(side: Columns) -> Columns:
    """A side's levels and pace, less the average team's."""
    return {name: side[name] - side[f"league_{name}"] for name in [*LEVEL, "pace"]}


def team_margin_terms(pairs: Pairings) -> Terms:
    """Side `a`'s lead in each column. Those that are rates per 100 possessions are turned into this game's points."""
    pace, margin = pace_factor(pairs), rating_margin(pairs)

    def at_pace(*names: str) -> Columns:
        return times(pairs.gap(*names), pace)

    def by_known_minutes(name: str) -> np.ndarray:
        a, b = (side["roster_known_minutes"] * side[name] for side in (pairs.a, pairs.b))
        return (a - b) * pace

    return {
        "rating": at_pace("edge_efficiency", "prior_rating"),
        "statistics": at_pace(*(name for name in EDGE if name != "edge_efficiency")),
        "steady_statistics": at_pace(*STEADY),
        "earlier_seasons": at_pace(*EARLIER_SEASONS),
        "style": pairs.gap(*LEVEL, "pace"),
        "form": pairs.gap("form"),
        "outsiders": at_pace("outsiders"),
        # Leads are protected rather than stretched, and the more so between weak teams.
        "blowouts": {"lopsided": margin * np.abs(margin) / LOPSIDED, "by_quality": margin * quality(pairs) / LOPSIDED},
        # Some kinds of game suit the better team: one of many rebounds, say, more than one of many free throws.
        "favorites_game": {
            f"margin_by_{name}": margin * (pairs.a[name] + pairs.b[name] - 2 * pairs.a[f"league_{name}"])
            for name in STYLE
        },
        "home_split": pairs.gap("home_split"),
        "lineup": at_pace(*LINEUP),
        "talent": at_pace(*PLAYERS["talent"]),
        "rotation": pairs.gap(*PLAYERS["rotation"]),
        **{group: at_pace(*names) for group, names in PEDIGREE.items()},
        "pedigree": at_pace(*PLAYERS["pedigree"]),
        # The fewer minutes go to known players, the more this season's results should count against expectations.
        "new_faces": {
            "known_results": by_known_minutes("edge_efficiency") - by_known_minutes("prior_rating"),
            "known_prior": by_known_minutes("prior_rating"),
        },
    }


def home_margin_terms(pairs: Pairings) -> Terms:
    """These depend on the host alone, so that a dictionary needs one number a team."""
    at_home, host = pairs.game["at_home"], pairs.a
    return {
        "home_court": {"at_home": at_home, "league_home_edge": at_home * host["league_home_edge"]},
        "own_court": {"host_split": at_home * host["home_split"], "host_rating": at_home * host["edge_efficiency"]},
    }


def schedule_margin_terms(pairs: Pairings) -> Terms:
    at_home, travel = pairs.game["at_home"], pairs.a["travel"] - pairs.b["travel"]
    return {
        "rest": pairs.gap(*REST, "games_played"),
        "travel": {"travel_to_host": travel * at_home, "travel_to_neutral": travel * (1 - at_home)},
        "postseason": times(
            {"postseason_rating": rating_margin(pairs), "postseason_at_home": at_home}, pairs.game["postseason"]
        ),
        # Players come back for the games that matter most.
        "postseason_lineup": {
            f"postseason_{name}": gap * pace_factor(pairs) * pairs.game["postseason"]
            for name, gap in pairs.gap(*LINEUP).items()
        },
    }


def margin_terms(pairs: Pairings) -> Terms:
    return team_margin_terms(pairs) | home_margin_terms(pairs) | schedule_margin_terms(pairs)


def plain_margin(pairs: Pairings) -> np.ndarray:
    """From the efficiency ratings and the league's home court alone: what the other terms correct."""
    return rating_margin(pairs) + pairs.game["at_home"] * pairs.a["league_home_edge"]


def plain_total(pairs: Pairings) -> np.ndarray:
    at_home = pairs.game["at_home"] * pairs.a["home_scoring_lift"]
    return (pairs.a["level_efficiency"] + pairs.b["level_efficiency"] + at_home) * pace_factor(pairs)


def team_total_terms(pairs: Pairings) -> Terms:
    """Each column of the two sides added up."""
    plain = plain_total(pairs)
    unusual = Pairings(above_league(pairs.a), above_league(pairs.b), pairs.game)
    return {
        "constant": {"constant": np.ones_like(plain)},
        "scoring": unusual.both("level_efficiency", "pace")
        | {"points_over_plain": pairs.a["level_points"] + pairs.b["level_points"] - plain},
        "statistics": unusual.both(*(f"level_{name}" for name in FROM_THE_BOX)),
        "preseason": pairs.both(*LEVEL_PRIORS),
        "early_season": pairs.both("unproven"),
        "quality": {"quality": quality(pairs), "mismatch": np.abs(rating_margin(pairs))},
        "form": pairs.both("scoring_form", "pace_form"),
        "lineup": pairs.both(*LINEUP),
        "roster": pairs.both(*PLAYERS["talent"], *ROSTER),
        "home_court": {"at_home": pairs.game["at_home"]},
    }


def schedule_total_terms(pairs: Pairings) -> Terms:
    # Games played would stand in for the time of year, which an unscheduled meeting shares.
    return {"rest": pairs.both(*REST), "postseason": {"postseason": pairs.game["postseason"]}}


def total_terms(pairs: Pairings) -> Terms:
    return team_total_terms(pairs) | schedule_total_terms(pairs)


def network_inputs(side: Columns) -> Columns:
    """One side's adjusted statistics and the aggregates of its players."""
    names = ["prior_rating", *EDGE, "unproven", "form", *LINEUP, *PLAYERS["talent"], *ROSTER, *PLAYERS["rotation"]]
    return above_league(side) | {name: side[name] for name in names}
