"""Small, seeded forecasts for made-up teams."""

import datetime
import itertools

import numpy as np

from tipoff.forecast.files import published_path, write_published
from tipoff.forecast.format import FORMAT, Dictionary, Game, Pairs, Result, Team, Venue
from tipoff.forecast.players import Player
from tipoff.forecast.record import Record

TREES = ["Alder", "Birch", "Cedar", "Dogwood", "Elm", "Fir", "Ginkgo", "Hazel", "Ironwood", "Juniper"]
PLACES = ["Bay", "Creek", "Dunes", "Falls", "Grove", "Harbor", "Island", "Lake", "Mesa", "Ridge"]
STATS = {
    "two_point": 0.5, "three_point": 0.34, "free_throw": 0.71, "three_point_rate": 0.38, "free_throw_rate": 0.32,
    "turnovers": 0.17, "offensive_rebounds": 0.3, "assists": 0.53, "blocks": 0.09,
}  # fmt: skip


def team_name(number):
    """Alder Bay, Birch Bay, ... and past a hundred, Alder Bay 2."""
    return f"{TREES[number % 10]} {PLACES[number // 10 % 10]}" + (f" {number // 100 + 1}" if number >= 100 else "")


def made_up_team(number, rating, count, as_of, random):
    name = team_name(number)
    rotation = [
        Player(
            id=100 * (number + 1) + slot, name=f"{name} Player {'ABCDEFGH'[slot]}", games=30, minutes=34.0 - 3 * slot,
            points=17.0 - 2 * slot, rebounds=4.0, assists=2.0, worth=round(3 - 0.4 * slot, 1),
            total_worth=round(1 - 0.2 * slot, 1), chance=0.3 if slot == 3 else 1.0, missed=2 if slot == 3 else 0,
        )
        for slot in range(8)
    ]  # fmt: skip
    results = []
    for week in range(6):
        other = (number + 1 + week % (count - 1)) % count
        scored = int(random.integers(60, 90))
        day = as_of - datetime.timedelta(weeks=5 - week)
        site = ("home", "away", "neutral")[week % 3]
        allowed = scored + int(random.choice([-9, -2, 5]))
        results.append(Result(day, other + 1, team_name(other), site, scored, allowed, 1.5, rating + (5 - week) / 2))
    wins = sum(result.scored > result.allowed for result in results)
    return Team(
        id=number + 1, name=name, mascot="Owls", short_name=name, abbreviation=f"T{number + 1:02}",
        color=f"{random.integers(1 << 24):06x}", conference_id=number % 10 + 1,
        conference=f"{TREES[number % 10]} League", wins=wins, losses=len(results) - wins, rank=number + 1,
        rating=rating, offence=round(105 + rating * 0.8, 2),
        defence=round(105 - rating * 0.6, 2), pace=68.0, home_edge=3.0, lineup=0.0, preseason_rating=rating + 3,
        stats={key: (value, value) for key, value in STATS.items()}, rotation=rotation, results=results,
    )  # fmt: skip


def made_up_dictionary(league="mbb", count=80, as_of=datetime.date(2026, 3, 15), field=None, seed=0):
    """Teams 1 to `count`, strongest first, with two games coming up."""
    random = np.random.default_rng(seed)
    ratings = np.sort(random.normal(0, 9, count))[::-1].round(2).tolist()
    margins = [round(a - b, 2) for a, b in itertools.combinations(ratings, 2)]
    tomorrow = as_of + datetime.timedelta(days=1)
    return Dictionary(
        format=FORMAT,
        league=league,
        season=as_of.year + (as_of.month > 8),
        as_of=as_of,
        teams=[made_up_team(number, rating, count, as_of, random) for number, rating in enumerate(ratings)],
        pairs=Pairs(margins, random.normal(143, 6, len(margins)).round(1).tolist(), [11.0] * len(margins)),
        total_sd=17.0,
        venue=Venue(home_edge=3.0, home_total=0.5),
        games=[
            Game(id=1, date=tomorrow, home_id=1, away_id=2, neutral=False, margin_shift=0.4),
            Game(id=2, date=tomorrow, home_id=4, away_id=3, neutral=True),
        ],
        field=field,
        record=Record(),
    )


def publish_into(home, dictionary):
    write_published(published_path(home, dictionary.league), dictionary)
    return home
