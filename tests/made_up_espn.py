"""The made-up league's games as ESPN's API would give them, under game and player ids of its own."""

import datetime

import pandas as pd

from tipoff.scraper.releases import PLAYER_BOX, SCHEDULE

ID_SHIFT = 400_000_000
SHOTS = {
    "fieldGoalsMade-fieldGoalsAttempted": "field_goals",
    "threePointFieldGoalsMade-threePointFieldGoalsAttempted": "three_point_field_goals",
    "freeThrowsMade-freeThrowsAttempted": "free_throws",
}
COUNTS = {"offensiveRebounds": "offensive_rebounds", "defensiveRebounds": "defensive_rebounds"} | {
    name: name for name in ("minutes", "points", "assists", "steals", "blocks", "turnovers", "fouls")
}


def statistics(line):
    shots = {key: f"{line[f'{shot}_made']:.0f}-{line[f'{shot}_attempted']:.0f}" for key, shot in SHOTS.items()}
    return shots | {key: f"{line[column]:.0f}" for key, column in COUNTS.items()}


def competitor(game, side):
    team = {"id": str(game[f"{side}_id"]), "location": game[f"{side}_location"], "name": game[f"{side}_name"]}
    if pd.notna(conference := game[f"{side}_conference_id"]):
        team["conferenceId"] = f"{conference:.0f}"
    rank = {"current": game[f"{side}_current_rank"]}
    return {"homeAway": side, "team": team, "score": str(game[f"{side}_score"]), "curatedRank": rank}


def event(game, spread=-3.5):
    competition = {
        "date": f"{game['game_date'] + datetime.timedelta(1)}T01:00Z",  # that evening, in the east
        "neutralSite": game["neutral_site"],
        "tournamentId": int(game["tournament_id"]) if pd.notna(game["tournament_id"]) else None,
        "status": {"period": game["status_period"], "type": {"name": game["status_type_name"]}},
        "competitors": [competitor(game, "home"), competitor(game, "away")],
        "odds": [{"spread": spread, "overUnder": 140.5, "homeTeamOdds": {"moneyLine": -160}}],
    }
    season = {"year": game["season"], "type": game["season_type"]}
    return {"id": str(game["game_id"] + ID_SHIFT), "season": season, "competitions": [competition]}


def scoreboard(games, spread=-3.5):
    return {"groups": ["50"], "events": [event(game, spread) for game in games.to_dict("records")]}


def summary(game, all_lines):
    box = {"teams": [], "players": []}
    for team_id in (game["away_id"], game["home_id"]):
        lines = all_lines[all_lines["game_id"].eq(game["game_id"]) & all_lines["team_id"].eq(team_id)]
        totals, team = statistics(lines.sum(numeric_only=True)), {"id": str(team_id)}
        athletes = [
            {
                "athlete": {"id": str(line["athlete_id"] + ID_SHIFT), "displayName": line["athlete_display_name"]},
                "stats": list(statistics(line).values()),
            }
            for line in lines.to_dict("records")
        ]
        box["teams"].append({"team": team, "statistics": [{"name": k, "displayValue": v} for k, v in totals.items()]})
        box["players"].append({"team": team, "statistics": [{"keys": list(totals), "athletes": athletes}]})
    return {"header": event(game), "boxscore": box}


def add_days(replay, files, *days):
    """Put these days of a made-up season on the replay server, and return their games."""
    games = files[SCHEDULE][files[SCHEDULE]["game_date"].isin(days)]
    for day, that_day in games.groupby("game_date"):
        replay.scoreboards[f"{day:%Y%m%d}", "50"] = scoreboard(that_day)
    for game in games.to_dict("records"):
        replay.summaries[game["game_id"] + ID_SHIFT] = summary(game, files[PLAYER_BOX])
    return games
