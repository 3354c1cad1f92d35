"""A tournament and its scoring as plain arrays.

A bracket is the slot it picks in each game, in the tree's order of games. Tables of picks are [slot, round].
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tipoff.bracket.tree import OPENING, Floats, Integers, Tree
from tipoff.errors import TipoffError

Singles = NDArray[np.float32]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Contest:
    slot: Integers  # of each team
    meeting: Integers  # [a, b]: the round in which two teams would meet
    chances: Floats  # [a, b]: that a beats b
    points: Floats  # [a, b]: what a pick of a pays when a beats b, in whole numbers
    prizes: Floats  # by place

    @classmethod
    def of(cls, tree: Tree, points: Floats, prizes: Floats, most_units: int) -> "Contest":
        """Points become the smallest whole numbers in proportion, rounded only if a score could pass `most_units`."""
        millionths = np.round(points * 1e6).astype(np.int64)
        if not millionths.any():
            raise TipoffError("This scoring pays less than a millionth of a point for every pick.")
        whole = millionths // np.gcd.reduce(millionths.ravel())
        highest = sum(whole[tree.meeting == game.round].max() for game in tree.games)
        return cls(tree.slot, tree.meeting, tree.chances, np.round(whole * min(1, most_units / highest)), prizes)

    @cached_property
    def slots(self) -> int:
        return int(self.slot[-1]) + 1

    @cached_property
    def rounds(self) -> int:
        return self.slots.bit_length() - 1

    @cached_property
    def game_rounds(self) -> Integers:
        return np.repeat(np.arange(self.rounds), self.slots >> np.arange(1, self.rounds + 1))

    @cached_property
    def slot_games(self) -> Integers:
        """[slot, round]: the game that the slot plays in."""
        rounds = np.arange(self.rounds)
        return self.slots - (self.slots >> rounds) + (np.arange(self.slots)[:, None] >> (rounds + 1))

    @cached_property
    def entering(self) -> Floats:
        """Each team's chance of taking its slot, which is 1 unless it has an opening-round game."""
        return np.where(self.meeting == OPENING, self.chances, 1).prod(axis=1)

    def columns(self, brackets: Integers) -> Integers:
        """Where each pick is in a flattened table."""
        return brackets * self.rounds + self.game_rounds

    def table(self, brackets: Integers) -> Singles:
        """[bracket, slot * round]: one at each bracket's picks, and zero elsewhere."""
        table = np.zeros((len(brackets), (self.slots + 1) * self.rounds), np.float32)
        np.put_along_axis(table, self.columns(brackets), 1, axis=1)
        return table[:, : -self.rounds]  # a game left open, which is -1, falls on the spare slot

    def earnings(self, winners: Integers, losers: Integers) -> Singles:
        """[slot * round, tournament]: what each pick pays. Scores are the product `table(brackets) @ earnings`."""
        earnings = np.zeros((self.slots * self.rounds, len(winners)), np.float32)
        earnings[self.columns(self.slot[winners]), np.arange(len(winners))[:, None]] = self.points[winners, losers]
        return earnings

    def best_brackets(self, worth: Floats) -> Integers:
        """For each table in `worth`, [table, slot, round], the bracket whose picks are worth the most in all."""
        count = len(worth)
        best = np.zeros((count, self.slots))  # of the games so far, with the slot winning its own
        leaders = []
        for round_ in range(self.rounds):
            sides = best.reshape(count, -1, 2, 1 << round_)
            best = (sides + sides.max(axis=3, keepdims=True)[:, :, ::-1]).reshape(count, -1) + worth[:, :, round_]
            leaders.append(best.reshape(count, -1, 2 << round_).argmax(axis=2) + np.arange(0, self.slots, 2 << round_))
        for round_ in reversed(range(self.rounds - 1)):
            later = leaders[round_ + 1]
            np.put_along_axis(leaders[round_], later >> (round_ + 1), later, axis=1)
        return np.hstack(leaders)
