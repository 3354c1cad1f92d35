"""Schedule rows to games and teams. The release files are flattened ESPN scoreboards, so both sources end up here."""

from datetime import date

import numpy as np
import pandas as pd

from tipoff.data.checks import SetAside, is_id, sound_games
from tipoff.data.tables import GAMES, TEAMS, UNDECIDED
from tipoff.leagues import League

SIDES = ("home", "away")
NCAA_TOURNAMENT_ID = 22
PRESEASON, OFF_SEASON = 1, 4
POSTSEASON = (3, 5)  # 5 is the NBA's play-in
OFF = "POSTPONED|CANCEL|FORFEIT|SUSPENDED|ABANDONED|UNCONTESTED"
FIRST_SEASON_OF_WOMENS_QUARTERS = 2016
LOWEST_SEED = 16
SEASON_TURNS_IN_MONTH = 9
NBA_TEAM_IDS = range(1, 31)
FULL_SCHEDULE = 12  # games against members; no outsider has had more than 7
WAITING = {"team_id": "id", "seed": "seed"}
TEAM_COLUMNS = {
    "id": "team_id",
    "location": "name",
    "name": "mascot",
    "short_display_name": "short_name",
    "abbreviation": "abbreviation",
    "color": "color",
    "conference_id": "conference_id",
}


def games_and_teams(rows: pd.DataFrame, league: League, season: int, aside: SetAside) -> tuple[pd.DataFrame, ...]:
    undecided = rows["home_id"].lt(0) | rows["away_id"].lt(0)
    rows = rows[~undecided & ~rows["season_type"].isin([PRESEASON, OFF_SEASON])]
    games = GAMES.typed(sound_games(to_games(rows, league, season), aside))
    teams = to_teams(rows[rows["game_id"].isin(games["game_id"])], league, season)
    if not league.college:  # All-Star games, between made-up teams
        teams = teams[teams["member"]]
        games = games[games["home_id"].isin(teams["team_id"]) & games["away_id"].isin(teams["team_id"])]
    return games, teams


def undecided_games(rows: pd.DataFrame, league: League, season: int) -> pd.DataFrame:
    """The games whose one known team waits for an opponent. The source gives that opponent a negative id."""
    if not (waiting := rows["home_id"].lt(0) != rows["away_id"].lt(0)).any():
        return UNDECIDED.empty()
    games = to_games(rows[waiting], league, season)
    at_home = games["away_id"].lt(0)
    known = {name: games[f"home_{side}"].where(at_home, games[f"away_{side}"]) for name, side in WAITING.items()}
    games = games.assign(**known, at_home=at_home)
    sound = games["status"].eq("scheduled") & is_id(games["game_id"]) & is_id(games["team_id"]) & games["date"].notna()
    return UNDECIDED.typed(games[sound].drop_duplicates("game_id"))


def season_of(day: date) -> int:
    return day.year + (day.month >= SEASON_TURNS_IN_MONTH)


def regulation_periods(league: League, season: int) -> int:
    return 2 if league.code == "wbb" and season < FIRST_SEASON_OF_WOMENS_QUARTERS else league.periods


def to_games(rows: pd.DataFrame, league: League, season: int) -> pd.DataFrame:
    played = rows["status_type_name"].eq("STATUS_FINAL")
    off = rows["status_type_name"].str.contains(OFF, na=False)
    tournament = rows["tournament_id"].eq(NCAA_TOURNAMENT_ID) & league.college
    overtimes = (rows["status_period"] - regulation_periods(league, season)).where(played)
    set_time = rows["date"].where(rows["time_valid"].eq(True))  # until it is set, the source gives midnight
    games = {
        "game_id": rows["game_id"],
        "season": season,
        "date": rows["game_date"],
        "neutral": rows["neutral_site"].eq(True),
        "played": played,
        "status": np.select([played, off], ["final", "off"], "scheduled"),
        "overtimes": overtimes.fillna(0).clip(0, np.iinfo("int8").max),
        "postseason": rows["season_type"].isin(POSTSEASON) | tournament,
        "tournament": tournament,
        "event": rows["tournament_id"].notna() | rows["type_abbreviation"].eq("TRNMNT"),
        "headline": rows["notes_headline"].fillna(""),
        "city": rows["venue_address_city"].fillna(""),
        "state": rows["venue_address_state"].fillna(""),
        "tip_time": pd.to_datetime(set_time, format="ISO8601", utc=True, errors="coerce"),
        "broadcast": rows["broadcast"].replace("", None).fillna(rows["broadcast_name"]).fillna(""),
        "conference_game": rows["conference_competition"].astype("boolean"),
    }
    for side in SIDES:
        rank = rows[f"{side}_current_rank"]  # a poll rank, except in the tournament
        games[f"{side}_id"] = rows[f"{side}_id"]
        games[f"{side}_score"] = rows[f"{side}_score"].where(played)
        games[f"{side}_seed"] = rank.where(tournament & rank.isin(range(1, LOWEST_SEED + 1)))
    return pd.DataFrame(games, copy=False)


def to_teams(rows: pd.DataFrame, league: League, season: int) -> pd.DataFrame:
    """Every team on the schedule. Whether it is a member depends on no result."""
    sides = [
        pd.DataFrame({name: rows[f"{side}_{column}"] for column, name in TEAM_COLUMNS.items()}).assign(
            opponent=rows[f"{other}_id"], date=rows["game_date"]
        )
        for side, other in (SIDES, SIDES[::-1])
    ]
    seen = pd.concat(sides, ignore_index=True).sort_values("date", kind="stable")
    seen["conference_id"] = seen["conference_id"].where(is_id(seen["conference_id"], np.iinfo("int32").max))
    teams = seen.groupby("team_id").first()
    listed = teams["conference_id"].notna() if league.college else teams.index.to_series().isin(NBA_TEAM_IDS)
    against_members = seen["opponent"].map(listed).groupby(seen["team_id"]).sum()
    teams = teams.assign(season=season, member=listed | against_members.ge(FULL_SCHEDULE)).reset_index()
    teams["name"] = teams["name"].fillna(teams["short_name"]).fillna(teams["team_id"].map("Team {:.0f}".format))
    teams["short_name"] = teams["short_name"].fillna(teams["name"])
    teams["color"] = teams["color"].str.lower().str.extract("^#?([0-9a-f]{6})$", expand=False)
    return TEAMS.typed(teams.fillna({"mascot": "", "abbreviation": "", "color": ""}))
