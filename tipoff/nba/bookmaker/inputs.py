"""What the line networks see: each team's last games with their lines, and what running ratings expect of this one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tipoff.model.columns import Columns, matrix
from tipoff.model.earlier import earlier_games
from tipoff.nba.bookmaker.ratings import SECOND_HALF, SPREAD, TOTAL, running_rating
from tipoff.odds import american_from_decimal, decimal_from_american

# What is forecast, from one team's side. The moneyline is held as the log-odds of its price, which has no gap at ±100.
# Beside each is the running ratings' typical miss, which is the unit that the networks work in.
TARGETS = {"moneyline": 0.4, "spread": 2.5, "total": 3.0, "second_half_total": 2.0, "score": 11.0}
TYPICAL_MISS = np.array(list(TARGETS.values()))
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


def opponents(sides: np.ndarray) -> np.ndarray:
    return np.flip(sides, axis=1)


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
    actual = {
        "moneyline": price_log_odds(both(games["home_moneyline"], games["away_moneyline"])),
        "spread": both(games["home_spread"], -games["home_spread"]),
        "total": both(games["total"]),
        "second_half_total": both(games["second_half_total"]),
        "score": score,
    }
    expected, from_ratings = expectations(games)

    # A result is judged against its line, or against the expected one where none was posted.
    line = {name: np.where(np.isnan(actual[name]), expected[name], actual[name]) for name in TARGETS if name != "score"}
    surprise = {name: ((line[name] - expected[name]) / TARGETS[name]).clip(-WIDEST_MISS, WIDEST_MISS) for name in line}
    result = {
        "beat_spread": (score - opponents(score) + line["spread"]) / TARGETS["score"],
        "beat_total": (score + opponents(score) - line["total"]) / TARGETS["score"] / 2,
        "won": np.sign(score - opponents(score)),
    }
    setting = {
        "at_home": both(~games["neutral"]) * [1, -1],
        "back_to_back": rest == 1,
        "rested": np.minimum(rest, LONG_REST) / LONG_REST,
        "expected_spread": expected["spread"] / TYPICAL_SPREAD,
        **from_ratings,
    }
    # The other team's rest and ratings say how much of a surprise was about them.
    theirs = opponents(matrix(setting, ["back_to_back", *from_ratings]))
    past = np.nan_to_num(np.dstack([matrix(surprise | result | setting), theirs]))

    earlier = earlier_games(team.ravel(), day.ravel(), ~np.isnan(score).ravel(), last_games)
    latest, earlier = earlier[:, 0].reshape(team.shape), np.flip(earlier, 1).reshape(*team.shape, last_games)
    found = earlier >= 0
    age = np.where(found, day[..., None] - day.ravel()[earlier], np.inf)
    same_season = season[..., None] == season.ravel()[earlier]
    rematch = opponents(team)[..., None] == opponents(team).ravel()[earlier]
    relation = np.stack([np.exp(-age / LONG_REST), same_season, rematch], axis=-1)
    recent = np.concatenate([past.reshape(team.size, -1)[earlier], relation], axis=-1) * found[..., None]

    count = pd.Series(team.ravel()).groupby([season.ravel(), team.ravel()]).cumcount().to_numpy().reshape(-1, 2)
    busy = (age <= LONG_REST).sum(axis=-1) / LONG_REST
    habits = pd.DataFrame(np.dstack([*result.values(), np.abs(surprise["spread"])]).reshape(team.size, -1))
    form = habits.groupby(team.ravel()).ewm(halflife=FORM_HALF_LIFE).mean().droplevel(0).sort_index().to_numpy()
    form = np.sqrt(FORM_HALF_LIFE) / 2 * form[latest] * (latest >= 0)[..., None]
    league = both(league_form(games["day"].to_numpy(), result["beat_total"][:, 0]))
    context = np.dstack([matrix(setting), np.exp(-count / SETTLING_GAMES), count >= LATE_GAMES, busy, form, league])
    return Inputs(recent.astype("float32"), np.nan_to_num(context).astype("float32"), matrix(expected), matrix(actual))


def expectations(games: pd.DataFrame) -> tuple[Columns, Columns]:
    """The running ratings' `TARGETS`; then, in typical misses, the log of their error and their passing parts."""
    home, away = (games[f"{side}_score"].to_numpy(float, na_value=np.nan) for side in ("home", "away"))
    ratings = {
        "spread": running_rating(games, games["home_spread"].to_numpy(float), away - home, SPREAD),
        "total": running_rating(games, games["total"].to_numpy(float), home + away, TOTAL),
    }
    over_half = (games["second_half_total"] - games["total"] / 2).to_numpy(float)
    halves = running_rating(games, over_half, np.full(len(games), np.nan), SECOND_HALF)
    spread, total = both(ratings["spread"]["line"]) * [1, -1], both(ratings["total"]["line"])
    expected = {
        "moneyline": BOOKMAKER_MARGIN - LOG_ODDS_PER_POINT * spread,
        "spread": spread,
        "total": total,
        "second_half_total": total / 2 + both(halves["line"]),
        "score": (total - spread) / 2,
    }
    errors = {f"{name}_sd": np.log(both(one["sd"]) / TARGETS[name]).clip(max=1) for name, one in ratings.items()}
    return expected, errors | {
        f"{name}_passing": both(one["home_passing"], one["away_passing"]) / TARGETS[name]
        for name, one in ratings.items()
    }


def league_form(day: np.ndarray, beat_total: np.ndarray) -> np.ndarray:
    """How far the league's games have lately run over their totals, up to the day before."""
    running = pd.Series(beat_total).ewm(halflife=LEAGUE_HALF_LIFE, ignore_na=True).mean().to_numpy()
    return np.sqrt(LEAGUE_HALF_LIFE) * np.r_[0, running][np.searchsorted(day, day)]
