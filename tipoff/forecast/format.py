"""The dictionary: all that passes from the offline jobs to everything a user touches."""

import datetime

from msgspec import Struct

from tipoff.forecast.careers import Careers
from tipoff.forecast.field import Field
from tipoff.forecast.history import RatingHistory
from tipoff.forecast.margins import MarginShape
from tipoff.forecast.players import Player
from tipoff.forecast.record import Record
from tipoff.forecast.season import Outlook

FORMAT = 1


class Result(Struct, frozen=True, array_like=True):
    """A played game from one team's side."""

    date: datetime.date
    opponent_id: int
    opponent: str  # by name too, since opponents outside Division I are not among the teams
    site: str  # home, away or neutral
    scored: int
    allowed: int
    expected: float | None  # the margin that the day before's ratings give; None outside Division I
    rating: float  # after the game


class Team(Struct, frozen=True, kw_only=True):
    id: int
    name: str
    mascot: str
    short_name: str
    abbreviation: str
    color: str  # six hex digits
    conference_id: int | None
    conference: str
    wins: int
    losses: int
    rank: int
    rating: float  # margin against an average team on a neutral floor
    offence: float  # points per 100 possessions against an average team
    defence: float  # the same, allowed
    pace: float  # possessions a game
    home_edge: float  # points of margin gained by playing at home
    lineup: float  # the part of the rating owed to who is expected to play, against who has played
    preseason_rating: float
    # Opponent-adjusted rates between 0 and 1, as (own, allowed), keyed by two_point, three_point, free_throw,
    # three_point_rate, free_throw_rate, turnovers, offensive_rebounds, assists and blocks.
    stats: dict[str, tuple[float, float]]
    rotation: list[Player]  # most minutes first; empty in a season without player lines
    results: list[Result]
    market: float = 0.0  # the part of the rating owed to betting lines, in the market model


class Pairs(Struct, frozen=True):
    """Neutral-floor forecasts for every pair, in `teams` order: (0, 1), (0, 2), ... (1, 2), ..."""

    margin: list[float]
    total: list[float]
    margin_sd: list[float]


class Venue(Struct, frozen=True, kw_only=True):
    home_edge: float  # the league's average; each team carries its own
    home_total: float  # added to the total when the floor is not neutral


class Line(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A betting line. The spread is negative when the home team is favored."""

    home_spread: float | None = None
    total: float | None = None
    home_moneyline: float | None = None
    away_moneyline: float | None = None


class Game(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """An upcoming game between two of the teams."""

    id: int
    date: datetime.date
    home_id: int
    away_id: int
    neutral: bool
    margin_shift: float = 0.0  # rest, travel and occasion, for the home team
    total_shift: float = 0.0
    postseason_shift: float = 0.0  # the part of margin_shift that is owed to the occasion
    market: Line | None = None
    expected_line: Line | None = None  # the line Tipoff expects the market to post
    tip: datetime.datetime | None = None  # with its zone
    tv: str = ""


class Dictionary(Struct, frozen=True, kw_only=True):
    format: int
    league: str
    season: int
    as_of: datetime.date
    teams: list[Team]  # by id
    pairs: Pairs
    total_sd: float
    venue: Venue
    games: list[Game]  # the rest of the known schedule, by day
    field: Field | None
    record: Record
    history: RatingHistory | None = None
    shape: MarginShape = MarginShape()
    model: str = "default"  # or market
    outlook: Outlook | None = None
    chances_from: str | None = None  # names the source when the win chances are not Tipoff's own
    players: Careers | None = None

    def __post_init__(self) -> None:
        count = len(self.teams) * (len(self.teams) - 1) // 2
        if not count == len(self.pairs.margin) == len(self.pairs.total) == len(self.pairs.margin_sd):
            raise ValueError(f"{len(self.teams)} teams need {count} pairs")
