"""What a team loses or gains when its players' chances to play change.

An absent player's minutes go to the bench, which costs the player's `bench_worth`. The bench can take only so many, and
the rest go to replacement players from outside the rotation, so each further absence costs more than the last.
"""

from collections.abc import Container, Sequence

from msgspec.structs import replace

from tipoff.forecast.players import Player

ON_COURT = 5
REPLACEMENT_POWER = 3  # with a part x of the minutes to cover, about x cubed of them go to replacement players
MOST_REPLACEMENT_COST = 40  # points
RETURNING_FORM = 0.5  # of the worth, for a player who comes back from missed games, in the first game
# Of those who have missed m games, BEST_RETURN / m**RETURN_DECAY are back in the end, half of them within m games.
BEST_RETURN, RETURN_DECAY = 0.8, 0.24


def replacement_costs(usual_ratings: Sequence[float]) -> list[float]:
    """Points that each team would lose, beyond its rotation's `bench_worth`, if replacements took every minute.

    A strong team has further to fall, but its last players are better too: it falls most of the way to 10 below the
    weakest. Few games have enough players out to settle this, and they fit a half no worse than three quarters.
    """
    weakest = min(usual_ratings)
    return [min(0.75 * (rating - weakest + 10), MOST_REPLACEMENT_COST) for rating in usual_ratings]


def strength(rotation: Sequence[Player], chances: Sequence[float], replacement: float) -> float:
    """In points of margin, with each player this likely to play. Only its differences mean anything."""
    points = covered = 0.0
    for player, chance in zip(rotation, chances, strict=True):
        points += chance * (player.worth if player.bench_worth is None else player.bench_worth)
        covered += chance * player.share
    return points - replacement * max(0, 1 - covered / ON_COURT) ** REPLACEMENT_POWER


def with_worth(rotation: Sequence[Player], replacement: float) -> list[Player]:
    """The rotation with each `worth` set to the team's strength with the player less without."""

    def given(player: Player, chance: float) -> float:
        return strength(rotation, [chance if mate is player else mate.chance for mate in rotation], replacement)

    return [replace(player, worth=round(given(player, 1) - given(player, 0), 2)) for player in rotation]


def later_chance(player: Player, games_ahead: float) -> float:
    """The chance to play once the team has played this many more games."""
    if not player.missed or player.listed_out:
        return player.chance
    in_the_end = BEST_RETURN / player.missed**RETURN_DECAY
    return player.chance + max(0, in_the_end - player.chance) * games_ahead / (games_ahead + player.missed)


def shift(
    rotation: Sequence[Player], replacement: float, out: Container[int], playing: Container[int], games_ahead: float = 0
) -> tuple[float, float]:
    """The change in the team's margin, and in its games' totals, with the players of these ids out and in."""

    form = 1 - (1 - RETURNING_FORM) / (1 + games_ahead)  # by a later game, most who are back have played since

    def counted(player: Player) -> float:
        if player.id in out:
            return 0
        chance = 1 if player.id in playing else later_chance(player, games_ahead)
        expected = player.unlisted_chance if player.listed_out and player.id in playing else player.chance
        return expected + (chance - expected) * (form if player.missed else 1)

    before, after = [player.chance for player in rotation], list(map(counted, rotation))
    total = sum((new - player.chance) * player.total_worth for player, new in zip(rotation, after, strict=True))
    return strength(rotation, after, replacement) - strength(rotation, before, replacement), total
