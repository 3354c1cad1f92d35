"""The track record that goes into a published forecast."""

from datetime import date

import msgspec
import pandas as pd

from tipoff.data.store import Store
from tipoff.data.tables import LINES, TEAMS
from tipoff.evaluate.backtest import played_games, saved_backtest
from tipoff.evaluate.grading import summarize, with_lines
from tipoff.evaluate.ledger import with_entries
from tipoff.forecast.files import bundled_path, read_published
from tipoff.forecast.record import Graded, Record, Summary
from tipoff.leagues import find_league

RECENT_DAYS = 7  # days of play


class WithRecord(msgspec.Struct):
    record: Record


def track_record(store: Store, as_of: date, season: int | None = None) -> Record:
    """The record of the games played up to `as_of`. Recent games are those of `season`, by default the last played."""
    games = with_entries(store, played_games(store, store.seasons(), as_of))
    games = with_lines(games, store.read(LINES))
    graded = games.dropna(subset="as_of")
    return Record(
        live=None if graded.empty else summarize(find_league(store.league), graded),
        recent=[] if games.empty else recent_games(store, games, season or int(games["season"].max())),
        backtest=backtest_summary(store, False, as_of),
        tournament=backtest_summary(store, True, as_of),
    )


def recent_games(store: Store, games: pd.DataFrame, season: int) -> list[Graded]:
    teams = store.read(TEAMS, [season])
    members = teams.loc[teams["member"], "team_id"]
    games = games[games["season"].eq(season) & games["home_id"].isin(members) & games["away_id"].isin(members)]
    games = games[games["date"].rank(method="dense", ascending=False) <= RECENT_DAYS]
    games = games.sort_values(["date", "game_id"], ascending=[False, True]).rename(columns={"game_id": "id"})
    games = games.assign(date=games["date"].dt.date, as_of=games["as_of"].dt.date)
    rows = games[list(Graded.__struct_fields__)].round({"margin": 2, "total": 2, "p_home": 4}).to_dict("records")
    return msgspec.convert([{name: cell for name, cell in row.items() if pd.notna(cell)} for row in rows], list[Graded])


def backtest_summary(store: Store, tournament: bool, as_of: date) -> Summary | None:
    """The user's saved backtest, else the one that came with Tipoff, provided that it had ended by `as_of`."""
    if saved := saved_backtest(store, tournament, as_of):
        return summarize(find_league(store.league), saved.games, saved.rivals)
    if not (bundled := bundled_path(store.league)).exists():
        return None
    record = read_published(bundled, WithRecord).record
    summary = record.tournament if tournament else record.backtest
    return summary if summary and summary.last_day <= as_of else None
