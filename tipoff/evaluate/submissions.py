"""Kaggle submissions against the tournament results at hand, beside Tipoff's own."""

from collections.abc import Mapping, Sequence

import pandas as pd

from tipoff.data.store import Store
from tipoff.data.tables import GAMES
from tipoff.errors import TipoffError
from tipoff.evaluate.backtest import from_round_of_64
from tipoff.evaluate.measures import mean_interval
from tipoff.kaggle.folder import KaggleLeague
from tipoff.kaggle.results import Result
from tipoff.kaggle.rows import Predictions, chance_of, row_id, such_as
from tipoff.scraper.kaggle_teams import KaggleTeams

Results = Mapping[tuple[str, int], set[Result]]  # by league and season
ALL = "All"


def stored_results(store: Store, files: KaggleLeague, season: int) -> set[Result]:
    """The store knows a tournament's results long before Kaggle's files do."""
    games = store.read(GAMES, [season])
    games = games[games["played"] & from_round_of_64(games)]
    ids = KaggleTeams(store, files).ids
    kaggle_ids = dict(zip(ids.tolist(), ids.index.tolist(), strict=True))
    home_won = games["home_score"] > games["away_score"]
    return {
        Result(*(kaggle_ids[team] for team in ((home, away) if won else (away, home))))
        for home, away, won in zip(games["home_id"], games["away_id"], home_won, strict=True)
        if home in kaggle_ids and away in kaggle_ids
    }


def game_losses(results: Results, theirs: Predictions, ours: Predictions, name: str) -> pd.DataFrame:
    """A row a game, with each submission's squared error. Tipoff's is missing for a season that it cannot replay."""
    games = [(league, season, game) for (league, season), played in results.items() for game in sorted(played)]
    if not games:
        raise TipoffError(f"No tournament results are at hand for the seasons in {name}. Once there are: tipoff update")
    lacking = [row_id(season, *sorted(game)) for _, season, game in games if chance_of(theirs, season, *game) is None]
    if lacking:
        raise TipoffError(such_as(f"{name} lacks games that were played", lacking))
    rows = [
        (league, season, chance_of(theirs, season, *game), chance_of(ours, season, *game))
        for league, season, game in games
    ]
    to_winner = pd.DataFrame(rows, columns=["league", "season", "brier", "tipoff"]).set_index(["league", "season"])
    return ((1 - to_winner.astype(float)) ** 2).reset_index()


def score_table(losses: pd.DataFrame) -> pd.DataFrame:
    """Brier scores by league and season, with the gap to Tipoff's on the same games and its paired 95% interval."""
    parts: list[tuple[Sequence[object], pd.DataFrame]] = []
    for league, games in losses.groupby("league"):
        parts += [((league, str(season)), rows) for season, rows in games.groupby("season")]
        parts += [((league, ALL), games)] if games["season"].nunique() > 1 else []
    if losses["league"].nunique() > 1:
        parts += [((ALL, str(season)), rows) for season, rows in losses.groupby("season")]
        parts += [((ALL, ALL), losses)] if losses["season"].nunique() > 1 else []
    rows = []
    for label, games in parts:
        gap = mean_interval(games["brier"] - games["tipoff"])
        means = games[["brier", "tipoff"]].mean(skipna=False)
        rows.append([*label, len(games), *means, gap.value, gap.low, gap.high])
    return pd.DataFrame(rows, columns=["league", "season", "games", "brier", "tipoff", "gap", "low", "high"])
