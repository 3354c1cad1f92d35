"""Take the forecasts from another Tipoff, which has done the modeling."""

import gzip
from pathlib import Path

from tipoff.errors import TipoffError
from tipoff.forecast.files import bundled_path, published_path, read_dictionary, read_published
from tipoff.forecast.forecast import Forecast
from tipoff.home import replacing
from tipoff.leagues import LEAGUES
from tipoff.nba.in_game.published import InGameCharts
from tipoff.scraper.download import Downloader, Stamp
from tipoff.soccer.published import SoccerForecast

LARGEST_BYTES = 50_000_000  # packed or unpacked; a college dictionary unpacks to about 5 MB
OTHER_SHAPES: dict[str, type] = {"live": InGameCharts, "soccer": SoccerForecast}


class Follower:
    def __init__(self, home: Path, url: str) -> None:
        self.home = home
        self.leader = Downloader(f"{url.rstrip('/')}/api/v1/forecasts", largest=LARGEST_BYTES)
        self.stamps: dict[str, Stamp] = {}

    def take(self, name: str) -> None:
        """Publish the leader's file here if it has changed, and only if it is sound."""
        path = published_path(self.home, name)
        found = self.leader.fetch(path.name, self.stamps.get(name))
        if not found:
            raise TipoffError(f"{self.leader.base} has no {path.name}. Is that a Tipoff server, version 0.2 or later?")
        # A leader that has lost its disk serves the bundled file for a while, which is no reason to go back to it.
        if found.body is not None and found.body not in map(bytes_of, (path, bundled_path(name))):
            with replacing(path) as scratch:
                scratch.write_bytes(found.body)
                try:
                    check(scratch, name)
                except Exception as error:  # it comes from outside, and may be anything
                    raise TipoffError(f"The leader's {path.name} cannot be used: {error}") from error
        self.stamps[name] = found.stamp


def bytes_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def check(path: Path, name: str) -> None:
    with gzip.open(path) as unpacked:
        if len(unpacked.read(LARGEST_BYTES + 1)) > LARGEST_BYTES:
            raise TipoffError(f"It unpacks to over {LARGEST_BYTES // 10**6} MB.")
    if name not in LEAGUES:
        read_published(path, OTHER_SHAPES[name])
    elif (league := Forecast(read_dictionary(path)).league.code) != name:
        raise TipoffError(f"It holds the {league} forecast.")
