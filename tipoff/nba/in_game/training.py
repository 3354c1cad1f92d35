"""Training the in-game model on stored seasons, keeping it as plain JSON, and asking it about games."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from msgspec import Struct

from tipoff.data.plays import PLAYS
from tipoff.data.report import spans
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, LINES
from tipoff.errors import TipoffError
from tipoff.forecast.files import forecast_path, published_path, read_published, write_published
from tipoff.forecast.format import FORMAT
from tipoff.model.perceptron import Weights, flat_weights
from tipoff.nba.in_game import network as lstm
from tipoff.nba.in_game.inputs import build_sequences, steady_scores
from tipoff.nba.in_game.published import PERIODS
from tipoff.nba.in_game.trees import pregame_margins

MODEL_FILE = "live-model"
FEWEST_GAMES = 50
CHUNK = 256  # games forecast at once, to bound the memory


class InGameModel(Struct, frozen=True, kw_only=True):
    format: int
    seasons: list[int]
    through: datetime.date  # the last game that it learned from
    settings: lstm.InGameSettings
    weights: Weights


@dataclass(frozen=True)
class Played:
    """Games with their plays, in the same order. `games` has `trees` and `home_spread` too, NaN where unknown."""

    games: pd.DataFrame
    plays: pd.DataFrame

    def without(self, column: str) -> "Played":
        return Played(self.games.assign(**{column: np.nan}), self.plays)

    def margins(self) -> tuple[np.ndarray, np.ndarray]:
        return self.games["trees"].to_numpy(float), -self.games["home_spread"].to_numpy(float)


def games_with_plays(store: Store, year: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A season's played games that have plays, in date order, and those plays."""
    games, plays = store.read(GAMES, [year]).query("played"), store.read(PLAYS, [year])
    games = games[games["game_id"].isin(plays["game_id"].unique())].sort_values(["date", "game_id"])
    return games.merge(store.read(LINES, [year])[["game_id", "home_spread"]], how="left"), plays


def prepared(store: Store, games: pd.DataFrame, plays: pd.DataFrame) -> Played:
    games = games.sort_values("game_id", ignore_index=True).assign(trees=np.nan)
    for year, rows in games.groupby("season"):
        games.loc[rows.index, "trees"] = pregame_margins(store, int(str(year)), rows)
    plays = plays[plays["game_id"].isin(games["game_id"])]
    return Played(games, steady_scores(plays.sort_values(["game_id", "number"], ignore_index=True)))


def read_played(store: Store, seasons: Sequence[int]) -> Played:
    parts = [games_with_plays(store, year) for year in seasons]
    if missing := [year for year, (games, _) in zip(seasons, parts, strict=True) if games.empty]:
        raise TipoffError(
            f"No plays are stored for {spans(missing)}. Try: tipoff scrape --league nba --seasons {missing[0]}"
        )
    return prepared(store, *(pd.concat(tables) for tables in zip(*parts, strict=True)))


def fit(played: Played, settings: lstm.InGameSettings) -> InGameModel:
    games = played.games
    if len(games) < FEWEST_GAMES:
        raise TipoffError(f"Training needs the plays of {FEWEST_GAMES} games, and those seasons have {len(games)}.")
    won = (games["home_score"] > games["away_score"]).to_numpy(bool)
    network = lstm.train(build_sequences(played.plays), *played.margins(), won, settings)
    return InGameModel(
        format=FORMAT,
        seasons=sorted(games["season"].unique().tolist()),
        through=games["date"].max().date(),
        settings=settings,
        weights=flat_weights(network),
    )


def train_in_game(store: Store, seasons: Sequence[int]) -> InGameModel:
    """Train on the seasons, and use that model from now on in place of the bundled one."""
    model = fit(read_played(store, seasons), lstm.InGameSettings())
    write_published(published_path(store.home, MODEL_FILE), model)
    return model


def current_model(home: Path) -> InGameModel:
    return read_published(forecast_path(home, MODEL_FILE), InGameModel)


def restore(model: InGameModel) -> list[np.ndarray]:
    shapes = lstm.weight_shapes(model.settings)
    if list(map(np.prod, shapes)) != list(map(len, model.weights)):
        raise TipoffError("The saved in-game model does not fit this Tipoff. Retrain it: tipoff live --train SEASONS")
    return [np.array(layer, "float32").reshape(shape) for layer, shape in zip(model.weights, shapes, strict=True)]


def win_chances(model: InGameModel, played: Played) -> np.ndarray:
    """The home side's chance after each of the plays."""
    network, plays, games = restore(model), played.plays, build_sequences(played.plays)
    trees, market = played.margins()
    chunks = [slice(start, start + CHUNK) for start in range(0, len(trees), CHUNK)]
    chances = np.concatenate([lstm.predict(network, games[chunk], trees[chunk], market[chunk]) for chunk in chunks])
    lead = plays["home_score"] - plays["away_score"]
    over = plays["kind"].isin(["end_period", "end_game"]) & (plays["period"] >= PERIODS) & (lead != 0)
    return np.where(over, lead > 0, chances)
