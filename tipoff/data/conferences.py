"""Conferences: the short names of ESPN's ids, and the members that a schedule does not give."""

import pandas as pd

SHARED = {
    1: "America East",
    2: "ACC",
    3: "Atlantic 10",
    4: "Big East",
    5: "Big Sky",
    6: "Big South",
    7: "Big Ten",
    8: "Big 12",
    9: "Big West",
    10: "CAA",
    11: "C-USA",
    12: "Ivy",
    13: "MAAC",
    14: "MAC",
    16: "MEAC",
    18: "MVC",
    19: "NEC",
    20: "OVC",
    21: "Pac-12",
    22: "Patriot",
    23: "SEC",
    24: "SoCon",
    25: "Southland",
    26: "SWAC",
    27: "Sun Belt",
    29: "WCC",
    30: "WAC",
    43: "Independent",
    44: "Mountain West",
    45: "Horizon",
    46: "ASUN",
    47: "Summit",
    62: "American",
    # Schedules rebuilt from other sources number the conferences that have since closed from 931.
    931: "Great West",
    932: "Independent",
    933: "Pac-10",
    934: "Pac-12",
}
EAST, WEST = 5, 6
CONFERENCES = {"mbb": SHARED | {49: "Summit"}, "wbb": SHARED, "nba": {EAST: "East", WEST: "West"}}
NBA_EAST = {1, 2, 4, 5, 8, 11, 14, 15, 17, 18, 19, 20, 27, 28, 30}
CONFERENCE_SCHEDULE = 10  # games against one conference's teams; no outsider plays so many


def conference_name(league_code: str, conference_id: int | None) -> str:
    """The name, or "" without an id. A conference that is new to Tipoff goes by its number."""
    if conference_id is None or pd.isna(conference_id):
        return ""
    return CONFERENCES[league_code].get(conference_id, f"Conference {conference_id}")


def with_conferences(league_code: str, teams: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """One season's teams, with the conference filled in for the NBA and for a member that the source gave none."""
    if league_code == "nba":
        found = teams["team_id"].isin(NBA_EAST).map({True: EAST, False: WEST})
    else:
        listed = teams.set_index("team_id")["conference_id"]
        found = teams.loc[teams["member"] & teams["conference_id"].isna(), "team_id"]
        found = found.map(lambda team: _usual_opponents(team, games, listed))
    return teams.assign(conference_id=teams["conference_id"].fillna(found.astype(teams["conference_id"].dtype)))


def _usual_opponents(team: int, games: pd.DataFrame, conferences: pd.Series) -> int | None:
    opponents = pd.concat([games["away_id"][games["home_id"].eq(team)], games["home_id"][games["away_id"].eq(team)]])
    met = opponents.map(conferences).value_counts()
    return int(met.idxmax()) if len(met) and met.max() >= CONFERENCE_SCHEDULE else None
