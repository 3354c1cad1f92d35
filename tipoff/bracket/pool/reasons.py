"""Where a bracket leaves the crowd, and why."""

import numpy as np
from msgspec import Struct

from tipoff.bracket.pool.measure import Estimate
from tipoff.bracket.pool.sample import Pool
from tipoff.bracket.stages import stage_names
from tipoff.bracket.tree import Integers, Tree

CLEAR = 2  # standard errors before a gain is claimed
EVEN_SPLIT = 0.9  # of the leading pick's share. Above it, the crowd has no pick to depart from


class Pick(Struct):
    id: int
    name: str
    seed: int
    chance: float  # that the pick comes true
    share: float  # of rivals who make it


class Departure(Struct):
    """A team taken further than the crowd takes it, at the last game in which that is so."""

    round: int  # the one it wins, from 1
    stage: str  # where that takes it
    pick: Pick
    crowd: Pick  # the most popular pick in the same game
    edge: float | None  # the part of your expected prize lost by switching to it; null when too small to measure
    why: str


def departures(pool: Pool, bracket: Integers) -> Integers:
    """The moves that would bring the bracket back to the crowd, latest round first, one for each of its teams."""
    moves: dict[int, tuple[int, int, int]] = {}
    for game in np.argsort(-pool.contest.game_rounds, kind="stable"):
        round_ = pool.contest.game_rounds[game]
        popular = (pool.shares[:, round_] * (pool.contest.slot_games[:, round_] == game)).argmax()
        if popular != bracket[game]:
            moves.setdefault(bracket[game], (popular, round_, 1))
    return np.array(list(moves.values()), np.int64).reshape(-1, 3)


def explain(
    tree: Tree, pool: Pool, bracket: Integers, moves: Integers, lost: Estimate, prize: float
) -> list[Departure]:
    def pick(slot: int, round_: int) -> Pick:
        team = tree.slot_team(slot)
        chance, share = (round(float(table[slot, round_]), 4) for table in (pool.odds, pool.shares))
        return Pick(tree.teams[team].id, tree.slot_name(slot), int(tree.seeds[team]), chance, share)

    found = []
    for (popular, round_, _), loss, error in zip(moves.tolist(), lost.mean, lost.error, strict=True):
        slot = int(bracket[tree.game_number(popular, round_)])
        own, crowd = pick(slot, round_), pick(popular, round_)
        locked = not pool.allowed[popular, round_]
        edge = round(float(loss / prize), 4) if loss > CLEAR * error and not locked else None
        if edge is None and not locked and own.share > EVEN_SPLIT * crowd.share:
            continue
        pays_more = pool.expected[slot, round_] > pool.expected[popular, round_]
        why = "Your locks rule out the crowd's pick." if locked else _why(own, crowd, pays_more, pool.entries > 1)
        found.append(Departure(round_ + 1, stage_names(tree)[round_], own, crowd, edge, why))
    return found


def _why(own: Pick, crowd: Pick, pays_more: bool, several: bool) -> str:
    if own.chance >= crowd.chance:
        return f"Likelier than {crowd.name}, yet picked less often."
    if pays_more:
        return f"Less likely than {crowd.name}, but this scoring pays more for it on average."
    if own.chance * crowd.share > crowd.chance * own.share:
        return f"Less likely than {crowd.name}, but picked less often for its chance."
    if several:
        return "It covers outcomes that your other entries miss."
    return "It sets you apart from the rivals who share your later picks."
