"""What each side did in a game, as the rates that the ratings follow."""

import numpy as np
import pandas as pd

from tipoff.data.tables import BOX_COUNTS
from tipoff.model.season import Arrays, Season

OVERTIME_MINUTES = 5
POSSESSIONS_PER_FREE_THROW = 0.46  # and-ones and technicals end none
SHOOTING_AND_BALL_CONTROL = [
    "two_point", "three_point", "free_throw", "three_point_rate", "free_throw_rate",
    "turnovers", "offensive_rebounds", "assists", "blocks",
]  # fmt: skip
FROM_THE_BOX = [*SHOOTING_AND_BALL_CONTROL, "three_point_gain", "free_throw_gain", "two_point_gain"]
STATISTICS = ["efficiency", "points", "comfort", *FROM_THE_BOX]
EFFICIENCY, POINTS = STATISTICS.index("efficiency"), STATISTICS.index("points")
COMFORTABLE_LEAD = 12
# The `gain` statistics count points made above these rates, so that the model can discount the lucky kinds.
PAR = {"two_point": 0.48, "three_point": 0.33, "free_throw": 0.7}
# The team is charged with some of these itself, so players' boxes fall short of its totals.
TEAM_CHARGED = ["offensive_rebounds", "defensive_rebounds", "turnovers"]


def side_totals(season: Season, side: str) -> pd.DataFrame:
    """One side's counts in each game: its players' boxes added up, or its team totals where those fall short."""
    wanted = pd.MultiIndex.from_frame(season.games[["game_id", f"{side}_id"]])
    players = season.player_boxes.groupby(["game_id", "team_id"])[["points", *BOX_COUNTS]].sum(min_count=1)
    players = players.reindex(wanted).reset_index(drop=True)
    team = season.team_boxes.set_index(["game_id", "team_id"])[BOX_COUNTS].reindex(wanted).reset_index(drop=True)
    score = season.games[f"{side}_score"].astype(float)
    totals = players[BOX_COUNTS].where(players["points"] == score, axis=0).fillna(team)
    totals[TEAM_CHARGED] = team[TEAM_CHARGED].fillna(totals[TEAM_CHARGED])
    return totals.astype(float).assign(points=score)


def possessions_used(box: pd.DataFrame) -> pd.Series:
    shots = box["field_goals_attempted"] + POSSESSIONS_PER_FREE_THROW * box["free_throws_attempted"]
    return shots - box["offensive_rebounds"] + box["turnovers"]


def rates(own: pd.DataFrame, other: pd.DataFrame, possessions: pd.Series, length: np.ndarray) -> np.ndarray:
    """A column for each of `STATISTICS`. Those not listed here are shares, from 0 to 1.

    efficiency  points per 100 possessions
    points      points in a game of regulation length
    comfort     from -1 for a rout suffered to 1 for one dealt
    *_gain      points a possession above `PAR`
    """

    def share(part: pd.Series, whole: pd.Series) -> pd.Series:
        return part / whole.where(whole > 0)

    twos_attempted = own["field_goals_attempted"] - own["threes_attempted"]
    twos_made = own["field_goals_made"] - own["threes_made"]
    named = {
        "efficiency": 100 * own["points"] / possessions,
        "points": own["points"] / length,
        "comfort": np.tanh((own["points"] - other["points"]) / COMFORTABLE_LEAD),
        "two_point": share(twos_made, twos_attempted),
        "three_point": share(own["threes_made"], own["threes_attempted"]),
        "free_throw": share(own["free_throws_made"], own["free_throws_attempted"]),
        "three_point_rate": share(own["threes_attempted"], own["field_goals_attempted"]),
        "free_throw_rate": share(own["free_throws_attempted"], own["field_goals_attempted"]),
        "turnovers": own["turnovers"] / possessions,
        "offensive_rebounds": share(own["offensive_rebounds"], own["offensive_rebounds"] + other["defensive_rebounds"]),
        "assists": share(own["assists"], own["field_goals_made"]),
        "blocks": share(own["blocks"], other["field_goals_attempted"] - other["threes_attempted"]),
        "three_point_gain": 3 * (own["threes_made"] - PAR["three_point"] * own["threes_attempted"]) / possessions,
        "free_throw_gain": (own["free_throws_made"] - PAR["free_throw"] * own["free_throws_attempted"]) / possessions,
        "two_point_gain": 2 * (twos_made - PAR["two_point"] * twos_attempted) / possessions,
    }
    return np.column_stack([named[name].to_numpy(float) for name in STATISTICS])


def game_statistics(season: Season) -> Arrays:
    """For each game: `home` and `away` (a column a statistic, NaN where unknown), `possessions`, `pace`, `length`."""
    league = season.league
    home, away = side_totals(season, "home"), side_totals(season, "away")
    length = 1 + season.games["overtimes"].to_numpy(float) * OVERTIME_MINUTES / league.minutes
    counted = (possessions_used(home) + possessions_used(away)) / 2
    # Nobody plays slower than a possession a minute or faster than three and a half: such a box is incomplete.
    counted = counted.where((counted / length / league.minutes).between(1, 3.5))
    # Without a box the score still counts, at about a point a possession.
    possessions = counted.fillna((home["points"] + away["points"]) / 2)
    both = {"home": rates(home, away, possessions, length), "away": rates(away, home, possessions, length)}
    for side in both.values():
        side[np.ix_(counted.isna().to_numpy(), np.isin(STATISTICS, FROM_THE_BOX))] = np.nan
    # Until a season has its first box, as in a source of scores alone, that guess has to stand for the pace too.
    pace = counted.where(counted.notna().cummax(), possessions).to_numpy() / length
    return {**both, "possessions": possessions.to_numpy(), "pace": pace, "length": length}
