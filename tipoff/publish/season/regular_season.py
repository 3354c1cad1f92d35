"""Playing out the regular season many times. Arrays are [team, simulation], in small integers for speed."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tipoff.publish.season.draws import Draws
from tipoff.publish.season.schedule import Games
from tipoff.publish.season.strength import WEEKLY_DRIFT, Strength

PER_POINT = 16  # margins are counted in sixteenths of a point
PER_CREDIT = 64
GAMES_AT_ONCE = 160_000  # games times simulations; about what the processor's cache holds


@dataclass(frozen=True)
class Finishes:
    """What the remaining games came to."""

    wins: np.ndarray
    conference_wins: np.ndarray
    credit: np.ndarray  # the sum of `credits` over the games won, times PER_CREDIT
    surprise: np.ndarray  # margins less their leads, times PER_POINT
    error: np.ndarray  # true strength less the dictionary's rating after the last game, times PER_POINT
    home_won: np.ndarray  # [game, simulation], packed eight to a byte


def play_out(
    games: Games, leads: np.ndarray, credits: np.ndarray, strength: Strength, draws: Draws, simulations: int
) -> Finishes:
    """`credits` is [home or away, game]: what winning the game adds to that team's claim to a bid."""
    teams = len(strength.rating)
    luck, doubt, drift = (
        draws.whole_numbers(PER_POINT * sd, simulations) for sd in (strength.luck, strength.doubt, WEEKLY_DRIFT)
    )
    error = draws.pick(doubt, teams) + _whole(strength.since * PER_POINT)[:, None]
    lead, credits = _whole(leads * PER_POINT)[:, None], _whole(credits * PER_CREDIT)[..., None]
    wins, conference_wins = np.zeros((2, teams, simulations), np.int8)
    credit, surprise = np.zeros((2, teams, simulations), np.int16)
    home_won = np.empty((len(leads), -(-simulations // 8)), np.uint8)

    weeks = (games.day - np.datetime64(strength.day)).astype(int) // 7
    weeks -= weeks[:1]  # a summer's doubt is in the preseason's already
    week = 0
    for rows in _batches(games, max(GAMES_AT_ONCE // simulations, 1)):
        while week < weeks[rows.start]:
            error += draws.pick(drift, teams)
            week += 1
        home, away = games.home[rows], games.away[rows]
        beyond = draws.pick(luck, len(home))
        beyond += error[home]
        beyond -= error[away]
        won = beyond > -lead[rows]
        home_won[rows] = np.packbits(won, axis=1)
        surprise[home] += beyond
        surprise[away] -= beyond
        counts = games.in_conference[rows]
        for side, victory, worth in ((home, won.view(np.int8), credits[0]), (away, (~won).view(np.int8), credits[1])):
            wins[side] += victory
            conference_wins[side[counts]] += victory[counts]
            credit[side] += victory * worth[rows]
    return Finishes(wins, conference_wins, credit, surprise, error, home_won)


def title_chances(wins: np.ndarray, games: np.ndarray, conferences: list[np.ndarray]) -> np.ndarray:
    """Each team's chance of the best record in its conference: with ties split, and with ties counted whole."""
    titles = np.zeros((2, len(wins)))
    for members in conferences:
        share = wins[members] / games[members, None]
        first = share == share.max(axis=0)
        titles[:, members] = first @ (1 / first.sum(axis=0, dtype=np.float32)), first.sum(axis=1)
    return titles / wins.shape[1]


def _whole(values: np.ndarray) -> np.ndarray:
    return np.rint(values).astype(np.int16)


def _batches(games: Games, most: int) -> Iterator[slice]:
    """Runs of games in which no team is at home twice or away twice, so that each run can be added up at once."""
    start, homes, aways = 0, set[int](), set[int]()
    for row, (home, away) in enumerate(zip(games.home.tolist(), games.away.tolist(), strict=True)):
        if home in homes or away in aways or row - start == most:
            yield slice(start, row)
            start, homes, aways = row, set(), set()
        homes.add(home)
        aways.add(away)
    if homes:
        yield slice(start, len(games.home))
