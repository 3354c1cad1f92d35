"""From the end of the NBA's regular season: the play-in and four rounds of best-of-seven series."""

from itertools import groupby, islice, permutations, product

import numpy as np

from tipoff.forecast.season import FIRST_PLAY_IN_SEASON, PLAYOFF_TEAMS, direct_places
from tipoff.publish.season.postseason import Court, Endings, final_places, settled_order, standings
from tipoff.publish.season.rules import conference_members
from tipoff.publish.season.schedule import Games
from tipoff.publish.season.strength import Strength

BETTER_TEAM_HOSTS = (True, True, False, False, True, False, True)
# By place from 1, who can host whom in the first game of the play-in or of a first-round series.
OPENERS = {(7, 8), (9, 10), (4, 5), (3, 6), (2, 7), (2, 8), (1, 7), (1, 8), (1, 9), (1, 10)}
MOST_TIEBREAKS = 5000


class Playoffs:
    rounds = 4

    def __init__(self, games: Games, leads: np.ndarray, strength: Strength) -> None:
        teams = len(strength.rating)
        self.season = strength.forecast.season
        self.conferences = list(conference_members(strength.forecast).values())
        regular, playoffs = games[~games.knockout], games[games.knockout]
        self.credits = np.zeros((2, (~regular.played).sum()))
        self.settled = []
        if regular.played.all():
            share = regular.wins(teams) / regular.by_team(teams).clip(min=1)
            orders = (settled_order(members, share, regular, strength.rating) for members in self.conferences)
            self.settled = [_as_scheduled(order, share, playoffs) for order in orders]

        # [winner, loser]: the games won so far, in the play-in and in the series.
        self.play_in_wins, self.series_wins = np.zeros((2, teams, teams), np.int8)
        play_in = {team for order in self.settled for team in order[direct_places(self.season) :]}
        self.coming, playoffs = playoffs[~playoffs.played], playoffs[playoffs.played]
        for home, away, margin in zip(playoffs.home.tolist(), playoffs.away.tolist(), playoffs.margin, strict=True):
            met = self.play_in_wins[home, away] or self.play_in_wins[away, home]
            rivals = any(home in order and away in order for order in self.settled)
            wins = self.play_in_wins if rivals and {home, away} <= play_in and not met else self.series_wins
            wins[(home, away) if margin > 0 else (away, home)] += 1

    def play(
        self, share: np.ndarray, credit: np.ndarray, surprise: np.ndarray, court: Court, to_the_end: bool
    ) -> Endings:
        order = standings(share, self.conferences, court.draws.normal(*share.shape) / 10)
        if self.settled:
            order[:] = np.concatenate(self.settled)
        place = final_places(order, self.conferences, court.teams)
        seed, rounds_won = np.zeros((2, *share.shape), np.int8)
        fields = [self._seeds(side, court) for side in np.split(order, [len(self.conferences[0])], axis=1)]
        for teams in fields:
            np.put_along_axis(seed, teams, np.arange(PLAYOFF_TEAMS) + 1, 1)
        alive = np.dstack(fields)  # [simulation, seed, conference]
        for round_ in range(self.rounds * to_the_end):
            half = alive.shape[1] // 2
            sides = (alive[:, :half], alive[:, : half - 1 : -1]) if half else (alive[..., 0], alive[..., 1])
            first, second = (side.reshape(len(share), -1) for side in sides)
            standing = -seed if half else share  # home court goes by seed, and in the finals by record
            swap = np.take_along_axis(standing, second, 1) > np.take_along_axis(standing, first, 1)
            winners = self._series(np.where(swap, second, first), np.where(swap, first, second), court)
            np.put_along_axis(rounds_won, winners, round_ + 1, 1)
            alive = winners.reshape(len(share), max(half, 1), -1)
        return Endings(place, (place > 0) & (place <= direct_places(self.season)), seed, rounds_won)

    def _seeds(self, order: np.ndarray, court: Court) -> np.ndarray:
        if self.season < FIRST_PLAY_IN_SEASON:
            return order[:, :PLAYOFF_TEAMS]

        def game(host: np.ndarray, visitor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            won = self.play_in_wins[host, visitor] > 0
            won |= court.first_wins(host, visitor, True) & (self.play_in_wins[visitor, host] == 0)
            for listed in self.coming.id[(self.coming.home == host[0]) & (self.coming.away == visitor[0])].tolist():
                court.home_won[listed] = won[:, 0]
            return np.where(won, host, visitor), np.where(won, visitor, host)

        seventh, second_chance = game(order[:, 6:7], order[:, 7:8])
        eighth = game(second_chance, game(order[:, 8:9], order[:, 9:10])[0])[0]
        return np.c_[order[:, :6], seventh, eighth]

    def _series(self, better: np.ndarray, worse: np.ndarray, court: Court) -> np.ndarray:
        """Playing all seven games gives the same winner as stopping at four wins."""
        wins = self.series_wins[better, worse]
        played = wins + self.series_wins[worse, better]
        for number, hosts in enumerate(BETTER_TEAM_HOSTS):
            won = court.first_wins(better, worse, True) if hosts else ~court.first_wins(worse, better, True)
            wins += won & (number >= played)
        return np.where(2 * wins > len(BETTER_TEAM_HOSTS), better, worse)


def _as_scheduled(order: list[int], share: np.ndarray, playoffs: Games) -> list[int]:
    """The league has more tiebreakers than Tipoff, so ties go the way that best explains the postseason's games."""
    openers: dict[frozenset[int], tuple[int, int]] = {}
    for pair in zip(playoffs.home.tolist(), playoffs.away.tolist(), strict=True):
        if set(pair) <= set(order):
            openers.setdefault(frozenset(pair), pair)

    def explained(teams: list[int]) -> int:
        return sum((teams.index(home) + 1, teams.index(away) + 1) in OPENERS for home, away in openers.values())

    ways = product(*(permutations(tied) for _, tied in groupby(order, share.__getitem__)))
    return max(([team for tied in way for team in tied] for way in islice(ways, MOST_TIEBREAKS)), key=explained)
