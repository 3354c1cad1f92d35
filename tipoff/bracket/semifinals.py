"""Which regions meet in the semifinals: the one thing about a field that the schedule cannot give until April."""

import re
from collections import Counter
from itertools import permutations

from msgspec.structs import replace

from tipoff.errors import TipoffError
from tipoff.forecast.field import REGIONS, Field, regions_meeting

BETWEEN = ("", "v", "vs", "against", "and")
FEWEST_SHARED = 9  # teams, for a region of one field to be that of another: over half of it


def pairing_words(regions: list[str]) -> str:
    return " and ".join(f"{first} against {second}" for first, second in zip(regions[::2], regions[1::2], strict=True))


def read_pairing(field: Field, text: str) -> list[str]:
    """The field's regions in bracket order, from two that meet: `East-South`, `East vs South`."""
    for first, second in permutations(field.regions, 2):
        if _key(text) in {_key(first + word + second) for word in BETWEEN}:
            return regions_meeting(field.regions, (first, second))
    raise TipoffError(
        f"{text[:60]!r} does not name two regions that meet in a semifinal. The regions are "
        f"{', '.join(field.regions)}. For example: {field.regions[0]}-{field.regions[-1]}"
    )


def with_semifinals(field: Field, text: str) -> Field:
    """The field with a guessed pairing settled as the host says. A known pairing stays as it is."""
    if not text or not field.semifinals_guessed:
        return field
    return replace(field, regions=read_pairing(field, text), semifinals_guessed=False)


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


def _key(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
