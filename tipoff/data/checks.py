"""What basketball allows. A row that breaks a rule is set aside and counted; the rest of its file is kept."""

import zlib
from collections import Counter
from typing import Any

import pandas as pd

from tipoff.data.tables import BOX_COUNTS, PLAYER_BOXES, TEAM_BOXES
from tipoff.leagues import League

SetAside = Counter[str]  # reason -> rows
LARGEST_ID = 2**53
LARGEST_COUNT = 250
FORFEIT_SCORE = 2
SCORER_SLIP_POINTS = 10  # one box in 3,000 misses its score, nearly always by a basket
LONGEST_OVERTIME_MINUTES = 35  # six periods is the record, and minutes are rounded
CALLED_OFF: dict[str, Any] = {"played": False, "status": "off", "home_score": None, "away_score": None, "overtimes": 0}
SHOTS = ("field_goals", "threes", "free_throws")


def keep_sound(rows: pd.DataFrame, faults: dict[str, pd.Series], aside: SetAside) -> pd.DataFrame:
    """Count each row under its first fault, and return those that have none."""
    sound = pd.Series(True, rows.index)
    for reason, faulty in faults.items():
        if count := int((faulty & sound).sum()):
            aside[reason] += count
            sound &= ~faulty
    return rows[sound]


def is_id(values: pd.Series, largest: int = LARGEST_ID) -> pd.Series:
    return values.between(1, largest) & values.mod(1).eq(0)


def sound_games(games: pd.DataFrame, aside: SetAside) -> pd.DataFrame:
    scores = games[["home_score", "away_score"]]
    possible = scores.isin(range(LARGEST_COUNT)).all(axis=1) & scores["home_score"].ne(scores["away_score"])
    named = is_id(games["game_id"]) & is_id(games["home_id"]) & is_id(games["away_id"])
    faults = {
        "games without an id or two teams": ~named | games["home_id"].eq(games["away_id"]),
        "games without a date in their season": ~(games["season"] - games["date"].dt.year).isin([0, 1]),
        "games with an impossible score": games["played"] & ~possible,
    }
    games = keep_sound(games, faults, aside)
    forfeit = games["played"] & games[["home_score", "away_score"]].max(axis=1).le(FORFEIT_SCORE)
    games.loc[forfeit, list(CALLED_OFF)] = list(CALLED_OFF.values())
    # Of two listings of one game, keep the one that got furthest.
    games = games.sort_values("status", key=lambda status: status.map({"final": 0, "scheduled": 1}), kind="stable")
    twice = games["game_id"].duplicated() | meetings(games).duplicated()
    return keep_sound(games, {"games listed twice": twice}, aside).sort_values(["date", "game_id"])


def meetings(games: pd.DataFrame) -> pd.DataFrame:
    """What identifies each game whatever its source: the day and the two teams."""
    sides = games[["home_id", "away_id"]]
    return pd.DataFrame({"date": games["date"], "low": sides.min(axis=1), "high": sides.max(axis=1)})


def impossible_counts(rows: pd.DataFrame, columns: list[str]) -> pd.Series:
    counts = rows[columns]
    faulty = (counts.lt(0) | counts.gt(LARGEST_COUNT)).any(axis=1) | rows["threes_made"].gt(rows["field_goals_made"])
    for shot in SHOTS:
        faulty |= rows[f"{shot}_made"].gt(rows[f"{shot}_attempted"])
    return faulty


