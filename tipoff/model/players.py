"""Each player's career record, which follows the player across seasons and transfers."""

import numpy as np
import pandas as pd

from tipoff.data.tables import BOX_COUNTS
from tipoff.model.columns import Columns, named
from tipoff.model.season import Arrays
from tipoff.model.settings import Settings

ON_COURT = 5
# Linear weights: the points that each box-score event is credited with. The stack learns how far to trust the sum.
CREDITS = {
    "points": 1.0,
    "field_goals_attempted": -0.6,
    "free_throws_attempted": -0.1,
    "threes_attempted": 0.15,  # a shooter draws a defender even when missing
    "offensive_rebounds": 1.0,
    "defensive_rebounds": 0.5,
    "assists": 1.3,
    "steals": 2.2,
    "blocks": 1.1,
    "turnovers": -1.6,
}
# production: box-score credit per 100 possessions above the league's, adjusted for the opponents
# results:    the rating that the team played to in the player's minutes, in points per 100 possessions
# role:       the share of a game that the coach gives the player, from 0 to 1
TRAITS = ["production", "results", "role"]
# A record's columns: two traits summed over time on court, that time in whole games, and games appeared in.
RECORD = ["production", "results", "time", "games"]
COUNTED = ["minutes", "points", *BOX_COUNTS]
SEASON_TOTALS = [*COUNTED, "games", "last_game"]  # of one player on one team; the last is a row of the season's games


def traits_of(records: np.ndarray, league: np.ndarray, padding: float) -> np.ndarray:
    """A row a trait, regressed to the mean by padding each record with this many games of the `league`'s average."""
    *sums, time, games = records.T
    *league_sums, league_time, _ = league
    above_average = np.array(sums) - np.outer(league_sums, time) / (league_time or 1)
    return np.array([*above_average / (time + padding), time / (games + 1)])


class Careers:
    def __init__(self, player_ids: np.ndarray, last: Arrays, settings: Settings) -> None:
        self.player_ids, self.settings = player_ids, settings
        self.earlier_ids = last.get("player_ids", np.zeros(0, int))
        self.earlier = last.get("player_records", np.zeros((0, len(RECORD))))
        self.records = self._earlier_records(player_ids) * settings.career_carry
        self.league = self.earlier.sum(axis=0)

    def _earlier_records(self, player_ids: np.ndarray) -> np.ndarray:
        rows = pd.Index(self.earlier_ids).get_indexer(pd.Index(player_ids))
        return np.vstack([self.earlier, np.zeros(len(RECORD))])[rows]  # a newcomer's row, -1, is the zeros

    def brought(self, player_ids: np.ndarray) -> Columns:
        """The TRAITS that these players bring into the season, and `known_minutes`: 1 for having played before."""
        traits = traits_of(self._earlier_records(player_ids), self.earlier.sum(axis=0), self.settings.brought_games)
        return named(TRAITS, traits.T) | {"known_minutes": np.isin(player_ids, self.earlier_ids).astype(float)}

    def traits(self) -> np.ndarray:
        """As of today: a row for each of TRAITS, and a column a player."""
        return traits_of(self.records, self.league, self.settings.career_games)

    def add(
        self, players: np.ndarray, share: np.ndarray, credit: np.ndarray, opponent: np.ndarray, result: np.ndarray
    ) -> None:
        """Add one day's box scores. Those against unrated opponents cannot be adjusted, and are left out."""
        # Each of the five on court faces a fifth of the opponent's strength.
        added = np.column_stack([credit + share * opponent / ON_COURT, share * result, share, np.ones(len(share))])
        rated = ~np.isnan(opponent)
        np.add.at(self.records, players[rated], added[rated])
        self.league += added[rated].sum(axis=0)

    def closing(self) -> Arrays:
        """What next season starts from. Whoever sat this one out fades, and is forgotten with under a game left."""
        sat_out = self.earlier * self.settings.career_carry
        remembered = ~np.isin(self.earlier_ids, self.player_ids) & (sat_out[:, RECORD.index("time")] > 1)
        return {
            "player_ids": np.concatenate([self.player_ids, self.earlier_ids[remembered]]),
            "player_records": np.vstack([self.records, sat_out[remembered]]),
        }
