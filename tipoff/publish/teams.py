"""Each team as the dictionary shows it: ratings, rotation and results."""

import numpy as np
import pandas as pd

from tipoff.data.colors import usual_color
from tipoff.data.conferences import conference_name
from tipoff.forecast.format import Result, Team
from tipoff.leagues import League
from tipoff.model.features import pace_factor
from tipoff.model.forecaster import Forecaster
from tipoff.model.pairings import Pairings
from tipoff.model.statistics import SHOOTING_AND_BALL_CONTROL, STATISTICS
from tipoff.model.timeline import Timeline
from tipoff.publish.players import rotations


def full_name(league: League, name: str, mascot: str) -> str:
    """A school's name stands alone, but two NBA teams can share a city."""
    return name if league.college else f"{name} {mascot}".strip()


def against_average(timeline: Timeline, steps: np.ndarray, teams: np.ndarray, at_home: float = 0) -> Pairings:
    average = {name: values.mean(axis=1)[steps] for name, values in timeline.mornings.items()}
    return Pairings.unscheduled(timeline.teams_at(steps, teams), average, at_home)


def results(timeline: Timeline, model: Forecaster, names: pd.Series) -> dict[int, list[Result]]:
    season = timeline.season
    games = season.games
    steps = season.steps_before(games["date"])
    expected = np.full(len(games), np.nan)
    expected[season.rated] = model.predict(timeline.pairings(games, steps))["margin"]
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
                "rating": model.neutral_margin(against_average(timeline, steps + 1, games[own].to_numpy())).round(1),
            }
        )
        for own, other, sign in (("home", "away", 1), ("away", "home", -1))
    ]
    by_team: dict[int, list[Result]] = {}
    for team, *result in pd.concat(sides).sort_index(kind="stable").to_dict("split")["data"]:
        by_team.setdefault(team, []).append(Result(*result))
    return by_team


def team_profiles(timeline: Timeline, model: Forecaster, all_teams: pd.DataFrame) -> list[Team]:
    """`all_teams` has the opponents who are not members too."""
    season = timeline.season
    names = pd.Series(
        {
            team["team_id"]: full_name(season.league, team["name"], team["mascot"])
            for team in all_teams.to_dict("records")
        }
    )
    everyone = np.arange(len(season.teams))
    today = against_average(timeline, np.full(len(everyone), -1), everyone, at_home=1)
    rating, home_edge = model.neutral_margin(today), model.home_edge(today)
    preseason = model.neutral_margin(against_average(timeline, np.zeros_like(everyone), everyone))
    rank = np.argsort(np.argsort(-rating, kind="stable")) + 1
    pace = 100 * pace_factor(today)[:, 0].astype(float)
    lineup = today.gap("lineup") @ model.margin["lineup"] * pace / 100
    level, edge = today.both("level").astype(float), today.gap("edge").astype(float)
    # Offence and defence are spread to match the rating, which draws on more than efficiency.
    edge[:, 0] = (rating - lineup) * 100 / pace
    own, allowed = (level + edge) / 2, (level - edge) / 2
    players, played = rotations(timeline, model, pace), results(timeline, model, names)

    def profile(row: int, team: dict) -> Team:
        wins = sum(result.scored > result.allowed for result in played.get(row, []))
        rates = {name: STATISTICS.index(name) for name in SHOOTING_AND_BALL_CONTROL}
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
            rank=int(rank[row]),
            rating=round(float(rating[row]), 2),
            offence=round(float(own[row, 0]), 2),
            defence=round(float(allowed[row, 0]), 2),
            pace=round(float(pace[row]), 1),
            home_edge=round(float(home_edge[row]), 2),
            lineup=round(float(lineup[row]), 2),
            preseason_rating=round(float(preseason[row]), 1),
            stats={
                name: (round(float(own[row, column]), 3), round(float(allowed[row, column]), 3))
                for name, column in rates.items()
            },
            rotation=players.get(row, []),
            results=played.get(row, []),
        )

    return [profile(row, team) for row, team in enumerate(season.teams.to_dict("records"))]
