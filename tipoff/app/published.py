"""The published files that the server answers from, each replaced whole when a new one appears."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

from flask import current_app
from werkzeug.exceptions import NotFound

from tipoff.errors import TipoffError
from tipoff.forecast.files import bundled_path, forecast_path, read_dictionary
from tipoff.forecast.forecast import Forecast

CHECK_SECONDS = 1.0
log = logging.getLogger("tipoff")
Loaded = TypeVar("Loaded")
Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass
class Held:
    content: Any = None
    stamp: object = None
    next_check: float = 0.0
    problem: str | None = None  # why the newest file is not the one being served


class Shelf:
    def __init__(self, home: Path, field: Path | None = None) -> None:
        self.home = home
        self.field = field
        self.held: dict[str, Held] = {}

    def get(self, name: str, load: Callable[[Path], Loaded]) -> Loaded:
        held = self.held.get(name) or self.held.setdefault(name, Held())
        if held.content is None or time.monotonic() >= held.next_check:
            held.next_check = time.monotonic() + CHECK_SECONDS
            self._refresh(name, held, load)
        if held.content is None:
            raise NotFound(f"No {name} forecast has been published on this server yet.")
        return held.content

    def forecast(self, league: str) -> Forecast:
        return self.get(league, self._load_forecast)

    def _load_forecast(self, path: Path) -> Forecast:
        return Forecast(read_dictionary(path))

    def _refresh(self, name: str, held: Held, load: Callable[[Path], Any]) -> None:
        path = forecast_path(self.home, name)
        try:
            status = path.stat()
            stamp = (path, status.st_ino, status.st_mtime_ns, status.st_size)
            if stamp != held.stamp:
                held.content, held.problem = load(path), None
                held.stamp = stamp
        except FileNotFoundError:
            return
        except (TipoffError, OSError) as error:
            log.warning("Keeping the previous %s forecast: %s", name, error)
            held.stamp, held.problem = stamp, "The newest file could not be read."
            if held.content is None and path != bundled_path(name) and bundled_path(name).exists():
                held.content = load(bundled_path(name))


def shelf() -> Shelf:
    return current_app.extensions["shelf"]


def current_forecast(league: str) -> Forecast:
    return shelf().forecast(league)


def current(name: str, load: Callable[[Path], Loaded]) -> Loaded:
    """`load` of the published (else bundled) file `name`. It runs again only when the file changes."""
    return shelf().get(name, load)


def per_forecast(function: Function, size: int = 512) -> Function:
    """Remember `function(forecast, *hashable)` for as long as that forecast is the one being served."""
    slot = f"_remembered_{function.__module__}.{function.__qualname__}"

    @wraps(function)
    def remembered(forecast: Any, *arguments: Any) -> Any:
        cached = forecast.__dict__.get(slot)
        if cached is None:
            cached = forecast.__dict__[slot] = lru_cache(size)(lambda *rest: function(forecast, *rest))
        return cached(*arguments)

    return cast(Function, remembered)
