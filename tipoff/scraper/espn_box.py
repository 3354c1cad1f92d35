"""The box score in an ESPN summary, read by its keys: their order changed in 2025."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

COUNT_KEYS = {
    "fieldGoalsMade-fieldGoalsAttempted": ["field_goals_made", "field_goals_attempted"],
    "threePointFieldGoalsMade-threePointFieldGoalsAttempted": ["threes_made", "threes_attempted"],
    "freeThrowsMade-freeThrowsAttempted": ["free_throws_made", "free_throws_attempted"],
    "offensiveRebounds": ["offensive_rebounds"],
    "defensiveRebounds": ["defensive_rebounds"],
    **{name: [name] for name in ("assists", "steals", "blocks", "turnovers", "fouls")},
}
PLAYER_KEYS = COUNT_KEYS | {"minutes": ["minutes"], "points": ["points"]}
BLANK = ("", "--", "-", "-----")


@dataclass
class Box:
    teams: list[dict[str, Any]] = field(default_factory=list)
    players: list[dict[str, Any]] = field(default_factory=list)
    fault: str = ""  # why it could not be read


class BadBoxError(Exception):
    """This game's box is wrong, though the format is the known one."""


def read_box(boxscore: dict[str, Any], team_ids: set[int]) -> Box:
    """Sides are matched by id, since the box lists the away team first."""
    box = Box()
    try:
        for side in boxscore.get("teams") or []:
            values = {item["name"]: item["displayValue"] for item in side.get("statistics") or []}
            if values:
                counts = read_counts(values, COUNT_KEYS)
                others = (number(values.get(key, "")) for key in ("teamTurnovers", "totalTurnovers"))
                counts["turnovers"] = float(all_turnovers(counts["turnovers"], *others))
                box.teams.append({"team_id": int(side["team"]["id"]), **counts})
        for side in boxscore.get("players") or []:
            for table in side["statistics"][:1]:
                played = [row for row in table["athletes"] if row["stats"] and not row.get("didNotPlay")]
                box.players += [read_player(row, table["keys"], int(side["team"]["id"])) for row in played]
        listed = {row["team_id"] for row in box.teams + box.players}
        if not listed:
            raise BadBoxError("ESPN has no box score for it")
        if listed - team_ids:
            raise BadBoxError("it is for other teams")
    except BadBoxError as error:
        return Box(fault=str(error))
    return box


def all_turnovers(players: Any, team: Any, total: Any) -> np.ndarray:
    """A team's turnovers from ESPN's three counts of them, for numbers or columns.

    A total of 0, or one below the players' own, was never recorded. In old women's games only the team's count was.
    """
    return np.where((total > 0) & ~np.less(total, players), total, players + np.nan_to_num(team))


def read_player(row: dict[str, Any], keys: list[str], team_id: int) -> dict[str, Any]:
    if len(row["stats"]) != len(keys):
        raise BadBoxError("a player's row does not fit its headings")
    who = {"player_id": number(row["athlete"].get("id", "")), "name": row["athlete"].get("displayName")}
    return {"team_id": team_id, **who, **read_counts(dict(zip(keys, row["stats"], strict=True)), PLAYER_KEYS)}


def read_counts(values: dict[str, str], keys: dict[str, list[str]]) -> dict[str, float]:
    counts: dict[str, float] = {}
    for key, columns in keys.items():
        text = str(values[key])
        parts = [text] * len(columns) if text in BLANK or len(columns) == 1 else text.split("-")
        if len(parts) != len(columns):
            raise BadBoxError(f"{text[:20]!r} is not made-attempted")
        counts.update(zip(columns, map(number, parts), strict=True))
    return counts


def number(text: str) -> float:
    try:
        return math.nan if text in BLANK else float(text)
    except ValueError:
        raise BadBoxError(f"{text[:20]!r} is not a number") from None
