"""The stored seasons in order, each starting from the one before, with the finished ones cached."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tipoff.data.seasons import fragments
from tipoff.data.store import Store
from tipoff.leagues import selection_sunday
from tipoff.model import cache
from tipoff.model.columns import matrix, named
from tipoff.model.pairings import Pairings
from tipoff.model.season import Arrays, Season, read_season
from tipoff.model.settings import Settings
from tipoff.model.timeline import replay

BARELY_RATED = 0.9  # the share of a rating that is still its pre-season value


@dataclass(frozen=True)
class PastSeason:
    played: Pairings  # each game as seen on its morning
    frozen: Pairings  # the games after Selection Sunday, as seen on it
    closing: Arrays
    fingerprint: str  # of this season and all before it


def packed(games: Pairings, kind: str) -> cache.Groups:
    """Each side as one matrix, which loads much faster than a hundred columns."""
    sides = {"names": np.array(list(games.a)), "a": matrix(games.a).T.copy(), "b": matrix(games.b).T.copy()}
    return {f"{kind}_sides": sides, f"{kind}_game": games.game}


def unpacked(groups: cache.Groups, kind: str) -> Pairings:
    names, a, b = groups[f"{kind}_sides"].values()
    return Pairings(named(names.tolist(), a.T), named(names.tolist(), b.T), groups[f"{kind}_game"])


class History:
    def __init__(self, store: Store, settings: Settings, cached: bool = True, player_boxes: bool = True) -> None:
        self.store, self.settings, self.cached, self.player_boxes = store, settings, cached, player_boxes
        self.whole_seasons = sorted(set(store.seasons()) - fragments(store))
        self.seasons: dict[int, PastSeason] = {}

    def before(self, year: int) -> list[PastSeason]:
        """Every stored season before `year` that has games between members."""
        for earlier in self.whole_seasons:
            if max(self.seasons, default=0) < earlier < year:
                season = read_season(self.store, earlier)
                if not self.player_boxes:
                    season = replace(season, player_boxes=season.player_boxes[:0])
                if season.rated.any():
                    self.seasons[earlier] = self._next(season)
        return [past for earlier, past in self.seasons.items() if earlier < year]

    def _next(self, season: Season) -> PastSeason:
        last = self.seasons[max(self.seasons)] if self.seasons else None
        tables = season.teams, season.games, season.team_boxes, season.player_boxes
        fingerprint = cache.fingerprint(last and last.fingerprint, self.settings, *tables)
        path = self.store.home / "cache" / self.store.league / f"{season.year}.npz"
        if self.cached and (groups := cache.load(path, fingerprint)):
            played, frozen = (unpacked(groups, kind) for kind in ("played", "frozen"))
            return PastSeason(played, frozen, groups["closing"], fingerprint)

        timeline = replay(season, last.closing if last else {}, self.settings)
        monday = pd.Timestamp(selection_sunday(season.year)) + pd.Timedelta(days=1)
        frozen = timeline.pairings(season.games, season.steps_before(pd.Series(monday, season.games.index)))
        frozen = frozen.take((season.games["date"] >= monday).to_numpy()[season.rated])
        past = PastSeason(timeline.played(), frozen, timeline.closing, fingerprint)
        if self.cached:
            groups = packed(past.played, "played") | packed(past.frozen, "frozen")
            cache.save(path, fingerprint, groups | {"closing": past.closing})
        return past


def training_games(seasons: list[Pairings]) -> Pairings:
    """The first stored season has no pre-season ratings, so it teaches only while there is little else."""
    parts = [games for games in seasons if len(games)] or seasons
    games = Pairings.join(parts)
    later = np.arange(len(games)) >= len(parts[0])
    if later.sum() >= len(parts[0]) / 2:
        return games.take(later)
    # Even then, its opening games were seen before the league had a scoring level or its teams a rating.
    return games.take(later | (np.maximum(games.a["unproven"], games.b["unproven"]) < BARELY_RATED))
