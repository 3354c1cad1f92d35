"""A user's bracket, whole or in part, and the changes that can be made to it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tipoff.bracket.tree import OPENING, Floats, Game, Tree
from tipoff.errors import TipoffError

OPEN = -1  # a game with no pick


@dataclass(frozen=True)
class Picks:
    """Picks name slots, so that an opening-round pair can be advanced before its game, as pools allow."""

    slots: tuple[int, ...]  # the slot picked to win each game, or OPEN
    opening: frozenset[int] = frozenset()  # the teams picked to win their opening-round games


def no_picks(tree: Tree) -> Picks:
    return Picks((OPEN,) * len(tree.games))


def winner(tree: Tree, slots: Sequence[int], game: int) -> int:
    """The slot that this bracket sends on from a game: its pick, else the real winner, else OPEN."""
    picked = slots[game]
    return tree.real_winners.get(game, OPEN) if picked == OPEN else picked


def contenders(tree: Tree, slots: Sequence[int], game: Game) -> tuple[int, int]:
    """The slots that meet in a game of this bracket. A side that is not yet filled is OPEN."""
    if game.feeders is None:
        return game.slots[0], game.slots[1]
    return winner(tree, slots, game.feeders[0]), winner(tree, slots, game.feeders[1])


def advance(tree: Tree, picks: Picks, team: int, round_: int) -> Picks:
    """Pick a team to win a round, and so every round before it. Only picks that this contradicts are cleared, and
    the pick in a played game never changes, right, wrong or missing."""
    slot = int(tree.slot[team])
    if team in tree.losses:
        raise TipoffError(f"{tree.teams[team].name} has already lost.")
    if round_ == OPENING:
        if len(tree.slot_teams[slot]) == 1:
            raise TipoffError(f"{tree.teams[team].name} has no opening-round game.")
        return _with_opening(tree, picks, slot, {team})
    slots = list(picks.slots)
    for game in (tree.game_number(slot, earlier) for earlier in range(round_ + 1)):
        if game not in tree.played:
            slots[game] = slot
    return pruned(tree, slots, picks.opening)


def withdraw(tree: Tree, picks: Picks, team: int, round_: int) -> Picks:
    """Take back the pick in the game that a team would play in a round, and the later picks that rest on it."""
    slot = int(tree.slot[team])
    if round_ == OPENING:
        return _with_opening(tree, picks, slot, set())
    slots = list(picks.slots)
    if (game := tree.game_number(slot, round_)) not in tree.played:
        slots[game] = OPEN
    return pruned(tree, slots, picks.opening)


def _with_opening(tree: Tree, picks: Picks, slot: int, picked: set[int]) -> Picks:
    undecided = tree.slot_holders(slot)
    return Picks(picks.slots, picks.opening - set(undecided) | picked) if len(undecided) == 2 else picks


def pruned(tree: Tree, slots: list[int], opening: frozenset[int]) -> Picks:
    """Without the picks of teams that neither are picked to get there nor really have."""
    real = tree.real_winners
    for game in tree.games:
        if game.feeders and (slot := slots[game.number]) != OPEN:
            feeder = game.feeders[slot in game.sides[1]]
            if slot not in (slots[feeder], real.get(feeder)):
                slots[game.number] = OPEN
    return Picks(tuple(slots), opening)


def backed(tree: Tree, picks: Picks, round_: int) -> NDArray[np.bool_]:
    """For each team, whether its slot is picked to win the round."""
    return np.array(picks.slots)[tree.game_number(0, round_) + (tree.slot >> (round_ + 1))] == tree.slot


def chances_given(tree: Tree, picks: Picks) -> Floats:
    """The win chances if every pick that still can comes true."""
    forced = np.zeros_like(tree.chances, dtype=bool)
    for round_ in range(tree.rounds):
        forced |= backed(tree, picks, round_)[:, None] & (tree.meeting == round_)
    for team in picks.opening:
        forced[team] |= tree.meeting[team] == OPENING
    return tree.with_results(np.where(forced, 1, np.where(forced.T, 0, tree.forecast_chances)))


def winners_by_round(tree: Tree, picks: Picks) -> list[list[int | None]]:
    """The picked teams' ids, one list a round, top of the bracket first. An open game is None."""
    rounds: list[list[int | None]] = [[] for _ in range(tree.rounds)]
    for game in tree.games:
        slot = winner(tree, picks.slots, game.number)
        rounds[game.round].append(None if slot == OPEN else tree.teams[picked_team(tree, picks, slot)].id)
    return rounds


def picked_team(tree: Tree, picks: Picks, slot: int) -> int:
    """The team that stands for a slot: of an opening-round pair, the winner, else the pick, else the favorite."""
    likelier = tree.slot_team(slot)
    return next((t for t in tree.slot_teams[slot] if t in picks.opening and tree.chances[t, likelier] > 0), likelier)
