"""The published files that the server answers from, each replaced whole when a new one appears."""

import gc
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from flask import current_app
from werkzeug.exceptions import NotFound

from tipoff.app.pausing import let_others_go
from tipoff.app.server import REQUEST_SECONDS
from tipoff.bracket.field_file import with_field_file
from tipoff.bracket.semifinals import with_semifinals
from tipoff.errors import TipoffError
from tipoff.forecast.files import bundled_path, forecast_path, read_dictionary
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Game, Pairs
from tipoff.forecast.out_list import out_list_path, with_out_list
from tipoff.forecast.record import Graded
from tipoff.forecast.remembered import forget

CHECK_SECONDS = 1.0
log = logging.getLogger("tipoff")
Loaded = TypeVar("Loaded")


@dataclass
class Held:
    content: Any = None
    stamp: object = None  # of the file last tried
    next_check: float = 0.0
    unreadable: bool = False  # that file is not the one being served


def share_equal_numbers(pairs: Pairs) -> None:
    """A league's 200,000 numbers have a few thousand values, so this saves 5 MB of each worker's memory."""
    first: dict[float, float] = {}
    for numbers in (pairs.margin, pairs.total, pairs.margin_sd):
        numbers[:] = map(first.setdefault, numbers, numbers)


@dataclass
class Shelf:
    home: Path
    fields: dict[str, Path]  # by league, as `semifinals` is
    semifinals: dict[str, str]
    with_own: Callable[[Forecast], Forecast]
    held: dict[str, Held] = field(default_factory=dict)
    unread_out_lists: set[str] = field(default_factory=set)
    replaced_at: WeakKeyDictionary[Forecast, float] = field(default_factory=WeakKeyDictionary)  # until each is freed

    def get(self, name: str, load: Callable[[Path], Loaded]) -> Loaded:
        held = self.held.get(name) or self.held.setdefault(name, Held())
        if held.content is None or time.monotonic() >= held.next_check:
            held.next_check = time.monotonic() + CHECK_SECONDS
            self._refresh(name, held, load)
        if held.content is None:
            unreadable = "or a file that goes with it cannot be read. The server's log says why."
            cause = unreadable if held.unreadable else "has not been published on this server."
            raise NotFound(f"The {name} forecast {cause}")
        return held.content

    def forecast(self, league: str) -> Forecast:
        return self.get(league, self._load_forecast)

    def _load_forecast(self, path: Path) -> Forecast:
        dictionary = read_dictionary(path)
        self._serve_others(dictionary.league)
        forecast = Forecast(dictionary)
        if path.name != bundled_path(forecast.league.code).name:
            raise TipoffError(f"{path} holds the {forecast.league.code} forecast.")
        games: list[Game | Graded] = [*dictionary.games, *dictionary.record.recent]
        named = {team for game in games for team in (game.home_id, game.away_id)}
        named.update(entrant.team_id for entrant in (dictionary.field.entrants if dictionary.field else ()))
        if strangers := named - {team.id for team in forecast.teams}:
            raise TipoffError(f"{path} refers to team {min(strangers)}, which it does not rate.")
        forecast = with_field_file(self._with_out_list(forecast), self.fields.get(forecast.league.code))
        try:
            forecast = with_semifinals(forecast, self.semifinals.get(forecast.league.code))
        except TipoffError as error:  # a pairing set before the regions were named must not hold back the real field
            log.warning("Not using --semifinals: %s", error)
        forecast = self.with_own(forecast)
        self._serve_others(dictionary.league)
        share_equal_numbers(forecast.dictionary.pairs)
        return forecast

    def _make_room(self) -> None:
        """For a moment there will be two of one forecast."""
        for held in list(self.held.values()):
            forget(held.content)
        if any(time.monotonic() - moment > REQUEST_SECONDS for moment in self.replaced_at.values()):
            gc.unfreeze()  # no request still has it, so a cycle that `keep_warm` froze does
        gc.collect()  # a drawn page's macros hold its forecast in cycles

    def _serve_others(self, name: str) -> None:
        """Between the steps of a swap, waiting requests are answered from the old file."""
        if (held := self.held.get(name)) and held.content is not None:
            held.next_check = time.monotonic() + CHECK_SECONDS
            let_others_go()

    def _with_out_list(self, forecast: Forecast) -> Forecast:
        """A slip in the host's list must not take the site down, or hold back its updates."""
        self.unread_out_lists.discard(forecast.league.code)
        try:
            return with_out_list(forecast, self.home)
        except TipoffError as error:
            log.warning("Not using the list of who is out: %s", error)
            self.unread_out_lists.add(forecast.league.code)
            return forecast

    def notice(self, forecast: Forecast | None) -> str | None:
        if forecast and forecast.league.code in self.unread_out_lists:
            return "This site’s list of who is out cannot be read, so these forecasts leave it aside."
        return None

    def _refresh(self, name: str, held: Held, load: Callable[[Path], Any]) -> None:
        try:
            path = forecast_path(self.home, name)
            status = path.stat()
        except OSError:
            return
        out_list = out_list_path(self.home, name)
        stamp = (path, status.st_ino, status.st_mtime_ns, status.st_size, out_list.exists() and out_list.read_bytes())
        if stamp == held.stamp:
            return
        old = held.content
        if old is not None:
            self._make_room()
            self._serve_others(name)
        try:
            held.content, held.unreadable = load(path), False
            if isinstance(old, Forecast):
                forget(old)
                self.replaced_at[old] = time.monotonic()
        except Exception as error:  # whatever is wrong with a new file, the old one is still good
            log.warning("Not using the new %s forecast: %s", name, error)
            held.unreadable = True
            if held.content is None and path != bundled_path(name) and bundled_path(name).exists():
                with suppress(TipoffError):  # as when the fault is in a field file, which fails with either
                    held.content = load(bundled_path(name))
        held.stamp = stamp


def shelf() -> Shelf:
    return current_app.extensions["shelf"]


def current_forecast(league: str) -> Forecast:
    return shelf().forecast(league)


def current(name: str, load: Callable[[Path], Loaded]) -> Loaded:
    """`load` of the published (else bundled) file `name`. It runs again only when the file changes."""
    return shelf().get(name, load)
