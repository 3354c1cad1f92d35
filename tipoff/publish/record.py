"""The track record that goes into a published forecast."""

from datetime import date
from pathlib import Path

import msgspec
import pandas as pd

from tipoff.data.store import Store
from tipoff.data.tables import LINES, TEAMS
from tipoff.evaluate.backtest import played_games, saved_backtest
from tipoff.evaluate.grading import summarize, with_lines
from tipoff.evaluate.ledger import LEDGER, days_set_aside, with_entries
from tipoff.forecast.files import bundled_path, read_published
from tipoff.forecast.record import Graded, Record, Summary
from tipoff.leagues import find_league
from tipoff.scraper.schedule import season_of


class WithRecord(msgspec.Struct):
    record: Record


def track_record(store: Store, as_of: date, season: int | None = None) -> Record:
    """The record of the games played up to `as_of`. Recent games are those of `season`, by default that day's."""
    season = season or season_of(as_of)
    seasons = sorted({season, *store.seasons(LEDGER)})
    games = with_lines(with_entries(store, played_games(store, seasons, as_of)), store.read(LINES, seasons))
    graded = games.dropna(subset="as_of")
    model = "market" if graded["model"].eq("market").any() else "default"
    bundled = bundled_record(bundled_path(store.league))
    return Record(
        live=None if graded.empty else summarize(find_league(store.league), graded, model=model),
        recent=recent_games(store, games, season),
        backtest=backtest_summary(store, False, as_of, bundled.backtest),
        tournament=backtest_summary(store, True, as_of, bundled.tournament),
        days_set_aside=len(days_set_aside(store)),
    )


def bundled_record(path: Path) -> Record:
    return read_published(path, WithRecord).record if path.exists() else Record()


def recent_games(store: Store, games: pd.DataFrame, season: int) -> list[Graded]:
    teams = store.read(TEAMS, [season])
    members = teams.loc[teams["member"], "team_id"]
    games = games[games["season"].eq(season) & games["home_id"].isin(members) & games["away_id"].isin(members)]
    games = games.sort_values(["date", "game_id"], ascending=[False, True]).rename(columns={"game_id": "id"})
    games = games.assign(date=games["date"].dt.date, as_of=games["as_of"].dt.date)
    games = games[list(Graded.__struct_fields__)].round({"margin": 2, "total": 2, "p_home": 4})
    rows = zip(*(games[name].astype(object).where(games[name].notna(), None) for name in games), strict=True)
    return msgspec.convert([dict(zip(Graded.__struct_fields__, row, strict=True)) for row in rows], list[Graded])


def backtest_summary(store: Store, tournament: bool, as_of: date, bundled: Summary | None) -> Summary | None:
    """The user's saved backtest, else the one that came with Tipoff, provided that it had ended by `as_of`."""
    if saved := saved_backtest(store, tournament, as_of):
        return summarize(find_league(store.league), saved.games, saved.rivals)
    return bundled if bundled and bundled.last_day <= as_of else None
