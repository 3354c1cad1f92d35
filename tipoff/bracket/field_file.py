"""Field files: `region,seed,team`, as people type them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from msgspec.structs import replace

from tipoff.bracket.semifinals import pairing_words, with_known_pairing
from tipoff.bracket.tree import with_field
from tipoff.errors import TipoffError
from tipoff.forecast.field import FORMATS, REGIONS, SEEDS, Entrant, Field, field_size
from tipoff.forecast.forecast import Forecast
from tipoff.sheets import Sheet, heading_key, read_sheet
from tipoff.sheets.cells import read_number

COLUMNS = {
    "region": ["regional", "team region", "region name"],
    "seed": ["seeding", "team seed", "seed no", "seed number"],
    "team": ["school", "team name", "team id", "name", "teams", "school name"],
}
SIZES = (64, 68, 76)
MOST_ROWS = 1000
LONGEST_REGION = 40
BEST_OPENING_SEED = 10  # no better seed has played an opening-round game
PAIR = re.compile(r"/|\s(?:or|vs?\.?)\s", re.IGNORECASE)

Teams = list[tuple[str, int]]  # as written, and by id


class Entry(NamedTuple):
    """A cell of teams, with its place in the file and in the field. What could not be read is None."""

    row: int
    region: str
    seed: int | None
    teams: Teams | None


def read_field(path: Path, resolve: Callable[[str], int], league: str, season: int) -> tuple[Field, str]:
    """A checked field, and which columns were read as what. `resolve` turns a team's name or id into its id. A file
    cannot say which regions meet, so the pairing that its order of rows suggests is marked as a guess."""

    def teams_in(cell: str) -> Teams:
        return [(name.strip(), resolve(name.strip())) for name in PAIR.split(cell, maxsplit=2) if cell]

    sheet = read_sheet(path, COLUMNS, required=["seed"], max_rows=MOST_ROWS)
    with sheet.all_faults():
        seeds = sheet.convert("seed", _seed, blank=True)
        side_by_side = not (sheet.has("region") or sheet.has("team")) and len(sheet.passed_over()) == REGIONS
        entrants = _entrants(sheet, list((_side_by_side if side_by_side else _listed)(sheet, seeds, teams_in)))
    regions = list(dict.fromkeys(entrant.region for entrant in entrants))
    field = Field(regions=regions, entrants=entrants, semifinals_guessed=True)
    check_shape(field, path.name, league, season)
    return field, sheet.reading_note()


def with_field_file(forecast: Forecast, path: Path | None) -> Forecast:
    """The forecast with the field in a file, if one is given. The games already played carry over, and so do the
    semifinals if the published field knows them."""
    if path is None:
        return forecast
    require_college(forecast.league.code)
    published = forecast.dictionary.field
    field, _ = read_field(path, forecast.names.resolve, forecast.league.code, forecast.season)
    return with_field(forecast, paired_as(replace(field, results=published.results if published else []), published))


def paired_as(field: Field, known: Field | None) -> Field:
    """A file's field with the semifinals of the published one, and a note where its rows suggested others."""
    paired = with_known_pairing(field, known)
    if set(paired.regions[:2]) in (set(field.regions[:2]), set(field.regions[2:])):
        return replace(field, semifinals_guessed=paired.semifinals_guessed)
    note = f"The semifinals are the published field's, whatever the order of the file: {pairing_words(paired.regions)}."
    return replace(paired, notes=[note])


def require_college(league: str) -> None:
    if league not in FORMATS:
        raise TipoffError(f"A tournament field is for the college leagues: {' and '.join(FORMATS)}.")


def check_shape(field: Field, name: str, league: str, season: int) -> None:
    if len(field.regions) != REGIONS:
        found = Counter(entrant.region for entrant in field.entrants)
        listed = ", ".join(f"{region} ({count})" for region, count in found.most_common(2 * REGIONS))
        raise TipoffError(f"{name} needs {REGIONS} regions and has {len(found)}: {listed or 'none'}.")
    filled = Counter((entrant.region, entrant.seed) for entrant in field.entrants)
    slots = product(field.regions, range(1, SEEDS + 1))
    if missing := [f"seed {seed} in {region}" for region, seed in slots if (region, seed) not in filled]:
        raise TipoffError(f"{name} has no row for {', '.join(missing[:8])}. Each region needs seeds 1 to {SEEDS}.")
    (region, seed), most = filled.most_common(1)[0]
    if most > 2:
        raise TipoffError(f"{name} has {most} teams at seed {seed} in {region}, and a slot holds one or two.")
    if len(field.entrants) not in (*SIZES, field_size(league, season)):
        raise TipoffError(
            f"{name} has {len(field.entrants)} teams, and a field has 64, 68 or 76. "
            "List both teams of each opening-round game, with the same region and seed."
        )


