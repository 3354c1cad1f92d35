"""A team's résumé: the measures by which the committee compares teams."""

import numpy as np

from tipoff.forecast.season import Resume
from tipoff.publish.season.schedule import Games
from tipoff.publish.season.strength import Strength

BUBBLE_RANK = 45  # about where the last at-large team stands
ELITE_TEAMS = 25
# The worst rank of an opponent in quadrants 1 to 3: on the road, on a neutral floor and at home.
QUADRANTS = np.array([[75, 135, 240], [50, 100, 200], [30, 75, 160]])
RPI_HOME = 0.4  # a home win counts this much less than 1, and a road win this much more
BUBBLE_RPI = 0.57
SEASON_GAMES = 30
# Games of average play that every team starts with, in the ratings from this season's margins and results alone.
PLAIN_RIDGE, RESULTS_RIDGE = 0.5, 1.5
RESULT_POINTS, RESULT_HOME = 10, 2  # the results rating takes every win for this margin, and home court for this
RANK_OFFSET, RANK_POINTS = 8, 10  # so that near the bubble `rating_rank` moves about as far as the rating
RANKED = ("rating", "plain_rating", "results_rating", "wins_above_bubble", "record", "rpi")


def ranks(values: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(-values, kind="stable")) + 1


def _result_points(won: np.ndarray, site: np.ndarray) -> np.ndarray:
    return RESULT_POINTS * (2 * won - 1) - RESULT_HOME * site


def _quadrant(rank: np.ndarray, site: np.ndarray) -> np.ndarray:
    return 1 + (rank[:, None] > QUADRANTS[site + 1]).sum(axis=1)


