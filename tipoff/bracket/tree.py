"""A field laid out as a tree of games, with every pair's win chance.

Teams are numbered from the top of the bracket down. A slot is a place in the first full round, and holds one team or an
opening-round pair. Games are numbered round by round from the top, the final last; opening-round games stand apart.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, groupby

import msgspec
import numpy as np
from numpy.typing import NDArray

from tipoff.errors import TipoffError
from tipoff.forecast.field import Entrant, Field, Outcome, seed_order
from tipoff.forecast.forecast import Absences, Forecast
from tipoff.forecast.format import Team
from tipoff.forecast.matchup import Matchup, Site
from tipoff.forecast.remembered import per_forecast

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

OPENING = -1  # the round before round 0
HOSTED_ROUNDS = (0, 1)
ROUND_NAMES = ("First round", "Second round", "Sweet 16", "Elite Eight", "Final Four", "Championship")


@dataclass(frozen=True)
class Game:
    number: int
    round: int
    slots: range  # those that lead to it
    feeders: tuple[int, int] | None  # the games whose winners meet here; None in round 0

    @cached_property
    def sides(self) -> tuple[range, range]:
        return self.slots[: len(self.slots) // 2], self.slots[len(self.slots) // 2 :]


@dataclass(frozen=True, eq=False)
class Tree:
    forecast: Forecast
    field: Field
    entrants: list[Entrant]
    teams: list[Team]
    slot: Integers  # of each team
    # [a, b]: the forecast on their floor, before anyone is marked or comes back.
    margins: Floats
    margin_sds: Floats
    absences: Absences = ()
    playing: Absences = ()

    @cached_property
    def forecast_chances(self) -> Floats:
        """[a, b]: that a beats b in the one game where they can meet, results aside."""

        def by_round(team: Team) -> list[float]:
            out, back = ([mark for mark in marks if mark[0] is team] for marks in (self.absences, self.playing))
            return [self.forecast.lineup_shift(team, out, back, round_)[0] for round_ in range(self.rounds)]

        shifts = np.array([by_round(team) for team in self.teams])
        gains = np.take_along_axis(shifts, self.meeting.clip(min=0), axis=1)
        chances = self.forecast.dictionary.shape.win_chance(self.margins + (gains - gains.T), self.margin_sds)
        return np.triu(chances, 1) + np.tril(1 - chances.T, -1)

    @cached_property
    def rounds(self) -> int:
        return int(self.slot[-1]).bit_length()

    @cached_property
    def round_names(self) -> tuple[str, ...]:
        return ROUND_NAMES[-self.rounds :]

    @cached_property
    def slot_teams(self) -> list[list[int]]:
        slots = self.slot.tolist()
        return [list(teams) for _, teams in groupby(range(len(slots)), slots.__getitem__)]

    @cached_property
    def seeds(self) -> Integers:
        return np.array([entrant.seed for entrant in self.entrants])

    @cached_property
    def positions(self) -> dict[int, int]:
        """Team id -> team number."""
        return {team.id: number for number, team in enumerate(self.teams)}

    @cached_property
    def meeting(self) -> Integers:
        """[a, b]: the round in which the two would meet. A team meets itself in none."""
        rounds = np.frexp(self.slot[:, None] ^ self.slot)[1].astype(np.int64) - 1
        np.fill_diagonal(rounds, OPENING - 1)
        return rounds

    @cached_property
    def games(self) -> list[Game]:
        games = []
        for round_ in range(self.rounds):
            width = 2 << round_
            for top in range(0, 1 << self.rounds, width):
                feeder = self.game_number(top, round_ - 1) if round_ else None
                feeders = None if feeder is None else (feeder, feeder + 1)
                games.append(Game(self.game_number(top, round_), round_, range(top, top + width), feeders))
        return games

    def game_number(self, slot: int, round_: int) -> int:
        """The game that a slot's team plays in a round."""
        slots = 1 << self.rounds
        return slots - (slots >> round_) + (slot >> (round_ + 1))

    @cached_property
    def results(self) -> dict[tuple[int, int], Outcome]:
        """(winner, loser) -> the played game, for those that fit this tree: both teams had got that far."""
        listed = {
            (self.positions[outcome.winner_id], self.positions[outcome.loser_id]): outcome
            for outcome in self.field.results
            if outcome.winner_id in self.positions and outcome.loser_id in self.positions
        }
        next_round = [0 if len(self.slot_teams[slot]) == 1 else OPENING for slot in self.slot]
        fitting = {}
        for winner, loser in sorted(listed, key=lambda pair: int(self.meeting[pair])):
            if next_round[winner] == next_round[loser] == self.meeting[winner, loser]:
                fitting[winner, loser] = listed[winner, loser]
                next_round[winner] += 1
                next_round[loser] = self.rounds
        return fitting

    @cached_property
    def played(self) -> dict[int, tuple[int, int]]:
        """Game number -> (winner, loser)."""
        return {
            self.game_number(int(self.slot[pair[0]]), int(self.meeting[pair])): pair
            for pair in self.results
            if self.meeting[pair] != OPENING
        }

    @cached_property
    def real_winners(self) -> dict[int, int]:
        """Game number -> the slot that won it."""
        return {game: int(self.slot[winner]) for game, (winner, _) in self.played.items()}

    @cached_property
    def losses(self) -> dict[int, int]:
        """Team -> the round in which it lost."""
        return {loser: int(self.meeting[winner, loser]) for winner, loser in self.results}

    @cached_property
    def chances(self) -> Floats:
        """`forecast_chances` with the played games fixed."""
        return self.with_results(self.forecast_chances)

    def with_results(self, chances: Floats) -> Floats:
        fixed = chances.copy()
        for winner, loser in self.results:
            fixed[winner, loser], fixed[loser, winner] = 1, 0
        return fixed

    def slot_team(self, slot: int) -> int:
        """The slot's team: of an opening-round pair, the winner or else the favorite."""
        first, last = self.slot_teams[slot][0], self.slot_teams[slot][-1]
        return last if self.chances[last, first] > 0.5 else first

    def slot_holders(self, slot: int) -> list[int]:
        """The slot's team, or both while its opening-round game is to come."""
        return [team for team in self.slot_teams[slot] if self.losses.get(team) != OPENING]

    def slot_name(self, slot: int) -> str:
        return " / ".join(self.teams[team].name for team in self.slot_holders(slot))

    @cached_property
    def hosts(self) -> frozenset[int]:
        return frozenset(np.flatnonzero(self.seeds <= self.forecast.league.host_seeds(self.forecast.season)).tolist())

    @cached_property
    def floors(self) -> dict[tuple[int, int], Site]:
        """The site of each pair that would not meet on a neutral floor."""
        floors: dict[tuple[int, int], Site] = {}
        for host in self.hosts:
            for visitor, round_ in enumerate(self.meeting[host].tolist()):
                if round_ in HOSTED_ROUNDS and visitor not in self.hosts:
                    floors[host, visitor], floors[visitor, host] = "a", "b"
        return floors

    def site(self, a: int, b: int) -> Site:
        return self.floors.get((a, b), "neutral")

    def matchup(self, a: int, b: int) -> Matchup:
        teams, round_ = (self.teams[a], self.teams[b]), int(self.meeting[a, b])
        return self.forecast.matchup_without(*teams, self.site(a, b), self.absences, None, self.playing, round_)


