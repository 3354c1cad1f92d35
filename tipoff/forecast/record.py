"""The track record that a dictionary carries."""

from msgspec import Struct


class Record(Struct, frozen=True, kw_only=True):
    """The backtest and the graded live forecasts."""
