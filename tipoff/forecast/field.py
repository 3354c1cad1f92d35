"""A tournament field: who is seeded where, and which games have been played."""

from collections.abc import Collection
from typing import Literal

from msgspec import Struct

REGIONS = 4
SEEDS = 16

# League -> first season of a format -> the seed of each slot that an opening-round game feeds.
FIRST_FOUR = (11, 11, 16, 16)
OPENING_TWELVE = (11, 11, 12, 12, 12, 12, 15, 15, 16, 16, 16, 16)
FORMATS: dict[str, dict[int, tuple[int, ...]]] = {
    "mbb": {0: (), 2001: (16,), 2011: FIRST_FOUR, 2027: OPENING_TWELVE},
    "wbb": {0: (), 2022: FIRST_FOUR, 2027: OPENING_TWELVE},
}

Source = Literal["imported", "bundled", "schedule", "projected"]


class Entrant(Struct, frozen=True, omit_defaults=True):
    region: str
    seed: int
    team_id: int
    guessed: bool = False  # stands in a slot of the real bracket that the schedule has not settled


class Outcome(Struct, frozen=True):
    """A played game. A walkover has no scores."""

    winner_id: int
    loser_id: int
    winner_score: int | None = None
    loser_score: int | None = None


class Field(Struct, frozen=True, kw_only=True):
    """Two entrants with one region and seed play an opening-round game."""

    regions: list[str]  # the first two meet in one semifinal
    entrants: list[Entrant]
    source: Source = "imported"
    regions_guessed: bool = False  # the schedule has not settled which games share a region
    semifinals_guessed: bool = False
    results: list[Outcome] = []
    notes: list[str] = []  # anything else that a reader should know of it


def opening_seeds(league: str, season: int) -> tuple[int, ...]:
    formats = FORMATS[league]
    return formats[max(first for first in formats if first <= season)]


def field_size(league: str, season: int) -> int:
    return REGIONS * SEEDS + len(opening_seeds(league, season))


def regions_meeting(regions: list[str], pair: Collection[str | None]) -> list[str]:
    """The regions in bracket order, with the two in `pair` sharing a semifinal. The first stays first."""
    return sorted(regions, key=lambda region: (region in pair) != (regions[0] in pair))


def pairings(regions: list[str]) -> list[list[str]]:
    """Each way of pairing the regions in the semifinals, the given one first."""
    return [regions_meeting(regions, (regions[0], other)) for other in regions[1:]]


def seed_order(seeds: int = SEEDS) -> list[int]:
    """A region from top to bottom, as brackets are printed."""
    printed = [1, 16, 8, 9, 5, 12, 4, 13, 6, 11, 3, 14, 7, 10, 2, 15]
    while len(printed) > seeds:
        printed = list(map(min, printed[::2], printed[1::2]))
    return printed
