"""A backtest: walk-forward forecasts beside the lines and other systems, and keeping one for the record page."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pandas as pd

from tipoff.data.export import with_names
from tipoff.data.games import ids_in_any_source
from tipoff.data.seasons import fragments
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, LINES, Table, table
from tipoff.errors import TipoffError
from tipoff.evaluate.grading import FORECAST, MARKET, with_lines
from tipoff.evaluate.offers import SPREAD_INPUTS, shown_chances
from tipoff.forecast.markets import WIDEST_SPREAD
from tipoff.forecast.pooling import Pooling
from tipoff.scraper.lines_file import read_lines
from tipoff.sheets import read_sheet, write_sheet

DEFAULT_SEASONS = 3
MOST_OPENING_GAMES_A_DAY = 8
MOST_SOURCES = 200
RIVAL_COLUMNS = {
    "game_id": ["game", "id"],
    "source": ["system", "model", "name"],
    "margin": ["home margin", "predicted margin"],
    "p_home": ["home win chance", "home win probability", "probability"],
}
OUT_COLUMNS = [
    "game_id", "season", "date", "home_id", "away_id", "neutral", "postseason", *FORECAST, "home_score", "away_score",
    "home", "away",
]  # fmt: skip


@dataclass(frozen=True)
class Backtest:
    games: pd.DataFrame  # played games with the FORECAST and MARKET columns
    rivals: pd.DataFrame
    tournament: bool
    model: str = "default"


def saved_tables(tournament: bool) -> tuple[Table, Table]:
    name, key = "tournament_backtest" if tournament else "backtest", {"game_id": "int64", "season": "int16"}
    rival = {"source": "str", "margin": "float64", "p_home": "float64"}
    forecasts = table(name, ["game_id"], key | dict.fromkeys(FORECAST + MARKET, "float64"))
    return forecasts, table(f"{name}_rivals", ["game_id", "source"], key | rival)


def run_backtest(
    store: Store,
    seasons: Sequence[int] | None,
    model: str = "default",
    tournament: bool = False,
    lines: Path | None = None,
    against: Sequence[Path] = (),
) -> tuple[Backtest, list[str]]:
    """The backtest, and notes on what its files left out. Without `lines`, the store's own are used."""
    from tipoff.evaluate.models import past_forecasts  # publishing reads saved backtests, and needs no walk
    from tipoff.model.weights import seen_note

    if not store.seasons():
        raise TipoffError(f"No {store.league} games are stored. First run: tipoff scrape --league {store.league}")
    # The files come first, so that a fault in one is not found after minutes of fitting.
    market, notes = store.read(LINES), []
    if lines:
        read = read_lines(lines, store)
        market, notes = read.lines, [f"{lines.name}: {note}" for note in read.notes]
    given = {path: read_rivals(path, ids_in_any_source(store)) for path in against}
    rivals = pd.concat([saved_tables(tournament)[1].empty().drop(columns="season"), *given.values()])

    stored = store.read(GAMES, set(store.seasons()) - fragments(store))
    counted = stored[stored["played"] & (from_round_of_64(stored) if tournament else True)]
    playable = sorted(set(counted["season"].tolist()))
    # The first stored season has none to learn from.
    asked = seasons or [season for season in playable if season > stored["season"].min()][-DEFAULT_SEASONS:]
    wanted = [season for season in asked if season in playable]
    if not wanted:
        cause = "in those seasons" if seasons else "after its first season"
        raise TipoffError(f"The store has no played {'tournament ' * tournament}games {cause}.")
    if skipped := [str(season) for season in asked if season not in playable]:
        notes.append(f"No played {'tournament ' * tournament}games are stored for {', '.join(skipped)}.")
    games = past_forecasts(store, wanted, model, tournament, market)
    games = games[games["game_id"].isin(counted["game_id"])]
    if games.empty:
        raise TipoffError("Those seasons have no played games between members of the league.")
    if model in ("default", "teams-only", "market") and (seen := seen_note(store.league, wanted)):
        notes.append(seen)
    if model == "market" and not games["game_id"].isin(pd.concat([market, store.read(LINES)])["game_id"]).any():
        notes.append("None of these games has a line, so the market model is the default one. Give some with --lines.")
    for path, rows in (({lines: market} if lines else {}) | given).items():
        covered = games[games["game_id"].isin(rows["game_id"])]
        if covered.empty:
            notes.append(f"{path.name} has none of these games, so there is nothing to compare it with.")
        elif path in given and covered["tournament"].all() and not tournament:
            notes.append(f"If {path.name} was made before the tournaments, add --tournament for a fair comparison.")
    rivals = rivals.drop_duplicates(["game_id", "source"]).merge(games[["game_id", "season"]])
    return Backtest(with_lines(games, market), rivals, tournament, model), notes


