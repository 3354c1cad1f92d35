"""Fields for the made-up teams, whose ids run from 1, strongest first."""

import datetime

from tests.made_up import made_up_dictionary, team_name
from tipoff.forecast.field import FIRST_FOUR, OPENING_TWELVE, Entrant, Field
from tipoff.forecast.forecast import Forecast

REGIONS = ["East", "South", "Midwest", "West"]
OPENING = {64: (), 68: FIRST_FOUR, 76: OPENING_TWELVE, 8: (), 10: (3, 4), 4: ()}


def made_up_field(size=68, **details):
    """64, 68 or 76 teams in four regions; or, to check by brute force, 4, 8 or 10 teams in two."""
    regions = REGIONS if size >= 64 else REGIONS[:2]
    seeds = (size - len(OPENING[size])) // len(regions)
    slots = [(region, seed) for seed in range(1, seeds + 1) for region in regions[:: 1 if seed % 2 else -1]]
    slots += [(regions[place % len(regions)], seed) for place, seed in enumerate(OPENING[size])]
    slots.sort(key=lambda slot: slot[1])
    entrants = [Entrant(region, seed, number + 1) for number, (region, seed) in enumerate(slots)]
    return Field(regions=regions, entrants=entrants, **details)


def made_up_forecast(size=68, league="mbb", **details):
    as_of = datetime.date(2027, 3, 14) if size == 76 else datetime.date(2026, 3, 15)
    return Forecast(made_up_dictionary(league, max(size + 4, 20), as_of, made_up_field(size, **details)))


def field_text(field):
    """The field as a file that names its teams."""
    entrants = sorted(field.entrants, key=lambda entrant: field.regions.index(entrant.region))
    rows = [f"{entrant.region},{entrant.seed},{team_name(entrant.team_id - 1)}\n" for entrant in entrants]
    return "".join(["region,seed,team\n", *rows])
