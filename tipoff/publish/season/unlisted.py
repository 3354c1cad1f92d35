"""Games that are sure to be played though the schedule lacks them. Tipoff chooses the opponents."""

import datetime
from itertools import combinations

import numpy as np
import pandas as pd

from tipoff.forecast.forecast import Forecast
from tipoff.leagues import selection_sunday
from tipoff.publish.season.rules import conference_members
from tipoff.publish.season.schedule import UNLISTED, Games, listed_games

FEWEST_CONFERENCE_GAMES = 10  # a team; a conference that lists fewer before January has not given its schedule yet
USUAL_CONFERENCE_GAMES = 18
NBA_GAMES = 82
SHORT_NBA_SEASONS = {2012: 66, 2020: 0, 2021: 72}  # 2020 had no one length
EVENTS_DAY = (11, 20)  # when most early-season events are about to begin
EVENT_ROUNDS = 2  # after the first
FULL_SCHEDULE = 90  # the percentile of the teams' listed games that lacks none
# Some sources list only the next few days. The rest is then filled in at the usual pace, to the usual last day.
ONE_DAY, SHORTEST_SCHEDULE, TOURNAMENT_WEEK = (datetime.timedelta(days) for days in (1, 7, 8))
COLLEGE_DAYS_A_GAME, NBA_DAYS_A_GAME = 3.5, 2
NBA_LAST_DAY = (4, 10)

Pairs = list[tuple[int, int]]


def season_games(forecast: Forecast, stored: pd.DataFrame) -> tuple[Games, np.ndarray]:
    """The `listed_games`, with the unlisted among them."""
    games, with_outsiders = listed_games(forecast, stored)
    teams, autumn = len(forecast.teams), forecast.as_of.year < forecast.season
    last_listed = games.day[~games.knockout].max(initial=np.datetime64(forecast.as_of)).item()
    cut_short = last_listed - forecast.as_of <= SHORTEST_SCHEDULE
    if not (autumn or cut_short):
        return games, with_outsiders
    day = max(datetime.date(forecast.season, 2, 1), last_listed + ONE_DAY if cut_short else datetime.date.min)
    room = _room(forecast, last_listed) if cut_short else NBA_GAMES
    if not forecast.league.college:  # which also sets two games a team after its Cup's group stage
        missing = SHORT_NBA_SEASONS.get(forecast.season, NBA_GAMES) - games[~games.knockout].by_team(teams)
        pairs = _round_robin(np.arange(teams), missing.clip(max=room))
        return _with(forecast, games, pairs, day, True), with_outsiders
    games = _with(forecast, games, _conference_pairs(forecast, games, cut_short, room), day, True)
    if forecast.as_of < (events := datetime.date(forecast.season - 1, *EVENTS_DAY)):
        to_come = games[~games.played].by_team(teams) + with_outsiders
        games = _with(forecast, games, _event_pairs(forecast, to_come), events, False)
    return games, with_outsiders


def _room(forecast: Forecast, last_listed: datetime.date) -> int:
    """How many games a team can still play after that day."""
    if forecast.league.college:
        return int((selection_sunday(forecast.season) - TOURNAMENT_WEEK - last_listed).days / COLLEGE_DAYS_A_GAME)
    return int((datetime.date(forecast.season, *NBA_LAST_DAY) - last_listed).days / NBA_DAYS_A_GAME)


def _conference_pairs(forecast: Forecast, games: Games, cut_short: bool, room: int) -> Pairs:
    listed = games[games.in_conference].by_team(len(forecast.teams))
    return [
        pair
        for members in conference_members(forecast).values()
        if cut_short or listed[members].mean() < min(FEWEST_CONFERENCE_GAMES, len(members) - 1)
        for pair in _round_robin(members, (min(USUAL_CONFERENCE_GAMES, 2 * len(members) - 2) - listed).clip(max=room))
    ]


def _event_pairs(forecast: Forecast, to_come: np.ndarray) -> Pairs:
    """The later rounds of early-season events, for teams with a short schedule, each against a team like itself."""
    listed = to_come + [team.wins + team.losses for team in forecast.teams]
    missing, by_rank = np.percentile(listed, FULL_SCHEDULE) - listed, np.argsort([team.rank for team in forecast.teams])
    rounds = (by_rank[missing[by_rank] >= round_ + 1].tolist() for round_ in range(EVENT_ROUNDS))
    return [pair for teams in rounds for pair in zip(teams[::2], teams[1::2], strict=False)]


def _round_robin(members: np.ndarray, missing: np.ndarray) -> Pairs:
    """Home and away pairs that give each member its `missing` games, spread over as many opponents as can be."""
    left = {int(team): int(missing[team]) for team in members}
    met = dict.fromkeys(combinations(left, 2), 0)
    pairs = []
    while possible := [pair for pair in met if min(left[pair[0]], left[pair[1]]) > 0]:
        neediest = max(left, key=left.__getitem__)
        pair = min(
            (pair for pair in possible if neediest in pair),
            key=lambda pair: (met[pair], -sum(map(left.__getitem__, pair))),
        )
        pairs.append(pair if (met[pair] + sum(pair)) % 2 else pair[::-1])
        met[pair] += 1
        for team in pair:
            left[team] -= 1
    return pairs


def _with(forecast: Forecast, games: Games, pairs: Pairs, day: datetime.date, at_home: bool) -> Games:
    """A neutral floor here is an event's, where no game counts in a conference."""
    home, away = np.array(pairs, int).reshape(-1, 2).T
    conference = np.array([team.conference for team in forecast.teams])
    added = {
        "id": UNLISTED, "day": np.datetime64(day), "home": home, "away": away, "at_home": at_home, "knockout": False,
        "in_conference": at_home & (conference[home] == conference[away]), "margin": np.nan,
    }  # fmt: skip
    joined = {name: np.r_[getattr(games, name), np.broadcast_to(new, len(home))] for name, new in added.items()}
    return Games(**joined)[np.argsort(joined["day"], kind="stable")]
