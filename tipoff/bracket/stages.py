"""How far a team gets, as people type it and read it: `Duke`, `Duke=final-four` and `Duke:4`."""

import re

from tipoff.bracket.tree import OPENING, Tree
from tipoff.errors import TipoffError

# By the last round that the team wins.
STAGES = ("round-of-32", "sweet-16", "elite-8", "final-four", "final", "champion")
STAGE_NAMES = ("Round of 32", "Sweet 16", "Elite Eight", "Final Four", "Final", "Champion")
STAGE_HELP = f"TEAM for the title, or TEAM:STAGE, a number of wins from the round of 64 on or {', '.join(STAGES)}."


def stage_names(tree: Tree) -> tuple[str, ...]:
    """By round: where its winners get to."""
    return STAGE_NAMES[-tree.rounds :]


def split_stage(tree: Tree, text: str) -> tuple[str, int]:
    """The team as written, and the last round that it wins. No wins from the 64 on is the opening round."""
    team, colon, stage = text.replace("=", ":").rpartition(":")
    if not colon:
        return text.strip(), tree.rounds - 1
    rounds = {_key(slug): round_ for round_, slug in enumerate(STAGES[-tree.rounds :])}
    rounds |= {str(wins): wins + OPENING for wins in range(tree.rounds + 1)}
    if (round_ := rounds.get(_key(stage))) is None:
        raise TipoffError(f"{stage.strip()[:60]!r} is not a stage of the tournament. Give {STAGE_HELP}")
    return team.strip(), round_


def _key(stage: str) -> str:
    joined = re.sub(r"(?<=\w)[\s_-]+", "", stage.strip().lower())
    return joined.replace("four", "4").replace("eight", "8").replace("sixteen", "16")
