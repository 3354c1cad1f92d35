"""One season's tables as the model may see them on a given day."""

import datetime
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from tipoff.data.players import one_id_each
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, PLAYER_BOXES, TEAM_BOXES, TEAMS
from tipoff.leagues import League, find_league

# Named arrays that share their first axes: one row a team, a game, or a day and a team.
Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Season:
    league: League
    year: int
    teams: pd.DataFrame  # the members, by id
    games: pd.DataFrame  # every played game, by date, with `home` and `away`: rows of `teams`, or -1 for a non-member
    team_boxes: pd.DataFrame
    player_boxes: pd.DataFrame

    @cached_property
    def days(self) -> np.ndarray:
        """The days with games. Step `i` of anything kept by day is the state before `days[i]`, the last after all."""
        return np.unique(self.games["date"].to_numpy("datetime64[D]"))

    def steps_before(self, dates: pd.Series) -> np.ndarray:
        return np.searchsorted(self.days, dates.to_numpy("datetime64[D]"))

    @cached_property
    def rated(self) -> np.ndarray:
        """Which games are between two members. The others say who is playing, but not how well."""
        return ((self.games["home"] >= 0) & (self.games["away"] >= 0)).to_numpy()

    @cached_property
    def conference_mates(self) -> np.ndarray:
        """A team-by-team matrix that is 1 within a conference."""
        conference = self.teams["conference_id"].to_numpy(float, na_value=np.nan)
        return np.maximum(conference[:, None] == conference, np.eye(len(conference)))


def with_positions(games: pd.DataFrame, teams: pd.DataFrame) -> pd.DataFrame:
    ids = pd.Index(teams["team_id"])
    return games.assign(
        home=ids.get_indexer(pd.Index(games["home_id"])), away=ids.get_indexer(pd.Index(games["away_id"]))
    )


def read_season(store: Store, year: int, as_of: datetime.date | None = None) -> Season:
    """The one door into the model: nothing played after `as_of` passes it."""
    teams = store.read(TEAMS, [year]).query("member").sort_values("team_id", ignore_index=True)
    games = store.read(GAMES, [year]).query("played")
    if as_of:
        games = games[games["date"] <= pd.Timestamp(as_of)]
    games = with_positions(games.sort_values(["date", "home_id", "away_id"], ignore_index=True), teams)
    team_boxes, player_boxes = (store.read(table, [year]) for table in (TEAM_BOXES, PLAYER_BOXES))
    player_boxes = player_boxes[player_boxes["game_id"].isin(games["game_id"]) & (player_boxes["minutes"] > 0)]
    return Season(
        find_league(store.league),
        year,
        teams,
        games,
        team_boxes[team_boxes["game_id"].isin(games["game_id"])],
        one_id_each(player_boxes, games["game_id"]),
    )
