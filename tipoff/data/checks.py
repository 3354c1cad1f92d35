"""What basketball allows. A row that breaks a rule is set aside and counted; the rest of its file is kept."""

import zlib
from collections import Counter
from typing import Any

import numpy as np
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
SCORE_COLUMNS = ["season", "home_id", "away_id", "home_score", "away_score"]
FIRST_MADE_UP_ID = 10**10
SHOTS = ("field_goals", "threes", "free_throws")


def keep_sound(rows: pd.DataFrame, faults: dict[str, Any], aside: SetAside) -> pd.DataFrame:
    """Count each row under its first fault, and return those that have none."""
    sound = np.ones(len(rows), bool)
    for reason, faulty in faults.items():
        if count := int((newly := np.asarray(faulty, bool) & sound).sum()):
            aside[reason] += count
            sound &= ~newly
    return rows if sound.all() else rows[sound]


def is_id(values: pd.Series, largest: int = LARGEST_ID) -> np.ndarray:
    numbers = values.to_numpy(float)
    return (numbers >= 1) & (numbers <= largest) & (numbers == np.floor(numbers))


def sound_games(games: pd.DataFrame, aside: SetAside) -> pd.DataFrame:
    scores = games[["home_score", "away_score"]].to_numpy(float)
    possible = np.isin(scores, np.arange(LARGEST_COUNT)).all(axis=1) & (scores[:, 0] != scores[:, 1])
    named = is_id(games["game_id"]) & is_id(games["home_id"]) & is_id(games["away_id"])
    faults = {
        "games without an id or two teams": ~named | games["home_id"].eq(games["away_id"]),
        "games without a date in their season": ~(games["season"] - games["date"].dt.year).isin([0, 1]),
        "games with an impossible score": games["played"] & ~possible,
    }
    games = keep_sound(games, faults, aside)
    forfeit = games["played"] & games["home_score"].le(FORFEIT_SCORE) & games["away_score"].le(FORFEIT_SCORE)
    if forfeit.any():
        games.loc[forfeit, list(CALLED_OFF)] = list(CALLED_OFF.values())
    # Of two listings of one game, keep the one that got furthest.
    games = games.sort_values("status", key=lambda status: status.map({"final": 0, "scheduled": 1}), kind="stable")
    twice = games["game_id"].duplicated() | meetings(games).duplicated()
    return keep_sound(games, {"games listed twice": twice}, aside).sort_values(["date", "game_id"])


def meetings(games: pd.DataFrame) -> pd.DataFrame:
    """What identifies each game whatever its source: the day and the two teams."""
    sides = games["home_id"].to_numpy(), games["away_id"].to_numpy()
    return pd.DataFrame({"date": games["date"], "low": np.minimum(*sides), "high": np.maximum(*sides)})


def impossible_counts(rows: pd.DataFrame, columns: list[str]) -> np.ndarray:
    counts = {column: rows[column].to_numpy() for column in columns}
    faults = [(count < 0) | (count > LARGEST_COUNT) for count in counts.values()]
    faults += [counts[f"{shot}_made"] > counts[f"{shot}_attempted"] for shot in SHOTS]
    return np.any([*faults, counts["threes_made"] > counts["field_goals_made"]], axis=0)


def with_scores(rows: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """The rows of played games, each with its team's score. That is missing if the team was not in the game."""
    places = pd.Index(games["game_id"].to_numpy(float)).get_indexer(pd.Index(rows["game_id"].to_numpy(float)))
    played = np.append(games["played"].to_numpy(), False)[places]  # the last is for games that are not listed
    rows, places = (rows, places) if played.all() else (rows[played], places[played])
    game = {column: games[column].to_numpy(float, na_value=np.nan)[places] for column in SCORE_COLUMNS}
    sides = [game[f"{side}_id"] == rows["team_id"].to_numpy() for side in ("home", "away")]
    return rows.assign(season=game["season"], score=np.select(sides, [game["home_score"], game["away_score"]], np.nan))


def points_of(boxes: pd.DataFrame) -> pd.Series:
    if "points" in boxes:
        return boxes["points"]
    return 2 * boxes["field_goals_made"] + boxes["threes_made"] + boxes["free_throws_made"]


def adds_up(boxes: pd.DataFrame, games: pd.DataFrame) -> pd.Series:
    """By game and team, whether the rows' points come to the team's score."""
    sides = with_scores(boxes[["game_id", "team_id"]].assign(points=points_of(boxes)), games).groupby(
        ["game_id", "team_id"]
    )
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
    took_part = rows["points"].notna() | rows["minutes"].gt(0)
    rows = with_scores(rows if took_part.all() else rows[took_part], games)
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
    repeated = rows.duplicated(PLAYER_BOXES.key, keep=False)
    likeliest_first = rows.loc[appearances[repeated].sort_values(ascending=False, kind="stable").index]
    twice = likeliest_first.duplicated(PLAYER_BOXES.key).reindex(rows.index, fill_value=False)
    return PLAYER_BOXES.typed(keep_sound(rows, {"player boxes listed twice": twice}, aside))


def made_up_id(*parts: object) -> int:
    """An id for something that its source gives none: always the same, and above the range of real ones."""
    return FIRST_MADE_UP_ID + zlib.crc32("|".join(map(str, parts)).encode())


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
