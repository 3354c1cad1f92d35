"""A field laid out as a tree of games, with every pair's win chance.

Teams are numbered from the top of the bracket down. A slot is a place in the first full round, and holds one team or an
opening-round pair. Games are numbered round by round from the top, the final last; opening-round games stand apart.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, combinations, groupby

import msgspec
import numpy as np
from numpy.typing import NDArray

from tipoff.errors import TipoffError
from tipoff.forecast.field import Entrant, Field, Outcome, seed_order
from tipoff.forecast.forecast import Absences, Forecast
from tipoff.forecast.format import Team
from tipoff.forecast.matchup import Matchup, Site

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
    absences: Absences
    forecast_chances: Floats  # [a, b]: that a beats b in the one game where they can meet, results aside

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
        return self.forecast.matchup_without(self.teams[a], self.teams[b], self.site(a, b), self.absences)


def build_tree(forecast: Forecast, without: Iterable[str | int] = ()) -> Tree:
    """The tree of the forecast's field, with the named players out for the whole tournament."""
    tree = _full_strength(forecast)
    absences = forecast.absences(without, tree.teams)
    if not absences:
        return tree
    weakened = replace(tree, absences=absences, forecast_chances=tree.forecast_chances.copy())
    changed = {tree.positions[team.id] for team, _ in absences}
    _fill_chances(weakened, {(min(a, b), max(a, b)) for a in changed for b in range(len(tree.teams)) if a != b})
    return weakened


def with_regions(tree: Tree, regions: list[str]) -> Tree:
    """The same tree with its regions in another order, and so perhaps other semifinals."""
    if regions == tree.field.regions:
        return tree
    moved = _laid_out(tree.forecast, msgspec.structs.replace(tree.field, regions=regions))
    before = [tree.positions[team.id] for team in moved.teams]
    return replace(moved, absences=tree.absences, forecast_chances=tree.forecast_chances[np.ix_(before, before)])


def with_field(forecast: Forecast, field: Field) -> Forecast:
    return Forecast(msgspec.structs.replace(forecast.dictionary, field=field))


@lru_cache(maxsize=4)
def _full_strength(forecast: Forecast) -> Tree:
    field = forecast.dictionary.field
    if field is None:
        advice = "Give one with --field." if forecast.league.college else "Brackets are for the college leagues."
        raise TipoffError(f"The {forecast.league.code} forecast has no tournament field. {advice}")
    tree = _laid_out(forecast, field)
    _fill_chances(tree, list(combinations(range(len(tree.teams)), 2)))
    return tree


def _laid_out(forecast: Forecast, field: Field) -> Tree:
    """The tree, with its chances still to be filled in."""
    order = seed_order(max(entrant.seed for entrant in field.entrants))

    def slot(entrant: Entrant) -> int:
        return field.regions.index(entrant.region) * len(order) + order.index(entrant.seed)

    entrants = sorted(field.entrants, key=lambda entrant: (slot(entrant), entrant.team_id))
    teams = [forecast.team(entrant.team_id) for entrant in entrants]
    slots = np.array([slot(entrant) for entrant in entrants])
    return Tree(forecast, field, entrants, teams, slots, (), np.zeros((len(teams), len(teams))))


def _fill_chances(tree: Tree, pairs: Collection[tuple[int, int]]) -> None:
    # `tree.matchup` spelled out, since this loop is nearly all the time that the odds take.
    matchup, teams, floors, absences = tree.forecast.matchup_without, tree.teams, tree.floors, tree.absences
    chances = np.array([matchup(teams[a], teams[b], floors.get((a, b), "neutral"), absences).p_a for a, b in pairs])
    firsts, seconds = np.fromiter(chain.from_iterable(pairs), int).reshape(-1, 2).T
    tree.forecast_chances[firsts, seconds] = chances
    tree.forecast_chances[seconds, firsts] = 1 - chances
