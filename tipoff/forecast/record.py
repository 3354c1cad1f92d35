"""The track record that a dictionary carries."""

import datetime
from typing import Literal

from msgspec import Struct

Measure = Literal["mae", "total_mae", "brier"]
Staking = Literal["flat", "kelly"]
MEASURE_LABELS = {"mae": "Margin error", "total_mae": "Total error", "brier": "Brier score"}
LINE = "Betting line"


class Estimate(Struct, frozen=True):
    """A mean with its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def sign(self) -> int:
        """1 or -1 when the whole interval is on that side of zero, else 0."""
        return (self.low > 0) - (self.high < 0)


class Accuracy(Struct, frozen=True, kw_only=True):
    """A measure is None where the forecaster does not give what it needs."""

    games: int
    mae: float | None = None
    rmse: float | None = None
    winners: float | None = None  # the share picked; an even forecast counts half
    brier: float | None = None
    log_loss: float | None = None
    total_mae: float | None = None


class Slice(Struct, frozen=True):
    """Accuracy in one season, or in one kind of game."""

    label: str
    accuracy: Accuracy


class Decile(Struct, frozen=True):
    """The events that were given a chance in one band of the scale, usually a tenth."""

    games: int
    forecast: float
    happened: float


class Comparison(Struct, frozen=True):
    """Tipoff and another forecaster on the same games."""

    source: str
    scope: str  # All games, Regular season, Postseason or Playoffs
    seasons: list[int]
    measure: Measure  # the one that the source is judged by; lower is better
    ours: Accuracy
    theirs: Accuracy
    gap: Estimate  # ours less theirs, game by game

    @property
    def scores(self) -> tuple[float, float]:
        return getattr(self.ours, self.measure), getattr(self.theirs, self.measure)

    @property
    def verdict(self) -> str:
        return ("Tipoff is better", "Too close to call", "Tipoff is worse")[self.gap.sign + 1]


class Betting(Struct, frozen=True, kw_only=True):
    """What one way of staking would have made in one market."""

    market: str
    staking: Staking
    bets: int
    wins: int
    pushes: int
    staked: float  # in units: a flat bet is one, and the starting bankroll a hundred
    profit: float
    roi: Estimate  # profit per unit staked
    bankroll: list[tuple[datetime.date, float]]  # at the end of some of the days, thinned for a chart

    @property
    def label(self) -> str:
        return f"{self.market}, {'Kelly' if self.staking == 'kelly' else 'flat'}"

    @property
    def verdict(self) -> str:
        verdicts = "A loss beyond chance", "The edge cannot be told from zero", "A profit beyond chance"
        return verdicts[self.roi.sign + 1]


class Summary(Struct, frozen=True, kw_only=True):
    """How a set of forecasts did."""

    first_day: datetime.date
    last_day: datetime.date
    overall: Accuracy
    seasons: list[Slice]
    scopes: list[Slice]  # empty when all games are of one kind
    calibration: list[Decile]
    comparisons: list[Comparison]
    betting: list[Betting]
    threshold: float  # the expected profit per unit that a bet had to promise
    covers: list[Decile] = []  # the likelier side of each spread, by the chance shown; pushes are left out
    model: str = "default"


class Graded(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A played game, with the forecast that the ledger held for it, if any."""

    id: int
    date: datetime.date
    home_id: int
    away_id: int
    neutral: bool
    home_score: int
    away_score: int
    as_of: datetime.date | None = None
    margin: float | None = None
    total: float | None = None
    p_home: float | None = None
    home_spread: float | None = None  # the market's
    market_total: float | None = None


class Record(Struct, frozen=True, kw_only=True):
    """The backtests and the graded live forecasts."""

    live: Summary | None = None  # the ledger: forecasts published before tip-off
    recent: list[Graded] = []  # the season's results, the latest first
    backtest: Summary | None = None  # each game forecast the day before
    tournament: Summary | None = None  # the round of 64 on, forecast on Selection Sunday
    days_set_aside: int = 0  # of ledger entries that the host has marked as replays
