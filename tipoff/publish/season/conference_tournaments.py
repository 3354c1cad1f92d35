"""The conference tournaments: as the schedule has them so far, and from there by each one's format."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from tipoff.publish.season.postseason import Court, settled_order
from tipoff.publish.season.rules import SKIP_THE_RUNNER_UP, Format, conference_members, tournament_format
from tipoff.publish.season.schedule import UNLISTED, Games
from tipoff.publish.season.strength import Strength

FEWEST_GAMES = 3  # of any tournament
LATEST_ENTRY = np.timedelta64(2, "D")  # after a better team's first game
# Points. Better seeds won more conference tournament games in 2015 to 2022 than their ratings and home courts explain.
BETTER_SEED_EDGE = 1.5


@dataclass
class Bracket:
    """The games left in one tournament, between its teams' places in the standings (from 0)."""

    holders: dict[int, int]  # seed -> the place that has the team which holds it
    # Two places, whether the first is at home, and the game's id. The winner moves to the first place.
    games: list[tuple[int, int, bool, int]] = field(default_factory=list)
    runner_up: int = 0  # the place of the last team to lose

    def meet(self, winner: int, other: int, hosted: bool | None, game: int = UNLISTED) -> None:
        """Join two seeds in a game to come, or with `hosted` None in one that the first of them has won."""
        first, self.runner_up = self.holders.pop(winner), self.holders.pop(other)
        self.holders[min(winner, other)] = first
        if hosted is not None:
            self.games.append((first, self.runner_up, hosted, game))

    def follow(self, games: Games, order: list[int]) -> None:
        sides = np.column_stack([games.home, games.away]).tolist()
        for row, (pair, margin) in enumerate(zip(sides, games.margin, strict=True)):
            first, second = pair[::-1] if margin < 0 else pair
            seeds = {order[place]: seed for seed, place in self.holders.items()}
            # A loser that plays on was not in a knockout game after all.
            plays_on = not np.isnan(margin) and any(second in later for later in sides[row + 1 :])
            if first in seeds and second in seeds and not plays_on:
                hosted = bool(games.at_home[row]) if np.isnan(margin) else None
                self.meet(seeds[first], seeds[second], hosted, int(games.id[row]))

    def finish(self, format_: Format) -> None:
        for better, worse, hosted in format_.games():
            if better in self.holders and worse in self.holders:
                self.meet(better, worse, hosted)
            elif worse in self.holders:
                self.holders[better] = self.holders.pop(worse)
        while len(self.holders) > 1:  # the schedule has more teams than the format
            *_, better, worse = sorted(self.holders)
            self.meet(better, worse, hosted=False)


def _field(
    order: list[int], share: np.ndarray, eligible: np.ndarray, games: Games, size: int, day: np.datetime64
) -> list[int]:
    """The places of the teams in a tournament that has begun: all who have a game, and those with byes."""
    listed = {*games.home.tolist(), *games.away.tolist()}
    played = games[games.played]
    losers = set(np.where(played.margin > 0, played.away, played.home).tolist())
    if len(listed - losers) == 1 and len(played.id) >= FEWEST_GAMES:
        size = 0  # it is over
    earlier = played[played.day <= day - LATEST_ENTRY]
    best_begun = share[np.r_[earlier.home, earlier.away]].max(initial=0)
    waiting = [team for team in order if team not in listed and share[team] >= best_begun]
    byes = max(size - len(listed), 0)
    # Some conferences leave an ineligible team out, so it must not take another's place.
    entered = listed.union(waiting[:byes], [team for team in waiting if eligible[team]][:byes])
    return [place for place, team in enumerate(order) if team in entered]


class ConferenceTournaments:
    """Every conference's at once. A slot is a column of `postseason.standings`."""

    def __init__(self, games: Games, strength: Strength, eligible: np.ndarray) -> None:
        self.conferences = list(conference_members(strength.forecast).values())
        self.eligible = eligible
        regular = games[games.in_conference]
        share = regular.wins(len(eligible)) / regular.by_team(len(eligible)).clip(min=1)
        self.starts = np.cumsum([0, *map(len, self.conferences)])[:-1]
        self.settled: list[tuple[int, list[int]]] = []  # first slot and teams, of each finished regular season
        by_round = defaultdict(list)
        finalists, today = [], np.datetime64(strength.day)
        for start, members in zip(self.starts.tolist(), self.conferences, strict=True):
            inside = np.bincount(members, minlength=len(eligible)).astype(bool)
            own = games[inside[games.home] & inside[games.away]]
            format_ = tournament_format(strength.forecast, members)
            bracket = Bracket({seed: seed for seed in range(min(sum(format_.entering), len(members)))})
            if own.knockout.any() or (len(own.id) and own.played.all()):
                order = settled_order(members, share, own, strength.rating)
                self.settled.append((start, order))
                entered = _field(order, share, eligible, own[own.knockout], len(bracket.holders), today)
                bracket = Bracket(dict(enumerate(entered)))
                bracket.follow(own[own.knockout], order)
            bracket.finish(format_)
            rounds = [0] * len(members)
            for first, second, *details in bracket.games:
                rounds[first] = max(rounds[first], rounds[second]) + 1
                by_round[rounds[first]].append((start + first, start + second, *details))
            (champion,) = bracket.holders.values()
            heir = (
                champion if strength.forecast.teams[members[0]].conference in SKIP_THE_RUNNER_UP else bracket.runner_up
            )
            finalists.append([start + champion, start + heir])
        self.rounds = [np.array(by_round[round_]).T for round_ in sorted(by_round)]
        self.champions, self.runners_up = np.array(finalists, int).reshape(-1, 2).T

    def settle(self, order: np.ndarray) -> None:
        for start, teams in self.settled:
            order[:, start : start + len(teams)] = teams

    def play(self, order: np.ndarray, court: Court, claim: np.ndarray, credits: np.ndarray) -> np.ndarray:
        """Who gets each automatic bid. Each game adds `credits[won, team, opponent]` to both teams' `claim`."""
        slots, claims = order.copy(), claim.reshape(-1)
        seeds = np.tile(np.arange(order.shape[1], dtype=np.int16), (len(order), 1))  # of the teams in the slots
        for firsts, seconds, hosted, ids in self.rounds:
            first, second = slots[:, firsts], slots[:, seconds]
            first_seed, second_seed = seeds[:, firsts], seeds[:, seconds]
            edge = np.sign(second_seed - first_seed) * np.float32(BETTER_SEED_EDGE * (ids == UNLISTED))
            won = court.first_wins(first, second, hosted > 0, edge)
            seeds[:, firsts] = np.where(won, first_seed, second_seed)
            court.home_won.update(zip(ids[ids != UNLISTED].tolist(), won.T[ids != UNLISTED], strict=True))
            winner = np.where(won, first, second)
            loser = first + second - winner
            slots[:, firsts], slots[:, seconds] = winner, loser
            claims[court.offsets + winner] += credits[1].take(winner * court.teams + loser)
            claims[court.offsets + loser] += credits[0].take(loser * court.teams + winner)
        invited = slots[:, self.champions]
        for column, members in enumerate(self.conferences):
            if not self.eligible[members].all():  # the bid passes to the runner-up, and then down the standings
                start = self.starts[column]
                heirs = np.c_[
                    invited[:, column], slots[:, self.runners_up[column]], order[:, start : start + len(members)]
                ]
                invited[:, column] = heirs[np.arange(len(heirs)), self.eligible[heirs].argmax(axis=1)]
        automatic = np.zeros(claim.shape, bool)
        np.put_along_axis(automatic, invited, True, 1)
        return automatic & self.eligible
