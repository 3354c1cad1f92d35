"""A small, seeded mirror of the release files, for a made-up league.

    mirror = write_releases(tmp_path / "mirror")
    run("scrape", "--mirror", mirror)

Teams are numbered from 1, strongest first, and named as in `made_up`; a player's id is 100 times the team's, plus 0 to
7. A college season has 24 rounds from 5 November, conference tournaments in the week before Selection Sunday and, with
64 teams or more, the NCAA tournament. By default the last college season stops on Selection Sunday.
"""

import datetime
import functools

import numpy as np
import pandas as pd

from tests.made_up import team_name
from tipoff.leagues import LEAGUES, selection_sunday
from tipoff.scraper.releases import PLAYER_BOX, SCHEDULE, TEAM_BOX, release_path

ROUNDS = 24
CONFERENCE_SIZE = 8
MINUTES = np.array([35, 33, 31, 28, 26, 20, 15, 12])
SEED_ORDER = [1, 16, 8, 9, 5, 12, 4, 13, 6, 11, 3, 14, 7, 10, 2, 15]
REGIONS = ["East", "West", "South", "Midwest"]
TOURNAMENT_DAYS = {"1st Round": 4, "2nd Round": 6, "Sweet 16": 11, "Elite 8": 13, "Final Four": 20, "Final": 22}
PER_GAME = {"offensive_rebounds": 10, "defensive_rebounds": 24, "assists": 13, "steals": 6, "blocks": 3, "fouls": 17}


def days(count):
    return datetime.timedelta(days=int(count))


