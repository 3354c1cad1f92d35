"""Scores 100 fixed entries over 1,000 tournaments with bigdance and with Tipoff, in one run.

python -m benchmarks.pool_bigdance [--home FOLDER] [--peer PYTHON_THAT_HAS_BIGDANCE]
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from benchmarks.timing import seconds
from tipoff import load
from tipoff.bracket.odds import simulate
from tipoff.bracket.pool.contest import Contest
from tipoff.bracket.pool.outcomes import tally
from tipoff.bracket.scoring import parse_scoring
from tipoff.bracket.tree import build_tree

ENTRIES, TOURNAMENTS = 100, 1000
ELO_PER_POINT = 28
# The teams are given to it, so it downloads nothing. Only the simulation is timed.
PEER = """
import json, sys, time
from bigdance.cbb_brackets import Bracket, Pool, Team
given = json.load(sys.stdin)
teams = [Team(*team) for team in given["teams"]]
rounds = ["First Round", "Second Round", "Sweet 16", "Elite 8", "Final Four", "Championship"]
pool = Pool(Bracket(teams))
for number, slots in enumerate(given["entries"]):
    entry = Bracket(teams)
    entry.results = {name: [teams[s] for s in slots[64 - (64 >> r) : 64 - (32 >> r)]] for r, name in enumerate(rounds)}
    pool.add_entry(str(number), entry, simulate=False)
start = time.perf_counter()
pool.simulate_pool(given["tournaments"])
print(time.perf_counter() - start)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--peer", default=sys.executable)
    options = parser.parse_args()
    tree, random = build_tree(load("mbb", options.home)), np.random.default_rng(0)
    entries = tree.slot[simulate(tree, ENTRIES, random)[0]]

    def ours() -> None:
        """Draws the tournaments, scores every entry and shares out first place."""
        contest = Contest.of(tree, parse_scoring("espn").pair_points(tree), np.ones(1), 1 << 24)
        tally(contest, entries, *simulate(tree, TOURNAMENTS, random), np.full((TOURNAMENTS, 1), 1 / TOURNAMENTS))

    seated = [(tree.teams[team], tree.entrants[team]) for team in map(tree.slot_team, range(len(tree.slot_teams)))]
    teams = [[team.name, at.seed, at.region, 1500 + ELO_PER_POINT * team.rating, "any"] for team, at in seated]
    given = json.dumps({"teams": teams, "entries": entries.tolist(), "tournaments": TOURNAMENTS})
    theirs = float(subprocess.check_output([options.peer, "-c", PEER], input=given, text=True))
    own = seconds(ours)
    print(f"bigdance {theirs:.1f} s, Tipoff {1000 * own:.2f} ms: {theirs / own:,.0f} times as fast")


if __name__ == "__main__":
    main()
