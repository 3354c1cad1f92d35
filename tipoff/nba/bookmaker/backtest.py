"""Measuring and tuning the line networks, on stored lines or on the file that the published figures used."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np
import optuna
import pandas as pd

from tipoff.data.store import Store
from tipoff.errors import TipoffError
from tipoff.evaluate.grading import losses
from tipoff.model.study import run_study
from tipoff.nba.bookmaker.expected import as_table, stored_games
from tipoff.nba.bookmaker.inputs import TARGETS, Inputs, as_moneyline, build_inputs
from tipoff.nba.bookmaker.networks import LineSettings, predict, train
from tipoff.sheets import read_sheet

# The published comparison: where validation and test begin, and what each target is divided by.
PUBLISHED_ROWS = (20_777, 25_972)
SCALES = np.array([19_500, 43, 80.5, 41, 13.2984])
STORED_SHARES = (0.56, 0.7)  # the same proportions
FEWEST_GAMES = 100
ODDS_COLUMNS = {
    "home_score": "score",
    "away_score": "opponentScore",
    "home_moneyline": "moneyLine",
    "away_moneyline": "opponentMoneyLine",
    "home_spread": "spread",
    "total": "total",
    "second_half_total": "secondHalfTotal",
}
RATINGS_ALONE = "running ratings"


@dataclass(frozen=True)
class Sample:
    name: str
    games: pd.DataFrame
    part: np.ndarray  # for each side of each game: 0 to train, 1 to validate, 2 to test, -1 for no line

    def rows(self, part: int) -> np.ndarray:
        """A game whose two rows straddle a boundary belongs to the later part, so that no test row is learned."""
        return np.flatnonzero(self.part.max(axis=1) == part)


def stored_sample(store: Store) -> Sample:
    games = stored_games(store)
    lined = games["home_spread"].notna().to_numpy()
    if lined.sum() < FEWEST_GAMES:
        raise TipoffError(
            f"This needs spreads for {FEWEST_GAMES} played games, and {lined.sum()} are stored. "
            f"Add some with: tipoff import LINES.csv --league {store.league}"
        )
    part = np.where(lined, np.digitize(lined.cumsum() / lined.sum(), STORED_SHARES), -1)
    return Sample(store.league, games, np.column_stack([part, part]))


def odds_file_sample(path: Path, split: tuple[int, int] | None = None) -> Sample:
    """A file laid out as "NBA Odds Data" is: two mirrored rows a game, split by their places in the file."""
    boundaries = split or PUBLISHED_ROWS
    names = ["date", "season", "team", "home/visitor", "opponent", *ODDS_COLUMNS.values()]
    sheet = read_sheet(path, dict.fromkeys(names, ()))
    if not 0 < boundaries[0] < boundaries[1] < len(sheet):
        raise TipoffError(
            f"{path} has {len(sheet):,} rows, so it cannot validate from row {boundaries[0]:,} and test from row "
            f"{boundaries[1]:,}. Give --split two rows inside the file."
        )
    rows = pd.DataFrame({ours: sheet.numbers(theirs, blank=True) for ours, theirs in ODDS_COLUMNS.items()}).assign(
        date=pd.to_datetime(sheet.dates("date")),
        season=sheet.integers("season"),
        home_id=sheet.convert("team", single_spaced),
        away_id=sheet.convert("opponent", single_spaced),
        hosts=sheet.convert("home/visitor", is_host),
        game_id=np.arange(len(sheet)),
    )
    key = pd.MultiIndex.from_frame(rows[["date", "home_id"]])
    if key.has_duplicates:
        raise sheet.error(int(key.duplicated().argmax()), "the team already has a row on this date.")
    mirror = key.get_indexer(pd.MultiIndex.from_frame(rows[["date", "away_id"]]))
    if (unpaired := (mirror < 0) | (mirror[mirror] != rows.index) | (mirror == rows.index)).any():
        raise sheet.error(int(unpaired.argmax()), "the opponent has no row for this game.")
    # The published file has a few moneylines that are no price at all, such as 0.
    prices = ["home_moneyline", "away_moneyline"]
    rows[prices] = rows[prices].where(rows[prices].abs() >= 100)
    rows = rows.assign(mirror=mirror, neutral=rows["hosts"] == rows["hosts"].to_numpy()[mirror])
    games = rows[np.where(rows["neutral"], rows.index < mirror, rows["hosts"])].sort_values("date", kind="stable")
    sample = Sample(path.stem, games.reset_index(drop=True), np.digitize(games[["game_id", "mirror"]], boundaries))
    if not all(len(sample.rows(part)) for part in range(3)):
        raise TipoffError("--split must leave at least one whole game to train, one to validate and one to test.")
    return sample


def single_spaced(name: str) -> str:
    return " ".join(name.split())


def is_host(mark: str) -> bool:
    if mark.lower() not in ("vs", "vs.", "@"):
        raise TipoffError(f"home/visitor must be vs or @, not {mark[:40]!r}.")
    return mark != "@"


def errors(predicted: np.ndarray, inputs: Inputs, counted: np.ndarray) -> dict[str, float]:
    """Each target's root mean squared error over the counted rows, and the means of the scaled squared errors."""
    misses = predicted - inputs.actual
    misses[..., 0] = as_moneyline(predicted[..., 0]) - as_moneyline(inputs.actual[..., 0])
    squared = pd.DataFrame(misses[counted] ** 2, columns=list(TARGETS)).mean()
    scaled = squared / SCALES**2
    return {
        **dict(zip(TARGETS, squared**0.5, strict=True)),
        "mse_lines": scaled.drop("score").mean(),
        "mse_all": scaled.mean(),
    }


