"""The stored seasons in order, each starting from the one before, and the model that each is forecast by."""

import datetime
from collections.abc import Iterator
from dataclasses import replace

import msgspec
import numpy as np

from tipoff.data.seasons import fragments
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, PLAYER_BOXES, TEAM_BOXES, TEAMS
from tipoff.model import cache
from tipoff.model.columns import named
from tipoff.model.fitting import fit_network, fit_stacks
from tipoff.model.forecaster import Forecaster
from tipoff.model.pairings import Pairings
from tipoff.model.season import Arrays, read_season
from tipoff.model.settings import Settings, stored_settings
from tipoff.model.timeline import Timeline, replay
from tipoff.model.training import can_train
from tipoff.model.weights import bundled_network


def packed(games: Pairings) -> cache.Groups:
    """Each side as one matrix, which loads much faster than a hundred columns."""
    a, b = (np.array(list(side.values())) for side in (games.a, games.b))
    return {"sides": {"names": np.array(list(games.a)), "a": a, "b": b}, "game": games.game}


class History:
    """Seasons and fits are worked out when first needed, and cached on disk unless an option here is used."""

    def __init__(self, store: Store, settings: Settings | None = None, player_boxes: bool = True) -> None:
        self.store, self.settings, self.player_boxes = store, settings or stored_settings(store), player_boxes
        self.folder = store.home / "cache" / store.league if player_boxes and not settings else None
        self.years = sorted(set(store.seasons()) - fragments(store))
        self._versions = {year: store.version([TEAMS, GAMES, TEAM_BOXES, PLAYER_BOXES], year) for year in self.years}
        self._uncached: dict[int, cache.Groups] = {}

    def before(self, year: int) -> list[int]:
        return [earlier for earlier in self.years if earlier < year]

    def _fingerprint(self, year: int, *more: object) -> str:
        """Of all that the seasons before `year` are made from."""
        return cache.fingerprint(self.settings, [self._versions[earlier] for earlier in self.before(year)], *more)

    def timeline(self, year: int, as_of: datetime.date | None = None) -> Timeline:
        # This may replay every earlier season, so it comes before any table of this one is held.
        last = next(filter(None, map(self.closing, reversed(self.before(year)))), {})
        season = read_season(self.store, year, as_of)
        if not self.player_boxes:
            season = replace(season, player_boxes=season.player_boxes[:0])
        return replay(season, last, self.settings)

    def closing(self, year: int) -> Arrays:
        """The state after the season's last stored game. Empty if it has none between members."""
        return self._season(year, "closing").get("closing", {})

    def _season(self, year: int, *groups: str) -> cache.Groups:
        """Empty for a season with no game between members."""
        path, made_from = self.folder and self.folder / f"{year}.npz", self._fingerprint(year + 1)
        if (found := cache.load(path, made_from, *groups) if path else self._uncached.get(year)) is not None:
            return found
        timeline = self.timeline(year)
        found = packed(timeline.played()) | {"closing": timeline.closing} if timeline.season.rated.any() else {}
        if path:
            cache.save(path, made_from, found)
        else:
            self._uncached[year] = found
        return found

    def played(self, *years: int) -> Iterator[Pairings]:
        """Each of these seasons that has games between members, with every game as seen before its day."""
        for year in years:
            if year in self.years and (found := self._season(year, "sides", "game")):
                names, a, b = found["sides"].values()
                yield Pairings(named(names.tolist(), a.T), named(names.tolist(), b.T), found["game"])

    def fit(self, year: int, network: bool, *current: Pairings) -> Forecaster:
        """On the seasons before `year`, and on any `current` games. Without Keras the network is the bundled one."""

        def seasons() -> Iterator[Pairings]:
            yield from self.played(*self.before(year))
            yield from current

        model = fit_stacks(seasons(), self.settings)
        if network:
            league = self.store.league
            model.network = fit_network(model, seasons(), self.settings) if can_train() else bundled_network(league)
        return model

    def model(self, year: int, network: bool = True) -> Forecaster:
        """What forecasts `year`, on the site and in a backtest alike: it has learned from earlier seasons alone."""
        return self._kept(f"model-{year}{'' if network else '-stack'}", year, network, datetime.date.min, 1)

    def model_with(self, timeline: Timeline, as_of: datetime.date, refit_days: int) -> Forecaster:
        """A model that has learned from the season's own games too, up to at most `refit_days` before `as_of`."""
        return self._kept("model", timeline.season.year, True, as_of, refit_days, timeline.played())

    def _kept(self, name: str, year: int, network: bool, day: datetime.date, days: int, *games: Pairings) -> Forecaster:
        if not self.folder:
            return self.fit(year, network, *games)
        path = self.folder / f"{name}.npz"
        source = network and (can_train() or bundled_network(self.store.league).scaler)
        made_from = self._fingerprint(year, year, source)
        if (kept := cache.load(path, made_from, "fit")) and 0 <= day.toordinal() - kept["fit"]["day"] < days:
            return msgspec.json.decode(kept["fit"]["json"].item(), type=Forecaster)
        model = self.fit(year, network, *games)
        fit = {"day": np.array(day.toordinal()), "json": np.array(msgspec.json.encode(model))}
        cache.save(path, made_from, {"fit": fit})
        return model