def from_round_of_64(games: pd.DataFrame) -> pd.Series:
    """Which games are the tournament's, from its first busy day on. Not every source names rounds or gives seeds."""
    busy = games["tournament"].groupby(games["date"]).transform("sum") > MOST_OPENING_GAMES_A_DAY
    return games["tournament"] & games["date"].ge(games["date"].where(busy).groupby(games["season"]).transform("min"))


def read_rivals(path: Path, stored_ids: pd.Series) -> pd.DataFrame:
    sheet = read_sheet(path, RIVAL_COLUMNS, required=["game_id"])
    if not (sheet.has("margin") or sheet.has("p_home")):
        raise TipoffError(f"{path} needs a column margin or p_home.")
    spellings: dict[str, str] = {}
    sources = sheet.texts("source") if sheet.has("source") else [path.stem] * len(sheet)
    named = [spellings.setdefault(source.casefold(), source[:60]) for source in sources]
    said = {column: sheet.numbers(column, blank=True) for column in ("margin", "p_home")}
    rivals = pd.DataFrame({"game_id": sheet.integers("game_id"), "source": named, **said}).drop_duplicates()
    if len(spellings) > MOST_SOURCES:
        raise TipoffError(f"{path} has more than {MOST_SOURCES} sources.")
    for wrong, problem in [
        (rivals["p_home"].lt(0) | rivals["p_home"].gt(1), "p_home must be a chance from 0 to 1, or have a % sign."),
        (rivals["margin"].abs().gt(WIDEST_SPREAD), f"margin must be within {WIDEST_SPREAD} points of zero."),
        (rivals.duplicated(["game_id", "source"]), "this source has another forecast for this game."),
    ]:
        if wrong.any():
            raise sheet.error(rivals.index[wrong][0], problem)
    stored = rivals[rivals["game_id"].isin(stored_ids.index)]
    return stored.assign(game_id=stored["game_id"].map(stored_ids).astype("int64"))


def write_forecasts(store: Store, backtest: Backtest, path: Path) -> None:
    """Where there are spreads, each game also has the chances that the site would have shown for its own."""
    games = backtest.games
    rows = with_names(store, games.assign(date=games["date"].dt.date))[OUT_COLUMNS]
    if len(shown := shown_chances(store.league, backtest.model, games, Pooling.spread, SPREAD_INPUTS)):
        rows = rows.assign(
            home_spread=games["home_spread"],
            p_home_covers=shown["first"],
            p_push=shown["push"],
            p_away_covers=shown["second"],
        )
    write_sheet(path, list(rows.columns), rows.astype(object).where(rows.notna(), None).to_numpy().tolist())


def save_backtest(store: Store, backtest: Backtest) -> None:
    """Replace the saved backtest of these seasons. Other seasons stay."""
    forecasts, rivals = saved_tables(backtest.tournament)
    with store.transaction():
        for season in backtest.games["season"].unique().tolist():
            parts = [(forecasts, backtest.games), (rivals, backtest.rivals)]
            store.write(season, [(kind, kind.typed(rows[rows["season"] == season])) for kind, rows in parts])


def saved_backtest(store: Store, tournament: bool, as_of: date) -> Backtest | None:
    """The saved backtest of the games played up to `as_of`."""
    forecasts, rivals = saved_tables(tournament)
    if not (seasons := store.seasons(forecasts)):
        return None
    games = played_games(store, seasons, as_of).merge(store.read(forecasts).drop(columns="season"), on="game_id")
    return None if games.empty else Backtest(games, store.read(rivals), tournament)


def played_games(store: Store, seasons: Sequence[int], as_of: date) -> pd.DataFrame:
    games = store.read(GAMES, seasons)
    return games[games["played"] & games["date"].le(pd.Timestamp(as_of))]
