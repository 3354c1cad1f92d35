"""Where a team stands: its rank on each measure, and its tournament odds."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from tipoff.app.published import per_forecast
from tipoff.bracket.odds import round_odds
from tipoff.bracket.tree import build_tree
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Team
from tipoff.formatting import number, percent, signed


class Measure(NamedTuple):
    name: str
    value: Callable[[Team], float | None]
    label: Callable[[float], str]
    more_is_better: bool = True


def rate(name: str, key: str, side: int, more_is_better: bool) -> Measure:
    return Measure(
        name, lambda team: team.stats[key][side] if key in team.stats else None, lambda x: percent(x, 1), more_is_better
    )


OWN, ALLOWED = 0, 1
MEASURES = {
    "rating": Measure("Rating", lambda team: team.rating, signed),
    "offence": Measure("Offense", lambda team: team.offence, number),
    "defence": Measure("Defense", lambda team: team.defence, number, False),
    "pace": Measure("Pace", lambda team: team.pace, number),
    "two_point": rate("Twos made", "two_point", OWN, True),
    "three_point": rate("Threes made", "three_point", OWN, True),
    "free_throw": rate("Free throws made", "free_throw", OWN, True),
    "turnovers": rate("Turnovers", "turnovers", OWN, False),
    "offensive_rebounds": rate("Offensive rebounds", "offensive_rebounds", OWN, True),
    "two_point_allowed": rate("Twos allowed", "two_point", ALLOWED, False),
    "three_point_allowed": rate("Threes allowed", "three_point", ALLOWED, False),
    "turnovers_forced": rate("Turnovers forced", "turnovers", ALLOWED, True),
    "offensive_rebounds_allowed": rate("Rebounds allowed", "offensive_rebounds", ALLOWED, False),
}


class Placing(NamedTuple):
    name: str
    text: str
    rank: int
    share: float  # of the league that is no better


class TournamentOdds(Struct):
    """A team's place in the field, and its chance of winning each round from the 64 on."""

    region: str
    seed: int
    odds: list[float]


@per_forecast
def best_first(forecast: Forecast, conference: str | None) -> list[Team]:
    return sorted((team for team in forecast.teams if conference in (None, team.conference)), key=lambda t: t.rank)


@per_forecast
def ranks(forecast: Forecast) -> dict[str, dict[int, int]]:
    """Measure -> team id -> rank, for the measures that every team has. Equal values share a rank."""
    found = {"rating": {team.id: team.rank for team in forecast.teams}}
    for key, measure in MEASURES.items():
        values = {team.id: value for team in forecast.teams if (value := measure.value(team)) is not None}
        if key not in found and len(values) == len(forecast.teams):
            first: dict[float, int] = {}
            for rank, value in enumerate(sorted(values.values(), reverse=measure.more_is_better), 1):
                first.setdefault(value, rank)
            found[key] = {team_id: first[value] for team_id, value in values.items()}
    return found


def placings(forecast: Forecast, team: Team) -> dict[str, Placing]:
    found = {}
    for key, by_team in ranks(forecast).items():
        measure, rank = MEASURES[key], by_team[team.id]
        text = measure.label(measure.value(team) or 0.0)
        found[key] = Placing(measure.name, text, rank, 1 - (rank - 1) / len(by_team))
    return found


@per_forecast
def tournament_odds(forecast: Forecast) -> dict[int, TournamentOdds]:
    """By team id, the likeliest champion first. Empty without a field."""
    if forecast.dictionary.field is None:
        return {}
    tree = build_tree(forecast)
    rows = sorted(zip(tree.entrants, round_odds(tree).tolist(), strict=True), key=lambda row: -row[1][-1])
    return {entrant.team_id: TournamentOdds(entrant.region, entrant.seed, odds) for entrant, odds in rows}
