"""From the end of a college regular season: the conference tournaments, the committee and the national tournament."""

import numpy as np
from scipy.special import ndtr

from tipoff.bracket.projection import pick_field
from tipoff.forecast.field import REGIONS, opening_seeds
from tipoff.publish.season.committee import WHIM, claim, committee
from tipoff.publish.season.conference_tournaments import ConferenceTournaments
from tipoff.publish.season.postseason import Court, Endings, final_places, standings
from tipoff.publish.season.resume import Resumes
from tipoff.publish.season.schedule import Games
from tipoff.publish.season.strength import Strength

CONTENDERS = 100  # the best claims, over which the two scores are brought to one scale
# A claim also moves with the results of a team's opponents, which are not followed. This is the standard deviation
# that they add over a whole season.
OPPONENTS_DOUBT = 3.0
HOSTED_ROUNDS = 2
BARRED = -1e4


class CollegePostseason:
    rounds = 6

    def __init__(self, games: Games, leads: np.ndarray, strength: Strength, eligible: np.ndarray) -> None:
        forecast, teams = strength.forecast, len(strength.rating)
        self.forecast, self.eligible = forecast, eligible
        self.tournaments = ConferenceTournaments(games, strength, self.eligible)
        self.conferences = self.tournaments.conferences

        # The claims after an average rest of the season. Each simulation moves them by how its games differ from that.
        counted = games.played | ~games.knockout
        games, leads = games[counted], (leads + strength.since[games.home] - strength.since[games.away])[counted]
        chance = np.where(games.played, games.margin > 0, ndtr(leads / strength.scale))
        resumes = Resumes(games, chance, np.where(games.played, games.margin, leads), strength)
        weights, measures = committee(forecast), resumes.measures()
        self.selection, self.seeding = claim(weights.selection, measures), claim(weights.seeding, measures)
        contenders = np.argsort(-self.selection)[:CONTENDERS]
        self.seeding_scale = float(self.seeding[contenders].std() / self.selection[contenders].std())

        lost, won = claim(weights.selection, resumes.side_terms)
        self.credits = (won - lost).reshape(2, -1)[:, ~games.played]
        left, chance = games[~games.played], chance[~games.played]
        self.usual_credit = left.by_team(teams, chance * self.credits[0], (1 - chance) * self.credits[1])
        # What a point of surprise does to the two ratings, of which Tipoff's moves as a Kalman filter would.
        gain = 1 / ((strength.luck / strength.doubt) ** 2 + left.by_team(teams))
        worth = weights.selection
        self.per_point = (worth["rating"] + worth["rating_rank"]) * gain + worth["plain_rating"] / (resumes.games + 1)
        self.unforeseen = OPPONENTS_DOUBT * float(np.sqrt(len(left.id) / max(len(games.id), 1)))

        conference = np.array([team.conference_id or np.nan for team in forecast.teams])
        team, rival = np.nonzero(conference[:, None] == conference)
        self.tournament_credits = np.zeros((2, teams, teams), np.float32)
        terms = resumes.terms(team, rival, np.zeros_like(team), np.zeros_like(team), np.ones_like(team))
        self.tournament_credits[:, team, rival] = claim(weights.selection, terms)
        self.moves: list[np.ndarray] = []

    def play(
        self, share: np.ndarray, credit: np.ndarray, surprise: np.ndarray, court: Court, to_the_end: bool
    ) -> Endings:
        order = standings(share, self.conferences, court.draws.normal(*share.shape) / 10)
        self.tournaments.settle(order)
        move = credit - np.float32(self.usual_credit) + surprise * np.float32(self.per_point)
        automatic = self.tournaments.play(order, court, move, self.tournament_credits)
        self.moves.append(move.mean(axis=0))
        whim = court.draws.normal(*share.shape)
        move += self.unforeseen * court.draws.normal(*share.shape)
        selection = move + WHIM * whim + np.where(self.eligible, self.selection, BARRED).astype(np.float32)
        seeding = self.seeding_scale * move + WHIM * whim + np.float32(self.seeding)
        lines = pick_field(
            selection, seeding, automatic, opening_seeds(self.forecast.league.code, self.forecast.season)
        )

        seed, rounds_won = np.zeros((2, *share.shape), np.int8)
        for teams in lines:
            np.put_along_axis(seed, teams, np.arange(teams.shape[1]) // REGIONS + 1, 1)
        if to_the_end:
            self._play_national_tournament(*lines, court, rounds_won)
        return Endings(final_places(order, self.conferences, court.teams), automatic, seed, rounds_won)

    def _play_national_tournament(self, first: np.ndarray, second: np.ndarray, court: Court, won: np.ndarray) -> None:
        """On the S-curve the best line left meets the worst, so each round folds the list in half."""
        alive, paired = first.copy(), first[0] != second[0]
        pairs = first[:, paired], second[:, paired]
        alive[:, paired] = np.where(court.first_wins(*pairs), *pairs)
        hosts = REGIONS * self.forecast.league.host_seeds(self.forecast.season)
        for round_ in range(self.rounds):
            half = alive.shape[1] // 2
            better, worse = alive[:, :half], alive[:, : half - 1 : -1]
            at_home = round_ < HOSTED_ROUNDS and (np.arange(half) < hosts) & (better == first[:, :half])
            alive = np.where(court.first_wins(better, worse, at_home), better, worse)
            np.put_along_axis(won, alive, round_ + 1, 1)

    def expected_claims(self) -> tuple[np.ndarray, np.ndarray]:
        """To be chosen and to be seeded, on average over the simulations played."""
        move = np.mean(self.moves, axis=0)
        return np.where(self.eligible, self.selection + move, BARRED), self.seeding + self.seeding_scale * move
