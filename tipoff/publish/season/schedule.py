"""The season's games between members, played and known to be coming, as the simulation takes them."""

from dataclasses import dataclass, fields, replace
from itertools import combinations

import numpy as np
import pandas as pd

from tipoff.data.conference_games import in_conference_tournament
from tipoff.data.upcoming import known_games
from tipoff.forecast.forecast import Forecast
from tipoff.leagues import selection_sunday
from tipoff.publish.season.rules import conference_members

UNLISTED = -1  # the id of a game that a team is sure to play, against an opponent that Tipoff has had to choose
FEWEST_CONFERENCE_GAMES = 10  # a team; a conference that lists fewer before January has not given its schedule yet
USUAL_CONFERENCE_GAMES = 18
NBA_GAMES = 82
SHORT_NBA_SEASONS = {2012: 66, 2020: 0, 2021: 72}  # 2020 had no one length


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


def season_games(forecast: Forecast, stored: pd.DataFrame) -> tuple[Games, np.ndarray]:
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
        in_conference=(conference[home] == conference[away]) & ~is_knockout,
        margin=(games["home_score"] - games["away_score"]).to_numpy(float, na_value=np.nan),
    )
    with_outsider = np.maximum(home, away)[((home < 0) != (away < 0)) & ~listed.played]
    return _filled(forecast, listed[(home >= 0) & (away >= 0)]), np.bincount(with_outsider, minlength=len(teams))


def _filled(forecast: Forecast, games: Games) -> Games:
    """With the games that the NBA sets after its Cup's group stage, and those of a conference yet to list its own."""
    count = len(forecast.teams)
    if forecast.as_of.year == forecast.season:
        return games
    conferences = conference_members(forecast).values()
    if forecast.league.college:
        listed = games[games.in_conference].by_team(count)
        pairs = [
            pair
            for members in conferences
            if listed[members].mean() < min(FEWEST_CONFERENCE_GAMES, len(members) - 1)
            for pair in _round_robin(members, min(USUAL_CONFERENCE_GAMES, 2 * len(members) - 2) - listed)
        ]
    else:
        missing = SHORT_NBA_SEASONS.get(forecast.season, NBA_GAMES) - games.by_team(count)
        pairs = _round_robin(np.arange(count), missing)
    if not pairs:
        return games
    home, away = np.array(pairs).T
    conference = np.array([team.conference_id for team in forecast.teams])
    added = {
        "id": UNLISTED, "day": np.datetime64(f"{forecast.season}-02-01"), "home": home, "away": away, "at_home": True,
        "knockout": False, "in_conference": conference[home] == conference[away], "margin": np.nan,
    }  # fmt: skip
    joined = Games(
        **{name: np.r_[getattr(games, name), np.broadcast_to(new, len(home))] for name, new in added.items()}
    )
    return joined[np.argsort(joined.day, kind="stable")]


def _round_robin(members: np.ndarray, missing: np.ndarray) -> list[tuple[int, int]]:
    """Home and away pairs that give each member its `missing` games, spread over as many opponents as can be."""
    left = {int(team): int(missing[team]) for team in members}
    met = dict.fromkeys(combinations(left, 2), 0)
    pairs = []
    while possible := [pair for pair in met if min(left[pair[0]], left[pair[1]]) > 0]:
        neediest = max(left, key=left.__getitem__)
        pair = min(
            (pair for pair in possible if neediest in pair),
            key=lambda pair: (met[pair], -sum(map(left.__getitem__, pair))),
        )
        pairs.append(pair if (met[pair] + sum(pair)) % 2 else pair[::-1])
        met[pair] += 1
        for team in pair:
            left[team] -= 1
    return pairs
