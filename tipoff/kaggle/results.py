"""The tournament games that Kaggle scores, from the download's own results."""

from typing import NamedTuple

from tipoff.kaggle.folder import KaggleLeague


class Result(NamedTuple):
    """By Kaggle's ids."""

    winner: int
    loser: int


def scored_games(files: KaggleLeague) -> dict[int, set[Result]]:
    """Season -> its games from the round of 64 on. An opening-round game is between two teams of one seed slot."""
    if not (files.has("NCAATourneyCompactResults") and files.has("NCAATourneySeeds")):
        return {}
    columns = "Season", "WTeamID", "LTeamID"
    sheet = files.sheet("NCAATourneyCompactResults", *columns)
    games: dict[int, set[Result]] = {}
    for season, winner, loser in zip(*map(sheet.integers, columns), strict=True):
        slots = [files.seeds.get(season, {}).get(team, str(team))[:3] for team in (winner, loser)]
        if slots[0] != slots[1]:
            games.setdefault(season, set()).add(Result(winner, loser))
    return games
