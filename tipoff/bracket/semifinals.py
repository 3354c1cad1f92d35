"""Which regions meet in the semifinals: the one thing about a field that the schedule cannot give until April."""

import re
from collections import Counter
from itertools import permutations, product

from msgspec.structs import replace

from tipoff.bracket.tree import with_field
from tipoff.errors import TipoffError
from tipoff.forecast.field import FORMATS, REGIONS, Field, regions_meeting
from tipoff.forecast.forecast import Forecast

BETWEEN = ("", "v", "vs", "against", "and")
FEWEST_SHARED = 9  # teams, for a region of one field to be that of another: over half of it


def pairing_words(regions: list[str]) -> str:
    return " and ".join(f"{first} against {second}" for first, second in zip(regions[::2], regions[1::2], strict=True))


def read_pairing(field: Field, text: str) -> list[str]:
    """The field's regions in bracket order, from two that meet: `East-South`, `East vs South`, `1-4`."""
    for first, second in permutations(field.regions, 2):
        if _key(text) in {_key("".join(words)) for words in product(_names(first), BETWEEN, _names(second))}:
            return regions_meeting(field.regions, (first, second))
    raise TipoffError(
        f"{text[:60]!r} does not name two regions that meet in a semifinal. The regions are "
        f"{', '.join(field.regions)}. For example: {field.regions[0]}-{field.regions[-1]}"
    )


def by_league(text: str, league: str) -> dict[str, str]:
    """A host's pairings, from `mbb:East-South, wbb:1-4`. One that names no league is `league`'s."""
    pairings = {}
    for part in filter(str.strip, text.split(",")):
        named, _, pairing = part.rpartition(":")
        if (code := named.strip().lower() or league) not in FORMATS:
            raise TipoffError(f"{named.strip()[:20]!r} is not a college league. For example: mbb:East-South,wbb:1-4")
        pairings[code] = pairing.strip()
    return pairings


def with_semifinals(forecast: Forecast, text: str | None) -> Forecast:
    """The forecast with a guessed pairing settled as the host says. A known pairing stays as it is."""
    field = forecast.dictionary.field
    if not text or not field or not field.semifinals_guessed:
        return forecast
    return with_field(forecast, replace(field, regions=read_pairing(field, text), semifinals_guessed=False))


def with_known_pairing(field: Field, known: Field | None) -> Field:
    """The field with the semifinals of another account of the same tournament, if that one knows them."""
    if not known or known.source == "projected" or known.semifinals_guessed or len(field.regions) != REGIONS:
        return field
    theirs = {entrant.team_id: entrant.region for entrant in known.entrants}
    shared = Counter((theirs.get(entrant.team_id), entrant.region) for entrant in field.entrants)
    same = {other: own for (other, own), teams in shared.items() if other and teams >= FEWEST_SHARED}
    if len(set(same.values())) != REGIONS:
        return field
    return replace(field, regions=[same[region] for region in known.regions], semifinals_guessed=False)


def _names(region: str) -> list[str]:
    """The women's regionals also go by their numbers."""
    return [region, *re.findall(r"\d$", region)]


def _key(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
