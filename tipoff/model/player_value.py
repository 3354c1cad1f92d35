"""A player's value against the league's average player: a box plus-minus with a team adjustment.

The box score and the coach's use of minutes rank a team's players against each other. The team's opponent-adjusted
offense and defense then set their level, so that the five on the floor add up to the team.
"""

import numpy as np

from tipoff.model.columns import Columns, named
from tipoff.model.players import CREDITS, ON_COURT, SEASON_TOTALS
from tipoff.model.season import Arrays
from tipoff.model.statistics import POSSESSIONS_PER_FREE_THROW, STATISTICS

DEFENSIVE = ["defensive_rebounds", "steals", "blocks"]
# From a regression of teams' ratings on their players' previous seasons; docs/players.md has the method.
OFFENSE_WEIGHT, DEFENSE_WEIGHT = 0.65, 0.8  # of box-score credit above the teammates'
ROLE_WEIGHT = 7  # points per 100 possessions, at each end, for a whole game's more minutes than the teammates
PADDING = 250  # possessions of the teammates' play, added to each player's own


def season_values(closing: Arrays, game_minutes: int) -> Columns:
    """SEASON_TOTALS for each stint of the season that ended in `closing`, and:

    offense, defense  points per 100 possessions above the average player
    usage             the share of the team's plays that the player used while on the floor
    possessions       the team's, while the player was on the floor
    """
    own = named(SEASON_TOTALS, closing["season_totals"].astype(float))
    team = np.searchsorted(closing["team_ids"], closing["season_team_ids"])

    def of_team(values: np.ndarray) -> np.ndarray:
        return np.bincount(team, values)[team]

    part = own["minutes"] / of_team(own["minutes"])  # of the team's minutes
    plays = own["field_goals_attempted"] + POSSESSIONS_PER_FREE_THROW * own["free_throws_attempted"] + own["turnovers"]
    possessions = ON_COURT * part * of_team(plays - own["offensive_rebounds"])

    def above_teammates(values: np.ndarray) -> np.ndarray:
        return values - of_team(part * values)

    def box_credit(events: list[str]) -> np.ndarray:
        credit = np.sum([CREDITS[event] * own[event] for event in events], axis=0)
        return above_teammates(100 * (credit - part * of_team(credit)) / (possessions + PADDING))

    role = ROLE_WEIGHT * above_teammates(own["minutes"] / (own["games"] + 1) / game_minutes)
    edge, level = (closing[f"{name}_last_season"][team, STATISTICS.index("efficiency")] for name in ("edge", "level"))
    offensive = [event for event in CREDITS if event not in DEFENSIVE]
    return own | {
        "offense": (edge + level) / 2 / ON_COURT + OFFENSE_WEIGHT * box_credit(offensive) + role,
        "defense": (edge - level) / 2 / ON_COURT + DEFENSE_WEIGHT * box_credit(DEFENSIVE) + role,
        "usage": (plays / np.maximum(ON_COURT * part * of_team(plays), 1)).clip(max=1),
        "possessions": possessions,
    }
