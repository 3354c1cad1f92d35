"""What the line networks see: each team's last games with their lines, and what running ratings expect of this one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tipoff.nba.bookmaker.ratings import SECOND_HALF, SPREAD, TOTAL, running_rating
from tipoff.odds import american_from_decimal, decimal_from_american

# What is forecast, from one team's side. The moneyline is held as the log-odds of its price, which has no gap at ±100.
TARGETS = ["moneyline", "spread", "total", "second_half_total", "score"]
TYPICAL_MISS = np.array([0.4, 2.5, 3.0, 2.0, 11.0])  # of the running ratings: the networks work in these units
WIDEST_MISS = 6  # in those units; a wider one is a misprint, or the ratings' very first day
LOG_ODDS_PER_POINT = 0.165
BOOKMAKER_MARGIN = 0.09  # in log-odds, on each side
TYPICAL_SPREAD = 7.0
LONG_REST = 5  # days
SETTLING_GAMES = 6  # early in a season the bookmaker changes its mind faster
LATE_GAMES = 70  # from here on, teams rest players
FORM_HALF_LIFE = 20  # games
LEAGUE_HALF_LIFE = 100


@dataclass(frozen=True)
class Inputs:
    """One row a game. The second axis is the side: home, then away."""

    recent: np.ndarray  # (games, 2, k, features), oldest first
    context: np.ndarray  # (games, 2, features)
    expected: np.ndarray  # (games, 2, TARGETS), by the running ratings
    actual: np.ndarray  # the same shape; NaN where unknown

    def __getitem__(self, rows: np.ndarray) -> "Inputs":
        return Inputs(self.recent[rows], self.context[rows], self.expected[rows], self.actual[rows])


def price_log_odds(moneyline: np.ndarray) -> np.ndarray:
    return -np.log(decimal_from_american(moneyline) - 1)


def as_moneyline(log_odds: np.ndarray) -> np.ndarray:
    return american_from_decimal(1 + np.exp(-log_odds))


def both(home: np.ndarray | pd.Series, away: np.ndarray | pd.Series | None = None) -> np.ndarray:
    return np.column_stack([home, home if away is None else away]).astype(float)


def build_inputs(games: pd.DataFrame, last_games: int) -> Inputs:
    """`games` is in date order and has the columns of the games and lines tables. Unplayed games have no score."""
    team = pd.factorize(games[["home_id", "away_id"]].to_numpy().ravel())[0].reshape(-1, 2)
    day = both((games["date"] - games["date"].min()).dt.days)
    season = both(games["season"])
    rest = pd.Series(day.ravel()).groupby(team.ravel()).diff().fillna(LONG_REST).to_numpy().reshape(-1, 2)
    games = games.assign(
        home=team[:, 0], away=team[:, 1], day=day[:, 0].astype(int), home_rest=rest[:, 0], away_rest=rest[:, 1]
    )
    score = games[["home_score", "away_score"]].to_numpy(float, na_value=np.nan)
    moneyline = price_log_odds(both(games["home_moneyline"], games["away_moneyline"]))
    spread, total = both(games["home_spread"], -games["home_spread"]), both(games["total"])
    actual = np.stack([moneyline, spread, total, both(games["second_half_total"]), score], axis=-1)
    expected, doubts, passing = expectations(games, actual)

    # A result is judged against its line, or against the expected one where none was posted.
    line = np.where(np.isnan(actual), expected, actual)
    surprise = ((line - expected)[..., :4] / TYPICAL_MISS[:4]).clip(-WIDEST_MISS, WIDEST_MISS)
    beat_spread = (score - score[:, ::-1] + line[..., 1]) / TYPICAL_MISS[4]
    beat_total = (score + score[:, ::-1] - line[..., 2]) / TYPICAL_MISS[4] / 2
    at_home = both(~games["neutral"]) * [1, -1]
    rested = np.minimum(rest, LONG_REST) / LONG_REST
    setting = np.dstack([at_home, rest == 1, rested, expected[..., 1] / TYPICAL_SPREAD, doubts, passing])
    outcome = np.dstack([surprise, beat_spread, beat_total, np.sign(score - score[:, ::-1])])
    # The other team's doubts and rest say how much of a surprise was about them.
    past = np.nan_to_num(np.dstack([outcome, setting, setting[:, ::-1, [1, 4, 5, 6, 7]]]))

    played = ~np.isnan(score)
    earlier = earlier_games(team, day, played, last_games)
    found = earlier >= 0
    age = np.where(found, day[..., None] - day.ravel()[earlier], np.inf)
    same_season = season[..., None] == season.ravel()[earlier]
    rematch = team[:, ::-1, None] == team[:, ::-1].ravel()[earlier]
    relation = np.stack([np.exp(-age / LONG_REST), same_season, rematch], axis=-1)
    recent = np.concatenate([past.reshape(team.size, -1)[earlier], relation], axis=-1) * found[..., None]

    count = pd.Series(team.ravel()).groupby([season.ravel(), team.ravel()]).cumcount().to_numpy().reshape(-1, 2)
    busy = (age <= LONG_REST).sum(axis=-1) / LONG_REST
    habits = pd.DataFrame(np.dstack([outcome[..., 4:], np.abs(surprise[..., 1])]).reshape(team.size, -1))
    form = habits.groupby(team.ravel()).ewm(halflife=FORM_HALF_LIFE).mean().droplevel(0).sort_index().to_numpy()
    form = np.sqrt(FORM_HALF_LIFE) / 2 * form[earlier[..., -1]] * found[..., -1:]
    league = league_form(day[:, 0], beat_total[:, 0])
    context = np.dstack([setting, np.exp(-count / SETTLING_GAMES), count >= LATE_GAMES, busy, form, both(league)])
    return Inputs(recent.astype("float32"), np.nan_to_num(context).astype("float32"), expected, actual)


def expectations(games: pd.DataFrame, actual: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The running ratings' targets; their doubts about spread and total; and the passing part of each rating."""
    _, spread_line, total_line, half_line, home_score = actual[:, 0].T
    away_score = actual[:, 1, 4]
    spreads = running_rating(games, spread_line, away_score - home_score, SPREAD)
    totals = running_rating(games, total_line, home_score + away_score, TOTAL)
    halves = running_rating(games, half_line - total_line / 2, np.full(len(games), np.nan), SECOND_HALF)
    spread, total = both(spreads[:, 0], -spreads[:, 0]), both(totals[:, 0])
    moneyline = BOOKMAKER_MARGIN - LOG_ODDS_PER_POINT * spread
    expected = np.stack([moneyline, spread, total, total / 2 + both(halves[:, 0]), (total - spread) / 2], axis=-1)
    doubts = np.log(np.dstack([both(spreads[:, 1]), both(totals[:, 1])]) / TYPICAL_MISS[1:3]).clip(max=1)
    return expected, doubts, np.dstack([spreads[:, 2:], totals[:, 2:]]) / TYPICAL_MISS[1:3]


def earlier_games(team: np.ndarray, day: np.ndarray, played: np.ndarray, count: int) -> np.ndarray:
    """For each side of each game, the flat places of that team's last played games on earlier days; -1 for none."""
    key = (team * (day.max() + 1) + day).ravel()
    order = np.flatnonzero(played)
    order = np.r_[-1, order[np.argsort(key[order], kind="stable")]]
    places = np.searchsorted(key[order[1:]], key)[:, None] + np.arange(1 - count, 1)
    earlier = order[places.clip(0)].reshape(*team.shape, count)
    return np.where(team.ravel()[earlier] == team[..., None], earlier, -1)


def league_form(day: np.ndarray, beat_total: np.ndarray) -> np.ndarray:
    """How far the league's games have lately run over their totals, up to the day before."""
    running = pd.Series(beat_total).ewm(halflife=LEAGUE_HALF_LIFE, ignore_na=True).mean().to_numpy()
    return np.sqrt(LEAGUE_HALF_LIFE) * np.r_[0, running][np.searchsorted(day, day)]
