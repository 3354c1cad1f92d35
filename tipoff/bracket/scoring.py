"""How pools score a bracket: the presets, custom points and house rules."""

import re
from dataclasses import dataclass

import numpy as np

from tipoff.bracket.odds import by_slot, over_opponents, reach_odds
from tipoff.bracket.tree import ROUND_NAMES, Floats, Tree
from tipoff.errors import TipoffError

PRESETS: dict[str, tuple[float, ...]] = {
    "espn": (10, 20, 40, 80, 160, 320),
    "yahoo": (1, 2, 4, 8, 16, 32),
    "cbs": (1, 2, 4, 8, 16, 32),
    "linear": (1, 2, 3, 4, 5, 6),
    "fibonacci": (2, 3, 5, 8, 13, 21),
}
MOST_POINTS = 1_000_000
LONGEST_TEXT = 200
NUMBER = r"\d+(?:\.\d+)?"
BASE = re.compile(rf"{'|'.join(PRESETS)}|{NUMBER}(?:\s*[-–,/\s]\s*{NUMBER})*")
HOUSE_RULE = re.compile(rf"[\s,+]*(?:(?P<times>times-seed)|(?P<rule>seed|upset|gap)(?:=(?P<points>{NUMBER}))?)")
SCORING_HELP = (
    f"A preset ({', '.join(PRESETS)}) or six rounds' points, as in 1-2-4-8-16-32, then any house rules: "
    "times-seed, seed, upset=POINTS, gap=POINTS. For example: yahoo,upset=2"
)


@dataclass(frozen=True)
class Scoring:
    """What a right pick pays. Opening-round games pay nothing, and a pick of either team of a pair covers its slot."""

    points: tuple[float, ...] = PRESETS["espn"]  # by round
    times_seed: bool = False  # the round's points are multiplied by the winner's seed
    seed: float = 0  # added for each of the winner's seed number
    upset: float = 0  # added when the winner beat a better seed
    gap: float = 0  # added for each seed line between the winner and the better seed it beat

    def pair_points(self, tree: Tree) -> Floats:
        """[a, b]: what a pick of team a pays when a beats b."""
        seeds = tree.seeds[:, None]
        gaps = np.maximum(seeds - tree.seeds, 0)
        base = np.array(self.points, dtype=float)[np.maximum(tree.meeting, 0)] * (seeds if self.times_seed else 1)
        return (base + self.seed * seeds + self.upset * (gaps > 0) + self.gap * gaps) * (tree.meeting >= 0)

    def expected_points(self, tree: Tree) -> Floats:
        """[slot, round]: what picking the slot to win the round pays on average."""
        return by_slot(tree, over_opponents(tree, reach_odds(tree), tree.chances * self.pair_points(tree)))


def parse_scoring(text: str) -> Scoring:
    """Read scoring as users write it: `espn`, `1-2-4-8-16-32`, `yahoo,upset=2`."""
    if len(text) > LONGEST_TEXT:
        raise TipoffError(f"The scoring is longer than {LONGEST_TEXT} characters.")
    written = text.strip().lower()
    base = BASE.match(written)
    if not base or HOUSE_RULE.sub("", written[base.end() :]).strip(" ,"):
        raise TipoffError(f"{text!r} is not a scoring rule. {SCORING_HELP}")
    points = PRESETS.get(base[0]) or tuple(map(float, re.findall(NUMBER, base[0])))
    if len(points) != len(ROUND_NAMES):
        raise TipoffError(f"The scoring {text!r} needs points for {len(ROUND_NAMES)} rounds, and has {len(points)}.")
    rules = list(HOUSE_RULE.finditer(written, base.end()))
    bonuses = {rule["rule"]: float(rule["points"] or 1) for rule in rules if rule["rule"]}
    if not 0 < max(*points, *bonuses.values()) <= MOST_POINTS:
        raise TipoffError(f"The scoring {text!r} must pay something, and no more than {MOST_POINTS:,} for a pick.")
    return Scoring(points, any(rule["times"] for rule in rules), **bonuses)