def _listed(sheet: Sheet, seeds: list[int | None], teams_in: Callable[[str], Teams]) -> Iterator[Entry]:
    """A row for each team or pair. A spreadsheet saves a merged cell in its first row alone, so blanks repeat the cell
    above, and a row may hold only its region."""
    if not sheet.has("region", "team"):
        sheet.texts("team" if sheet.has("region") else "region")  # refuses, and lists the file's columns
    regions, teams = sheet.texts("region", blank=True), sheet.convert("team", teams_in, blank=True)
    region, seed, merged = "", None, regions.count("") > len(regions) / 2
    for row, (own_region, own_seed, own_teams) in enumerate(zip(regions, seeds, teams, strict=True)):
        region, seed = own_region or region, own_seed or seed
        if own_seed and own_teams == []:
            sheet.fault(row, "team is empty.")
        elif own_seed and not (own_region or merged):
            sheet.fault(row, "region is empty, though most rows give theirs.")
        yield Entry(row, region, seed, own_teams)


def _side_by_side(sheet: Sheet, seeds: list[int | None], teams_in: Callable[[str], Teams]) -> Iterator[Entry]:
    """A row for each seed, and a column for each region."""
    for region in sheet.passed_over():
        seed = None
        for row, teams in enumerate(sheet.convert(region, teams_in, blank=True)):
            seed = seeds[row] or seed
            yield Entry(row, region, seed, teams)


def _seed(text: str) -> int | None:
    seed = read_number(re.sub(r"^(no\.?|#)|[ab*]$|[()]|seed", "", text.lower()).strip(), ".")
    if text and seed not in range(1, SEEDS + 1):
        raise TipoffError(f"{text[:20]!r} is not a seed from 1 to {SEEDS}.")
    return int(seed) if seed else None


def _region_names(written: Iterable[str]) -> dict[str, str]:
    """Each way of writing a region -> the commonest way of writing that one."""
    names: dict[str, str] = {}
    commonest: dict[str, str] = {}
    for text, _ in Counter(written).most_common():
        name = re.sub(r"(?i) region(al)?$", "", " ".join(normalize("NFKC", text).split()))
        names[text] = commonest.setdefault(heading_key(name), name)
    return names


def _entrants(sheet: Sheet, entries: list[Entry]) -> list[Entrant]:
    """The sound entries' teams. Each other one's fault goes to the sheet."""
    names = _region_names(entry.region for entry in entries)
    main_regions = [region for region, _ in Counter(names[entry.region] for entry in entries).most_common(REGIONS)]
    entrants: dict[int, Entrant] = {}
    slots: Counter[tuple[str, int]] = Counter()
    for row, written, seed, teams in entries:
        region = names[written]
        if not 0 < len(region) <= LONGEST_REGION or not region.isprintable():
            sheet.fault(row, f"the region needs a name in plain text, of at most {LONGEST_REGION} characters.")
        elif region not in main_regions:
            sheet.fault(row, f"{region!r} is a fifth region, after {', '.join(main_regions)}.")
        elif teams and not seed and row not in sheet.faulty:
            sheet.fault(row, "seed is empty.")
        if row in sheet.faulty or not seed or not teams:
            continue
        for name, team in teams:
            slots[region, seed] += 1
            if first := entrants.get(team):
                sheet.fault(row, f"{name} is listed twice. It is already seed {first.seed} in {first.region}.")
            elif slots[region, seed] > 2:
                sheet.fault(row, f"{name} is a third team at seed {seed} in {region}.")
            elif slots[region, seed] == 2 and seed < BEST_OPENING_SEED:
                sheet.fault(
                    row,
                    f"{name} is a second team at seed {seed} in {region}, and only seeds {BEST_OPENING_SEED} to "
                    f"{SEEDS} play opening-round games. Is its seed or its region mistyped?",
                )
            entrants.setdefault(team, Entrant(region, seed, team))
    return list(entrants.values())
