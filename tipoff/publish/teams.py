"""Each team as the dictionary shows it: ratings, rotation and results."""

import numpy as np
import pandas as pd

from tipoff.data.colors import usual_color
from tipoff.data.conferences import conference_name, with_conferences
from tipoff.forecast.format import Result, Team
from tipoff.leagues import League
from tipoff.model.profiles import Profiles
from tipoff.model.statistics import SHOOTING_AND_BALL_CONTROL
from tipoff.publish.players import rotations


def full_name(league: League, name: str, mascot: str) -> str:
    """A school's name stands alone, but two NBA teams can share a city."""
    return name if league.college else f"{name} {mascot}".strip()


def results(profiles: Profiles, names: pd.Series) -> dict[int, list[Result]]:
    season = profiles.timeline.season
    games = season.games
    steps = season.steps_before(games["date"])
    expected = np.full(len(games), np.nan)
    expected[season.rated] = profiles.played_forecasts["margin"]
    ratings = profiles.by_day["rating"].round(1)
    sides = [
        pd.DataFrame(
            {
                "team": games[own],
                "date": games["date"].dt.date,
                "opponent_id": games[f"{other}_id"],
                "opponent": games[f"{other}_id"].map(names).replace("", None).fillna("Unnamed team"),
                "site": np.where(games["neutral"], "neutral", own),
                "scored": games[f"{own}_score"],
                "allowed": games[f"{other}_score"],
                "expected": pd.Series(sign * expected.round(1), dtype=object).where(season.rated, None),
                "rating": ratings[steps + 1, games[own]],
            }
        )
        for own, other, sign in (("home", "away", 1), ("away", "home", -1))
    ]
    by_team: dict[int, list[Result]] = {}
    for team, *result in pd.concat(sides).sort_index(kind="stable").to_numpy(object).tolist():
        by_team.setdefault(team, []).append(Result(*result))
    return by_team


def team_profiles(profiles: Profiles, all_teams: pd.DataFrame) -> list[Team]:
    """`all_teams` has the opponents who are not members too."""
    season = profiles.timeline.season
    names = pd.Series(
        {
            team["team_id"]: full_name(season.league, team["name"], team["mascot"])
            for team in all_teams.to_dict("records")
        }
    )
    table = profiles.table.copy()
    table["rank"] = table["rating"].rank(method="first", ascending=False)
    players = rotations(profiles.timeline, profiles.model, table)
    played = results(profiles, names)

    def profile(row: int, team: dict) -> Team:
        wins = sum(result.scored > result.allowed for result in played.get(row, []))
        return Team(
            id=team["team_id"],
            name=names[team["team_id"]],
            mascot=team["mascot"],
            short_name=team["short_name"],
            abbreviation=team["abbreviation"],
            color=team["color"] or usual_color(season.league.code, team["team_id"]),
            conference_id=team["conference_id"],
            conference=conference_name(season.league.code, team["conference_id"]),
            wins=wins,
            losses=len(played.get(row, [])) - wins,
            rank=int(team["rank"]),
            rating=round(team["rating"], 2),
            offence=round(team["offense"], 2),
            defence=round(team["defense"], 2),
            pace=round(team["pace"], 1),
            home_edge=round(team["home_edge"], 2),
            lineup=round(team["lineup"], 2),
            preseason_rating=round(team["preseason_rating"], 1),
            stats={
                name: (round(team[f"own_{name}"], 3), round(team[f"allowed_{name}"], 3))
                for name in SHOOTING_AND_BALL_CONTROL
            },
            rotation=players.get(row, []),
            results=played.get(row, []),
        )

    members = with_conferences(season.league.code, season.teams, season.games)
    return [profile(row, team) for row, team in enumerate(members.join(table).to_dict("records"))]
