"""The field that the committee would be likely to pick today, from strength and record."""

from collections import defaultdict
from itertools import permutations

from tipoff.forecast.field import REGIONS, SEEDS, Entrant, Field, field_size, opening_seeds, seed_order
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Result, Team
from tipoff.forecast.matchup import Site

BUBBLE_RANK = 45  # about where the last at-large team stands
POINTS_A_WIN = 3.0  # the rating that a win above the bubble is worth to a seed; chosen on the two 2025 fields
SMALLEST_CONFERENCE = 5  # independents share a conference id and have no automatic bid
LAST_AT_LARGE_SEED = 14  # opening-round games for worse seeds are between the weakest teams of all
SITES: dict[str, Site] = {"home": "a", "away": "b", "neutral": "neutral"}
# Conference rivals are kept apart. By the round in which they would meet, in steps away from the S-curve:
RIVAL_COSTS = (100, 4, 2, 1)
REGION_NAMES = [f"Region {number + 1}" for number in range(REGIONS)]

Line = tuple[Team, ...]  # one team, or an opening-round pair


def project_field(forecast: Forecast) -> Field | None:
    """None for a league with too few teams to fill one."""
    size = field_size(forecast.league.code, forecast.season)
    if len(forecast.teams) < size:
        return None
    ranked = seed_list(forecast)
    conferences = defaultdict(list)
    for team in ranked:
        if team.conference_id is not None:
            conferences[team.conference_id].append(team.id)
    champions = {members[0] for members in conferences.values() if len(members) >= SMALLEST_CONFERENCE}
    invited = {team.id for team in sorted(ranked, key=lambda team: team.id not in champions)[:size]}
    teams = [team for team in ranked if team.id in invited]
    regions = _place(_seed_lines(teams, champions, opening_seeds(forecast.league.code, forecast.season)))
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
    """Every team, in the order of its claim to a place."""
    by_rating = sorted(forecast.teams, key=lambda team: -team.rating)
    bubble = by_rating[min(BUBBLE_RANK, len(by_rating)) - 1]
    teams = {team.id: team for team in by_rating}

    def above_bubble(result: Result) -> float:
        opponent = teams.get(result.opponent_id)
        if opponent is None or opponent is bubble:
            chance = 0.5 if opponent else 1.0  # anyone is expected to beat a team from outside Division I
        else:
            chance = forecast.matchup_without(bubble, opponent, SITES[result.site], ()).p_a
        return (result.scored > result.allowed) - chance

    return sorted(by_rating, key=lambda team: -team.rating - POINTS_A_WIN * sum(map(above_bubble, team.results)))


def _seed_lines(teams: list[Team], champions: set[int], opening: tuple[int, ...]) -> dict[int, list[Line]]:
    """Each seed's four lines, best first. The last at-large teams and the weakest teams play the opening round."""
    lines: dict[int, list[Line]] = {seed: [] for seed in range(1, SEEDS + 1)}
    left = list(teams)
    for seed in sorted(opening, reverse=True):
        pair = tuple(sorted(left, key=lambda team: seed > LAST_AT_LARGE_SEED or team.id not in champions)[-2:])
        lines[seed].insert(0, pair)
        left = [team for team in left if all(team is not other for other in pair)]
    singles = iter(left)
    return {seed: [(next(singles),) for _ in range(REGIONS - len(pairs))] + pairs for seed, pairs in lines.items()}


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
