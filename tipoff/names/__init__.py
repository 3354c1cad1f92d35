"""Teams and players, found by the names that people really type."""

from tipoff.names.players import PlayerNames
from tipoff.names.teams import TeamNames

__all__ = ["PlayerNames", "TeamNames"]
