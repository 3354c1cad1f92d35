"""The published soccer file: all that passes from the soccer jobs to the site."""

import datetime
from pathlib import Path

from msgspec import Struct

from tipoff.forecast.files import read_published
from tipoff.forecast.format import FORMAT
from tipoff.forecast.record import Betting, Decile, Estimate

NAME = "soccer"
OUTCOMES = ["home", "draw", "away"]
ODDS_SOURCES = {"pinnacle": "Pinnacle", "average": "Market average"}
MIN_CHANCE = 0.8  # the published rule
MIN_EDGE = 0.02  # expected profit on a stake of one


class Match(Struct, frozen=True, kw_only=True):
    """A forecast. Each triple is home, draw, away."""

    date: datetime.date
    country: str
    league: str
    home: str
    away: str
    chances: tuple[float, float, float]
    odds: tuple[float, float, float]  # decimal opening odds
    odds_source: str  # pinnacle or average
    bet: str | None  # the outcome with the most edge, if that is above MIN_EDGE
    edge: float  # the best expected profit on a stake of one
    score: tuple[int, int] | None


class LogLoss(Struct, frozen=True):
    label: str
    matches: int
    tipoff: float
    opening: float
    closing: float | None  # with the opening odds standing in for any match that has none


class Strategy(Struct, frozen=True, kw_only=True):
    rule: str
    result: Betting | None  # at the opening odds; None if the rule found no bet
    closing_value: Estimate | None = None  # expected profit a bet, if the closing odds were the truth
    at_close: Estimate | None = None  # the return on a unit bet of each, had it been placed at the closing odds


class Report(Struct, frozen=True, kw_only=True):
    """How a set of forecasts did."""

    first_day: datetime.date
    last_day: datetime.date
    odds_sources: dict[str, int]  # matches by the source of their opening odds
    overall: LogLoss
    gap: Estimate  # Tipoff's log loss less the opening odds', match by match
    countries: list[LogLoss]
    calibration: list[Decile]  # over all three outcomes
    strategies: list[Strategy]

    @property
    def verdict(self) -> str:
        verdicts = "Form improved on", "The forecasts cannot be told from", "The forecasts did worse than"
        return f"{verdicts[self.gap.sign + 1]} the opening odds."

    @property
    def profit_verdict(self) -> str:
        results = [strategy.result for strategy in self.strategies if strategy.result]
        if not results:
            return "No profit: no rule found a bet."
        if all(result.profit <= 0 for result in results):
            return "No profit: every rule that bet lost money."
        if all(result.roi.sign < 1 for result in results):
            return "No profit that can be told from luck."
        later = [strategy.at_close for strategy in self.strategies if strategy.at_close]
        if later and all(roi.sign < 1 for roi in later):
            return "A paper profit at the opening odds, but no clear profit at the closing odds."
        return "A paper profit at the opening odds."


class SoccerForecast(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    as_of: datetime.date | None = None  # the last result that `update` saw; None if it has never run
    upcoming: list[Match] = []
    recent: list[Match] = []
    record: Report | None = None  # forecasts published before their results were stored
    backtest: Report | None = None


def read_soccer(path: Path) -> SoccerForecast:
    return read_published(path, SoccerForecast)


def league_name(country: str, league: str = "") -> str:
    return " · ".join(filter(None, (country, league))).replace("-", " ").title()
