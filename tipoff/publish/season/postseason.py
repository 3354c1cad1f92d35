"""What every league's postseason starts from. Arrays are [simulation, team] from here on."""

from dataclasses import dataclass

import numpy as np

from tipoff.bracket.projection import ranked
from tipoff.publish.season.draws import Draws
from tipoff.publish.season.schedule import Games

TIEBREAK = 1e-4  # less than the gap between any two winning shares


@dataclass(frozen=True)
class Endings:
    """How some simulated seasons ended."""

    place: np.ndarray  # in the conference, from 1; 0 without one
    automatic: np.ndarray
    seed: np.ndarray  # 0 without a bid
    rounds_won: np.ndarray


class Court:
    """Plays games between teams that differ from one simulation to the next."""

    def __init__(self, leads: np.ndarray, home_edge: np.ndarray, error: np.ndarray, luck: float, draws: Draws) -> None:
        self.leads, self.home_edge, self.error, self.luck, self.draws = leads, home_edge, error, luck, draws
        self.simulations, self.teams = error.shape
        self.offsets = np.arange(0, error.size, self.teams)[:, None]  # add a team to index a flattened array
        self.home_won: dict[int, np.ndarray] = {}  # by id, for the postseason games on the schedule

    def first_wins(
        self, first: np.ndarray, second: np.ndarray, at_home: np.ndarray | bool = False, edge: np.ndarray | float = 0.0
    ) -> np.ndarray:
        """`edge` is points for the first team, beyond any for its home court."""
        margin = self.leads.take(first * self.teams + second) + self.luck * self.draws.normal(*first.shape)
        margin += self.error.take(self.offsets + first) - self.error.take(self.offsets + second)
        return margin > -edge - (self.home_edge.take(first) * at_home if np.any(at_home) else 0)


def standings(share: np.ndarray, conferences: list[np.ndarray], tiebreak: np.ndarray) -> np.ndarray:
    """[simulation, slot]: each conference's teams in turn, best first by winning share and then by `tiebreak`."""
    members = np.concatenate(conferences)
    block = np.repeat(np.arange(len(conferences), dtype=np.float32), [len(teams) for teams in conferences])
    return members.take(ranked(2 * block - (share + TIEBREAK * tiebreak).take(members, axis=1)))


def final_places(order: np.ndarray, conferences: list[np.ndarray], teams: int) -> np.ndarray:
    place = np.zeros((len(order), teams), np.int8)
    places = np.concatenate([np.arange(1, len(members) + 1, dtype=np.int8) for members in conferences])
    place.reshape(-1)[order + np.arange(0, place.size, teams)[:, None]] = places
    return place


def settled_order(members: np.ndarray, share: np.ndarray, games: Games, rating: np.ndarray) -> list[int]:
    """A finished conference's teams, best first. Ties go by the games among those tied, and then by rating."""
    tied = games[games.in_conference & (share[games.home] == share[games.away])]
    head_to_head = (tied.wins(len(share)) + 0.5) / (tied.by_team(len(share)) + 1)
    return sorted(members.tolist(), key=lambda team: (-share[team], -head_to_head[team], -rating[team]))
