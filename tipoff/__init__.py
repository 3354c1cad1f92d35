"""Basketball forecasts from box scores: `tipoff.load("mbb").matchup("Duke", "UNC")`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from tipoff.errors import TipoffError

if TYPE_CHECKING:
    from tipoff.forecast.forecast import Forecast

__version__ = "0.2.0"
__all__ = ["TipoffError", "load"]


def load(league: str = "mbb", home: str | Path | None = None) -> Forecast:
    """The league's forecast: the one published under `home` if there is one, else the bundled one."""
    # Imported here so that `tipoff --help` does not wait for numpy.
    from tipoff.forecast.files import forecast_path, read_dictionary
    from tipoff.forecast.forecast import Forecast
    from tipoff.forecast.out_list import with_out_list
    from tipoff.home import find_home
    from tipoff.leagues import find_league

    home = find_home(home)
    return with_out_list(Forecast(read_dictionary(forecast_path(home, find_league(league).code))), home)
