"""Play-by-play from the release files and from ESPN's summaries, as rows of the plays table."""

import re
from typing import Any

import numpy as np
import pandas as pd

from tipoff.data.plays import PLAYS

MOMENT = ["game_id", "game_play_number", "period_number", "clock_minutes", "clock_seconds"]
SCORING = ["home_score", "away_score", "scoring_play", "score_value"]
RELEASE_COLUMNS = [*MOMENT, "type_text", "team_id", "home_team_id", *SCORING]
# The first pattern found in a play's type decides its kind.
WORDINGS = {
    "extra_free_throw": r"free throw.*(technical|flagrant|clear path)",
    "last_free_throw": r"free throw.*(\d) of \1",
    "first_of_three": r"free throw.*1 of 3",
    "free_throw": r"free throw",
    "offensive_rebound": r"offensive rebound",
    "defensive_rebound": r"defensive rebound",
    "other": r"^no (turnover|foul|shot)|review|challenge",
    "turnover": r"turnover|traveling",
    "technical_foul": r"technical",
    "shooting_foul": r"shooting (foul|block)",
    "offensive_foul": r"offensive (foul|charge)",
    "foul": r"foul|personal block",
    "close_shot": r"layup|dunk|tip shot|hook|finger roll",
    "jump_shot": r"shot|jumper",
    "timeout": r"timeout",
    "substitution": r"substitution",
    "end_period": r"end (of )?period",
    "end_game": r"end (of )?game",
}


def kind_of(wording: str) -> str:
    return next((kind for kind, pattern in WORDINGS.items() if re.search(pattern, wording, re.IGNORECASE)), "other")


def plays_from_release(raw: pd.DataFrame, season: int) -> pd.DataFrame:
    """`raw` holds a release file's `RELEASE_COLUMNS`. Rows with no game, period or clock are left out."""
    rows = raw[RELEASE_COLUMNS].drop(columns="type_text").apply(pd.to_numeric, errors="coerce").astype("float64")
    wordings = raw["type_text"].fillna("").astype("str")
    rows["kind"] = wordings.map({wording: kind_of(wording) for wording in wordings.unique()})
    rows = rows.dropna(subset=MOMENT)
    rows = rows.drop_duplicates(["game_id", "game_play_number"]).sort_values(["game_id", "game_play_number"])
    scored = rows["scoring_play"] == 1
    # A review entered after the fact can carry the score of a later moment, so only a basket or a horn moves it.
    scores = rows[["home_score", "away_score"]].where(scored | rows["kind"].isin(["end_period", "end_game"]), axis=0)
    plays = pd.DataFrame(
        {
            "game_id": rows["game_id"],
            "season": season,
            "number": rows.groupby("game_id").cumcount() + 1,
            "period": rows["period_number"],
            "clock": 60 * rows["clock_minutes"] + rows["clock_seconds"],
            "kind": rows["kind"],
            "side": np.where(rows["team_id"] == rows["home_team_id"], 1, -1) * rows["team_id"].notna(),
            "points": rows["score_value"].where(scored).fillna(0),
        }
    ).join(scores.groupby(rows["game_id"]).ffill().fillna(0))
    return PLAYS.checked(plays)


def plays_from_summary(summary: dict[str, Any]) -> pd.DataFrame:
    """The plays so far in an NBA summary; no rows before tip-off."""
    header = summary["header"]
    home = next(side for side in header["competitions"][0]["competitors"] if side["homeAway"] == "home")
    rows = []
    for number, play in enumerate(summary.get("plays") or [], start=1):
        # The clock reads 11:07, and 42.3 in a period's last minute.
        minutes, _, seconds = play.get("clock", {}).get("displayValue", "").rpartition(":")
        rows.append(
            {
                "game_id": header["id"],
                "game_play_number": number,
                "period_number": play.get("period", {}).get("number"),
                "clock_minutes": minutes or 0,
                "clock_seconds": seconds,
                "type_text": play.get("type", {}).get("text"),
                "team_id": play.get("team", {}).get("id"),
                "home_team_id": home["team"]["id"],
                "home_score": play.get("homeScore"),
                "away_score": play.get("awayScore"),
                "scoring_play": play.get("scoringPlay"),
                "score_value": play.get("scoreValue"),
            }
        )
    return plays_from_release(pd.DataFrame(rows, columns=RELEASE_COLUMNS), header["season"]["year"])
