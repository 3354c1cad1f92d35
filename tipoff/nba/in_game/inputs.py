"""Plays as arrays. Every value for a play is worked out from that play and the ones before it."""

from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from tipoff.data.plays import KINDS
from tipoff.nba.in_game.published import GAME_SECONDS, OVERTIME_SECONDS, PERIOD_SECONDS, PERIODS

PENALTY_FOULS = 5  # from this foul of a period on, any foul gives free throws
SHOTS = ["jump_shot", "close_shot"]
TYPICAL_LEAD = 10
PLAY_COLUMNS = 23  # signed and shared together


@dataclass(frozen=True)
class Sequences:
    """Axes are game, then play; short games are padded at the end. Signed values are from the home side."""

    real: np.ndarray  # False for padding
    lead: np.ndarray
    left: np.ndarray  # seconds of regulation, or of this overtime
    signed: np.ndarray  # what happened, and for whom
    shared: np.ndarray  # what is the same from either side

    def __getitem__(self, games: np.ndarray | slice) -> "Sequences":
        return Sequences(*(getattr(self, field.name)[games] for field in fields(self)))


def seconds_left(plays: pd.DataFrame) -> pd.Series:
    return plays["clock"] + PERIOD_SECONDS * (PERIODS - plays["period"].astype(int)).clip(lower=0)


def seconds_played(plays: pd.DataFrame) -> pd.Series:
    return GAME_SECONDS + OVERTIME_SECONDS * (plays["period"].astype(int) - PERIODS).clip(lower=0) - seconds_left(plays)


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


def free_throws_coming(plays: pd.DataFrame, team_fouls: pd.Series) -> pd.Series:
    """About how many free throws are owed after each play: positive for the home team."""
    kind, side = plays["kind"], plays["side"]
    and_one = (plays["points"].shift() > 1) & (plays["clock"].shift() == plays["clock"])
    owed = np.select(
        [
            kind == "shooting_foul",
            (kind == "foul") & (team_fouls >= PENALTY_FOULS),
            kind == "free_throw",
            kind.isin(["other", "timeout", "substitution", "offensive_rebound"]),
        ],
        [-side * (2 - and_one), -side * 2, side, np.nan],
        0,
    )
    return pd.Series(owed, plays.index).groupby(plays["game_id"]).ffill().fillna(0)


def build_sequences(plays: pd.DataFrame) -> Sequences:
    """`plays` is in order of game and number."""
    kind, side = plays["kind"].astype(pd.CategoricalDtype(KINDS)), plays["side"]
    plays = plays.assign(kind=kind)
    game, game_ids = pd.factorize(plays["game_id"])
    place = plays.groupby("game_id").cumcount().to_numpy()
    lead, left = plays["home_score"] - plays["away_score"], seconds_left(plays)
    fouled = kind.isin(["foul", "shooting_foul"]).astype(int)
    home_fouls, away_fouls = (
        fouled.where(side == whose, 0).groupby([plays["game_id"], plays["period"]]).cumsum() for whose in (1, -1)
    )
    signed = [
        *(side * (kind == name) for name in KINDS if name not in ("other", "end_period", "end_game")),
        side * plays["points"] / 2,
        side * (plays["points"] == 3),
        possession(plays),
        free_throws_coming(plays, home_fouls.where(side == 1, away_fouls)),
        (home_fouls.clip(upper=PENALTY_FOULS) - away_fouls.clip(upper=PENALTY_FOULS)) / PENALTY_FOULS,
        np.tanh(lead / TYPICAL_LEAD),
    ]
    shared = [left / GAME_SECONDS, plays["clock"] / PERIOD_SECONDS, kind == "end_period"]

    def padded(*columns: pd.Series) -> np.ndarray:
        values = np.zeros((len(game_ids), place.max() + 1, len(columns)), "float32")
        values[game, place] = np.column_stack([np.asarray(column, "float32") for column in columns])
        return values

    real = np.arange(place.max() + 1) < np.bincount(game)[:, None]
    return Sequences(real, padded(lead)[..., 0], padded(left)[..., 0], padded(*signed), padded(*shared))