class Season:
    def __init__(self, league, season, teams, seed):
        self.league, self.season, self.teams = LEAGUES[league], season, teams
        self.random = np.random.default_rng([seed, season])
        self.strength = np.linspace(1.5, -1.5, teams + 1) + self.random.normal(0, 0.25, teams + 1)
        self.games, self.lines = [], []
        opening = datetime.date(season - 1, 11, 5)
        for number in range(ROUNDS):
            pairs = (self.random.permutation(teams) + 1)[: teams // 2 * 2].reshape(-1, 2)
            for slot, (home, away) in enumerate(pairs):
                self.play(opening + days(round(4.6 * number) + slot % 4), int(home), int(away))
        if self.league.college:
            self.play_conference_tournaments()
            if teams >= 64:
                self.play_tournament()

    def conference(self, team):
        return (team - 1) % max(1, self.teams // CONFERENCE_SIZE) + 1

    def play_conference_tournaments(self):
        first_day = selection_sunday(self.season) - days(3)
        seeded_on = max(game["game_date"] for game in self.games)
        for conference in range(1, self.teams // CONFERENCE_SIZE + 1):
            a, b, c, d = [team for team in range(1, self.teams + 1) if self.conference(team) == conference][:4]
            marks = {"neutral_site": True, "tournament_id": 100 + conference}
            finalists = [self.play(first_day, *pair, known_on=seeded_on, **marks) for pair in [(a, d), (b, c)]]
            self.play(first_day + days(1), *finalists, known_on=first_day, **marks)

    def play_tournament(self):
        known_on = sunday = selection_sunday(self.season)
        alive = [4 * (seed - 1) + region + 1 for region in range(4) for seed in SEED_ORDER]
        for name, offset in TOURNAMENT_DAYS.items():
            winners = []
            for pair in zip(alive[::2], alive[1::2], strict=True):
                home, away = sorted(pair)
                seeds = [(team - 1) // 4 + 1 for team in (home, away)]
                region = f"{REGIONS[(home - 1) % 4]} Region - " if len(alive) > 4 else ""
                hosted = len(alive) > 16 and seeds[0] <= self.league.host_seeds(self.season)
                marks = {
                    "season_type": 3, "tournament_id": 22, "neutral_site": not hosted, "home_current_rank": seeds[0],
                    "away_current_rank": seeds[1], "notes_headline": f"Basketball Championship - {region}{name}",
                }  # fmt: skip
                winners.append(self.play(sunday + days(offset), home, away, known_on, **marks))
            alive, known_on = winners, sunday + days(offset)

    def play(self, day, home, away, known_on=datetime.date.min, **marks):
        """Add a game, and return its winner."""
        game = {
            "game_id": 100_000 * self.season + len(self.games), "season": self.season, "season_type": 2,
            "game_date": day, "known_on": known_on, "neutral_site": False, "status_type_name": "STATUS_FINAL",
            "status_period": self.league.periods, "tournament_id": None, "notes_headline": None,
            "home_current_rank": 99, "away_current_rank": 99, **marks,
        }  # fmt: skip
        edge = self.strength[home] - self.strength[away] + (0 if game["neutral_site"] else 0.4)
        boxes = [self.box(edge), self.box(-edge)]
        while boxes[0]["points"].sum() == boxes[1]["points"].sum():
            boxes[0] = self.box(edge)
        for side, team, box in zip(("home", "away"), (home, away), boxes, strict=True):
            name = team_name(team - 1)
            about = {
                "id": team, "score": box["points"].sum(), "location": name, "name": "Owls", "short_display_name": name,
                "abbreviation": f"T{team:02}", "color": f"{team * 2_654_435 % 2**24:06x}",
                "conference_id": self.conference(team) if self.league.college else None,
            }  # fmt: skip
            game |= {f"{side}_{column}": value for column, value in about.items()}
            who = {"game_id": np.full(8, game["game_id"]), "team_id": np.full(8, team)}
            self.lines.append(who | {"athlete_id": 100 * team + np.arange(8)} | box)
        self.games.append(game)
        return home if game["home_score"] > game["away_score"] else away

    def box(self, edge):
        minutes = np.round(MINUTES * self.league.minutes / 40)
        share, draw = minutes / MINUTES.sum(), self.random
        twos, threes, frees = (draw.binomial(2 * count, share / 2) for count in (36, 21, 18))
        twos_made, threes_made = draw.binomial(twos, 0.5 + 0.04 * edge), draw.binomial(threes, 0.34 + 0.02 * edge)
        frees_made = draw.binomial(frees, 0.72)
        return {
            "minutes": minutes, "points": 2 * twos_made + 3 * threes_made + frees_made,
            "field_goals_made": twos_made + threes_made, "field_goals_attempted": twos + threes,
            "three_point_field_goals_made": threes_made, "three_point_field_goals_attempted": threes,
            "free_throws_made": frees_made, "free_throws_attempted": frees,
            "turnovers": draw.poisson((12 - edge) * share),
            **{name: draw.poisson(mean * share) for name, mean in PER_GAME.items()},
        }  # fmt: skip


@functools.cache
def whole_season(league, season, teams, seed):
    played = Season(league, season, teams, seed)
    lines = pd.DataFrame({column: np.concatenate([box[column] for box in played.lines]) for column in played.lines[0]})
    names = {id_: f"{team_name(id_ // 100 - 1)} Player {'ABCDEFGH'[id_ % 100]}" for id_ in lines["athlete_id"].unique()}
    lines = lines.assign(athlete_display_name=lines["athlete_id"].map(names), did_not_play=False)
    return pd.DataFrame(played.games).astype({"tournament_id": float, "notes_headline": "str"}), lines


def made_up_season(league="mbb", season=2026, teams=None, through=None, seed=0):
    """Each kind of file's rows, as the source had them at the end of the day `through`."""
    games, lines = whole_season(league, season, teams or (64 if LEAGUES[league].college else 30), seed)
    through = through or datetime.date.max
    games = games[games["known_on"] <= through].drop(columns="known_on")
    to_come = games["game_date"] > through
    games.loc[to_come, ["status_type_name", "status_period", "home_score", "away_score"]] = [
        "STATUS_SCHEDULED",
        0,
        0,
        0,
    ]
    lines = lines[lines["game_id"].isin(games.loc[~to_come, "game_id"])]
    counts = lines.drop(columns=["athlete_id", "athlete_display_name", "did_not_play", "minutes"])
    totals = counts.groupby(["game_id", "team_id"], as_index=False).sum().rename(columns={"points": "team_score"})
    return {SCHEDULE: games, TEAM_BOX: totals.assign(total_turnovers=totals["turnovers"] + 1), PLAYER_BOX: lines}


def write_season(folder, league, season, files):
    for kind, rows in files.items():
        path = folder / release_path(LEAGUES[league], kind, season)
        path.parent.mkdir(parents=True, exist_ok=True)
        rows.to_parquet(path, index=False)


def write_releases(folder, league="mbb", seasons=range(2023, 2027), teams=None, through=None, seed=0):
    """Returns the folder. Games after `through` are scheduled or, if a result decides them, absent."""
    through = through or (selection_sunday(max(seasons)) if LEAGUES[league].college else None)
    for season in seasons:
        write_season(folder, league, season, made_up_season(league, season, teams, through, seed))
    return folder
