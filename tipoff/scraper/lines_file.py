"""Betting lines from a user's file, matched to stored games by id or by date and teams."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from tipoff.data.games import ids_in_any_source
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, LINES, TEAMS
from tipoff.errors import TipoffError
from tipoff.forecast.markets import HIGHEST_TOTAL, WIDEST_SPREAD
from tipoff.names import TeamNames
from tipoff.scraper import lines_layouts as layouts
from tipoff.scraper.lines_signs import OWN_HEADING, USUAL_HEADING, Sign, settle_signs, witnesses
from tipoff.sheets import Sheet, heading_key, read_sheet
from tipoff.sheets.sheet import listed, on_lines

MARKETS = ["home_spread", "total", "home_moneyline", "away_moneyline", "second_half_total"]
ROLES = [*layouts.TEAMS, "spread_team"]
SIDE_WORDS = {"home": layouts.HOME, "away": layouts.AWAY}  # which may stand for a team in the other roles' columns
NO_TEAM = {"", "-", *layouts.PICK}
RUN_TOGETHER = re.compile(r"(?<=[a-z.])(?=[A-Z(])|(?<=[A-Z])(?=[A-Z][a-z])")  # NCState, Miami(OH)
ROWS_TO_CHECK_LEAGUE = 100
FEWEST_FITTING = 1 / 3  # of the rows dated on days that have stored games
FEWEST_SCORES = 3  # before a column that equals the final scores is taken for them


@dataclass(frozen=True)
class LinesFile:
    lines: pd.DataFrame  # rows of the LINES table
    notes: list[str]  # how the file was read and what was left out, in sentences


def read_lines(path: Path, store: Store, season: int | None = None, sign: Sign | None = None) -> LinesFile:
    """`season` is for dates with no year, and `sign` is that of a favorite's spread, if the user has said."""
    return lines_in(read_sheet(path, layouts.COLUMNS, required=()), store, season, sign)


def lines_in(sheet: Sheet, store: Store, season: int | None, sign: Sign | None) -> LinesFile:
    claims = layouts.read_claims(sheet, season)
    if several_books := sheet.has("bookmaker"):
        sheet.texts("bookmaker", blank=True)  # so that it counts as read
    games = store.read(GAMES).set_index("game_id")
    if games.empty:
        raise TipoffError(f"No {store.league} games are stored. First run: tipoff scrape --league {store.league}")
    teams, unknown = find_teams(claims, team_finder(store))
    game_id = match_games(claims, teams, games, ids_in_any_source(store))
    unknown_note = f" Unknown teams: {listed(unknown)}." if unknown else ""
    # Leagues share team ids, and many a women's schedule mirrors the men's, so another league's file fits some games.
    due, fitting = claims["date"].isin(games["date"]).sum() if "date" in claims else 0, game_id.count()
    if not fitting or (due >= ROWS_TO_CHECK_LEAGUE and fitting < FEWEST_FITTING * due):
        few = f"Only {fitting:,} of the {len(sheet):,} rows of {sheet.name} fit" if fitting else None
        raise TipoffError(
            f"{few or f'No row of {sheet.name} fits'} a stored {store.league} game. Check the league, and that its "
            f"season is scraped.{unknown_note}"
        )

    stored = games.reindex(game_id.fillna(-1)).reset_index(drop=True)
    values, ownerless = for_home_teams(claims, teams, stored, favorites=sheet.has("favorite"))
    impossible = pd.concat(
        [
            values[["home_spread"]].abs().gt(WIDEST_SPREAD),
            values.filter(like="total").pipe(lambda totals: totals.le(0) | totals.gt(HIGHEST_TOTAL)),
            values.filter(like="moneyline").abs().lt(100),
        ],
        axis="columns",
    )
    rows = values.mask(impossible).assign(line=sheet.lines, game_id=game_id).dropna(subset="game_id")
    lines, disputed = one_for_each_game(rows.astype({"game_id": "int64"}), several_books)
    refuse_scores(sheet, lines, games)
    seen = witnesses(lines, games)
    try:
        lines["home_spread"], signs = settle_signs(lines, seen, sign_prior(sheet), sign, has_one_sign(claims))
    except TipoffError as error:
        raise TipoffError(f"Nothing was read from {sheet.name}: {error}") from error

    notes = [sheet.reading_note(), signs]
    if several_books:
        notes.append("Where bookmakers differ, the middle line was taken.")
    left_out = {
        f"{len(sheet) - fitting:,} of {len(sheet):,} rows fit no stored game": game_id.isna(),
        "Impossible values were left out": impossible.any(axis="columns") & game_id.notna(),
        "Values were left out whose team is not known to be in the game": ownerless & game_id.notna(),
        "Values on which a game's rows disagree were left out": game_id.isin(disputed),
    }
    for cause, where in left_out.items():
        if where.any():
            notes.append(f"{cause}: {on_lines([sheet.lines[row] for row in np.flatnonzero(where)])}.")
    table = LINES.typed(lines[MARKETS].join(games["season"]).reset_index())
    return LinesFile(table, list(filter(None, [*notes, unknown_note.strip()])))


