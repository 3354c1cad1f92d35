"""Whether a bracket can still win: the chances shown in past men's tournaments, against the pools then won.

python -m benchmarks.pool_chances [--sundays FOLDER]
"""

import argparse
from itertools import pairwise
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from benchmarks.pool_sundays import DEFAULT_FOLDER, LAST_WITH_RESULTS, finished, picks_file, sunday
from tests.made_up_rivals import draw_rivals
from tipoff.bracket.link import encode
from tipoff.bracket.picks import Picks
from tipoff.bracket.pool.chance import outlook
from tipoff.bracket.pool.request import ChanceRequest
from tipoff.bracket.pool.shares import settled_shares
from tipoff.bracket.pool.shares_file import read_shares
from tipoff.bracket.tree import build_tree, with_field
from tipoff.cli.tables import table

SIZE, BRACKETS, POOLS = 20, 25, 1000
ROUNDS_PLAYED = (2, 4)
EDGES = (0, 0.01, 0.05, 0.15, 1.01)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sundays", type=Path, default=DEFAULT_FOLDER)
    folder, random, pairs = parser.parse_args().sundays, np.random.default_rng(0), []
    for season in range(2022, LAST_WITH_RESULTS + 1):
        forecast = sunday(folder, "mbb", season)
        tree, real = build_tree(forecast), finished(forecast)
        shares = settled_shares(tree, read_shares(tree, picks_file("mbb", season).read_bytes(), "picks").table)
        drawn = draw_rivals(shares, BRACKETS + POOLS * (SIZE - 1), random)
        points = (drawn == [real.real_winners[game.number] for game in tree.games]) @ [1 << g.round for g in tree.games]
        rivals = points[BRACKETS:].reshape(POOLS, -1)
        for rounds in ROUNDS_PLAYED:
            results = [outcome for pair, outcome in real.results.items() if real.meeting[pair] < rounds]
            then = with_field(forecast, replace(tree.field, results=results))
            for slots, own in zip(drawn[:BRACKETS].tolist(), points, strict=False):
                shown = outlook(then, ChanceRequest(picks=encode(tree, Picks(tuple(slots))), size=SIZE)).p_win
                pairs.append((shown, ((rivals.max(axis=1) <= own) / (1 + (rivals == own).sum(axis=1))).mean()))
    chances, won = np.array(pairs).T
    bands = {f"{low:.0%} to {min(high, 1):.0%}": (low <= chances) & (chances < high) for low, high in pairwise(EDGES)}
    rows = [[name, str(at.sum()), f"{chances[at].mean():.1%}", f"{won[at].mean():.1%}"] for name, at in bands.items()]
    print(table(["Shown", "Answers", "Mean shown", "Pools won"], rows))


if __name__ == "__main__":
    main()