def build_tree(forecast: Forecast, without: Iterable[str | int] = (), playing: Iterable[str | int] = ()) -> Tree:
    """The tree of the forecast's field, with the players of `without` out for all of it and those of `playing` in."""
    tree = _unmarked(forecast)
    out, back = forecast.absences(without, tree.teams), forecast.absences(playing, tree.teams)
    return replace(tree, absences=out, playing=back) if out or back else tree


def with_regions(tree: Tree, regions: list[str]) -> Tree:
    """The same tree with its regions in another order, and so perhaps other semifinals."""
    if regions == tree.field.regions:
        return tree
    moved = _laid_out(tree.forecast, msgspec.structs.replace(tree.field, regions=regions))
    before = [tree.positions[team.id] for team in moved.teams]
    margins, margin_sds = (table[np.ix_(before, before)] for table in (tree.margins, tree.margin_sds))
    return replace(moved, margins=margins, margin_sds=margin_sds, absences=tree.absences, playing=tree.playing)


def with_field(forecast: Forecast, field: Field) -> Forecast:
    return Forecast(msgspec.structs.replace(forecast.dictionary, field=field))


@per_forecast
def _unmarked(forecast: Forecast) -> Tree:
    field = forecast.dictionary.field
    if field is None:
        advice = "Give one with --field." if forecast.league.college else "Brackets are for the college leagues."
        raise TipoffError(f"The {forecast.league.code} forecast has no tournament field. {advice}")
    tree = _laid_out(forecast, field)
    matchup, teams, floors = forecast.matchup_without, tree.teams, tree.floors
    games = [
        matchup(teams[a], teams[b], floors.get((a, b), "neutral"), ()) for a, b in combinations(range(len(teams)), 2)
    ]
    a, b = np.triu_indices(len(teams), 1)
    tree.margins[a, b] = [game.margin for game in games]
    tree.margins[b, a] = -tree.margins[a, b]
    tree.margin_sds[a, b] = tree.margin_sds[b, a] = [game.margin_sd for game in games]
    return tree


def _laid_out(forecast: Forecast, field: Field) -> Tree:
    """The tree, with its margins still to be filled in."""
    order = seed_order(max(entrant.seed for entrant in field.entrants))

    def slot(entrant: Entrant) -> int:
        return field.regions.index(entrant.region) * len(order) + order.index(entrant.seed)

    entrants = sorted(field.entrants, key=lambda entrant: (slot(entrant), entrant.team_id))
    teams = [forecast.team(entrant.team_id) for entrant in entrants]
    slots = np.array([slot(entrant) for entrant in entrants])
    pairs = len(teams), len(teams)
    return Tree(forecast, field, entrants, teams, slots, np.zeros(pairs), np.ones(pairs))
