"""The season outlook as the dictionary holds it: what came of simulating the rest of the season."""

import datetime
import re
from itertools import accumulate

from msgspec import Struct

from tipoff.forecast.record import Decile

PLAYOFF_TEAMS = 8  # in each of the NBA's conferences
FIRST_PLAY_IN_SEASON = 2021
LAST_PLAY_IN_PLACE = 10


def direct_places(season: int) -> int:
    """How many of an NBA conference's teams reach the playoffs without the play-in."""
    return 6 if season >= FIRST_PLAY_IN_SEASON else PLAYOFF_TEAMS


def conference_slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")


def conference_path(league_code: str, name: str) -> str:
    return f"/{league_code}/conferences/{conference_slug(name)}"


class Resume(Struct, frozen=True):
    """What a team has done so far against Division I, as the committee would read it."""

    wins_above_bubble: float  # its wins less those that a bubble team would expect from the same games
    strength_of_record: int  # rank by how unlikely a top-25 team would be to match its record
    quadrants: list[tuple[int, int]]  # wins and losses in quadrants 1 to 4, by Tipoff's ranks


class Chances(Struct, frozen=True, array_like=True):
    """The chance of each whole number from `first` on."""

    first: int
    chances: list[float]

    @property
    def mean(self) -> float:
        return sum(value * chance for value, chance in enumerate(self.chances, self.first))

    @property
    def likely_range(self) -> tuple[int, int]:
        return self.quantile(0.1), self.quantile(0.9)

    def quantile(self, share: float) -> int:
        """The least number that has this share of all the chances at or below it."""
        needed = share * sum(self.chances)
        return self.first + sum(below < needed for below in accumulate(self.chances))

    def by_value(self) -> dict[int, float]:
        return dict(enumerate(self.chances, self.first))


class TeamOutlook(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: int
    record: tuple[int, int]  # so far; in the NBA, in the regular season
    wins: float  # every game so far, and the rest of the regular season
    losses: float
    wins_range: tuple[int, int]  # four seasons in five end within these
    wins_sd: float
    win_totals: Chances
    conference_record: tuple[int, int]  # so far, in the regular season
    conference_wins: float
    conference_losses: float
    conference_wins_range: tuple[int, int]
    places: Chances  # in the conference's final standings
    p_conference: float  # of finishing first, with a tie split evenly
    p_conference_share: float  # of finishing first or tied for it
    p_automatic: float  # in the NBA, of a playoff place without the play-in
    p_bid: float  # in the NBA, of the playoffs
    p_play_in: float = 0.0
    seeds: Chances  # these add up to `p_bid`
    odds: list[float]  # of winning each round
    eligible: bool = True
    resume: Resume | None = None
    bid_history: list[float] = []  # `p_bid` on each of the outlook's `history_days`


class Stakes(Struct, frozen=True, array_like=True):
    """Each side's chance of a bid (in the NBA, of the playoffs) after a game."""

    home_with_win: float
    home_with_loss: float
    away_with_win: float
    away_with_loss: float

    @property
    def swing(self) -> float:
        """The chance of a bid that rides on the game, for both teams together."""
        return self.home_with_win - self.home_with_loss + self.away_with_win - self.away_with_loss


class Projection(Struct, frozen=True):
    """What the committee is expected to make of the teams, by id."""

    champions: list[int]  # each conference's likeliest
    selection: list[int]  # every team, by its claim to an at-large bid
    seeding: list[int]  # and to a good seed


class Reliability(Struct, frozen=True, kw_only=True):
    """One kind of chance against what happened."""

    brier: float
    bands: list[Decile]


class Calibration(Struct, frozen=True, kw_only=True):
    """Past seasons' outlooks, each replayed from the same days of the year."""

    seasons: list[int]
    days: list[str]
    last_day: datetime.date  # when the last of these seasons was decided
    p_bid: Reliability
    p_conference: Reliability
    p_automatic: Reliability


class Outlook(Struct, frozen=True, kw_only=True):
    simulations: int
    teams: list[TeamOutlook]  # in the dictionary's order
    stakes: dict[int, Stakes]  # by game id
    projection: Projection | None = None  # None in the NBA
    history_days: list[datetime.date] = []
    calibration: Calibration | None = None
