"""Narrowing a table by conference, and by a team's name as far as it has been typed."""

from typing import Annotated
from urllib.parse import urlencode

from msgspec import Meta, Struct, structs

from tipoff.forecast.forecast import Forecast
from tipoff.forecast.selection import select_teams


class TeamFilter(Struct):
    conference: Annotated[str, Meta(max_length=100, description="Only this conference's teams.")] = ""
    team: Annotated[str, Meta(max_length=100, description="Only this team, or all that begin so.")] = ""

    def address(self, **changes: object) -> str:
        """The query string of this request with `changes`, less whatever is at its default."""
        defaults, values = structs.asdict(type(self)()), structs.asdict(self) | changes
        return urlencode({name: value for name, value in values.items() if value and value != defaults[name]})


def chosen_teams(forecast: Forecast, query: TeamFilter) -> set[int] | None:
    """The ids that pass the filter, or None when there is no filter."""
    return select_teams(forecast, query.conference, query.team)
