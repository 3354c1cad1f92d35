"""Where a team stands: its rank on each measure, and its tournament odds."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from markupsafe import Markup
from msgspec import Struct

from tipoff.app.templating import fragment
from tipoff.bracket.odds import round_odds
from tipoff.bracket.tree import build_tree
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Team
from tipoff.forecast.ratings import ALLOWED, OWN, RatedTeam, four_factors, rated_teams
from tipoff.forecast.remembered import per_forecast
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


def shooting(name: str, side: int) -> Measure:
    return Measure(name, lambda team: four_factors(team, side)[0], lambda x: percent(x, 1), side == OWN)


MEASURES = {
    "rating": Measure("Rating", lambda team: team.rating, signed),
    "offence": Measure("Offense", lambda team: team.offence, number),
    "defence": Measure("Defense", lambda team: team.defence, number, False),
    "pace": Measure("Pace", lambda team: team.pace, number),
    "effective_fg": shooting("Effective FG", OWN),
    "turnovers": rate("Turnovers", "turnovers", OWN, False),
    "offensive_rebounds": rate("Offensive rebounds", "offensive_rebounds", OWN, True),
    "free_throw_rate": rate("Free-throw rate", "free_throw_rate", OWN, True),
    "two_point": rate("Twos made", "two_point", OWN, True),
    "three_point": rate("Threes made", "three_point", OWN, True),
    "free_throw": rate("Free throws made", "free_throw", OWN, True),
    "effective_fg_allowed": shooting("Effective FG allowed", ALLOWED),
    "turnovers_forced": rate("Turnovers forced", "turnovers", ALLOWED, True),
    "offensive_rebounds_allowed": rate("Rebounds allowed", "offensive_rebounds", ALLOWED, False),
    "free_throw_rate_allowed": rate("Free-throw rate allowed", "free_throw_rate", ALLOWED, False),
    "two_point_allowed": rate("Twos allowed", "two_point", ALLOWED, False),
    "three_point_allowed": rate("Threes allowed", "three_point", ALLOWED, False),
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
def best_first(forecast: Forecast, conference: str | None = None) -> list[Team]:
    return sorted((team for team in forecast.teams if conference in (None, team.conference)), key=lambda t: t.rank)


@per_forecast
def ratings_today(forecast: Forecast) -> list[RatedTeam]:
    return rated_teams(forecast)


@per_forecast
def team_links(forecast: Forecast, with_ranks: bool = False) -> dict[int, Markup]:
    """By id. A long table spends most of its time on these, so they are drawn once."""
    link = fragment("macros.html").team_link
    return {team.id: link(forecast.league, team, rank=with_ranks and team.rank) for team in forecast.teams}


def ranked(values: Mapping[int, float | None], more_is_better: bool = True) -> dict[int, int]:
    """The rank of each value that is there. Equal values share a rank."""
    known = {key: value for key, value in values.items() if value is not None}
    first: dict[float, int] = {}
    for rank, value in enumerate(sorted(known.values(), reverse=more_is_better), 1):
        first.setdefault(value, rank)
    return {key: first[value] for key, value in known.items()}


@per_forecast
def ranks(forecast: Forecast) -> dict[str, dict[int, int]]:
    """Measure -> team id -> rank, for the measures that every team has."""
    found = {
        key: ranked({team.id: measure.value(team) for team in forecast.teams}, measure.more_is_better)
        for key, measure in MEASURES.items()
    }
    found["rating"] = {team.id: team.rank for team in forecast.teams}
    return {key: by_team for key, by_team in found.items() if len(by_team) == len(forecast.teams)}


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
    field, outlook = forecast.dictionary.field, forecast.dictionary.outlook
    if field is None:
        return {}
    if field.source == "projected" and outlook:  # these odds do not take the projected bracket for certain
        odds = {team.id: team.odds for team in outlook.teams}
    else:
        tree = build_tree(forecast)
        odds = dict(zip((entrant.team_id for entrant in tree.entrants), round_odds(tree).tolist(), strict=True))
    entrants = sorted(field.entrants, key=lambda entrant: -odds[entrant.team_id][-1])
    return {each.team_id: TournamentOdds(each.region, each.seed, odds[each.team_id]) for each in entrants}
