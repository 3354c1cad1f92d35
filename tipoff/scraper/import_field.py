"""Putting users' fields in the store: a typed file, or every season of a Kaggle folder."""

import re
from pathlib import Path
from typing import NamedTuple

import msgspec

from tipoff.bracket.field_file import check_shape, read_field, require_college
from tipoff.data.seasons import fragments
from tipoff.data.store import Store
from tipoff.data.tables import TEAMS
from tipoff.errors import TipoffError
from tipoff.forecast.field import Entrant, Field
from tipoff.forecast.files import forecast_path, read_dictionary
from tipoff.kaggle.folder import KaggleLeague
from tipoff.names import TeamNames

KAGGLE_REGIONS = "WXYZ"


class NamedTeam(NamedTuple):
    id: int
    name: str
    mascot: str
    short_name: str
    abbreviation: str


class ImportedFields(NamedTuple):
    seasons: list[int]
    skipped: list[int]  # seasons not in the store, whose teams could not all be matched


def stored_field(store: Store, season: int) -> Field | None:
    note = store.note(f"fields/{season}")
    try:
        return msgspec.convert(note, Field) if note else None
    except msgspec.ValidationError as error:
        raise TipoffError(f"The stored {season} field is damaged ({error}). Import it again.") from error


def import_field(store: Store, path: Path, season: int) -> Field:
    require_college(store.league)
    names = _names(store, [season] if season in _listed_seasons(store) else None)
    field = read_field(path, names.resolve, store.league, season)
    store.write_note(f"fields/{season}", msgspec.to_builtins(field))
    return field


def import_kaggle_fields(store: Store, folder: Path) -> ImportedFields:
    kaggle = KaggleLeague(folder, store.league)
    stored = _listed_seasons(store)
    any_season = _names(store, None)
    regions = _kaggle_regions(kaggle)
    fields, skipped = {}, []
    for season, seeds in sorted(kaggle.seeds.items()):
        try:
            ids = kaggle.match(seeds, _names(store, [season]) if season in stored else any_season)
        except TipoffError:
            if season in stored or season == max(kaggle.seeds):
                raise
            skipped.append(season)  # a school may have left Division I since
            continue
        names = regions[season]
        entrants = [Entrant(names[seed[0]], int(seed[1:3]), ids[team]) for team, seed in seeds.items()]
        fields[season] = Field(regions=list(names.values()), entrants=entrants)
        check_shape(fields[season], f"Kaggle's {season} field", store.league, season)
    with store.transaction():
        for season, field in fields.items():
            store.write_note(f"fields/{season}", msgspec.to_builtins(field))
    return ImportedFields(list(fields), skipped)


def _kaggle_regions(kaggle: KaggleLeague) -> dict[int, dict[str, str]]:
    """Season -> region letter -> name. Kaggle letters the regions so that W meets X, and Y meets Z."""
    regions = {season: {letter: f"Region {letter}" for letter in KAGGLE_REGIONS} for season in kaggle.seeds}
    if kaggle.has("Seasons"):
        sheet = kaggle.sheet("Seasons", "Season")
        columns = [sheet.texts(f"Region{letter}", blank=True) for letter in KAGGLE_REGIONS]
        for season, *names in zip(sheet.integers("Season"), *columns, strict=True):
            if len(set(names) - {""}) == len(KAGGLE_REGIONS):
                # Kaggle writes Fort Worth 1 as FortWorth1.
                spaced = (re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", name) for name in names)
                regions[season] = dict(zip(KAGGLE_REGIONS, spaced, strict=True))
    return regions


def _listed_seasons(store: Store) -> set[int]:
    return set(store.seasons(TEAMS)) - fragments(store)


def _names(store: Store, seasons: list[int] | None) -> TeamNames:
    """The members in those seasons, or in any, by their latest names. An empty store falls back on the forecast's."""
    teams = store.read(TEAMS, seasons)
    members = teams[teams["member"]].drop_duplicates("team_id", keep="last")
    if members.empty:
        return TeamNames(read_dictionary(forecast_path(store.home, store.league)).teams)
    columns = (members[name].tolist() for name in ("team_id", *NamedTeam._fields[1:]))
    return TeamNames(list(map(NamedTeam, *columns)))
