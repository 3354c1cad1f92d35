"""What each player has been worth: a record that follows the player across seasons and transfers."""

import numpy as np
import pandas as pd

from tipoff.model.season import Arrays
from tipoff.model.settings import Settings

ON_COURT = 5
# What a box score credits each event with, in points. The model learns how far to trust the sum.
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
# production: box-score credit per 100 possessions, adjusted for the opponents
# results:    the rating that the team played to, over the player's minutes
# role:       the share of a game that the coach gives the player
TRAITS = ["production", "results", "role"]
PRODUCTION, ROLE = TRAITS.index("production"), TRAITS.index("role")
TIME, GAMES = 2, 3  # a record holds the first two traits summed over time on court, that time in games, and games


class Careers:
    def __init__(self, player_ids: np.ndarray, last: Arrays, settings: Settings) -> None:
        self.player_ids, self.settings = player_ids, settings
        self.earlier_ids = last.get("player_ids", np.zeros(0, int))
        self.earlier = last.get("player_records", np.zeros((0, 4)))
        rows = pd.Index(self.earlier_ids).get_indexer(pd.Index(player_ids))
        self.records = np.vstack([self.earlier, np.zeros(4)])[rows]
        self.league = self.earlier.sum(axis=0)
        # The traits that each player brings into the season, and a 1 for having any.
        self.brought = np.column_stack([self._traits(self.records), np.ones(len(rows))]) * (rows >= 0)[:, None]
        self.records *= settings.career_carry

    def traits(self) -> np.ndarray:
        return self._traits(self.records)

    def _traits(self, records: np.ndarray) -> np.ndarray:
        """Above the league's average, and shrunk by how little of the player has been seen."""
        time = records[:, TIME, None]
        average = self.league[:TIME] / (self.league[TIME] or 1)
        above_average = (records[:, :TIME] - time * average) / (time + self.settings.career_games)
        return np.column_stack([above_average, records[:, TIME] / (records[:, GAMES] + 1)])

    def add(
        self, players: np.ndarray, share: np.ndarray, credit: np.ndarray, opponent: np.ndarray, result: np.ndarray
    ) -> None:
        """Add one day's lines. Those against unrated opponents say nothing that can be adjusted, and are left out."""
        # Each of the five on court faces a fifth of the opponent's strength.
        added = np.column_stack([credit + share * opponent / ON_COURT, share * result, share, np.ones(len(share))])
        rated = ~np.isnan(opponent)
        np.add.at(self.records, players[rated], added[rated])
        self.league += added[rated].sum(axis=0)

    def closing(self) -> Arrays:
        """What next season starts from. Whoever sat this one out fades, and is forgotten once little is left."""
        sat_out = self.earlier * self.settings.career_carry
        remembered = ~np.isin(self.earlier_ids, self.player_ids) & (sat_out[:, TIME] > 1)
        return {
            "player_ids": np.concatenate([self.player_ids, self.earlier_ids[remembered]]),
            "player_records": np.vstack([self.records, sat_out[remembered]]),
        }
