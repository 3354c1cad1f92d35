"""The players' figures as flat rows, for the pages, the API, CSV and `Forecast.table`."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from tipoff.forecast.careers import Career, Stint
from tipoff.forecast.forecast import Forecast

SHOTS_PER_FREE_THROW = 0.44  # true shooting's usual weight: and-ones and technicals are not trips to the line


class PlayerSeason(Struct, gc=False):
    """One player's season with one team. Shares run from 0 to 1, and are null with no attempt."""

    id: int
    name: str
    season: int
    team: str
    team_id: int
    conference: Annotated[str, Meta(description="The team's today.")]
    rank: Annotated[int | None, Meta(description="By value; null for an earlier season or team.")]
    value: Annotated[float, Meta(description="Points per 100 possessions above the league's average player.")]
    offense: float
    defense: Annotated[float, Meta(description="Points saved, so more is better.")]
    games: int
    minutes: Annotated[float, Meta(description="This and the next three are per game.")]
    points: float
    rebounds: float
    assists: float
    usage: Annotated[float, Meta(description="The share of the team's plays used while on the floor.")]
    true_shooting: float | None
    effective_shooting: Annotated[float | None, Meta(description="Effective field-goal percentage.")]
    two_point: float | None
    three_point: float | None
    free_throw: float | None
    three_point_rate: Annotated[float | None, Meta(description="Threes per field goal attempted.")]
    free_throw_rate: Annotated[float | None, Meta(description="Free throws per field goal attempted.")]
    points_per_100: Annotated[float, Meta(description="This and the rest are per 100 possessions on the floor.")]
    offensive_rebounds_per_100: float
    defensive_rebounds_per_100: float
    assists_per_100: float
    turnovers_per_100: float
    steals_per_100: float
    blocks_per_100: float


def share(part: float, whole: float) -> float | None:
    return round(part / whole, 3) if whole else None


def per_100(count: str) -> Callable[[Stint], float]:
    return lambda s: round(100 * getattr(s, count) / (s.possessions or 1), 1)


# Each figure alone, so that sorting by one does not work out the others.
FIGURES: dict[str, Callable[[Stint], Any]] = {
    "value": lambda s: s.value,
    "offense": lambda s: s.offense,
    "defense": lambda s: s.defense,
    "games": lambda s: s.games,
    "minutes": lambda s: round(s.minutes / s.games, 1),
    "points": lambda s: round(s.points / s.games, 1),
    "rebounds": lambda s: round((s.offensive_rebounds + s.defensive_rebounds) / s.games, 1),
    "assists": lambda s: round(s.assists / s.games, 1),
    "usage": lambda s: s.usage,
    "true_shooting": lambda s: share(
        s.points / 2, s.field_goals_attempted + SHOTS_PER_FREE_THROW * s.free_throws_attempted
    ),
    "effective_shooting": lambda s: share(s.field_goals_made + s.threes_made / 2, s.field_goals_attempted),
    "two_point": lambda s: share(s.field_goals_made - s.threes_made, s.field_goals_attempted - s.threes_attempted),
    "three_point": lambda s: share(s.threes_made, s.threes_attempted),
    "free_throw": lambda s: share(s.free_throws_made, s.free_throws_attempted),
    "three_point_rate": lambda s: share(s.threes_attempted, s.field_goals_attempted),
    "free_throw_rate": lambda s: share(s.free_throws_attempted, s.field_goals_attempted),
    **{
        name: per_100(name.removesuffix("_per_100"))
        for name in PlayerSeason.__struct_fields__
        if name.endswith("_per_100")
    },
}


# Figure -> the least that a player must average, so that one lucky shot does not lead the league.
MINIMUMS: dict[str, Callable[[Stint], bool]] = {
    "two_point": lambda s: s.field_goals_attempted - s.threes_attempted >= 3 * s.games,
    "three_point": lambda s: s.threes_attempted >= 2 * s.games,
    "free_throw": lambda s: s.free_throws_attempted >= 1.5 * s.games,
    **dict.fromkeys(
        ["true_shooting", "effective_shooting", "three_point_rate", "free_throw_rate"],
        lambda s: s.field_goals_attempted >= 4 * s.games,
    ),
    **dict.fromkeys(
        [name for name in FIGURES if name == "usage" or name.endswith("_per_100")], lambda s: s.minutes >= 10 * s.games
    ),
}
RANKED = ["offense", "defense", *MINIMUMS]


def qualified(careers: Sequence[Career], figure: str) -> Callable[[Stint], bool]:
    """Whether a rate rests on enough play: its minimum, in a third as many games as the leaders have played."""
    if not (enough := MINIMUMS.get(figure)):
        return lambda _: True
    leaders = careers[:50]
    games = sum(career.stints[0].games for career in leaders) / (len(leaders) or 1) / 3
    return lambda s: s.games >= games and enough(s)


def percentiles(careers: Sequence[Career]) -> dict[str, list[float]]:
    """As `Careers` holds them."""
    latest = [career.stints[0] for career in careers]
    rising = {name: sorted(map(FIGURES[name], filter(qualified(careers, name), latest))) for name in RANKED}
    return {
        name: [figures[len(figures) * place // 100] for place in range(1, 100)]
        for name, figures in rising.items()
        if figures
    }


def player_season(forecast: Forecast, career: Career, stint: Stint) -> PlayerSeason:
    careers = forecast.dictionary.players
    if careers and stint.team_id in careers.former_teams:
        team, conference = careers.former_teams[stint.team_id], ""
    else:
        rated = forecast.team(stint.team_id)
        team, conference = rated.name, rated.conference
    rank = forecast.player_ranks[career.id] if stint is career.stints[0] else None
    figures = {name: figure(stint) for name, figure in FIGURES.items()}
    return PlayerSeason(career.id, career.name, stint.season, team, stint.team_id, conference, rank, **figures)


def player_rows(forecast: Forecast) -> list[dict[str, Any]]:
    """Every player's latest season, the most valuable first."""
    return [structs.asdict(player_season(forecast, career, career.stints[0])) for career in forecast.careers]
