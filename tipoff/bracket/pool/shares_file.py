"""The public's pick shares from a user's file, and the same as a code that fits in a link."""

import re
from typing import NamedTuple

import numpy as np

from tipoff.bracket.digits import Reader, Writer
from tipoff.bracket.pool.field_names import FieldNames
from tipoff.bracket.rounds import ROUND_COLUMNS, ROUND_HEADINGS, round_columns
from tipoff.bracket.tree import Floats, Tree
from tipoff.errors import TipoffError
from tipoff.sheets import Sheet, parse_sheet
from tipoff.sheets.sheet import listed

COLUMNS = {"team": ["school", "team name", "name", "school name", "team id"], **ROUND_COLUMNS}
MOST_ROWS = 1000
GAME_TOTALS = (0.8, 1.2)  # published shares are rounded, and count brackets that were never finished
WRONG_FILE = "Is the file for this season's field, and does each column give the winners of a round?"
PLACES = 6  # of decimals that are kept
CODE = re.compile(r"s[0-9a-zA-Z]{100,3000}")
RANKED_CELL = re.compile(r"(.{1,200}?)[\s:,(–—-]+([<>]?\d*[.,]?\d+ ?%?)\)?")  # 1Duke-98.1%


class Shares(NamedTuple):
    table: Floats  # [slot, round], as written
    note: str  # how the file was read


def read_shares(tree: Tree, content: str | bytes, name: str) -> Shares:
    """A row for each team, or a ranked column for each round as ESPN prints them, or a code from `shares_code`."""
    if isinstance(content, str) and CODE.fullmatch(content):
        return Shares(_decoded(tree, content), "")
    sheet = parse_sheet(content, name, COLUMNS, required=(), max_rows=MOST_ROWS)
    if not (columns := round_columns(sheet, tree.rounds)):
        raise TipoffError(
            f"{name} needs a column for the team and one for each round: {ROUND_HEADINGS}. "
            f"It has {listed(sheet.header)}."
        )
    ranked = not sheet.has("team") and bool(RANKED_CELL.fullmatch(sheet.texts(columns[0], blank=True)[0]))
    with sheet.all_faults():
        texts = [list(map(_team_in, sheet.texts(column, True))) for column in columns] if ranked else []
        teams = _teams(tree, sheet, texts or [sheet.texts("team")] * len(columns))
        trim = _share_in if ranked else _unbounded
        values = np.nan_to_num([sheet.numbers(column, blank=True, trim=trim) for column in columns])
        if np.median(values[0]) > 1:  # percentages without their sign
            values /= 100
        table = _by_team(tree, sheet, teams, values)
    return Shares(_by_slot(tree, table, name).round(PLACES), _note(sheet, columns))


def shares_code(tree: Tree, shares: Floats) -> str:
    """It names teams, so it still opens when the regions are paired another way."""
    writer = Writer()
    for slot, row in enumerate(shares):
        writer.count(tree.teams[tree.slot_teams[slot][0]].id)
        for share in row:
            writer.put(round(min(share, 1) * 10**PLACES), 10**PLACES + 1)
    return f"s{writer.text()}"


def _decoded(tree: Tree, code: str) -> Floats:
    try:
        reader = Reader(code[1:])
    except ValueError:
        raise TipoffError("The public's picks in this link are damaged or cut short. Give the file again.") from None
    table = np.full((len(tree.teams), tree.rounds), np.nan)
    for _ in tree.slot_teams:
        if (team := tree.positions.get(reader.count())) is None:
            raise TipoffError("The public's picks in this link are for another field. Give the file again.")
        table[team] = [reader.take(10**PLACES + 1) / 10**PLACES for _ in range(tree.rounds)]
    return _by_slot(tree, table, "The picks file")


def _team_in(cell: str) -> str:
    return found[1] if (found := RANKED_CELL.fullmatch(cell)) else cell


def _share_in(cell: str) -> str:
    return _unbounded(found[2] if (found := RANKED_CELL.fullmatch(cell)) else cell)


def _unbounded(cell: str) -> str:
    return "0" if cell.startswith("<") else cell.removeprefix(">")


def _teams(tree: Tree, sheet: Sheet, texts: list[list[str]]) -> list[list[int | None]]:
    """[round][row]. An unknown short form may stand only for a team that the file names in no other way."""
    names = FieldNames(tree)
    names.check_tournament(texts[0], sheet.name)
    rows = {text: row for column in texts[::-1] for row, text in enumerate(column) if text}
    if len(rows) > MOST_ROWS:
        raise TipoffError(f"{sheet.name} names more than {MOST_ROWS:,} teams.")
    teams = {text: team for text in rows if (team := names.find(text)) is not None}
    unlisted = np.flatnonzero(~np.isin(tree.slot, tree.slot[list(teams.values())])).tolist()
    for text in [text for text in rows if text not in teams]:
        try:
            teams[text] = names.shortened(text, unlisted)
        except TipoffError as error:
            sheet.fault(rows[text], str(error))
    return [list(map(teams.get, column)) for column in texts]


def _by_team(tree: Tree, sheet: Sheet, teams: list[list[int | None]], values: Floats) -> Floats:
    """[team, round], with NaN for a team that has no row."""
    table, rows = np.full((len(tree.teams), tree.rounds), np.nan), {}
    for (round_, row), share in np.ndenumerate(values):
        if (team := teams[round_][row]) is not None:
            if not np.isnan(table[team, round_]):
                sheet.fault(row, f"{tree.teams[team].name} is listed twice.")
            elif not 0 <= share <= 1:
                sheet.fault(row, f"{tree.teams[team].name}'s shares must lie between 0 and 1, or 0% and 100%.")
            table[team, round_], rows[team] = share, row
    for rising, row in rows.items():
        if (np.diff(table[rising]) > 0.01).any() and row not in sheet.faulty:
            name = tree.teams[rising].name
            sheet.fault(row, f"more brackets cannot have {name} winning a later round than an earlier one.")
    return table


def _by_slot(tree: Tree, table: Floats, name: str) -> Floats:
    """The two teams of a pair add up, unless each repeats the pair's shares."""
    by_slot = [np.unique(table[teams][~np.isnan(table[teams, 0])], axis=0) for teams in tree.slot_teams]
    if missing := [tree.slot_name(slot) for slot, rows in enumerate(by_slot) if not len(rows)]:
        more = f" and {len(missing) - 5} more" if len(missing) > 5 else ""
        raise TipoffError(f"{name} has no row for {', '.join(missing[:5])}{more}. It needs one for each team.")
    shares = np.array([np.nansum(rows, axis=0) for rows in by_slot])
    for game in tree.games:
        total = shares[game.slots, game.round].sum()
        if not GAME_TOTALS[0] <= total <= GAME_TOTALS[1]:
            guessed = tree.field.semifinals_guessed and game.round == tree.rounds - 2
            doubt = "Say which regions meet in the semifinals, which is still a guess." if guessed else WRONG_FILE
            raise TipoffError(
                f"{name}: the shares that pick {tree.slot_name(game.slots[0])} or a possible opponent to win round "
                f"{game.round + 1} add up to {total:.0%}, not 100%. {doubt}"
            )
    return shares


def _note(sheet: Sheet, columns: list[str]) -> str:
    for number, column in enumerate(columns, 1):
        sheet.relabel(column, f"winning round {number}")
    return sheet.reading_note()