def trained_forecast(sample: Sample, inputs: Inputs, network: str, settings: LineSettings) -> np.ndarray:
    return predict(train(network, inputs[sample.rows(0)], inputs[sample.rows(1)], settings), inputs)


def as_game_forecast(lines: pd.DataFrame, games: pd.DataFrame) -> dict[str, float]:
    """How well the lines foretold the results, scored as any backtest is."""
    scored = losses(lines.assign(margin=-lines["home_spread"]), games[["home_score", "away_score"]].astype(float))
    return {measure: scored[measure].mean() for measure in ("mae", "total_mae", "winners")}


def backtest_lines(sample: Sample, networks: Mapping[str, LineSettings]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row of test errors for the running ratings, each network and the bookmaker; and the forecasts behind them."""
    inputs_for = cache(lambda last_games: build_inputs(sample.games, last_games))
    forecasts = {}
    for network, settings in networks.items():
        inputs = inputs_for(settings.last_games)
        forecasts[network] = trained_forecast(sample, inputs, network, settings)
    tested, report, tables = sample.games.iloc[sample.rows(2)], [], []
    for name, predicted in {RATINGS_ALONE: inputs.expected, **forecasts}.items():
        tables.append(as_table(predicted[sample.rows(2)], tested).assign(model=name))
        report.append(
            {"model": name} | errors(predicted, inputs, sample.part == 2) | as_game_forecast(tables[-1], tested)
        )
    return pd.DataFrame([*report, {"model": "the bookmaker"} | as_game_forecast(tested, tested)]), pd.concat(tables)


def tune_lines(sample: Sample, network: str, trials: int, storage: str) -> tuple[LineSettings, float]:
    """The best settings so far and their error on the validation rows. The test rows play no part."""

    def objective(trial: optuna.Trial) -> float:
        settings = LineSettings(
            last_games=trial.suggest_int("last_games", 3, 16),
            width=trial.suggest_int("width", 16, 64, step=8),
            dropout=trial.suggest_float("dropout", 0, 0.4),
            learning_rate=trial.suggest_float("learning_rate", 0.0005, 0.01, log=True),
            weight_decay=trial.suggest_float("weight_decay", 0.01, 3, log=True),
        )
        inputs = build_inputs(sample.games, settings.last_games)
        return errors(trained_forecast(sample, inputs, network, settings), inputs, sample.part == 1)["mse_lines"]

    # Trials compare only on the same rows, so those are part of the study's name.
    name = f"lines-{network}-{sample.name}-{len(sample.rows(0))}-{len(sample.rows(1))}"
    study = run_study(name, objective, trials, storage, asdict(LineSettings()))
    return LineSettings(**study.best_params), study.best_value
