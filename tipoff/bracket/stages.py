"""How far a team gets, as people type it and read it: `Duke`, `Duke=final-four` and `Duke:4`."""

from tipoff.bracket.rounds import places_called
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
    places = [place + tree.rounds - len(STAGES) for place in places_called(stage[:60])]
    wins = [number for number in range(tree.rounds + 1) if stage.strip() == str(number) or places == [number]]
    if not wins:
        raise TipoffError(f"{stage.strip()[:60]!r} is not a stage of the tournament. Give {STAGE_HELP}")
    return team.strip(), wins[0] + OPENING