def with_scores(rows: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """The rows of played games, each with its team's score. That is missing if the team was not in the game."""
    played = games[games["played"]].set_index("game_id")
    rows = rows[rows["game_id"].isin(played.index)]
    game = played[["season", "home_id", "away_id", "home_score", "away_score"]].loc[rows["game_id"]].astype(float)
    game.index = rows.index
    away_score = game["away_score"].where(game["away_id"].eq(rows["team_id"]))
    score = game["home_score"].where(game["home_id"].eq(rows["team_id"]), away_score)
    return rows.assign(season=game["season"], score=score)


def points_of(boxes: pd.DataFrame) -> pd.Series:
    if "points" in boxes:
        return boxes["points"]
    return 2 * boxes["field_goals_made"] + boxes["threes_made"] + boxes["free_throws_made"]


def adds_up(boxes: pd.DataFrame, games: pd.DataFrame) -> pd.Series:
    """By game and team, whether the rows' points come to the team's score."""
    rows = with_scores(boxes, games)
    sides = rows.assign(points=points_of(rows)).groupby(["game_id", "team_id"])
    return sides["points"].sum().eq(sides["score"].first())


def box_faults(teams: pd.DataFrame, players: pd.DataFrame, games: pd.DataFrame, league: League) -> dict[int, str]:
    """Why a game's whole box cannot be trusted, for sources that give one game at a time."""
    named = players[players["player_id"].notna()]
    on_both_sides = named.groupby(["game_id", "player_id"])["team_id"].transform("nunique").gt(1)
    faults = {"it lists the same players for both teams": named.loc[on_both_sides, "game_id"]}
    faults["a player's minutes are impossible"] = players.loc[impossible_minutes(players, league), "game_id"]
    for whose, rows in {"the players'": players, "the teams'": teams}.items():
        faults[f"{whose} counts are impossible"] = rows.loc[impossible_counts(rows, BOX_COUNTS), "game_id"]
        sides = adds_up(rows, games).reset_index(name="right")
        faults[f"{whose} points do not add up to the score"] = sides.loc[~sides["right"], "game_id"]
    return {int(game_id): reason for reason, ids in reversed(faults.items()) for game_id in ids}


def impossible_minutes(rows: pd.DataFrame, league: League) -> pd.Series:
    return rows["minutes"].lt(0) | rows["minutes"].gt(league.minutes + LONGEST_OVERTIME_MINUTES)


def sound_team_boxes(rows: pd.DataFrame, games: pd.DataFrame, aside: SetAside) -> pd.DataFrame:
    rows = keep_sound(rows, {"team boxes of games not on the schedule": ~rows["game_id"].isin(games["game_id"])}, aside)
    rows = with_scores(rows, games)
    faults = {
        "team boxes of a team that was not in the game": rows["score"].isna(),
        "empty team boxes": ~rows["field_goals_attempted"].gt(0),
        "team boxes with impossible counts": impossible_counts(rows, BOX_COUNTS),
        "team boxes far from the score": (points_of(rows) - rows["score"]).abs().gt(SCORER_SLIP_POINTS),
        "team boxes listed twice": rows.duplicated(["game_id", "team_id"]),
    }
    return TEAM_BOXES.typed(keep_sound(rows, faults, aside))


def sound_player_boxes(rows: pd.DataFrame, games: pd.DataFrame, league: League, aside: SetAside) -> pd.DataFrame:
    rows = with_scores(rows[rows["points"].notna() | rows["minutes"].gt(0)], games)
    rows["name"] = rows["name"].fillna("").str.strip()
    rows["player_id"] = player_ids(rows)
    faults = {
        "player boxes of a team that was not in the game": rows["score"].isna(),
        "player boxes with neither id nor name": rows["player_id"].isna(),
        "player boxes with impossible minutes": impossible_minutes(rows, league),
        "player boxes with impossible counts": impossible_counts(rows, [*BOX_COUNTS, "points"]),
    }
    rows = keep_sound(rows, faults, aside)
    # A player listed for both teams belongs to the one they usually play for.
    appearances = rows.groupby(["player_id", "team_id"])["game_id"].transform("size")
    likeliest_first = rows.loc[appearances.sort_values(ascending=False, kind="stable").index, ["game_id", "player_id"]]
    twice = likeliest_first.duplicated().reindex(rows.index)
    return PLAYER_BOXES.typed(keep_sound(rows, {"player boxes listed twice": twice}, aside))


def made_up_id(*parts: object) -> int:
    """An id for something that its source gives none: always the same, and above the range of real ones."""
    return 10**10 + zlib.crc32("|".join(map(str, parts)).encode())


def player_ids(rows: pd.DataFrame) -> pd.Series:
    """A row without an id takes that of the team's player of the same name, else a made-up one."""
    ids = rows["player_id"].where(is_id(rows["player_id"]))
    lacking = ids.isna() & rows["name"].ne("")
    if lacking.any():
        ids = ids.mask(lacking, ids.groupby([rows["team_id"], rows["name"]]).transform("first"))
        new = rows[lacking & ids.isna()]
        ids[new.index] = [
            made_up_id(f"{team:.0f}", name) for team, name in zip(new["team_id"], new["name"], strict=True)
        ]
    return ids
