"""Betting lines from a CSV file, matched to stored games by id or by date and teams."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from tipoff import odds
from tipoff.data.games import ids_in_any_source
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, LINES, TEAMS
from tipoff.errors import TipoffError
from tipoff.forecast.markets import HIGHEST_TOTAL, WIDEST_SPREAD
from tipoff.names import TeamNames
from tipoff.sheets import Sheet, read_sheet

# A file with a row for each team has "team" and "opponent". Either way, the stored game says who was at home.
KEYS = {
    "game_id": ["game", "event id", "espn id", "id"],
    "date": ["game date", "day"],
    "home": ["home id", "home team", "home team id", "home name", "team"],
    "away": ["away id", "away team", "away team id", "away name", "visitor", "visiting team", "road", "opponent"],
}
VALUES = {
    "home_spread": ["spread", "home line", "point spread", "closing spread", "line"],
    "total": ["over under", "ou", "total line", "closing total"],
    "home_moneyline": ["home ml", "ml home", "moneyline home", "home odds", "moneyline", "ml"],
    "away_moneyline": ["away ml", "ml away", "moneyline away", "away odds", "opponent moneyline", "opponent ml"],
    "second_half_total": ["2h total"],
}
NO_LINE = dict.fromkeys(["nl", "off", "otb"], math.nan)
PICK = dict.fromkeys(["pk", "pick", "pickem", "pick'em", "pick 'em", "ev", "even"], 0.0)
EVENS = dict.fromkeys(["ev", "even", "evens"], 100.0)
GAMES_TO_CHECK_SIGN = 30
ROWS_TO_CHECK_LEAGUE = 100
FEWEST_FITTING = 1 / 3  # of the rows dated on days that have stored games


@dataclass(frozen=True)
class LinesFile:
    lines: pd.DataFrame  # rows of the LINES table
    notes: list[str]  # what was left out, in sentences


def read_lines(path: Path, store: Store) -> LinesFile:
    sheet = read_sheet(path, KEYS | VALUES, required=())
    if not (sheet.has("game_id") or sheet.has("date", "home", "away")) or not any(map(sheet.has, VALUES)):
        raise TipoffError(
            f"{path} needs the columns game_id, or date, home and away; and one of {', '.join(VALUES)}. "
            f"It has {', '.join(heading[:40] for heading in sheet.header[:20])}."
        )
    games = store.read(GAMES).set_index("game_id")
    if games.empty:
        raise TipoffError(f"No {store.league} games are stored. First run: tipoff scrape --league {store.league}")
    values, impossible = read_values(sheet)
    rows, unknown = match_games(sheet, games, ids_in_any_source(store), team_finder(store))
    rows = rows.join(values).dropna(subset="game_id").astype({"game_id": "int64"})
    unknown_note = f" Unknown teams: {', '.join(map(repr, unknown[:8]))}." if unknown else ""
    # Leagues share team ids, and many a women's schedule mirrors the men's, so another league's file fits some games.
    due = rows_in_stored_days(sheet, games)
    if rows.empty or (due >= ROWS_TO_CHECK_LEAGUE and len(rows) < FEWEST_FITTING * due):
        fitting = (
            f"Only {len(rows):,} of the {len(sheet):,} rows of {path} fit" if len(rows) else f"No row of {path} fits"
        )
        raise TipoffError(f"{fitting} a stored {store.league} game. Check the league.{unknown_note}")

    turned = rows["turned"]
    rows.loc[turned, "home_spread"] = 0.0 - rows["home_spread"]
    rows.loc[turned, ["home_moneyline", "away_moneyline"]] = rows.loc[
        turned, ["away_moneyline", "home_moneyline"]
    ].values
    by_game = rows.groupby("game_id")[list(VALUES)]
    disputed = by_game.nunique().gt(1)
    lines = by_game.first().mask(disputed).dropna(how="all")
    check_sign(lines, games, path)
    notes = []
    if unmatched := len(sheet) - len(rows):
        notes.append(f"{unmatched:,} of {len(sheet):,} rows fit no stored game.{unknown_note}")
    if impossible:
        notes.append(f"Impossible values were left out of {len(impossible):,} rows, first on line {impossible[0]}.")
    if count := disputed.any(axis="columns").sum():
        notes.append(f"Where a game's rows disagree, the disputed values were left out: {count:,} games.")
    return LinesFile(LINES.typed(lines.join(games["season"]).reset_index()), notes)


def rows_in_stored_days(sheet: Sheet, games: pd.DataFrame) -> int:
    try:
        return int(pd.to_datetime(sheet.dates("date")).isin(games["date"]).sum()) if sheet.has("date") else 0
    except TipoffError:  # a file that is matched by id needs no readable dates
        return 0


def read_values(sheet: Sheet) -> tuple[pd.DataFrame, list[int]]:
    """The lines as written, with moneylines made American, and the file's lines that hold an impossible value."""
    words = {"home_spread": PICK, "home_moneyline": EVENS, "away_moneyline": EVENS}
    values = pd.DataFrame({name: sheet.numbers(name, True, NO_LINE | words.get(name, {})) for name in VALUES})
    moneylines, totals = ["home_moneyline", "away_moneyline"], ["total", "second_half_total"]
    prices = values[moneylines]
    if prices.gt(1).where(prices.lt(100), False).sum().sum() > prices.count().sum() / 2:  # the file has decimal odds
        values[moneylines] = odds.american_from_decimal(prices.where(prices.gt(1))).round(2).mask(prices.le(1), 0)
    impossible = pd.concat(
        [
            values[["home_spread"]].abs().gt(WIDEST_SPREAD),
            values[totals].le(0) | values[totals].gt(HIGHEST_TOTAL),
            values[moneylines].abs().lt(100),
        ],
        axis="columns",
    )
    return values.mask(impossible), [sheet.lines[row] for row in np.flatnonzero(impossible.any(axis="columns"))]


