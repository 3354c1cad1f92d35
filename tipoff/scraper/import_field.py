"""Putting users' fields in the store: a typed file, or every season of a Kaggle folder."""

import re
from pathlib import Path
from typing import NamedTuple

import msgspec

from tipoff.bracket.field_file import check_shape, paired_as, read_field, require_college
from tipoff.bracket.semifinals import pairing_words
from tipoff.data.seasons import fragments
from tipoff.data.store import Store
from tipoff.data.tables import TEAMS
from tipoff.errors import TipoffError
from tipoff.forecast.field import Entrant, Field, field_size
from tipoff.forecast.files import bundled_path, forecast_path, read_dictionary, read_published
from tipoff.kaggle.folder import KaggleLeague
from tipoff.leagues import FIRST_SEASON, selection_sunday
from tipoff.names import TeamNames

KAGGLE_REGIONS = "WXYZ"


class NamedTeam(NamedTuple):
    id: int
    name: str
    mascot: str
    short_name: str
    abbreviation: str


class SeasonField(msgspec.Struct):
    """All of a dictionary that need be read for its field."""

    season: int
    field: Field | None


class ImportedFields(NamedTuple):
    seasons: list[int]
    skipped: list[int]  # seasons not in the store, whose teams could not all be matched


def stored_field(store: Store, season: int) -> Field | None:
    note = store.note(f"fields/{season}")
    try:
        return msgspec.convert(note, Field) if note else None
    except msgspec.ValidationError as error:
        raise TipoffError(f"The stored {season} field is damaged ({error}). Import it again.") from error


def bundled_field(league: str, season: int) -> Field | None:
    """The real field that comes with Tipoff, if it is that season's."""
    path = bundled_path(league)
    bundled = read_published(path, SeasonField) if path.exists() else None
    if bundled and bundled.season == season and bundled.field and bundled.field.source in ("imported", "bundled"):
        return msgspec.structs.replace(bundled.field, source="bundled", results=[], notes=[])
    return None


def import_field(store: Store, path: Path, season: int | None = None) -> list[str]:
    """Store a field file as that season's, by default the latest with room for it. Returns what to tell the user."""
    require_college(store.league)
    year = season or _latest_season(store)
    names = _names(store, [year] if year in _listed_seasons(store) else None)
    field, columns_read = read_field(path, names.resolve, store.league, year)
    if season is None and len(field.entrants) > field_size(store.league, year):
        year += 1
    if len(field.entrants) > field_size(store.league, year):
        raise TipoffError(
            f"{path.name} has {len(field.entrants)} teams, and the {year} tournament has only "
            f"{field_size(store.league, year)}. Give the field's season with --season."
        )
    field = paired_as(field, bundled_field(store.league, year))
    before = store.note(f"fields/{year}").get("entrants", [])
    note = msgspec.to_builtins(msgspec.structs.replace(field, notes=[]))
    changed = sum(entrant not in note["entrants"] for entrant in before)
    store.write_note(f"fields/{year}", note)
    day = selection_sunday(year)
    notes = [
        columns_read,
        f"Stored the {year} field of {len(field.entrants)} teams, changing {changed} that were stored. Publish again "
        f"to use it. It counts from {day:%B} {day.day} while real games agree with it; --remove-field takes it out.",
        *field.notes,
    ]
    if field.semifinals_guessed:
        assumed = pairing_words(field.regions)
        notes.append(f"Until the schedule says which regions meet, Tipoff assumes the order of the rows: {assumed}.")
    return notes


def remove_stored_field(store: Store, season: int | None = None) -> str:
    """Take out that season's imported field, by default the latest. Returns what to tell the user."""
    require_college(store.league)
    seasons = [season] if season else range(_latest_season(store) + 1, FIRST_SEASON - 1, -1)
    year = next((year for year in seasons if store.note(f"fields/{year}")), None)
    if year is None:
        raise TipoffError(f"The {store.league} store has no imported field{f' for {season}' if season else ''}.")
    store.write_note(f"fields/{year}", {})
    return f"Removed the imported {year} field. Publish again to do without it."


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


def _latest_season(store: Store) -> int:
    stored = store.seasons()
    return stored[-1] if stored else read_published(forecast_path(store.home, store.league), SeasonField).season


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
