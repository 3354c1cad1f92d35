"""A model of the public: the pick shares to expect from seeds and strength when no real ones are given."""

from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from tipoff.bracket.odds import by_slot, round_odds
from tipoff.bracket.tree import OPENING, Floats, Tree

FITTED = Path(__file__).with_name("public.json")  # written by `python -m benchmarks.pool_public --save`


class Public(msgspec.Struct, frozen=True):
    """Most people pick each game with odds set by the two teams' appeal. A few toss coins."""

    appeal: dict[str, float]  # the weight of each of `traits`
    sharpness: list[float]  # by round: log odds for each unit of appeal
    coin_tossers: float


@cache
def fitted(league: str) -> Public:
    return msgspec.json.decode(FITTED.read_bytes(), type=dict[str, Public])[league]


def traits(tree: Tree) -> dict[str, Floats]:
    """What the public sees in a team. Last autumn's rating stands in for its reputation."""
    return {
        "seed": tree.seeds / 10,
        "log_seed": np.log(tree.seeds),
        "rating": np.array([team.rating for team in tree.teams]) / 10,
        "reputation": np.array([team.preseason_rating for team in tree.teams]) / 10,
        "record": np.array([(team.wins + 1) / (team.wins + team.losses + 2) for team in tree.teams]),
    }


def predicted_shares(tree: Tree, public: Public | None = None) -> Floats:
    public = public or fitted(tree.forecast.league.code)
    seen = traits(tree)
    appeal = np.sum([weight * seen[trait] for trait, weight in public.appeal.items()], axis=0)
    sharpness = np.array(public.sharpness)[np.maximum(tree.meeting, 0)]
    chances = 1 / (1 + np.exp(-sharpness * (appeal[:, None] - appeal)))
    chances = np.where(tree.meeting == OPENING, 0.5, chances)
    careful, tossed = (by_slot(tree, round_odds(tree, tree.with_results(p))) for p in (chances, chances * 0 + 0.5))
    return (1 - public.coin_tossers) * careful + public.coin_tossers * tossed
