"""The ratings table, as it stands or as it stood on an earlier day."""

import datetime
from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from tipoff.errors import TipoffError
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Team

WEEK = datetime.timedelta(days=7)
OWN, ALLOWED = 0, 1
Share = float | None


class RatedTeam(Struct, gc=False):
    """The four factors are adjusted for opponents, and are null for an earlier day."""

    id: int
    name: str
    mascot: str
    abbreviation: str
    color: Annotated[str, Meta(description="Six hex digits.")]
    conference: str
    wins: int
    losses: int
    rank: int
    rating: Annotated[float, Meta(description="The margin against an average team on a neutral floor.")]
    offence: Annotated[float, Meta(description="Points per 100 possessions against an average team.")]
    defence: Annotated[float, Meta(description="The same, allowed.")]
    pace: Annotated[float, Meta(description="Possessions a game.")]
    strength_of_schedule: Annotated[
        float | None, Meta(description="The mean rating of the opponents played, counting the home court.")
    ]
    week_change: Annotated[float | None, Meta(description="In the rating, over seven days.")]
    week_places: Annotated[int | None, Meta(description="Places gained in the ranking, over seven days.")]
    effective_fg: Annotated[Share, Meta(description="Field goals made, a three counting 1.5, per attempt.")] = None
    turnover_rate: Annotated[Share, Meta(description="Turnovers per possession.")] = None
    offensive_rebound_rate: Annotated[Share, Meta(description="The share of its misses that it rebounds.")] = None
    free_throw_rate: Annotated[Share, Meta(description="Free throws tried per field-goal attempt.")] = None
    effective_fg_allowed: Share = None
    turnover_rate_forced: Share = None
    offensive_rebound_rate_allowed: Share = None
    free_throw_rate_allowed: Share = None

    @property
    def factors(self) -> tuple[Share, ...]:
        """The four on offense, then the four on defense."""
        return structs.astuple(self)[-8:]


COLUMNS = [{"offence": "offense", "defence": "defense"}.get(name, name) for name in RatedTeam.__struct_fields__]


def four_factors(team: Team, side: int) -> tuple[Share, Share, Share, Share]:
    """Shooting, turnovers, offensive rebounds and free throws: the team's OWN, or those it has ALLOWED."""
    if not (stats := team.stats):
        return None, None, None, None
    threes = stats["three_point_rate"][side]
    shooting = (1 - threes) * stats["two_point"][side] + 1.5 * threes * stats["three_point"][side]
    return (
        round(shooting, 3),
        stats["turnovers"][side],
        stats["offensive_rebounds"][side],
        stats["free_throw_rate"][side],
    )


def places(ratings: list[float]) -> list[int]:
    order = sorted(range(len(ratings)), key=ratings.__getitem__, reverse=True)
    return sorted(range(1, len(ratings) + 1), key=lambda place: order[place - 1])


def checked_day(forecast: Forecast, as_of: datetime.date | None) -> datetime.date:
    """The day that a request for `as_of` is answered for."""
    history = forecast.dictionary.history
    if as_of is None or as_of == forecast.as_of:
        return forecast.as_of
    if as_of > forecast.as_of:
        raise TipoffError(f"These ratings count games through {forecast.as_of}, so there are none for {as_of} yet.")
    if history is None:
        raise TipoffError("This forecast was published without earlier days' ratings. Run: tipoff publish")
    if as_of < datetime.date(forecast.season - 1, 7, 1):
        raise TipoffError(f"{as_of} is before the {forecast.season} season, the only one that this forecast holds.")
    return as_of


def rated_teams(forecast: Forecast, as_of: datetime.date | None = None) -> list[RatedTeam]:
    """Every team, best first, once the games of `as_of` were played."""
    day, teams, history = checked_day(forecast, as_of), forecast.teams, forecast.dictionary.history
    latest = day == forecast.as_of
    if latest or history is None:
        ratings, ranks = [team.rating for team in teams], [team.rank for team in teams]
        styles = [(team.offence, team.defence, team.pace) for team in teams]
    else:
        ratings = history.after(day, "rating")
        ranks = places(ratings)
        styles = list(zip(*(history.after(day, measure) for measure in ("offense", "defense", "pace")), strict=True))
    before = history.after(day - WEEK, "rating") if history and history.days else None
    ranks_before = places(before or [])
    edge = forecast.dictionary.venue.home_edge
    floor = {"home": -edge, "away": edge, "neutral": 0.0}
    rating_of = {team.id: rating for team, rating in zip(teams, ratings, strict=True)}

    def rated(at: int, team: Team) -> RatedTeam:
        played = team.results if latest else [result for result in team.results if result.date <= day]
        wins = team.wins if latest else sum(result.scored > result.allowed for result in played)
        faced = [rating_of[game.opponent_id] + floor[game.site] for game in played if game.opponent_id in rating_of]
        offense, defense, pace = styles[at]
        return RatedTeam(
            *(team.id, team.name, team.mascot, team.abbreviation, team.color, team.conference),
            wins,
            team.losses if latest else len(played) - wins,
            ranks[at],
            ratings[at],
            offense,
            defense,
            pace,
            round(sum(faced) / len(faced), 2) if faced else None,
            round(ratings[at] - before[at], 2) if before else None,
            ranks_before[at] - ranks[at] if before else None,
            *((*four_factors(team, OWN), *four_factors(team, ALLOWED)) if latest else ()),
        )

    return sorted((rated(at, team) for at, team in enumerate(teams)), key=lambda team: team.rank)


def rating_row(team: RatedTeam) -> dict[str, Any]:
    return dict(zip(COLUMNS, structs.astuple(team), strict=True))


def rating_rows(forecast: Forecast, as_of: datetime.date | None = None) -> list[dict[str, Any]]:
    """The table as flat rows, for a CSV file or a DataFrame."""
    return list(map(rating_row, rated_teams(forecast, as_of)))
