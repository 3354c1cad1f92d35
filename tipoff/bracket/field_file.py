"""Field files: `region,seed,team`, as people type them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import accumulate, product
from pathlib import Path
from unicodedata import normalize

from msgspec.structs import replace

from tipoff.bracket.semifinals import pairing_words, with_known_pairing
from tipoff.bracket.tree import with_field
from tipoff.errors import TipoffError
from tipoff.forecast.field import FORMATS, REGIONS, SEEDS, Entrant, Field, field_size
from tipoff.forecast.forecast import Forecast
from tipoff.sheets import Sheet, heading_key, read_sheet
from tipoff.sheets.cells import read_number

COLUMNS = {"region": ["regional"], "seed": ["seeding"], "team": ["school", "team name", "team id", "name"]}
SIZES = (64, 68, 76)
MOST_ROWS = 1000
LONGEST_REGION = 40
BEST_OPENING_SEED = 10  # no better seed has played an opening-round game
PAIR = re.compile(r"/|\s(?:or|vs?\.?)\s", re.IGNORECASE)


def read_field(path: Path, resolve: Callable[[str], int], league: str, season: int) -> tuple[Field, str]:
    """A checked field, and which columns were read as what. `resolve` turns a team's name or id into its id. A file
    cannot say which regions meet, so the pairing that its order of rows suggests is marked as a guess."""

    def teams_in(cell: str) -> list[tuple[str, int]]:
        return [(name.strip(), resolve(name.strip())) for name in PAIR.split(cell, maxsplit=2)]

    sheet = read_sheet(path, COLUMNS, max_rows=MOST_ROWS)
    with sheet.all_faults():
        spellings: dict[str, str] = {}
        written = _filled_down(sheet.texts("region", blank=True))
        regions = [spellings.setdefault(heading_key(normalize("NFKC", region)), region) for region in written]
        seeds, teams = sheet.convert("seed", _seed), sheet.convert("team", teams_in)
        entrants = _entrants(sheet, zip(regions, seeds, teams, strict=True), Counter(regions))
    field = Field(regions=list(spellings.values()), entrants=entrants, semifinals_guessed=True)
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


def _filled_down(cells: list[str]) -> list[str]:
    """A spreadsheet saves a merged cell in its first row alone."""
    return list(accumulate(cells, lambda above, cell: cell or above))


def _seed(text: str) -> int:
    seed = read_number(re.sub(r"^(no\.?|#)|[ab*]$|[()]", "", text.lower()), ".")
    if seed is None or seed not in range(1, SEEDS + 1):
        raise TipoffError(f"{text[:20]!r} is not a seed from 1 to {SEEDS}.")
    return int(seed)


def _entrants(
    sheet: Sheet, rows: Iterable[tuple[str, int | None, list[tuple[str, int]] | None]], sizes: Counter[str]
) -> list[Entrant]:
    """The sound rows' teams. Each other row's fault goes to the sheet."""
    main_regions = [region for region, _ in sizes.most_common(REGIONS)]
    entrants: dict[int, Entrant] = {}
    slots: Counter[tuple[str, int]] = Counter()
    for row, (region, seed, teams) in enumerate(rows):
        if not region or len(region) > LONGEST_REGION:
            sheet.fault(row, f"the region needs a name of at most {LONGEST_REGION} characters.")
        elif region not in main_regions:
            sheet.fault(row, f"{region!r} is a fifth region, after {', '.join(main_regions)}.")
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
