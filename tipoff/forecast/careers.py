"""Every player's seasons, as the dictionary holds them: counts, from which the rates follow."""

from msgspec import Struct


class Stint(Struct, frozen=True, array_like=True, gc=False):
    """One player's season with one team."""

    season: int
    team_id: int
    # Points per 100 possessions that the player adds to a team, against the league's average player.
    offense: float
    defense: float
    usage: float  # the share of the team's plays that end with the player, while on the floor
    possessions: int  # the team's, while the player is on the floor
    games: int
    minutes: int
    points: int
    field_goals_made: int
    field_goals_attempted: int
    threes_made: int
    threes_attempted: int
    free_throws_made: int
    free_throws_attempted: int
    offensive_rebounds: int
    defensive_rebounds: int
    assists: int
    steals: int
    blocks: int
    turnovers: int

    @property
    def value(self) -> float:
        return round(self.offense + self.defense, 1)


class Career(Struct, frozen=True, array_like=True, gc=False):
    id: int
    name: str
    stints: list[Stint]  # the latest first

    @property
    def transferred(self) -> bool:
        return len(self.stints) > 1 and self.stints[0].team_id != self.stints[1].team_id


class Careers(Struct, frozen=True, kw_only=True):
    season: int  # the forecast's, or the one before while it has no player boxes
    players: list[Career]  # everyone who has played in that season, the most valuable first
    former_teams: dict[int, str]  # the names of those in `stints` that the forecast does not rate
    percentiles: dict[str, list[float]] = {}  # for each ranked figure, its 1st to 99th among those who qualify
