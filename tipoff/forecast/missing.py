"""Who has been missing lately, as the matchup page, the bracket and `predict` all list them."""

from collections.abc import Container, Iterable

from tipoff.forecast.format import Team
from tipoff.forecast.players import Player
from tipoff.formatting import percent
from tipoff.names.players import Named

LEAST_WORTH = 0.25  # points; a fringe player's empty line is as often the coach's choice as an injury


def missing_lately(teams: Iterable[Team], marked: Container[int] = ()) -> list[tuple[Team, Player]]:
    """Those who matter and sat out their team's latest game or are listed out, less the ids marked.

    The listed come first, and then the rest by worth.
    """
    missing = [
        (team, player)
        for team in teams
        for player in team.rotation
        if (player.listed_out or (player.missed and player.worth >= LEAST_WORTH)) and player.id not in marked
    ]
    return sorted(missing, key=lambda found: (not found[1].listed_out, -found[1].worth))


def status(player: Player) -> str:
    if player.listed_out:
        return "is listed out"
    games = f"{player.missed} games" if player.missed > 1 else "game"
    return f"missed the last {games}, {percent(player.chance)} to play"


def marks_in_words(without: Iterable[Named], playing: Iterable[Named]) -> str:
    """As in "without Al, Bo; with Cy". Empty if nobody is marked."""
    names = {"without": [player.name for player in without], "with": [player.name for player in playing]}
    return "; ".join(f"{word} {', '.join(listed)}" for word, listed in names.items() if listed)
