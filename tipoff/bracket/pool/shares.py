"""Pick shares: [slot, round], the part of the public that has each slot winning each round."""

import re
from collections.abc import Collection
from contextlib import suppress

import numpy as np

from tipoff.bracket.tree import Floats, Tree
from tipoff.errors import TipoffError, UnknownNameError
from tipoff.names import TeamNames
from tipoff.names.spelling import MAX_NAME_LENGTH, words_of
from tipoff.sheets import Sheet, parse_sheet

ROUND_COLUMNS = {
    "round1": ["r1", "rd1", "first round"],
    "round2": ["r2", "rd2", "second round"],
    "round3": ["r3", "rd3"],
    "round4": ["r4", "rd4"],
    "round5": ["r5", "rd5"],
    "round6": ["r6", "rd6", "champion", "title"],
}
MOST_ROWS = 1000
GAME_TOTALS = (0.8, 1.2)  # published shares are rounded, and count brackets that were never finished
SUREST = 1e-4  # no pick is impossible or certain


def read_shares(tree: Tree, content: str | bytes, name: str) -> Floats:
    """The shares in a picks file, as written: a row for each team, named as tersely as the field allows."""
    columns = dict(list(ROUND_COLUMNS.items())[: tree.rounds])
    sheet = parse_sheet(content, name, {"team": ["school", "name", "team name"], **columns}, max_rows=MOST_ROWS)
    teams = _row_teams(tree, sheet)
    values = np.array([sheet.numbers(column) for column in columns]).T
    if np.median(values[:, 0]) > 1:  # percentages without their sign
        values /= 100
    _check_rows(tree, sheet, teams, values)
    shares = np.zeros((len(tree.slot_teams), tree.rounds))
    np.add.at(shares, tree.slot[teams], values)
    if missing := [tree.slot_name(slot) for slot in np.setdiff1d(tree.slot, tree.slot[teams])]:
        more = f" and {len(missing) - 5} more" if len(missing) > 5 else ""
        raise TipoffError(f"{name} has no row for {', '.join(missing[:5])}{more}. It needs one for each team.")
    for game in tree.games:
        total = shares[game.slots, game.round].sum()
        if not GAME_TOTALS[0] <= total <= GAME_TOTALS[1]:
            raise TipoffError(
                f"{name}: the round{game.round + 1} shares of {tree.slot_name(game.slots[0])} and its possible "
                f"opponents add up to {total:.0%}, not 100%. Is the file for this season's field?"
            )
    return shares


def named_team(tree: Tree, names: TeamNames, text: str) -> int:
    """The number of the team with this name. `A/B` is an opening-round pair, known by either of its names."""
    if "/" in text and names.find(text, typos=False) is None:
        found = [tree.positions[team] for part in re.split(r"\s*/\s*", text, maxsplit=1) if (team := names.find(part))]
        if len({tree.slot[team] for team in found}) > 1:
            found = [team for team in found if len(tree.slot_teams[tree.slot[team]]) == 2]
        if len({tree.slot[team] for team in found}) == 1:
            return found[0]
    return tree.positions[names.resolve(text)]


def _row_teams(tree: Tree, sheet: Sheet) -> list[int]:
    """A name that is not known, such as J'Ville St, may shorten that of exactly one team that has no other row."""
    names, known = TeamNames(tree.teams), {}
    for text in sheet.texts("team"):
        with suppress(UnknownNameError):
            known[text] = named_team(tree, names, text)
    unlisted = np.flatnonzero(~np.isin(tree.slot, tree.slot[list(known.values())])).tolist()

    def team(text: str) -> int:
        # Kansas is a team of its own, and never short for Kansas State.
        if text not in known and (text.isupper() or tree.forecast.names.find(text, typos=False) is None):
            fits = [
                team for team in unlisted if any(_shortens(part, tree.teams[team].name) for part in text.split("/"))
            ]
            if len(set(tree.slot[fits])) == 1:
                return fits[0]
        return named_team(tree, names, text)

    return sheet.convert("team", team)


def _shortens(short: str, name: str) -> bool:
    """Whether it starts like the name and keeps the order of its letters."""
    letters, whole = "".join(words_of(short[:MAX_NAME_LENGTH])), "".join(words_of(name)) + "university"
    rest = iter(whole)
    return len(letters) > 2 and letters[0] == whole[0] and all(letter in rest for letter in letters)


def _check_rows(tree: Tree, sheet: Sheet, teams: list[int], values: Floats) -> None:
    for row, (team, shares) in enumerate(zip(teams, values, strict=True)):
        name = tree.teams[team].name
        if team in teams[:row]:
            raise sheet.error(row, f"{name} is listed twice.")
        if shares.min() < 0 or shares.max() > 1:
            raise sheet.error(row, f"{name}'s shares must lie between 0 and 1, or 0% and 100%.")
        if np.diff(shares).max(initial=0) > 0.01:
            raise sheet.error(row, f"more brackets cannot have {name} winning a later round than an earlier one.")


def settled_shares(tree: Tree, shares: Floats, favorites: Collection[int] = (), boost: float = 1) -> Floats:
    """The nearest shares that real brackets could have: each game's add up to 1, and each team's fall by round.

    The odds of picking a favorite slot in each of its games are multiplied by `boost`. Played games are known to all.
    """
    floored = np.maximum(shares, SUREST * 0.1 ** np.arange(tree.rounds))
    onward = np.clip(floored / np.column_stack([np.ones(len(shares)), floored[:, :-1]]), SUREST, 1 - SUREST)
    odds = onward / (1 - onward)
    odds[list(favorites)] *= boost
    for number, (winner, _) in tree.played.items():
        game = tree.games[number]
        odds[game.slots, game.round] = SUREST
        odds[tree.slot[winner], game.round] = 1 / SUREST
    settled = [np.ones(len(shares))]
    for round_ in range(tree.rounds):
        arriving, own = (column.reshape(-1, 2 << round_) for column in (settled[-1], odds[:, round_]))
        # Scale each game's odds together until it has exactly one winner.
        scale = np.zeros((len(own), 1))
        for step in 16 * 0.5 ** np.arange(50):
            winning = arriving / (1 + np.exp(-scale) / own)
            scale += step * np.sign(1 - winning.sum(axis=1, keepdims=True))
        settled.append(winning.ravel())
    return np.column_stack(settled[1:])
