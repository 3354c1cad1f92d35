"""Who is expected to play for each team and for how long, judged from earlier games alone.

A stint is one player on one team. A share is a part of one game's minutes, from 0 to 1, so a team's add up to five.
"""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from tipoff.model.pedigree import BROUGHT, Pedigrees
from tipoff.model.players import COUNTED, CREDITS, ON_COURT, TRAITS, Careers
from tipoff.model.ratings import Preseason
from tipoff.model.season import Arrays, Season
from tipoff.model.settings import Settings

ROTATION = 7  # players whose shares the model sees one by one
REGULAR_SHARE = 0.35  # whether anyone below this plays says more about the score than about health
HEALTHY_CHANCE = 0.98  # that whoever played the last game plays the next...
CAMEO_SHARE = 0.1  # ...unless it was for about this little of it: hurt early, or sent on late
ROSTER_DOUBT = 0.5  # games after which a roster counts half: one game's minutes only hint at a season's
COMPLETE_BOX = 0.85  # of the minutes; a box with fewer is missing data, not a team of absent players
LEAST_ROOM = 0.1  # share; keeps a team with no bench left from dividing by zero
# Each trait is summed over the players' shares, and "minutes" are shares too.
COLUMNS = {
    # In the minutes played so far, less the average team's.
    "talent": [f"talent_{trait}" for trait in TRAITS],
    # Expected in the next game less so far. Its minutes are those that need no stand-in.
    "lineup": [f"lineup_{name}" for name in (*TRAITS, "minutes")],
    # The same, of what the players brought from earlier seasons.
    "pedigree": [f"pedigree_{name}" for name in BROUGHT],
    "rotation": [f"rotation_{rank + 1}" for rank in range(ROTATION)],  # the largest expected shares
}