def team_finder(store: Store) -> Callable[[str], int | None]:
    """Looks among members by their latest names, then by their first names, then among the other teams."""
    teams = store.read(TEAMS).rename(columns={"team_id": "id"}).sort_values("season", kind="stable")
    members = teams[teams["member"]]
    tiers = [members.drop_duplicates("id", keep="last"), members.drop_duplicates("id"), teams.drop_duplicates("id")]
    indexes = [TeamNames(tier.itertuples()) for tier in tiers]  # type: ignore[arg-type]

    @cache
    def find(name: str) -> int | None:
        spaced = RUN_TOGETHER.sub(" ", name)
        found = (names.find(text, typos) for typos in (False, True) for text in (name, spaced) for names in indexes)
        return next((team_id for team_id in found if team_id is not None), None)

    return find


def find_teams(claims: pd.DataFrame, find: Callable[[str], int | None]) -> tuple[pd.DataFrame, list[str]]:
    """The id of the team that each row names in each role, and the names that fit no team."""
    names = claims.filter(ROLES)
    words = NO_TEAM.union(*SIDE_WORDS.values())
    ids = {name: find(name) for name in pd.unique(names.to_numpy().ravel()) if name.lower() not in words}
    teams = pd.DataFrame({role: names[role].map(ids).astype(float) for role in names}, claims.index)
    return teams, [name for name, team in ids.items() if team is None]


def match_games(claims: pd.DataFrame, teams: pd.DataFrame, games: pd.DataFrame, stored_ids: pd.Series) -> pd.Series:
    """Each row's game. Sources number their games differently, so an id counts only where the teams agree with it."""
    game_id = claims.get("game_id", pd.Series(math.nan, claims.index)).map(stored_ids).astype(float)
    pairs = [("home", "away"), ("team", "opponent"), ("favorite", "underdog"), ("home", "opponent"), ("team", "away")]
    sides = teams[list(next((pair for pair in pairs if {*pair} <= {*teams}), teams.columns[:1]))]
    stored = games.reindex(game_id.fillna(-1)).reset_index(drop=True)
    for _, team in sides.items():
        game_id = game_id.where(team.isna() | team.eq(stored["home_id"]) | team.eq(stored["away_id"]))
    return by_date(game_id, claims["date"], sides, games) if "date" in claims and game_id.isna().any() else game_id


def by_date(game_id: pd.Series, days: pd.Series, sides: pd.DataFrame, games: pd.DataFrame) -> pd.Series:
    """Fill in the games of each row's one or two teams on its day.

    Two teams also match a day either side, since files are kept in other time zones.
    """
    games = games[games["date"].between(days.min() - pd.Timedelta(days=1), days.max() + pd.Timedelta(days=1))]
    both_ways = pd.concat([games, games.assign(home_id=games["away_id"], away_id=games["home_id"])])
    both_ways = both_ways.sort_values("played", kind="stable").astype({"home_id": float, "away_id": float})
    key = ["date", "home_id", "away_id"][: 1 + len(sides.columns)]
    ids = both_ways.reset_index().drop_duplicates(key, keep="last").set_index(key)["game_id"]
    for shift in (0, -1, 1) if len(sides.columns) == 2 else (0,):
        asked = [(days + pd.Timedelta(days=shift)).dt.as_unit("ms"), *(sides[role] for role in sides)]
        found = pd.Series(ids.reindex(pd.MultiIndex.from_arrays(asked)).to_numpy(float))
        game_id = game_id.fillna(found.mask(found.isin(game_id.dropna())) if shift else found)
    return game_id


