"""The coming games, and what each result would mean for one entry."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from tipoff.bracket.pool.contest import Flags
from tipoff.bracket.tree import Floats, Integers, Tree

CLEAR = 2  # standard errors before a side is recommended


class Side(Struct, kw_only=True):
    id: int
    name: str
    chance: float  # of winning the game
    p_win: float | None  # of the entry, if this side wins; null if it never did in the simulation
    payout: float | None


class Coming(Struct):
    round: str
    sides: list[Side]


class Cases:
    """Case 0 is every tournament. Each unplayed game whose teams are known then has a case for each side winning."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.games: list[tuple[int, list[int]]] = []
        for game in tree.games:
            alive = [team for slot in game.slots for team in tree.slot_teams[slot] if team not in tree.losses]
            if len(alive) == 2 and tree.meeting[alive[0], alive[1]] == game.round:
                self.games.append((game.number, alive))

    def holding(self, winners: Integers) -> Flags:
        """[tournament, case]"""
        won = (winners[:, game] == team for game, teams in self.games for team in teams)
        return np.column_stack([np.ones(len(winners), bool), *won])

    def wanted(self, paid: Floats, variance: Floats, top_prize: float) -> list[list[int | None]]:
        """[entry][game]: the id of the team whose win clearly raises its prize. The tables are [case, entry]."""
        swing = paid[1::2] - paid[2::2]
        clear = np.abs(swing) > CLEAR * np.sqrt(variance[1::2] + variance[2::2]) + 1e-6 * top_prize
        ids = np.array([[self.tree.teams[team].id for team in teams] for _, teams in self.games], int).reshape(-1, 2)
        teams = np.where(swing > 0, ids[:, :1], ids[:, 1:]) * clear
        return [[team or None for team in row] for row in teams.T.tolist()]

    def described(self, wins: Floats, paid: Floats) -> list[Coming]:
        """For one entry's figures by case. They are NaN in a case that never arose."""
        tree = self.tree

        def side(case: int, team: int, other: int) -> Side:
            p_win, payout = (None if np.isnan(table[case]) else figure(table[case]) for table in (wins, paid))
            found, chance = tree.teams[team], figure(tree.chances[team, other])
            return Side(id=found.id, name=found.name, chance=chance, p_win=p_win, payout=payout)

        return [
            Coming(tree.round_names[tree.games[game].round], [side(2 * place + 1, a, b), side(2 * place + 2, b, a)])
            for place, (game, (a, b)) in enumerate(self.games)
        ]


def guide(games: Sequence[Coming], root_for: Sequence[int | None]) -> list[tuple[Side, Side]]:
    """The side that an entry wants and the other, in the games that matter to it.

    The games expected to move its prize most come first: a big swing counts for little if the game is no contest.
    """
    chosen = [(game.sides, team) for game, team in zip(games, root_for, strict=True) if team]
    pairs = [(a, b) if a.id == team else (b, a) for (a, b), team in chosen]
    return sorted(pairs, key=lambda pair: -_expected_swing(*pair))


def _expected_swing(wanted: Side, other: Side) -> float:
    return wanted.chance * other.chance * ((wanted.payout or 0) - (other.payout or 0))


def figure(value: float) -> float:
    return float(f"{value:.5g}")
