"""Entries written out in teams' names: a column for each round or game, or a row for each pick."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from tipoff.bracket.named import name
from tipoff.bracket.picks import OPEN, Picks
from tipoff.bracket.pool.entry_links import FORMS, Entry
from tipoff.bracket.pool.field_names import FieldNames
from tipoff.bracket.rounds import PLACES, places_called, round_columns, rounds_won
from tipoff.bracket.tree import Tree, with_regions
from tipoff.errors import TipoffError
from tipoff.forecast.field import pairings
from tipoff.sheets import Sheet
from tipoff.sheets.cells import is_blank
from tipoff.sheets.sheet import listed

BETWEEN_TEAMS = re.compile(r"[;|,\n]")
MOST_SPELLINGS = 2000


class Win(NamedTuple):
    row: int
    team: str  # as written
    round: int


def is_long(sheet: Sheet) -> bool:
    return sheet.has("round", "team")


def from_picks(tree: Tree, sheet: Sheet, owners: list[str]) -> list[Entry]:
    with sheet.all_faults():
        if is_long(sheet):
            grouped: dict[str, list[Win]] = defaultdict(list)
            for win in map(Win, range(len(sheet)), sheet.texts("team"), _rounds(tree, sheet)):
                grouped[owners[win.row]].append(win)
            owners, brackets = list(grouped), list(grouped.values())
        else:
            brackets = _wide(tree, sheet)
        ids = _team_ids(tree, sheet, brackets)
    # While the semifinals are a guess, the brackets themselves show which regions meet.
    for regions in pairings(tree.field.regions) if tree.field.semifinals_guessed else [tree.field.regions]:
        paired, clashes = with_regions(tree, regions), list[tuple[int, str]]()
        entries = [name(paired, _picks(paired, wins, ids, clashes)) for wins in brackets]
        if not clashes:
            break
    for row, clash in clashes:
        sheet.fault(row, clash)
    sheet.check()
    return list(map(Entry, owners, entries))


def _rounds(tree: Tree, sheet: Sheet) -> list[int]:
    """Each row's round, from 0: by its number, or by its name if the file names every round."""
    named = {cell: places[0] for cell in set(sheet.texts("round")) if (places := places_called(cell[:60]))}
    won = rounds_won(set(named.values()), tree.rounds) or {len(PLACES) - 1: tree.rounds - 1}

    @cache
    def round_of(cell: str) -> int:
        if named.get(cell) in won:
            return won[named[cell]]
        if (found := re.fullmatch(r"(?i)(?:round|rd|r)? ?([1-9])(?:[.,]0+)?", cell)) and int(found[1]) <= tree.rounds:
            return int(found[1]) - 1
        doubt = f" {cell!r} could be a round won or a round reached." if cell in named else ""
        raise TipoffError(f"the round must be a number of wins from 1 to {tree.rounds}.{doubt}")

    return sheet.convert("round", round_of)


def _wide(tree: Tree, sheet: Sheet) -> list[list[Win]]:
    columns = {column: round_ for round_, column in enumerate(round_columns(sheet, tree.rounds))}
    by_round = bool(columns)
    if not by_round:
        prefix = "pick" if sheet.has("pick1") else "game"
        columns = {f"{prefix}{game.number + 1}": game.round for game in tree.games}
    if not sheet.has(*columns):
        raise TipoffError(f"{sheet.name} has no columns of picks or links. {FORMS} It has {listed(sheet.header)}.")
    rows: list[list[Win]] = [[] for _ in sheet.rows]
    for column, round_ in columns.items():
        for row, cell in enumerate(sheet.texts(column, blank=True)):
            teams = map(str.strip, BETWEEN_TEAMS.split(cell, maxsplit=2 * len(tree.teams)))
            rows[row] += [Win(row, team, round_) for team in dict.fromkeys(teams) if not is_blank(team)]
        if by_round:
            sheet.relabel(column, f"the winners of round {round_ + 1}")
    return rows


def _team_ids(tree: Tree, sheet: Sheet, brackets: list[list[Win]]) -> dict[str, int]:
    rows = defaultdict(list)
    for wins in brackets:
        for win in wins:
            rows[win.team].append(win.row)
    if len(rows) > MOST_SPELLINGS:
        raise TipoffError(f"{sheet.name} names more than {MOST_SPELLINGS:,} different teams.")
    names, ids = FieldNames(tree), {}
    names.check_tournament(rows, sheet.name)
    for text in filter(None, rows):
        try:
            ids[text] = tree.teams[names.team(text)].id
        except TipoffError as error:
            for row in rows[text]:
                sheet.fault(row, str(error))
    return ids


def _picks(tree: Tree, wins: list[Win], ids: dict[str, int], clashes: list[tuple[int, str]]) -> Picks:
    """A team picked to win a round is picked to win those before it."""
    slots, slot_of, opening = [OPEN] * len(tree.games), tree.slot.tolist(), dict[int, int]()
    for row, text, last in wins:
        slot = slot_of[team := tree.positions[ids[text]]]
        if len(tree.slot_teams[slot]) == 2 and "/" not in text:
            opening.setdefault(slot, team)
        for round_ in range(last, -1, -1):
            game = tree.game_number(slot, round_)
            if slots[game] not in (OPEN, slot):
                both = f"{tree.slot_name(slots[game])} and {tree.slot_name(slot)}"
                clashes.append((row, f"{both} cannot both win: they meet in the {tree.round_names[round_]}."))
            if slots[game] != OPEN:
                break
            slots[game] = slot
    return Picks(tuple(slots), frozenset(opening.values()))