def for_home_teams(
    claims: pd.DataFrame, teams: pd.DataFrame, stored: pd.DataFrame, favorites: bool
) -> tuple[pd.DataFrame, pd.Series]:
    """Each row's lines for its stored game's home and away teams, and which rows have one that is neither's."""

    def side(role: str) -> pd.Series:
        """1 where the role's team is the stored home team, -1 where it is the visitor, and otherwise NaN."""
        if role not in teams:
            return pd.Series(math.nan, claims.index)
        return (1.0 * teams[role].eq(stored["home_id"]) - teams[role].eq(stored["away_id"])).replace(0, math.nan)

    def worded(role: str) -> pd.Series:
        words = {word: 1 if name == "home" else -1 for name, words in SIDE_WORDS.items() for word in words}
        return side(role).fillna(claims[role].str.lower().map(words).astype(float) * home)

    home = side("home").fillna(-side("away")).fillna(1)
    named = worded("team").fillna(-side("opponent")) if "team" in claims else home
    given = claims.reindex(columns=list(layouts.VALUES)).astype(float)
    spread, owner = given["spread"], named
    if favorites:
        spread, owner = -spread.abs(), worded("favorite").fillna(-side("underdog"))
        named = named if "team" in claims else owner
    if "spread_team" in claims:
        owner = owner.mask(claims["spread_team"].ne(""), side("spread_team"))
    spread = (spread * owner).mask(spread.eq(0), 0)

    def price(wanted: int) -> pd.Series:
        by_site = given["home_moneyline"].where(home.eq(wanted), given["away_moneyline"])
        by_name = given["moneyline"].where(named.eq(wanted), given["opponent_moneyline"].where(named.eq(-wanted)))
        return by_site.fillna(by_name)

    by_site = given["home_spread"].fillna(-given["away_spread"]) * home
    values = given.assign(home_spread=by_site.fillna(spread) + 0.0, home_moneyline=price(1), away_moneyline=price(-1))
    return values[MARKETS], (given["spread"].notna() & spread.isna()) | (given["moneyline"].notna() & named.isna())


def one_for_each_game(rows: pd.DataFrame, several_books: bool) -> tuple[pd.DataFrame, pd.Index]:
    """Each game's lines with its first line of the file, and the games whose rows disagree."""
    by_game = rows.groupby("game_id")
    disputed = by_game[MARKETS].nunique().gt(1) & (not several_books)
    lines = by_game[MARKETS].quantile(0.5, interpolation="lower").mask(disputed).dropna(how="all")
    return lines.join(by_game["line"].first()), disputed.index[disputed.any(axis="columns")]


def refuse_scores(sheet: Sheet, lines: pd.DataFrame, games: pd.DataFrame) -> None:
    """A file of results may have a Total or a Spread too, and a line that knows the score would flatter a backtest."""
    home, away = (games[f"{side}_score"].astype(float).reindex(lines.index) for side in ("home", "away"))
    for column, score in {"total": home + away, "home_spread": (home - away).abs()}.items():
        misses = (lines[column].abs() - score).dropna()
        if len(misses) >= FEWEST_SCORES and misses.eq(0).mean() > 0.9:
            what = column.removeprefix("home_")
            raise TipoffError(f"The {what}s in {sheet.name} come from the final scores. Remove or rename that column.")


def has_one_sign(claims: pd.DataFrame) -> bool:
    """Whether the spreads are all plus or all minus, in a layout that does not name the team that each is for."""
    named = claims.filter(["team", "favorite", "spread_team"]).ne("").to_numpy().any()
    spreads = claims.filter(["spread", "home_spread", "away_spread"]).to_numpy(float)
    return not named and not ((spreads > 0).any() and (spreads < 0).any())


def sign_prior(sheet: Sheet) -> float:
    """What the headings say of the signs. A layout that names each favorite leaves no doubt of its own."""
    read = {column: heading_key(sheet.header[position]) for position, column in sheet.read_as.items()}
    heading = next((read[column] for column in ("home_spread", "away_spread", "spread") if column in read), None)
    if heading is None or heading == "homespread" or ("favorite" in read and "spread" in read):
        return OWN_HEADING
    if heading == "line" and read.get("away") == "road":  # The Prediction Tracker gives the home team's margin
        return -USUAL_HEADING
    return 0 if heading == "line" else USUAL_HEADING
