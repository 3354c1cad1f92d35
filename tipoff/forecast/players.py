"""A player as the dictionary holds one."""

from msgspec import Struct


class Player(Struct, frozen=True, kw_only=True):
    id: int
    name: str
    games: int
    minutes: float  # this and the next three are per game played
    points: float
    rebounds: float
    assists: float
    worth: float  # points of margin with the player, against the teammates who would take the minutes
    total_worth: float  # the same for the game's total
    chance: float  # of playing the next game; the pairs already count `chance * worth`
    missed: int  # the team's latest games missed in a row
