"""Plays as arrays. Every value for a play is worked out from that play and the ones before it."""

from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from tipoff.data.plays import KINDS
from tipoff.nba.in_game.free_throws import PENALTY_FOULS, free_throws_owed
from tipoff.nba.in_game.published import GAME_SECONDS, OVERTIME_SECONDS, PERIOD_SECONDS, PERIODS

SHOTS = ["jump_shot", "close_shot"]
UNSIGNED = ("other", "end_period", "end_game", "first_of_three")  # kinds with no column of their own
TYPICAL_LEAD = 10
PLAY_COLUMNS = 23  # signed and shared together


@dataclass(frozen=True)
class Sequences:
    """Axes are game, then play; short games are padded at the end. Signed values are from the home side."""

    real: np.ndarray  # False for padding
    lead: np.ndarray
    owed: np.ndarray  # free throws
    left: np.ndarray  # seconds of regulation, or of this overtime
    signed: np.ndarray  # what happened, and for whom
    shared: np.ndarray  # what is the same from either side

    def __getitem__(self, games: np.ndarray | slice) -> "Sequences":
        return Sequences(*(getattr(self, field.name)[games] for field in fields(self)))


def seconds_left(plays: pd.DataFrame) -> pd.Series:
    return plays["clock"] + PERIOD_SECONDS * (PERIODS - plays["period"].astype(int)).clip(lower=0)


def seconds_played(plays: pd.DataFrame) -> pd.Series:
    return GAME_SECONDS + OVERTIME_SECONDS * (plays["period"].astype(int) - PERIODS).clip(lower=0) - seconds_left(plays)


def steady_scores(plays: pd.DataFrame) -> pd.DataFrame:
    """A basket listed out of order carries an earlier score. A fall counts once the next basket or a horn shows it."""
    horn = plays["kind"].isin(["end_period", "end_game"])
    scoring, steady = plays[(plays["points"] > 0) | horn], {}
    for column, side in (("home_score", 1), ("away_score", -1)):
        listed, game = scoring[column].astype(float), scoring["game_id"]
        counted = (scoring["points"].astype(float) * (scoring["side"] == side)).groupby(game).cumsum()
        # The lower of the two before, since the one before may have been too high.
        surplus = (listed - counted).groupby(game)
        uncounted = surplus.shift(1, fill_value=0).clip(upper=surplus.shift(2, fill_value=0))
        dips = (listed.groupby(game).diff() < 0) & ~horn[scoring.index]
        lift = (counted + uncounted - listed).clip(lower=0) * dips
        steady[column] = plays[column] + lift.reindex(plays.index).groupby(plays["game_id"]).ffill().fillna(0)
    return plays.assign(**steady).astype(plays.dtypes)


def possession(plays: pd.DataFrame) -> pd.Series:
    """Who has the ball after each play: 1 for the home team, -1 for the away team, 0 while it is loose."""
    kind, side, made = plays["kind"], plays["side"], plays["points"] > 0
    holder = np.select(
        [
            kind.isin([*SHOTS, "last_free_throw"]),
            kind.isin(["offensive_rebound", "defensive_rebound", "free_throw"]),
            kind.isin(["turnover", "offensive_foul", "foul", "shooting_foul"]),
            kind.isin(["end_period", "end_game"]),
        ],
        [-side * made, side, -side, 0],
        np.nan,
    )
    return pd.Series(holder, plays.index).groupby(plays["game_id"]).ffill().fillna(0)


def build_sequences(plays: pd.DataFrame) -> Sequences:
    """`plays` is in order of game and number."""
    owed, side = free_throws_owed(plays), plays["side"]
    kind = plays["kind"].replace("first_of_three", "free_throw").astype(pd.CategoricalDtype(KINDS))
    plays = plays.assign(kind=kind)
    game, game_ids = pd.factorize(plays["game_id"])
    place = plays.groupby("game_id").cumcount().to_numpy()
    lead, left = plays["home_score"] - plays["away_score"], seconds_left(plays)
    fouled = kind.isin(["foul", "shooting_foul"]).astype(int)
    home_fouls, away_fouls = (
        fouled.where(side == whose, 0).groupby([plays["game_id"], plays["period"]]).cumsum() for whose in (1, -1)
    )
    signed = [
        *(side * (kind == name) for name in KINDS if name not in UNSIGNED),
        side * plays["points"] / 2,
        side * (plays["points"] == 3),
        possession(plays),
        owed,
        (home_fouls.clip(upper=PENALTY_FOULS) - away_fouls.clip(upper=PENALTY_FOULS)) / PENALTY_FOULS,
        np.tanh(lead / TYPICAL_LEAD),
    ]
    shared = [left / GAME_SECONDS, plays["clock"] / PERIOD_SECONDS, kind == "end_period"]

    def padded(*columns: pd.Series) -> np.ndarray:
        values = np.zeros((len(game_ids), place.max() + 1, len(columns)), "float32")
        values[game, place] = np.column_stack([np.asarray(column, "float32") for column in columns])
        return values

    real = np.arange(place.max() + 1) < np.bincount(game)[:, None]
    leads, free_throws, seconds = np.moveaxis(padded(lead, owed, left), -1, 0)
    return Sequences(real, leads, free_throws, seconds, padded(*signed), padded(*shared))