def among(rows: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """`np.isin` for row numbers, at a fifth of its cost."""
    return np.bincount(chosen, minlength=rows.max(initial=0) + 1)[rows] > 0


def fill_the_floor(usual: np.ndarray, room: np.ndarray) -> np.ndarray:
    """The traits on the floor once stand-ins bring the shares up to five, then the shares that needed no stand-in.

    `usual` sums the traits over everyone's usual share and `room` over their room for more. Each has a row a trait, and
    ends in a row of its shares.
    """
    stand_ins = (ON_COURT - usual[-1]) / np.maximum(room[-1], LEAST_ROOM) * room[:-1]
    return np.vstack([usual[:-1] + stand_ins, usual[-1]])


class Rosters:
    """Walk through a season's player boxes: `today()` knows only the days that `play` has been given."""

    def __init__(
        self, season: Season, statistics: Arrays, last: Arrays, preseason: Preseason, settings: Settings
    ) -> None:
        self.settings, boxes, teams = settings, season.player_boxes, len(season.teams)
        team = pd.Index(season.teams["team_id"]).get_indexer(pd.Index(boxes["team_id"]))
        game = pd.Index(season.games["game_id"]).get_indexer(pd.Index(boxes["game_id"]))
        share = (boxes["minutes"].to_numpy(float) / season.league.minutes / statistics["length"][game]).clip(max=1)
        covered = pd.Series(share).groupby([game, team]).transform("sum").to_numpy()
        kept = np.flatnonzero((team >= 0) & (covered > COMPLETE_BOX * ON_COURT))
        kept = kept[np.lexsort([boxes["player_id"].to_numpy()[kept], game[kept]])]
        self.boxes, self.box_game, self.box_team, self.box_share = boxes.iloc[kept], game[kept], team[kept], share[kept]
        self.box_at_home = (season.games["home"].to_numpy()[self.box_game] == self.box_team).astype(int)
        # Whoever sits out the regular season's last games is more likely resting than hurt.
        number = pd.Series(self.box_game).groupby(self.box_team).rank(method="dense").to_numpy()
        self.box_resting = (number >= settings.resting_from) & ~season.games["postseason"].to_numpy()[self.box_game]
        credit = sum(worth * self.boxes[name].fillna(0).to_numpy(float) for name, worth in CREDITS.items())
        self.box_credit = 100 * credit / statistics["possessions"][self.box_game]

        player_ids, box_player = np.unique(self.boxes["player_id"].to_numpy(), return_inverse=True)
        self.careers = Careers(player_ids, last, settings)
        stints, self.box_stint = np.unique(box_player * teams + self.box_team, return_inverse=True)
        self.player, self.team = np.divmod(stints, teams)
        self.pedigrees = Pedigrees(season, last, self.careers, preseason, self.player, self.team)
        count = len(stints)
        self.latest_box = np.zeros(count, int)
        np.maximum.at(self.latest_box, self.box_stint, np.arange(len(kept)))
        self.by_team = csr_array((np.ones(count), (self.team, np.arange(count))), shape=(teams, count))
        self._weighted = self.by_team.copy()
        # Exponentially weighted sums: of shares in games played, of those games, and of shares in all the team's games.
        self.shares_played, self.games_played, self.shares_so_far = np.zeros((3, count))
        self.latest_share, self.missed, self.active = np.zeros(count), np.zeros(count, int), np.zeros(count, bool)

    def today(self) -> tuple[np.ndarray, np.ndarray, Arrays]:
        """Each team's `COLUMNS` in order, its `pedigree.CORRECTIONS` to the preseason rating, and the stints.

        Each has a `usual` share when playing, a `chance` to play, and a `worth`: lineup columns with it less without.
        """
        traits = np.vstack([self.careers.traits().take(self.player, axis=1), np.ones(len(self.player))])
        usual = self.shares_played / np.maximum(self.games_played, 1e-9)
        staying = HEALTHY_CHANCE * -np.expm1(-self.latest_share / CAMEO_SHARE)
        returning = self.settings.return_chance / self.missed.clip(min=1) ** self.settings.return_decay
        chance = np.where(self.missed == 0, staying, returning) * self.active

        # Minutes left over go to those who play but have room for more: not to a star, nor to the end of the bench.
        own, room, by_stint = usual * traits, usual * (1 - usual) * traits, traits.T.copy()
        team_own, team_room = (self._summed(by_stint, chance * part[-1]).T for part in (own, room))
        mates_own = team_own.take(self.team, axis=1) - chance * own
        mates_room = team_room.take(self.team, axis=1) - chance * room
        worth = fill_the_floor(mates_own + own, mates_room + room) - fill_the_floor(mates_own, mates_room)

        time = self.by_team @ self.shares_so_far
        seen, shown = (time > 0)[:, None], (time / (time + ROSTER_DOUBT * ON_COURT))[:, None]

        def above_average(values: np.ndarray) -> np.ndarray:
            return (values - values.sum(axis=0) / max(seen.sum(), 1)) * seen

        share, expected = self._adding_to_five(self.shares_so_far), self._adding_to_five(chance * usual)
        so_far, pedigrees = self._summed(by_stint, share), self.pedigrees
        teams = {
            "talent": above_average(so_far[:, :-1]),
            "lineup": (fill_the_floor(team_own, team_room).T - so_far) * seen,
            "pedigree": above_average(self._summed(pedigrees.brought, expected - share)),
            "rotation": above_average(self._rotation(chance * usual)),
        }
        corrections = [
            above_average(self._summed(pedigrees.by_share, share)) * shown,
            above_average(self._summed(pedigrees.depth, np.sign(share))),
            pedigrees.by_team * shown,
            pedigrees.youth[:, None] * ~seen,
        ]
        stints = {"worth": worth.T, "chance": chance, "usual": usual}
        return np.hstack([teams[group] for group in COLUMNS]), np.hstack(corrections), stints

    def _summed(self, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Each team's weighted sum of its stints' rows."""
        self._weighted.data = weights[self._weighted.indices]
        return self._weighted @ values

    def _adding_to_five(self, shares: np.ndarray) -> np.ndarray:
        return shares * ON_COURT / np.maximum(self.by_team @ shares, 1e-9)[self.team]

    def _rotation(self, share: np.ndarray) -> np.ndarray:
        order = np.argsort(2 * self.team - share)  # by team, then by share falling, as no share exceeds 1
        team = self.team[order]
        rank = np.arange(len(order)) - np.searchsorted(team, team)
        rotation = np.zeros((self.by_team.shape[0], ROTATION))
        rotation[team[rank < ROTATION], rank[rank < ROTATION]] = share[order][rank < ROTATION]
        return rotation

    def box_rows(self, games: slice) -> slice:
        return slice(*self.box_game.searchsorted([games.start, games.stop]))

    def unfamiliar(self, teams: np.ndarray, games: slice) -> np.ndarray:
        """The part of these teams' minutes, through these games, that earlier seasons say nothing of, or NaN."""
        rows = self.box_rows(slice(0, games.stop if self.pedigrees.known else 0))
        shares, new = (
            np.bincount(self.box_team[rows], self.box_share[rows] * weight, self.by_team.shape[0])[teams]
            for weight in (1, self.pedigrees.unfamiliar[self.box_stint[rows]])
        )
        return new / np.where(shares > 0, shares, np.nan)

    def turnout(self, games: slice, stints: Arrays) -> Arrays:
        """The regulars of the teams that played these games, and whether each did. Never an input to a forecast."""
        rows = self.box_rows(games)
        regulars = np.flatnonzero((stints["usual"] >= REGULAR_SHARE) & among(self.team, self.box_team[rows]))
        played = among(regulars, self.box_stint[rows])
        return {"team": self.team[regulars], "played": played} | {name: stints[name][regulars] for name in stints}

    def play(self, games: slice, opponent: np.ndarray, result: np.ndarray) -> None:
        """Take in one day. `opponent` and `result` have a row a game: the away side's, then the home side's."""
        rows = self.box_rows(games)
        stint, share = self.box_stint[rows], self.box_share[rows]
        in_action = among(self.team, self.box_team[rows])
        self.shares_so_far[in_action] *= 0.5 ** (1 / self.settings.lineup_half_life)
        self.shares_so_far[stint] += share
        self.missed[among(self.team, self.box_team[rows][~self.box_resting[rows]])] += 1
        self.missed[stint], self.latest_share[stint] = 0, share
        kept = 0.5 ** (1 / self.settings.minutes_half_life)
        self.shares_played[stint] = kept * self.shares_played[stint] + share
        self.games_played[stint] = kept * self.games_played[stint] + 1
        self.active[among(self.player, self.player[stint])] = False  # a traded player leaves the old team
        self.active[stint] = True
        side = self.box_game[rows] - games.start, self.box_at_home[rows]
        self.careers.add(self.player[stint], share, self.box_credit[rows], opponent[side], result[side])

    def closing(self) -> Arrays:
        # After a season with only a few teams' boxes, an unknown player is not necessarily a new one.
        most_teams = len(np.unique(self.team)) > self.by_team.shape[0] / 2
        newcomers = np.setdiff1d(self.careers.player_ids, self.careers.earlier_ids)[
            : None if self.pedigrees.known else 0
        ]
        known = {"had_players": np.array(most_teams), "newcomer_ids": newcomers}
        return self.careers.closing() | self._season_totals() | known

    def _season_totals(self) -> Arrays:
        """A row for each stint, with the columns of SEASON_TOTALS."""
        sums = [np.bincount(self.box_stint, self.boxes[name].fillna(0)) for name in COUNTED]
        sums.append(np.bincount(self.box_stint))
        latest = self.boxes.iloc[self.latest_box]
        return {
            "season_totals": np.column_stack([*sums, self.box_game[self.latest_box]]).astype(np.float32),
            "season_player_ids": latest["player_id"].to_numpy(),
            "season_team_ids": latest["team_id"].to_numpy(),
            "season_names": np.array([name.encode() for name in latest["name"].tolist()], bytes),
        }
