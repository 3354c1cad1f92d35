"""Games read one at a time, from ESPN or from saved pages, as checked tables that the store can merge."""

from itertools import groupby
from typing import Any

import pandas as pd

from tipoff.data.checks import SetAside, box_faults, sound_player_boxes, sound_team_boxes
from tipoff.data.games import ESPN
from tipoff.data.merge import Batch
from tipoff.data.plays import PLAYS
from tipoff.data.tables import GAMES, LINES, PLAYER_BOXES, TEAM_BOXES, TEAMS, UNDECIDED, Table
from tipoff.leagues import League
from tipoff.scraper.espn import Event
from tipoff.scraper.espn_box import Box
from tipoff.scraper.releases import SCHEDULE_EXTRAS, SCHEDULE_NEEDS, TEXT
from tipoff.scraper.schedule import games_and_teams, undecided_games

SOUND = "ok"


def espn_batches(events: list[Event], league: League, aside: SetAside) -> list[Batch]:
    """One batch a season. Where replies overlap, one that saw the game finished comes first."""
    ordered = sorted(events, key=lambda event: (event.row["season"], not event.final))
    by_season = groupby(ordered, lambda event: event.row["season"])
    return [espn_batch(list(same), league, season, aside) for season, same in by_season]


def espn_batch(events: list[Event], league: League, season: int, aside: SetAside) -> Batch:
    types = {name: "str" if kind == TEXT else "float64" for name, kind in (SCHEDULE_NEEDS | SCHEDULE_EXTRAS).items()}
    rows = pd.DataFrame([event.row for event in events]).astype(types | {"game_date": "datetime64[ns]"})
    rows = rows.groupby("game_id", as_index=False).first()
    games, teams = games_and_teams(rows, league, season, aside)
    played = set(games.loc[games["played"], "game_id"])
    summaries = {event.id: event for event in reversed(events) if event.box and event.id in played}
    boxes = {game_id: event.box for game_id, event in summaries.items() if event.box}
    tables, faults = checked_boxes(boxes, games, league, aside)
    lines = [{"game_id": event.id, "season": season, **event.line} for event in events if event.line]
    tables |= {GAMES: games, TEAMS: teams, LINES: LINES.typed(pd.DataFrame(lines)).drop_duplicates("game_id")}
    tables[UNDECIDED] = undecided_games(rows, league, season)
    if plays := [event.plays for event in summaries.values() if event.plays is not None]:
        tables[PLAYS] = pd.concat(plays)
    return Batch(ESPN, season, tables, dict.fromkeys(boxes, SOUND) | faults)


def checked_boxes(
    boxes: dict[int, Box], games: pd.DataFrame, league: League, aside: SetAside
) -> tuple[dict[Table, pd.DataFrame], dict[int, str]]:
    """The sound boxes' rows, and why each other game's box is set aside."""
    teams = box_rows({game: box.teams for game, box in boxes.items()}, TEAM_BOXES)
    players = box_rows({game: box.players for game, box in boxes.items()}, PLAYER_BOXES)
    faults = box_faults(teams, players, games, league) | {game: box.fault for game, box in boxes.items() if box.fault}
    tables = {
        TEAM_BOXES: sound_team_boxes(teams[~teams["game_id"].isin(faults)], games, aside),
        PLAYER_BOXES: sound_player_boxes(players[~players["game_id"].isin(faults)], games, league, aside),
    }
    return tables, faults


def box_rows(by_game: dict[int, list[dict[str, Any]]], table: Table) -> pd.DataFrame:
    """Not yet in the table's types, since any number may be missing."""
    types = {column: "str" if column == "name" else "float64" for column in table.empty()}
    rows = [{"game_id": game, **row} for game, rows in by_game.items() for row in rows]
    return pd.DataFrame(rows, columns=list(types)).astype(types)
