"""What each side did in a game, as the rates that the ratings follow."""

import numpy as np
import pandas as pd

from tipoff.data.tables import BOX_COUNTS
from tipoff.model.columns import Columns, matrix, named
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


def side_totals(season: Season) -> tuple[Columns, Columns]:
    """The home and away counts in each game: players' boxes added up, or team totals where those fall short."""
    games, count = season.games, len(season.games)
    ids, team_ids = pd.Index(games["game_id"]), games[["home_id", "away_id"]].to_numpy()

    def summed(boxes: pd.DataFrame, names: list[str]) -> Columns:
        """The home sides, then the away sides. NaN where no box has the count."""
        game = ids.get_indexer(pd.Index(boxes["game_id"]))
        rows, side = np.nonzero(team_ids[game] == boxes["team_id"].to_numpy()[:, None])
        sums = boxes[names].iloc[rows].groupby(side * count + game[rows]).sum(min_count=1)
        return named(names, sums.reindex(range(2 * count)).to_numpy(float))

    players, team = summed(season.player_boxes, ["points", *BOX_COUNTS]), summed(season.team_boxes, BOX_COUNTS)
    totals = {"points": games[["home_score", "away_score"]].to_numpy(float).T.ravel()}
    for name in BOX_COUNTS:
        added = np.where(players["points"] == totals["points"], players[name], np.nan)
        first, second = (team[name], added) if name in TEAM_CHARGED else (added, team[name])
        totals[name] = np.where(np.isnan(first), second, first)
    home, away = (
        {name: values[side] for name, values in totals.items()} for side in (slice(count), slice(count, None))
    )
    return home, away


def possessions_used(box: Columns) -> np.ndarray:
    shots = box["field_goals_attempted"] + POSSESSIONS_PER_FREE_THROW * box["free_throws_attempted"]
    return shots - box["offensive_rebounds"] + box["turnovers"]


def rates(own: Columns, other: Columns, possessions: np.ndarray, length: np.ndarray) -> np.ndarray:
    """A column for each of `STATISTICS`. Those not listed here are shares, from 0 to 1.

    efficiency  points per 100 possessions
    points      points in a game of regulation length
    comfort     from -1 for a rout suffered to 1 for one dealt
    *_gain      points a possession above `PAR`
    """

    def share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
        return part / np.where(whole > 0, whole, np.nan)

    twos_attempted = own["field_goals_attempted"] - own["threes_attempted"]
    twos_made = own["field_goals_made"] - own["threes_made"]
    columns = {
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
    return matrix(columns, STATISTICS)


def game_statistics(season: Season) -> Arrays:
    """For each game: `home` and `away` (a column a statistic, NaN where unknown), `possessions`, `pace`, `length`."""
    league = season.league
    home, away = side_totals(season)
    length = 1 + season.games["overtimes"].to_numpy(float) * OVERTIME_MINUTES / league.minutes
    counted = (possessions_used(home) + possessions_used(away)) / 2
    # Nobody plays slower than a possession a minute or faster than three and a half: such a box is incomplete.
    a_minute = counted / length / league.minutes
    boxed = (a_minute >= 1) & (a_minute <= 3.5)
    # Without a box the score still counts, at about a point a possession.
    possessions = np.where(boxed, counted, (home["points"] + away["points"]) / 2)
    both = {"home": rates(home, away, possessions, length), "away": rates(away, home, possessions, length)}
    for side in both.values():
        side[np.ix_(~boxed, np.isin(STATISTICS, FROM_THE_BOX))] = np.nan
    # Until a season has its first box, as in a source of scores alone, that guess has to stand for the pace too.
    pace = np.where(boxed | ~np.logical_or.accumulate(boxed), possessions, np.nan) / length
    return {**both, "possessions": possessions, "pace": pace, "length": length}
