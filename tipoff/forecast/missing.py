"""Who has been missing lately, as the matchup page, the bracket and `predict` all list them."""

from collections.abc import Container, Iterable

from tipoff.forecast.format import Team
from tipoff.forecast.players import Player
from tipoff.formatting import percent

LEAST_WORTH = 0.25  # points; a fringe player's empty line is as often the coach's choice as an injury


def missing_lately(teams: Iterable[Team], marked_out: Container[int] = ()) -> list[tuple[Team, Player]]:
    """Those who matter and sat out their team's latest game, the most valuable first, less the ids marked out."""
    missing = [
        (team, player)
        for team in teams
        for player in team.rotation
        if player.missed and player.worth >= LEAST_WORTH and player.id not in marked_out
    ]
    return sorted(missing, key=lambda found: -found[1].worth)


def status(player: Player) -> str:
    games = f"{player.missed} games" if player.missed > 1 else "game"
    return f"missed the last {games}, {percent(player.chance)} to play"
