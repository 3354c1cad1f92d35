"""Choosing teams by conference, and by a name as far as it has been typed."""

from tipoff.errors import UnknownNameError
from tipoff.forecast.forecast import Forecast


def conferences(forecast: Forecast) -> list[str]:
    return sorted({team.conference for team in forecast.teams} - {""}, key=str.lower)


def find_conference(forecast: Forecast, name: str) -> str:
    """The conference as the forecast writes it, whatever the case of `name`. No name gives none."""
    known = {conference.lower(): conference for conference in conferences(forecast)}
    if name and name.lower() not in known:
        listed = f"They are: {', '.join(known.values())}." if known else "This forecast lists none."
        raise UnknownNameError(f"There is no conference {name!r}. {listed}", list(known.values()))
    return known.get(name.lower(), "")


def select_teams(forecast: Forecast, conference: str = "", team: str = "") -> set[int] | None:
    """The ids of the teams that pass both filters, or None when neither is given."""
    if not conference and not team:
        return None
    conference = find_conference(forecast, conference)
    ids = {each.id for each in forecast.teams if conference in ("", each.conference)}
    return ids.intersection(teams_fitting(forecast, team)) if team else ids


def teams_fitting(forecast: Forecast, text: str) -> list[int]:
    """The team with this id, else those that a person typing `text` may mean, the likeliest first."""
    if text.isdecimal() and (team_id := forecast.names.find(text)) is not None:
        return [team_id]
    return forecast.names.suggest(text, len(forecast.teams))
