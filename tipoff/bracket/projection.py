"""The committee's rules: from each team's claims to a seeded field, in every simulated season and in the projection."""

from itertools import permutations

import numpy as np

from tipoff.forecast.field import REGIONS, SEEDS, Entrant, Field, field_size, opening_seeds, seed_order
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Team
from tipoff.forecast.season import Projection

LAST_AT_LARGE_SEED = 14  # opening-round games for worse seeds are between the weakest teams of all
CERTAIN = 1e3  # more than any gap between two claims
# Conference rivals are kept apart. By the round in which they would meet, in steps away from the S-curve:
RIVAL_COSTS = (100, 4, 2, 1)
SPARE_BITS = 2**29 - 1  # a double has 29 more bits of fraction than a single
REGION_NAMES = [f"Region {number + 1}" for number in range(REGIONS)]

Line = tuple[Team, ...]  # one team, or an opening-round pair


def ranked(values: np.ndarray) -> np.ndarray:
    """Each row's columns, lowest value first, to single precision.

    It takes less than half of `argsort`'s time: each value carries its column in the bits that a double has to spare.
    """
    keys = values.astype(np.float32, copy=False).astype(np.float64).view(np.int64)
    keys |= np.arange(values.shape[1])
    keys.view(np.float64).sort(axis=1)
    keys &= SPARE_BITS
    return keys


def pick_field(
    selection: np.ndarray, seeding: np.ndarray, automatic: np.ndarray, opening: tuple[int, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """From [season, team] claims, the two teams on each of the 64 lines, best line first: one team twice, or a pair.

    The last at-large teams and the weakest teams of all play the opening round.
    """
    lines = REGIONS * SEEDS
    size, last_in = lines + len(opening), 2 * sum(seed <= LAST_AT_LARGE_SEED for seed in opening)
    invited = ranked(-selection - np.float32(CERTAIN) * automatic)[:, :size]
    safe, last = invited[:, : size - last_in], invited[:, size - last_in :]
    safe = np.take_along_axis(safe, ranked(-np.take_along_axis(seeding, safe, 1)), 1)
    singles = lines - len(opening)
    teams = np.c_[safe[:, :singles], last, safe[:, singles:]]
    # A pair takes the last free line of its seed.
    paired = [REGIONS * seed - opening[number:].count(seed) for number, seed in enumerate(opening)]
    first, is_pair = np.empty(lines, int), np.isin(np.arange(lines), paired)
    first[~is_pair], first[is_pair] = np.arange(singles), np.arange(singles, size, 2)
    return teams[:, first], teams[:, first + is_pair]


def project_field(forecast: Forecast) -> Field | None:
    """The field that the committee is expected to pick. None for a league with too few teams to fill one."""
    if len(forecast.teams) < field_size(forecast.league.code, forecast.season):
        return None
    expected = _projection(forecast)
    ids = [team.id for team in forecast.teams]
    # Each claim is the share of the teams that stand behind.
    selection, seeding = (
        1 - np.argsort(np.searchsorted(ids, order))[None] / len(ids) for order in (expected.selection, expected.seeding)
    )
    opening = opening_seeds(forecast.league.code, forecast.season)
    first, second = pick_field(selection, seeding, np.isin(ids, expected.champions)[None], opening)
    lines = [
        tuple(forecast.teams[team] for team in dict.fromkeys(pair)) for pair in zip(first[0], second[0], strict=True)
    ]
    regions = _place({seed: lines[REGIONS * (seed - 1) : REGIONS * seed] for seed in range(1, SEEDS + 1)})
    entrants = [
        Entrant(name, seed, team.id)
        for name, region in zip(REGION_NAMES, regions, strict=True)
        for seed, line in region.items()
        for team in line
    ]
    return Field(regions=semifinal_order(REGION_NAMES), entrants=entrants, source="projected")


def semifinal_order(ranked: list[str]) -> list[str]:
    """Regions from the best top seed to the worst, put so that first meets fourth."""
    return [ranked[place - 1] for place in seed_order(REGIONS)]


def seed_list(forecast: Forecast) -> list[Team]:
    """Every team, in the order of its claim to a good seed."""
    return [forecast.team(team) for team in _projection(forecast).seeding]


def _projection(forecast: Forecast) -> Projection:
    """The outlook's, or without one the teams by rating, each conference's best its champion."""
    if (outlook := forecast.dictionary.outlook) and outlook.projection:
        return outlook.projection
    ranked = sorted(forecast.teams, key=lambda team: -team.rating)
    champions = {team.conference_id: team.id for team in ranked[::-1] if team.conference_id is not None}
    return Projection(list(champions.values()), *2 * [[team.id for team in ranked]])


def _place(lines: dict[int, list[Line]]) -> list[dict[int, Line]]:
    """Deal each seed's lines to the regions along an S-curve, leaving it only to part conference rivals."""
    place = {seed: position for position, seed in enumerate(seed_order())}
    regions: list[dict[int, Line]] = [{} for _ in range(REGIONS)]

    def rivalry(seed: int, line: Line, region: dict[int, Line]) -> int:
        conferences = {team.conference_id for team in line}
        met = [other for other, teams in region.items() if any(team.conference_id in conferences for team in teams)]
        return sum(RIVAL_COSTS[(place[seed] ^ place[other]).bit_length() - 1] for other in met)

    for seed, four in lines.items():
        curve = four if seed % 2 else four[::-1]
        costs = [
            [rivalry(seed, line, region) + abs(due - given) for given, region in enumerate(regions)]
            for due, line in enumerate(curve)
        ]
        deal = min(permutations(range(REGIONS)), key=lambda deal: sum(map(list.__getitem__, costs, deal)))
        for line, given in zip(curve, deal, strict=True):
            regions[given][seed] = line
    return regions
