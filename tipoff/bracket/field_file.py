"""Field files: CSV `region,seed,team`, as people type them."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import product
from pathlib import Path
from unicodedata import normalize

import msgspec

from tipoff.bracket.tree import with_field
from tipoff.errors import TipoffError
from tipoff.forecast.field import FORMATS, REGIONS, SEEDS, Entrant, Field, field_size
from tipoff.forecast.forecast import Forecast
from tipoff.sheets import Sheet, read_sheet
from tipoff.sheets.cells import read_number
from tipoff.sheets.reading import heading_key

COLUMNS = {"region": ["regional"], "seed": ["seeding"], "team": ["school", "team name", "team id", "name"]}
SIZES = (64, 68, 76)
MOST_ROWS = 1000
LONGEST_REGION = 40


def read_field(path: Path, resolve: Callable[[str], int], league: str, season: int) -> Field:
    """Read and check a field file. `resolve` turns a team's name or id into its id."""
    sheet = read_sheet(path, COLUMNS, max_rows=MOST_ROWS)
    spellings: dict[str, str] = {}
    regions = [spellings.setdefault(heading_key(normalize("NFKC", region)), region) for region in sheet.texts("region")]
    entrants = list(map(Entrant, regions, sheet.convert("seed", _seed), sheet.convert("team", resolve)))
    _check_rows(sheet, entrants)
    field = Field(regions=list(spellings.values()), entrants=entrants)
    check_shape(field, path.name, league, season)
    return field


def with_field_file(forecast: Forecast, path: Path | None) -> Forecast:
    """The forecast with the field in a file, if one is given. The games already played carry over."""
    if path is None:
        return forecast
    require_college(forecast.league.code)
    field = read_field(path, forecast.names.resolve, forecast.league.code, forecast.season)
    published = forecast.dictionary.field
    return with_field(forecast, msgspec.structs.replace(field, results=published.results if published else []))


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


def _seed(text: str) -> int:
    seed = read_number(re.sub(r"^(no\.?|#)|[ab*]$|[()]", "", text.lower()), ".")
    if seed is None or seed not in range(1, SEEDS + 1):
        raise TipoffError(f"{text[:20]!r} is not a seed from 1 to {SEEDS}.")
    return int(seed)


def _check_rows(sheet: Sheet, entrants: list[Entrant]) -> None:
    names = sheet.texts("team")
    sizes = Counter(entrant.region for entrant in entrants)
    main_regions = [region for region, _ in sizes.most_common(REGIONS)]
    seen: dict[int, Entrant] = {}
    slots: Counter[tuple[str, int]] = Counter()
    for row, entrant in enumerate(entrants):
        if len(entrant.region) > LONGEST_REGION:
            raise sheet.error(row, f"a region's name may have {LONGEST_REGION} characters at most.")
        if entrant.region not in main_regions:
            raise sheet.error(row, f"{entrant.region!r} is a fifth region, after {', '.join(main_regions)}.")
        if (first := seen.setdefault(entrant.team_id, entrant)) is not entrant:
            raise sheet.error(row, f"{names[row]} is listed twice. It is already seed {first.seed} in {first.region}.")
        slots[entrant.region, entrant.seed] += 1
        if slots[entrant.region, entrant.seed] > 2:
            raise sheet.error(row, f"{names[row]} is a third team at seed {entrant.seed} in {entrant.region}.")
