"""The season's games between members, played and known to be coming, as the simulation takes them."""

from dataclasses import dataclass, fields, replace

import numpy as np
import pandas as pd

from tipoff.data.conference_games import in_conference_tournament
from tipoff.data.upcoming import known_games
from tipoff.forecast.forecast import Forecast
from tipoff.leagues import selection_sunday

UNLISTED = -1  # the id of a game that a team is sure to play, against an opponent that Tipoff has had to choose


@dataclass(frozen=True)
class Games:
    """One row a game, by date. Teams are positions in the dictionary."""

    id: np.ndarray
    day: np.ndarray
    home: np.ndarray
    away: np.ndarray
    at_home: np.ndarray  # False on a neutral floor
    knockout: np.ndarray  # in a conference tournament or the NBA's postseason
    in_conference: np.ndarray  # counts in a conference's standings
    margin: np.ndarray  # the home team's, NaN until played

    def __getitem__(self, rows: np.ndarray) -> "Games":
        return Games(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def played(self) -> np.ndarray:
        return ~np.isnan(self.margin)

    def unplayed(self, rows: np.ndarray) -> "Games":
        return replace(self, margin=np.where(rows, np.nan, self.margin))

    def by_team(self, teams: int, home: np.ndarray | float = 1, away: np.ndarray | float = 1) -> np.ndarray:
        """Each team's sum of `home` over its home games and of `away` over its others."""
        ones = np.ones(len(self.id))
        return np.bincount(self.home, home * ones, teams) + np.bincount(self.away, away * ones, teams)

    def wins(self, teams: int) -> np.ndarray:
        return self.by_team(teams, self.margin > 0, self.margin < 0).astype(int)


def listed_games(forecast: Forecast, stored: pd.DataFrame) -> tuple[Games, np.ndarray]:
    """From the season's `stored` games: those between members, and how many each team has to come with outsiders."""
    league, as_of = forecast.league, pd.Timestamp(forecast.as_of)
    teams = pd.DataFrame(
        [(team.id, team.conference_id) for team in forecast.teams], columns=["team_id", "conference_id"]
    )
    if league.college:
        knockout = stored.loc[in_conference_tournament(stored, teams), "game_id"]
        counted = ~stored["tournament"] & stored["date"].le(pd.Timestamp(selection_sunday(forecast.season)))
    else:
        knockout = stored.loc[stored["postseason"], "game_id"]
        counted = stored["postseason"] | ~stored["headline"].str.contains("Championship")  # the Cup's final is extra
    games = pd.concat(
        [stored[stored["played"] & stored["date"].le(as_of)], known_games(league, stored, forecast.as_of, teams)]
    )
    games = games[games["game_id"].isin(stored.loc[counted, "game_id"])].sort_values(["date", "game_id"])

    home, away = (pd.Index(teams["team_id"]).get_indexer(pd.Index(games[side])) for side in ("home_id", "away_id"))
    conference = teams["conference_id"].to_numpy(float, na_value=np.nan)
    is_knockout = games["game_id"].isin(knockout).to_numpy()
    listed = Games(
        id=games["game_id"].to_numpy(),
        day=games["date"].to_numpy("datetime64[D]"),
        home=home,
        away=away,
        at_home=~games["neutral"].to_numpy(),
        knockout=is_knockout,
        in_conference=_counts_in_conference(games, (conference[home] == conference[away]) & ~is_knockout),
        margin=(games["home_score"] - games["away_score"]).to_numpy(float, na_value=np.nan),
    )
    with_outsider = np.maximum(home, away)[((home < 0) != (away < 0)) & ~listed.played]
    return listed[(home >= 0) & (away >= 0)], np.bincount(with_outsider, minlength=len(teams))


def _counts_in_conference(games: pd.DataFrame, rivals: np.ndarray) -> np.ndarray:
    """Rivals can meet in an event. But a team with most such games marked so is one that the source has misplaced."""
    outside = rivals & ~games["conference_game"].to_numpy(bool, na_value=True)
    sides = games[["home_id", "away_id"]].to_numpy()
    share = pd.Series(outside[rivals].repeat(2)).groupby(sides[rivals].ravel()).mean()
    return rivals & (~outside | np.isin(sides, share.index[share > 0.5]).any(axis=1))
