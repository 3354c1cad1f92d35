"""A tournament field: who is seeded where, and which games have been played."""

from msgspec import Struct


class Entrant(Struct, frozen=True):
    region: str
    seed: int
    team_id: int


class Field(Struct, frozen=True, kw_only=True):
    """Two entrants with one region and seed play an opening-round game."""

    regions: list[str]  # the first two meet in one semifinal
    entrants: list[Entrant]