def team_finder(store: Store) -> Callable[[str], int | None]:
    """Looks among members by their latest names, then by their first names, then among the other teams."""
    teams = store.read(TEAMS).rename(columns={"team_id": "id"}).sort_values("season", kind="stable")
    members = teams[teams["member"]]
    tiers = [members.drop_duplicates("id", keep="last"), members.drop_duplicates("id"), teams.drop_duplicates("id")]
    indexes = [TeamNames(tier.itertuples()) for tier in tiers]  # type: ignore[arg-type]

    @cache
    def find(name: str) -> int | None:
        found = (names.find(name, typos) for typos in (False, True) for names in indexes)
        return next((team_id for team_id in found if team_id is not None), None)

    return find


def match_games(
    sheet: Sheet, games: pd.DataFrame, stored_ids: pd.Series, find: Callable[[str], int | None]
) -> tuple[pd.DataFrame, list[str]]:
    """Each row's game and whether it names the stored teams the other way round, and the names that fit no team."""
    given = pd.Series(
        sheet.numbers("game_id", blank=True, whole=True) if has_ids(sheet) else math.nan, range(len(sheet))
    )
    by_id = given.map(stored_ids).astype(float)
    if not sheet.has("home", "away"):
        return pd.DataFrame({"game_id": by_id, "turned": False}), []
    names = [sheet.texts(side, blank=True) for side in ("home", "away")]
    home, away = (pd.Series(list(map(find, side)), dtype="float64") for side in names)
    stored = games.reindex(by_id.fillna(-1)).reset_index(drop=True)
    sides = [stored["home_id"], stored["away_id"]]
    # Sources number their games differently, so an id counts only where the teams do not contradict it.
    fits = [team.isna() | team.eq(sides[0]) | team.eq(sides[1]) for team in (home, away)]
    game_id = by_id.where(fits[0] & fits[1])
    if sheet.has("date") and game_id.isna().any():
        game_id = by_date(game_id, pd.Series(pd.to_datetime(sheet.dates("date"))), home, away, games)
    stored = games.reindex(game_id.fillna(-1)).reset_index(drop=True)
    turned = home.eq(stored["away_id"]) | away.eq(stored["home_id"])
    unknown = [name for name in dict.fromkeys(names[0] + names[1]) if name and find(name) is None]
    return pd.DataFrame({"game_id": game_id, "turned": turned}), [name[:40] for name in unknown]


def has_ids(sheet: Sheet) -> bool:
    """False for a bookmaker's own ids, such as a1b2c3, in a file that can be matched without them."""
    return not sheet.has("date", "home", "away") or not any(
        map(str.isalpha, "".join(sheet.texts("game_id", True)[:100]))
    )


def by_date(game_id: pd.Series, days: pd.Series, home: pd.Series, away: pd.Series, games: pd.DataFrame) -> pd.Series:
    """Fill in the games of these teams on these days, or a day either side: files are kept in other time zones."""

    def keys(days: pd.Series, home: pd.Series, away: pd.Series) -> pd.MultiIndex:
        return pd.MultiIndex.from_arrays([days.dt.as_unit("ms"), np.minimum(home, away), np.maximum(home, away)])

    games = games.sort_values("played", kind="stable")
    ids = pd.Series(games.index, keys(games["date"], games["home_id"].astype(float), games["away_id"].astype(float)))
    ids = ids[~ids.index.duplicated(keep="last")]
    for shift in (0, -1, 1):
        found = pd.Series(ids.reindex(keys(days + pd.Timedelta(days=shift), home, away)).to_numpy())
        game_id = game_id.fillna(found.mask(found.isin(game_id.dropna())) if shift else found)
    return game_id


def check_sign(lines: pd.DataFrame, games: pd.DataFrame, path: Path) -> None:
    """Some sources give the home team's expected margin where a spread belongs."""
    margins = (games["home_score"] - games["away_score"]).astype(float).reindex(lines.index)
    agreement = np.sign(lines["home_spread"] * margins).dropna()
    if len(agreement) >= GAMES_TO_CHECK_SIGN and agreement.sum() > 2 * math.sqrt(len(agreement)):
        raise TipoffError(
            f"The spreads in {path} have the wrong sign: its underdogs won {agreement.gt(0).mean():.0%} of the games. "
            "A spread is negative when the home team is favored."
        )
