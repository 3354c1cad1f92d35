"""Basketball forecasts from box scores."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathlib import Path

    from tipoff.notebook.forecast import NotebookForecast
    from tipoff.notebook.history import StoredSeasons

__version__ = "0.2.0"
__all__ = ["history", "load"]


def load(league: str = "mbb", home: str | Path | None = None) -> NotebookForecast:
    """The league's published forecast, or the bundled one if none has been published."""
    # Imported here so that `tipoff --help` does not wait for numpy.
    from tipoff.forecast.files import forecast_path, read_dictionary
    from tipoff.forecast.forecast import Forecast
    from tipoff.forecast.out_list import with_out_list
    from tipoff.home import find_home
    from tipoff.leagues import find_league
    from tipoff.notebook.forecast import NotebookForecast

    home = find_home(home)
    published = Forecast(read_dictionary(forecast_path(home, find_league(league).code)))
    return NotebookForecast(with_out_list(published, home).dictionary)


def history(league: str = "mbb", home: str | Path | None = None) -> StoredSeasons:
    """The league's stored seasons: games, box scores, features, and backtests of your own model."""
    from tipoff.data.store import Store
    from tipoff.home import find_home
    from tipoff.leagues import find_league
    from tipoff.notebook.history import StoredSeasons

    return StoredSeasons(Store(find_home(home), find_league(league).code))
