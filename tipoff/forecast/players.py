"""A player in a team's rotation, as the dictionary holds one."""

import datetime

from msgspec import Struct


class Player(Struct, frozen=True, kw_only=True):
    id: int
    name: str
    games: int
    minutes: float  # this and the next three are per game played
    points: float
    rebounds: float
    assists: float
    worth: float  # points of margin lost if this player alone is out
    total_worth: float  # the same for the game's total
    chance: float  # of playing the next game, which the pairs already count
    missed: int  # the team's latest games missed in a row
    share: float = 0.0  # of a game, lately, when playing
    bench_worth: float | None = None  # `worth`, if the bench could always take the minutes
    last_played: datetime.date | None = None
    listed_out: bool = False  # by the host, in which case `chance` is 0
    unlisted_chance: float = 0.0  # what it would be off the list
