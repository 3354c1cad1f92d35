"""How good the teams are, and how wrong that may be.

Games follow a probit model: a game's margin is its lead, plus the error in each team's rating, plus the night's luck,
all normal. The lead is set so that the three together give the win chance that the site shows for the game.
"""

import datetime
from bisect import bisect_right
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from tipoff.forecast.forecast import Forecast
from tipoff.publish.season.schedule import Games

CLOSE_GAME = 3.0  # points; where a point of lead is made to be a point of margin
SUREST = 1e-6
WEEKLY_DRIFT = 0.6  # points; the standard deviation of a week's change in a team's true strength
# Most of what today's absences cost is won back, since players return. Measured on games after January 15.
RECOVERED, RECOVERY_DAYS = 0.7, 14
PLAYOFF_DAYS = 28  # from the end of the NBA's regular season to the middle of its playoffs


@dataclass(frozen=True)
class Doubt:
    """The standard deviation of a rating's error, in points. Set to match the spread of final wins."""

    preseason: float
    settled: float  # what no number of games removes
    games: float  # after which half of the removable variance is gone

    def after(self, games: float) -> float:
        removable = (self.preseason**2 - self.settled**2) * self.games / (self.games + games)
        return float(np.sqrt(self.settled**2 + removable))


DOUBTS = {
    "mbb": Doubt(preseason=4.1, settled=1.9, games=2.8),
    "wbb": Doubt(preseason=5.7, settled=2.3, games=2.0),
    "nba": Doubt(preseason=3.2, settled=2.2, games=60.0),
}


@dataclass(frozen=True)
class Strength:
    forecast: Forecast
    day: datetime.date
    rating: np.ndarray
    since: np.ndarray  # each rating on `day` less the dictionary's
    margin: np.ndarray  # [a, b] on a neutral floor, by the dictionary's ratings
    margin_sd: np.ndarray
    home_edge: np.ndarray
    usual_sd: float  # of a margin around its forecast
    scale: float  # the standard deviation of errors and luck together
    doubt: float
    luck: float

    def lead(self, margin: np.ndarray, margin_sd: np.ndarray) -> np.ndarray:
        chance = self.forecast.dictionary.shape.win_chance(margin, margin_sd)
        return self.scale * ndtri(np.clip(chance, SUREST, 1 - SUREST))

    def game_leads(self, games: Games) -> np.ndarray:
        """The home team's, with each game's own rest and travel."""
        shifts = {game.id: game.margin_shift for game in self.forecast.dictionary.games}
        pairs = games.home, games.away
        margin = self.margin[pairs] + games.at_home * self.home_edge[games.home]
        return self.lead(margin + [shifts.get(game, 0.0) for game in games.id.tolist()], self.margin_sd[pairs])

    def postseason_leads(self, games: Games) -> np.ndarray:
        """[a, b] on a neutral floor, once the regular season's `games` are over."""
        today = np.datetime64(self.forecast.as_of)
        days = (games.day[~games.knockout].max(initial=today) - today).astype(int)
        days += 0 if self.forecast.league.college else PLAYOFF_DAYS
        back = RECOVERED * np.expm1(-days / RECOVERY_DAYS) * np.array([team.lineup for team in self.forecast.teams])
        return self.lead(self.margin + back[:, None] - back, self.margin_sd).astype(np.float32)

    def on(self, day: datetime.date) -> "Strength":
        """As it stood on an earlier day, by the ratings that each team's results record."""
        teams = self.forecast.teams
        played = [bisect_right(team.results, day, key=lambda result: result.date) for team in teams]
        rating = np.array(
            [team.results[n - 1].rating if n else team.preseason_rating for team, n in zip(teams, played, strict=True)]
        )
        doubt = DOUBTS[self.forecast.league.code].after(float(np.mean(played)))
        return replace(self, day=day, rating=rating, since=self.since + rating - self.rating, doubt=doubt)


def todays_strength(forecast: Forecast) -> Strength:
    teams, pairs = forecast.teams, forecast.dictionary.pairs
    margin, margin_sd = np.zeros((2, len(teams), len(teams)), np.float32)
    above = np.triu_indices(len(teams), 1)
    margin[above], margin_sd[above] = pairs.margin, pairs.margin_sd
    usual_sd = float(np.average(margin_sd[above], weights=1 / (1 + margin[above] ** 2)))  # of the close games
    scale = CLOSE_GAME / float(ndtri(forecast.dictionary.shape.win_chance(CLOSE_GAME, usual_sd)))
    doubt = min(DOUBTS[forecast.league.code].after(float(np.mean([len(team.results) for team in teams]))), scale / 2)
    return Strength(
        forecast=forecast,
        day=forecast.as_of,
        rating=np.array([team.rating for team in teams]),
        since=np.zeros(len(teams)),
        margin=margin - margin.T,
        margin_sd=margin_sd + margin_sd.T + np.eye(len(teams), dtype=np.float32),
        home_edge=np.array([team.home_edge for team in teams], np.float32),
        usual_sd=usual_sd,
        scale=scale,
        doubt=doubt,
        luck=float(np.sqrt(scale**2 - 2 * doubt**2)),
    )
