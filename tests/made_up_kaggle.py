"""Kaggle's download for the made-up releases' 64-team leagues. Its team 1001 or 3001 is their team 1."""

import datetime

import pandas as pd

from tests.made_up import team_name
from tests.made_up_releases import made_up_season
from tipoff.scraper.releases import SCHEDULE, TEAM_BOX

BASES = {"mbb": ("M", 1000), "wbb": ("W", 3000)}
TEAMS = range(1, 65)
BOX = {
    "FGM": "field_goals_made", "FGA": "field_goals_attempted", "FGM3": "three_point_field_goals_made",
    "FGA3": "three_point_field_goals_attempted", "FTM": "free_throws_made", "FTA": "free_throws_attempted",
    "OR": "offensive_rebounds", "DR": "defensive_rebounds", "Ast": "assists", "TO": "total_turnovers", "Stl": "steals",
    "Blk": "blocks", "PF": "fouls",
}  # fmt: skip


def results(league, season):
    files, base = made_up_season(league, season), BASES[league][1]
    games, boxes = files[SCHEDULE], files[TEAM_BOX].set_index(["game_id", "team_id"])
    home_won = games["home_score"] > games["away_score"]
    rows = {"Season": season, "DayNum": [(day - datetime.date(season - 1, 11, 1)).days for day in games["game_date"]]}
    for letter, home in (("W", home_won), ("L", ~home_won)):
        team = games["home_id"].where(home, games["away_id"])
        box = boxes.loc[list(zip(games["game_id"], team, strict=True))]
        rows |= {f"{letter}TeamID": base + team, f"{letter}Score": box["team_score"].to_numpy()}
        rows |= {letter + heading: box[column].to_numpy() for heading, column in BOX.items()}
    place = home_won.map({True: "H", False: "A"}).mask(games["neutral_site"], "N")
    return pd.DataFrame(rows).assign(WLoc=place, NumOT=0, tournament=games["season_type"].eq(3))


def write_download(folder, seasons=range(2023, 2026)):
    folder.mkdir(parents=True, exist_ok=True)
    for league, (prefix, base) in BASES.items():
        games = pd.concat(results(league, season) for season in seasons)
        members = pd.DataFrame(
            [(season, base + team) for season in seasons for team in TEAMS], columns=["Season", "TeamID"]
        )
        # The made-up bracket's first two regions meet, as W and X do.
        seeds = [f"{'WXYZ'[(team - base - 1) % 4]}{(team - base - 1) // 4 + 1:02}" for team in members["TeamID"]]
        files = {
            "Teams": pd.DataFrame(
                {"TeamID": [base + team for team in TEAMS], "TeamName": [team_name(team - 1) for team in TEAMS]}
            ),
            "Seasons": pd.DataFrame({"Season": seasons, "DayZero": [f"11/01/{season - 1}" for season in seasons]}),
            "TeamConferences": members.assign(ConfAbbrev="acc"),
            "NCAATourneySeeds": members.assign(Seed=seeds),
            "RegularSeasonDetailedResults": games[~games["tournament"]].drop(columns="tournament"),
            "NCAATourneyCompactResults": games.loc[
                games["tournament"], ["Season", "DayNum", "WTeamID", "WScore", "LTeamID", "LScore", "WLoc", "NumOT"]
            ],
        }
        for name, rows in files.items():
            rows.to_csv(folder / f"{prefix}{name}.csv", index=False)
    return folder
