"""Who is expected to play for each team and for how long, judged from earlier games alone."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from tipoff.model.players import CREDITS, ON_COURT, PRODUCTION, ROLE, Careers
from tipoff.model.season import Arrays, Season
from tipoff.model.settings import Settings

ROTATION = 7
REGULAR_SHARE = 0.35  # of a game; whether anyone below this plays says more about the score than about health
HEALTHY_CHANCE = 0.98  # that whoever played the last game plays the next...
CAMEO_SHARE = 0.1  # ...unless it was for about this little of it: hurt early, or sent on late
ROSTER_DOUBT = 0.5  # games; one game's minutes are only a hint of a season's
COMPLETE_BOX = 0.85  # of the minutes; a box with fewer is missing data, not a team of absent players


def fill_the_floor(own: np.ndarray, spare: np.ndarray) -> np.ndarray:
    """The traits on the floor once minutes add up to five players, then the minutes that needed no stand-in.

    `own` sums the traits over everyone's usual minutes and `spare` over their room for more; each ends in its minutes.
    """
    left_over = (ON_COURT - own[:, -1:]) / np.maximum(spare[:, -1:], 0.1)
    return np.hstack([own[:, :-1] + left_over * spare[:, :-1], own[:, -1:]])


class Rosters:
    """Walk through a season's player lines. A place is one player on one team, and counts from its first game."""

    def __init__(self, season: Season, statistics: Arrays, last: Arrays, settings: Settings) -> None:
        self.settings = settings
        lines = season.player_boxes
        team = pd.Index(season.teams["team_id"]).get_indexer(pd.Index(lines["team_id"]))
        game = pd.Index(season.games["game_id"]).get_indexer(pd.Index(lines["game_id"]))
        share = (lines["minutes"].to_numpy(float) / season.league.minutes / statistics["length"][game]).clip(max=1)
        covered = pd.Series(share).groupby([game, team]).transform("sum").to_numpy()
        kept = np.flatnonzero((team >= 0) & (covered > COMPLETE_BOX * ON_COURT))
        kept = kept[np.lexsort([lines["player_id"].to_numpy()[kept], game[kept]])]
        self.lines = lines.iloc[kept]
        self.line_game, self.line_team, self.line_share = game[kept], team[kept], share[kept]
        self.line_at_home = (season.games["home"].to_numpy()[self.line_game] == self.line_team).astype(int)
        credit = np.nan_to_num(self.lines[list(CREDITS)].to_numpy(float)) @ list(CREDITS.values())
        self.line_credit = 100 * credit / statistics["possessions"][self.line_game]

        player_ids, line_player = np.unique(self.lines["player_id"].to_numpy(), return_inverse=True)
        self.careers = Careers(player_ids, last, settings)
        self.follows_players = bool(last.get("had_players", False))
        places, self.line_place = np.unique(line_player * len(season.teams) + self.line_team, return_inverse=True)
        self.player, self.team = np.divmod(places, len(season.teams))
        count = len(places)
        self.by_team = csr_array((np.ones(count), (self.team, np.arange(count))), shape=(len(season.teams), count))
        self.minutes = np.zeros((count, 2))  # fading sums of the shares in games played, and of those games
        self.history = np.zeros(count)  # a fading sum of the shares in all the team's games
        self.latest = np.zeros(count)  # the share in the last game played
        self.missed = np.zeros(count, int)
        self.active = np.zeros(count, bool)

    def today(self) -> tuple[Arrays, Arrays]:
        """What is known of each team, and of each place. Team columns are the players' traits summed over minutes:

        `talent` over the minutes played so far, and `lineup` over the change expected in them; `roster` and
        `pedigree` likewise, for the traits that the players brought from earlier seasons.
        """
        traits = np.column_stack([self.careers.traits()[self.player], np.ones(len(self.player))])
        usual = self.minutes[:, 0] / np.maximum(self.minutes[:, 1], 1e-9)
        staying = HEALTHY_CHANCE * -np.expm1(-self.latest / CAMEO_SHARE)
        returning = self.settings.return_chance / self.missed.clip(min=1) ** self.settings.return_decay
        chance = np.where(self.missed == 0, staying, returning) * self.active

        # Minutes left over go to those who play but have room for more: not to a star, nor to the end of the bench.
        own, spare = usual[:, None] * traits, (usual * (1 - usual))[:, None] * traits
        team_own, team_spare = self.by_team @ (chance[:, None] * own), self.by_team @ (chance[:, None] * spare)
        others_own = team_own[self.team] - chance[:, None] * own
        others_spare = team_spare[self.team] - chance[:, None] * spare
        worth = fill_the_floor(others_own + own, others_spare + spare) - fill_the_floor(others_own, others_spare)

        time = self.by_team @ self.history
        seen = (time > 0)[:, None]
        share = (self.history * ON_COURT / np.maximum(time, 1e-9)[self.team])[:, None]

        def above_average(values: np.ndarray) -> np.ndarray:
            return (values - values.sum(axis=0) / max(seen.sum(), 1)) * seen

        so_far = self.by_team @ (share * traits)
        brought = self.careers.brought[self.player] * self.follows_players
        expected = (chance * usual * ON_COURT / np.maximum(team_own[self.team, -1], 1e-9))[:, None]
        roster_known = self.follows_players * time / (time + ROSTER_DOUBT * ON_COURT)
        teams = {
            "lineup": (fill_the_floor(team_own, team_spare) - so_far) * seen,
            "talent": above_average(so_far[:, :-1]),
            "roster": above_average(self.by_team @ (share * brought)) * roster_known[:, None],
            # Everyone who has played counts at the minutes of earlier seasons, whatever this season's have been.
            "depth": above_average(self.by_team @ ((share > 0) * brought[:, [PRODUCTION, -1]] * brought[:, [ROLE]])),
            "pedigree": above_average(self.by_team @ ((expected - share) * brought)),
            "roster_known": roster_known,
            "rotation": above_average(self._rotation(chance * usual)),
        }
        return teams, {"worth": worth, "chance": chance, "usual": usual}

    def _rotation(self, share: np.ndarray) -> np.ndarray:
        """The expected share of the game for each team's most used players."""
        order = np.argsort(2 * self.team - share)
        team = self.team[order]
        rank = np.arange(len(order)) - np.searchsorted(team, team)
        rotation = np.zeros((self.by_team.shape[0], ROTATION))
        rotation[team[rank < ROTATION], rank[rank < ROTATION]] = share[order][rank < ROTATION]
        return rotation

    def _lines_of(self, games: slice) -> slice:
        return slice(*np.searchsorted(self.line_game, [games.start, games.stop]))

    def turnout(self, games: slice, places: Arrays) -> Arrays:
        """The regulars of the teams that played these games, and whether each did. Never an input to a forecast."""
        lines = self._lines_of(games)
        regulars = np.flatnonzero((places["usual"] >= REGULAR_SHARE) & np.isin(self.team, self.line_team[lines]))
        played = np.isin(regulars, self.line_place[lines])
        return {"team": self.team[regulars], "played": played} | {name: places[name][regulars] for name in places}

    def play(self, games: slice, opponent: np.ndarray, result: np.ndarray) -> None:
        """Take in one day. `opponent` and `result` have a row a game: the away side's, then the home side's."""
        lines = self._lines_of(games)
        place, share = self.line_place[lines], self.line_share[lines]
        in_action = np.isin(self.team, self.line_team[lines])
        self.history[in_action] *= 0.5 ** (1 / self.settings.lineup_half_life)
        self.history[place] += share
        self.missed[in_action] += 1
        self.missed[place] = 0
        self.latest[place] = share
        self.minutes[place] *= 0.5 ** (1 / self.settings.minutes_half_life)
        self.minutes[place] += np.column_stack([share, np.ones(len(share))])
        self.active[np.isin(self.player, self.player[place])] = False  # a traded player leaves the old team
        self.active[place] = True
        side = self.line_game[lines] - games.start, self.line_at_home[lines]
        self.careers.add(self.player[place], share, self.line_credit[lines], opponent[side], result[side])

    def closing(self) -> Arrays:
        # After a season with only a few teams' lines, an unknown player is not necessarily a new one.
        most_teams = len(np.unique(self.team)) > self.by_team.shape[0] / 2
        return self.careers.closing() | {"had_players": np.array(most_teams)}