class Resumes:
    """Every team's over `games`. One still to come counts by the home team's `chance` and its expected `margin`."""

    def __init__(self, games: Games, chance: np.ndarray, margin: np.ndarray, strength: Strength) -> None:
        self.strength, self.teams = strength, len(strength.rating)
        # A side is one team's half of a game: all the home teams' and then all the away teams'.
        self.team, self.opponent = np.r_[games.home, games.away], np.r_[games.away, games.home]
        self.site = np.r_[1 * games.at_home, -1 * games.at_home]
        self.won, self.margin = np.r_[chance, 1 - chance], np.r_[margin, -margin]
        self.games = self._total(np.ones(len(self.team)))
        self.rank = ranks(strength.rating)
        best_first = np.sort(strength.rating)[::-1]
        self.bubble, self.elite = best_first[:BUBBLE_RANK][-1], best_first[:ELITE_TEAMS].mean()
        elite_wins = self._chance(self.elite, self.opponent, self.site)
        self.record_sd = np.sqrt(self._total(elite_wins * (1 - elite_wins)) + 0.25)
        self.share = self._total(self.won) / self.games.clip(min=1)
        self.opponents_share = self._total(self.share[self.opponent]) / self.games.clip(min=1)
        meetings = np.bincount(self.team * self.teams + self.opponent, minlength=self.teams**2).reshape(self.teams, -1)

        def massey(margins: np.ndarray, ridge: float) -> np.ndarray:
            return np.linalg.solve(np.diag(self.games + ridge) - meetings, self._total(margins))

        self.plain = massey(self.margin - self.site * strength.forecast.dictionary.venue.home_edge, PLAIN_RIDGE)
        self.by_results = massey(_result_points(self.won, self.site), RESULTS_RIDGE)
        self.plain_rank = ranks(self.plain)
        self.conference_games = self._total(np.tile(games.in_conference, 2)).clip(min=1)
        kinds = np.tile([games.in_conference, games.knockout], 2)
        self.side_terms = self.terms(self.team, self.opponent, self.site, *kinds)

    def terms(
        self, team: np.ndarray, opponent: np.ndarray, site: np.ndarray, in_conference: np.ndarray, knockout: np.ndarray
    ) -> dict[str, np.ndarray]:
        """What each of these games adds to the team's measures, as [lost or won, game].

        wins_above_bubble   wins, less the chance that a bubble team wins the game
        tournament_wins     the same, in the conference tournament alone, when the committee has all but decided
        away_wins           the same, away from home
        record              wins less a top-25 team's, in standard deviations of that team's record
        schedule            games that a bubble team would lose
        quality_wins        wins, each by the square of the chance that a bubble team loses the game
        quadrant_1_wins, quadrant_2_wins, bad_losses (in quadrants 3 and 4)
        plain_quadrant_1_wins, plain_upper_wins (in quadrants 1 and 2), top_50_wins
                            by the plain rating, which is nearer the committee's own NET ranking
        conference_share    wins in ten conference games
        results_rating      a rating, in points, that knows who won and not by how much
        rpi                 the rating percentage index above the bubble's, in hundredths
        """
        won = np.array([[0.0], [1.0]])
        bubble = self._chance(self.bubble, opponent, site)
        quadrant, plain_quadrant = (_quadrant(rank[opponent], site) for rank in (self.rank, self.plain_rank))
        result = 0.5 + (won - 0.5) * (1 - (2 * won - 1) * RPI_HOME * site)
        rpi = result / 4 + self.share[opponent] / 2 + self.opponents_share[opponent] / 4
        return {
            "wins_above_bubble": won - bubble,
            "tournament_wins": (won - bubble) * knockout,
            "away_wins": (won - bubble) * (site < 1),
            "record": (won - self._chance(self.elite, opponent, site)) / self.record_sd[team],
            "schedule": np.ones_like(won) - bubble,
            "quality_wins": won * (1 - bubble) ** 2,
            "quadrant_1_wins": won * (quadrant == 1),
            "quadrant_2_wins": won * (quadrant == 2),
            "bad_losses": (1 - won) * (quadrant > 2),
            "plain_quadrant_1_wins": won * (plain_quadrant == 1),
            "plain_upper_wins": won * (plain_quadrant <= 2),
            "conference_share": 10 * won * in_conference / self.conference_games[team],
            "top_50_wins": won * (self.plain_rank[opponent] <= 50),
            "results_rating": (_result_points(won, site) + self.by_results[opponent])
            / (self.games[team] + RESULTS_RIDGE),
            "rpi": (rpi - BUBBLE_RPI) * 100 / SEASON_GAMES,
        }

    def measures(self) -> dict[str, np.ndarray]:
        """By team: the `terms` added up, and these.

        rating              Tipoff's
        plain_rating        from this season's margins alone
        conference          the mean rating of the team's conference
        *_rank              the logarithm of a rank, higher for better: the committee's team sheets show ranks
        """
        rating = self.strength.rating
        conference = np.unique([team.conference for team in self.strength.forecast.teams], return_inverse=True)[1]
        found = self._totals() | {
            "rating": rating,
            "plain_rating": self.plain,
            "conference": (np.bincount(conference, rating) / np.bincount(conference))[conference],
        }
        return found | {f"{name}_rank": -RANK_POINTS * np.log(ranks(found[name]) + RANK_OFFSET) for name in RANKED}

    def shown(self) -> list[Resume]:
        totals = self._totals()
        cell = (self.team * 4 + _quadrant(self.rank[self.opponent], self.site) - 1) * 2 + (self.won < 0.5)
        records = np.bincount(cell, minlength=self.teams * 8).reshape(-1, 4, 2).tolist()
        return [
            Resume(above, record, [(wins, losses) for wins, losses in quadrants])
            for above, record, quadrants in zip(
                totals["wins_above_bubble"].round(2).tolist(),
                ranks(totals["record"]).tolist(),
                records,
                strict=True,
            )
        ]

    def _totals(self) -> dict[str, np.ndarray]:
        return {name: self._total(lost + self.won * (won - lost)) for name, (lost, won) in self.side_terms.items()}

    def _total(self, by_side: np.ndarray) -> np.ndarray:
        return np.bincount(self.team, by_side, self.teams).astype(float)

    def _chance(self, rating: float, opponent: np.ndarray, site: np.ndarray) -> np.ndarray:
        dictionary = self.strength.forecast.dictionary
        margin = rating - self.strength.rating[opponent] + site * dictionary.venue.home_edge
        return dictionary.shape.win_chance(margin, self.strength.usual_sd)


def resumes_so_far(games: Games, strength: Strength) -> Resumes:
    played = games[games.played]
    return Resumes(played, 1.0 * (played.margin > 0), played.margin, strength)
