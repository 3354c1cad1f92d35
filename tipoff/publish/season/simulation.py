"""The rest of a season from one day on, many times over."""

from collections import defaultdict
from copy import deepcopy
from dataclasses import dataclass, fields

import numpy as np

from tipoff.publish.season.college import CollegePostseason
from tipoff.publish.season.draws import Draws
from tipoff.publish.season.playoffs import Playoffs
from tipoff.publish.season.postseason import Court, Endings
from tipoff.publish.season.regular_season import PER_CREDIT, PER_POINT, play_out
from tipoff.publish.season.schedule import Games
from tipoff.publish.season.strength import Strength

AT_ONCE = 500  # simulated postseasons, to keep within the processor's cache


@dataclass(frozen=True)
class Seasons:
    """Arrays are [team, simulation]."""

    coming: Games  # those that bear on the field
    home_won: np.ndarray  # [coming game, simulation], packed eight to a byte
    new_wins: np.ndarray
    conference_wins: np.ndarray
    standing: np.ndarray  # wins that count in the standings, out of...
    standing_games: np.ndarray  # ...these, by team
    endings: Endings
    postseason: CollegePostseason | Playoffs


class Simulator:
    """What simulations from any day of one season share."""

    def __init__(self, games: Games, strength: Strength, eligible: np.ndarray) -> None:
        self.eligible = eligible
        self.games, self.leads = games, strength.game_leads(games)
        self.neutral_leads = strength.postseason_leads(games)
        self.draws = Draws(strength.forecast.season)

    def run(self, strength: Strength, simulations: int, to_the_end: bool = True) -> Seasons:
        """From `strength.day`, with any later result forgotten. Without `to_the_end` it stops once the field is set."""
        games, leads, teams = self.games, self.leads, len(strength.rating)
        draws = deepcopy(self.draws)  # its own, so that runs can go side by side and in any order
        if strength.day < strength.forecast.as_of:
            later = games.day > np.datetime64(strength.day)
            known = ~(later & games.knockout)
            games, leads = games.unplayed(later)[known], leads[known]
        college = strength.forecast.league.college
        postseason = (
            CollegePostseason(games, leads, strength, self.eligible) if college else Playoffs(games, leads, strength)
        )
        left = ~games.played & ~games.knockout
        finishes = play_out(games[left], leads[left], postseason.credits, strength, draws, simulations)

        conference_wins = finishes.conference_wins + games[games.in_conference].wins(teams).astype(np.int8)[:, None]
        counted = games[games.in_conference if college else ~games.knockout]
        standing = conference_wins if college else finishes.wins + counted.wins(teams).astype(np.int8)[:, None]
        standing_games = counted.by_team(teams).clip(min=1).astype(np.float32)
        parts, knockouts = [], defaultdict(list)
        for start in range(0, simulations, AT_ONCE):
            share, credit, surprise, error = (
                np.divide(counts[:, start : start + AT_ONCE].T, unit, dtype=np.float32, order="C")
                for counts, unit in (
                    (standing, standing_games),
                    (finishes.credit, PER_CREDIT),
                    (finishes.surprise, PER_POINT),
                    (finishes.error, PER_POINT),
                )
            )
            court = Court(self.neutral_leads, strength.home_edge, error, strength.luck, draws)
            parts.append(postseason.play(share, credit, surprise, court, to_the_end))
            for game, won in court.home_won.items():
                knockouts[game].append(won)
        listed = np.flatnonzero(np.isin(games.id, list(knockouts)))
        packed = [np.packbits(np.concatenate(knockouts[game])) for game in games.id[listed].tolist()]
        coming, home_won = games[np.r_[np.flatnonzero(left), listed]], np.vstack([finishes.home_won, *packed])
        endings = Endings(*(np.hstack([getattr(part, field.name).T for part in parts]) for field in fields(Endings)))
        return Seasons(coming, home_won, finishes.wins, conference_wins, standing, standing_games, endings, postseason)
