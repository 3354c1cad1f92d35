"""A made-up 2027 season with a 76-team tournament, listed as ESPN lists one: whole from Selection Sunday, with TBD
for each team that a result has yet to decide."""

import datetime
import random
from dataclasses import dataclass

import pandas as pd

from tests.made_up import team_name
from tests.made_up_releases import SEED_ORDER, made_up_season
from tipoff.leagues import selection_sunday
from tipoff.scraper.releases import SCHEDULE

SEASON, TEAMS = 2027, 88
SUNDAY = selection_sunday(SEASON)
# In bracket order: the first two meet.
REGIONS = {
    "mbb": ["East Region", "Midwest Region", "West Region", "South Region"],
    "wbb": ["Regional 1 in Dallas", "Regional 4 in Omaha", "Regional 2 in Omaha", "Regional 3 in Dallas"],
}
PAIRED_SEEDS = [(12, 16, 11), (12, 16, 15), (12, 16, 11), (12, 16, 15)]
ROUND_NAMES = ["Opening Round", "1st Round", "2nd Round", "Sweet 16", "Elite 8", "Final Four", "National Championship"]
ROUND_DAYS = [2, 4, 6, 11, 13, 20, 22]  # after Sunday; a round before the Final Four takes two days
FINAL_DAY = SUNDAY + datetime.timedelta(ROUND_DAYS[-1])
TBD = {"location": "TBD", "name": None, "conference_id": None, "current_rank": 99}


@dataclass
class Game:
    round: int
    day: datetime.date
    region: str | None
    teams: list[int]
    known_on: list[datetime.date]
    winner: int


class March:
    def __init__(self, league):
        self.league, self.draw, self.games = league, random.Random(league), []
        invited = iter(sorted(range(1, TEAMS + 1), key=lambda team: team + self.draw.gauss(0, 6)))
        dealt = {
            (region, seed): [next(invited) for _ in range(1 + (seed in PAIRED_SEEDS[region]))]
            for seed in range(1, 17)
            for region in range(4)
        }
        self.seeds = {team: seed for (_, seed), teams in dealt.items() for team in teams}
        self.slots = [dealt[region, seed] for region in range(4) for seed in SEED_ORDER]
        alive = [
            self.play(0, place // 16, [(team, SUNDAY) for team in teams]) if teams[1:] else (teams[0], SUNDAY)
            for place, teams in enumerate(self.slots)
        ]
        for round_ in range(1, 7):
            alive = [self.play(round_, 4 * at // len(alive), alive[at : at + 2]) for at in range(0, len(alive), 2)]

    def play(self, round_, region, sides):
        """Add a game, and return its winner with the day on which that is known."""
        teams, known_on = map(list, zip(*sides, strict=True))
        day = SUNDAY + datetime.timedelta(ROUND_DAYS[round_] + (region % 2 if round_ < 5 else 0))
        winner = sorted(teams, key=self.seeds.get)[self.draw.random() < 0.3]
        name = REGIONS[self.league][region] if round_ < 5 else None
        self.games.append(Game(round_, day, name, teams, known_on, winner))
        return winner, day

    def files(self, today):
        """The release files at the end of a day."""
        files = made_up_season(self.league, SEASON, TEAMS, min(today, SUNDAY))
        season = files[SCHEDULE][files[SCHEDULE]["tournament_id"].ne(22)]
        rows = [self.row(number, game, season, today) for number, game in enumerate(self.games) if today >= SUNDAY]
        return files | {SCHEDULE: pd.concat([season, pd.DataFrame(rows)]) if rows else season}

    def row(self, number, game, season, today):
        played = game.day <= today
        row = season.iloc[0].to_dict() | {
            "game_id": 900_000 + number, "season_type": 3, "game_date": game.day, "neutral_site": True,
            "tournament_id": 22, "status_type_name": "STATUS_FINAL" if played else "STATUS_SCHEDULED",
            "notes_headline": " - ".join(filter(None, ["NCAA Championship", game.region, ROUND_NAMES[game.round]])),
        }  # fmt: skip
        for side, team, known_on, unknown in zip(("home", "away"), game.teams, game.known_on, (-1, -2), strict=True):
            about = {"id": team, "current_rank": self.seeds[team], "score": played * (60 + 9 * (team == game.winner))}
            about |= {"location": team_name(team - 1), "conference_id": (team - 1) % (TEAMS // 8) + 1}
            about |= {} if known_on <= today else TBD | {"id": unknown}
            row |= {f"{side}_{column}": value for column, value in about.items()}
        return row
