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
    """The one team with this id or name, else all whose names begin so. Duke is not also the Duquesne Dukes."""
    if (team_id := forecast.names.find(text, typos=False)) is not None:
        return [team_id]
    return forecast.names.suggest(text, len(forecast.teams), alike=False)
