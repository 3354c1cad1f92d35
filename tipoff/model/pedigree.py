"""What players bring into a season, which corrects their team's preseason rating once they have taken the floor."""

import numpy as np
import pandas as pd

from tipoff.model.columns import Columns, matrix, named
from tipoff.model.player_value import season_values
from tipoff.model.players import ON_COURT, TRAITS, Careers
from tipoff.model.ratings import Preseason, conference_average
from tipoff.model.season import Arrays, Season
from tipoff.model.statistics import EFFICIENCY

ESTABLISHED_ROLE = 0.5  # share of a game; earlier seasons tell all they can of a player who had this much
LOST_IN_TRANSFER = 0.5  # of what they tell
BROUGHT = [*TRAITS, "known_minutes"]
# A player's `level` is last season's team's rating less this one's preseason rating, in points per 100 possessions.
COLUMNS = {
    # Summed over the shares played so far. The last is the preseason rating, which these partly replace.
    "roster": [f"roster_{name}" for name in (*BROUGHT, "superseded")],
    # Likewise: last season's `season_values`, role times level, the role of those in their second year, and the
    # program's rating for each newcomer, since strong programs sign better ones.
    "origins": ["origin_value", "origin_usage", "origin_level", "second_year_role", "newcomer_program"],
    # Likewise, for those who played elsewhere last season.
    "transfers": ["transfer_minutes", "transfer_role", "transfer_level"],
    # Summed over everyone who has appeared, at the role of earlier seasons: a first game's minutes say little.
    "depth": ["depth_production", "depth_role", "depth_level"],
    # What the roster replaces: last season's players' production, and the parts of the preseason rating.
    "former": ["former_production", "former_last_season", "former_long_run", "former_conference"],
    # Until the team has played: the squared shares of last season's newcomers, who are the likeliest to be back.
    "youth": ["former_youth"],
}
BY_SHARE = [*COLUMNS["roster"][:-1], *COLUMNS["origins"], *COLUMNS["transfers"]]
BY_TEAM = ["roster_superseded", *COLUMNS["former"]]
CORRECTIONS = [*BY_SHARE, *COLUMNS["depth"], *BY_TEAM, *COLUMNS["youth"]]


def last_stints(season: Season, last: Arrays) -> pd.DataFrame:
    """Last season's, latest last: `season_values`, the ids, the `team_rating` and the player's `part` of the team."""
    stints = pd.DataFrame(season_values(last, season.league.minutes))
    team = np.searchsorted(last["team_ids"], last["season_team_ids"])
    return stints.assign(
        player_id=last["season_player_ids"],
        team_id=last["season_team_ids"],
        team_rating=last["edge_last_season"][team, EFFICIENCY],
        part=ON_COURT * stints["minutes"] / np.bincount(team, stints["minutes"])[team],
        newcomer=np.isin(last["season_player_ids"], last["newcomer_ids"]),
    ).sort_values("last_game", kind="stable")


def stint_columns(brought: Columns, before: pd.DataFrame, team_id: np.ndarray, preseason: np.ndarray) -> Columns:
    """`before` has each player's latest stint of last season, or NaN."""
    role, level = brought["role"], before["team_rating"] - preseason
    moved = before["team_id"].notna() & (before["team_id"].to_numpy() != team_id)
    columns = {f"roster_{name}": values for name, values in brought.items()} | {
        "origin_value": before["offense"] + before["defense"],
        "origin_usage": before["usage"] - 1 / ON_COURT,
        "origin_level": role * level,
        "second_year_role": role * before["newcomer"].eq(True),
        "newcomer_program": (1 - brought["known_minutes"]) * preseason,
        "transfer_minutes": moved,
        "transfer_role": moved * role,
        "transfer_level": moved * level,
        "depth_production": role * brought["production"],
        "depth_role": role,
        "depth_level": role * level,
    }
    return {name: np.nan_to_num(np.asarray(values, float)) for name, values in columns.items()}


def team_columns(season: Season, stints: pd.DataFrame, careers: Careers, preseason: Preseason) -> Columns:
    production = careers.brought(stints["player_id"].to_numpy())["production"]
    parts = {"former_production": stints["part"] * production, "former_youth": stints["part"] ** 2 * stints["newcomer"]}
    sums = pd.DataFrame(parts).groupby(stints["team_id"]).sum()
    sums = (sums - sums.mean()).reindex(season.teams["team_id"]).fillna(0)
    return named(parts, sums.to_numpy()) | {
        "roster_superseded": preseason.state[:-1, EFFICIENCY],
        "former_last_season": preseason.past["last_season"][:, EFFICIENCY],
        "former_long_run": preseason.past["long_run"][:, EFFICIENCY],
        "former_conference": conference_average(season, preseason.past["last_season"])[:, EFFICIENCY],
    }


class Pedigrees:
    """What stays the same all season, for stints of these players on these teams, given as rows of the season's teams.

    All is zero after a season without player boxes, when an unknown player is not necessarily a new one.
    """

    def __init__(
        self, season: Season, last: Arrays, careers: Careers, preseason: Preseason, player: np.ndarray, team: np.ndarray
    ) -> None:
        self.known = bool(last.get("had_players", False))
        if self.known:
            stints, player_ids = last_stints(season, last), careers.player_ids[player]
            before = stints.drop_duplicates("player_id", keep="last").set_index("player_id").reindex(player_ids)
            brought, team_ids = careers.brought(player_ids), season.teams["team_id"].to_numpy()[team]
            columns = stint_columns(brought, before, team_ids, preseason.state[team, EFFICIENCY])
            columns |= team_columns(season, stints, careers, preseason)
        else:
            columns = dict.fromkeys([*BY_SHARE, *COLUMNS["depth"]], np.zeros(len(team)))
            columns |= dict.fromkeys([*BY_TEAM, "former_youth"], np.zeros(len(season.teams)))
        self.by_share, self.depth = matrix(columns, BY_SHARE), matrix(columns, COLUMNS["depth"])
        self.brought = matrix(columns, BY_SHARE[: len(BROUGHT)])
        self.by_team, self.youth = matrix(columns, BY_TEAM), columns["former_youth"]
        # How little earlier seasons say of each stint's player, from 0 to 1.
        familiar = (columns["roster_role"] / ESTABLISHED_ROLE).clip(max=1)
        self.unfamiliar = 1 - familiar * (1 - LOST_IN_TRANSFER * columns["transfer_minutes"])
