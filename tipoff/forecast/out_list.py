"""The host's list of who is out. It is applied once, as a forecast is loaded, so that everything after agrees."""

import dataclasses
import datetime
import logging
from collections.abc import Container, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tipoff import clock
from tipoff.errors import TipoffError, UnknownNameError
from tipoff.forecast.forecast import Absences, Forecast
from tipoff.forecast.format import Team
from tipoff.forecast.lineups import with_worth
from tipoff.forecast.players import Player
from tipoff.names import PlayerNames
from tipoff.sheets import NoRowsError, Sheet, read_sheet, write_sheet

COLUMNS = {"player": ["name", "player name"], "team": ["school"], "id": ["player id"], "since": ["date"]}
log = logging.getLogger("tipoff")


class Listing(Struct, frozen=True):
    """A row of the list."""

    name: str
    team: str
    id: str
    since: datetime.date | None  # playing after this day takes the player off the list
    notes: dict[str, str] = {}  # the host's own columns
    found: tuple[Team, Player] | None = None  # None while no rotation has the player


def listing(team: Team, player: Player, since: datetime.date | None, notes: dict[str, str]) -> Listing:
    return Listing(player.name, team.name, str(player.id), since, notes, (team, player))


def out_list_path(home: Path, league: str) -> Path:
    return home / "out" / f"{league}.csv"


def days_listed(sheet: Sheet, unreadable_lines: Container[int] = ()) -> list[datetime.date | None]:
    dated = [row for row, cell in enumerate(sheet.texts("since", blank=True)) if cell]
    dated = [row for row in dated if sheet.lines[row] not in unreadable_lines]
    part = dataclasses.replace(
        sheet, rows=[sheet.rows[row] for row in dated], lines=[sheet.lines[row] for row in dated]
    )
    # A spreadsheet saves 2026-03-04 as 3/4/2026 or 4/3/2026. It is the later reading, unless that is still to come.
    readings = [part.dates("since", day_first) for day_first in (False, True)] if dated else [[]]
    likelier = max(readings, key=lambda reading: (all(day <= clock.today() for day in reading), sorted(reading)))
    days = dict(zip(dated, likelier, strict=True))
    return list(map(days.get, range(len(sheet))))


def readable_days(sheet: Sheet) -> list[datetime.date | None]:
    """A slip in one date must not stop the site or the day's update. Its player stays out."""
    try:
        return days_listed(sheet)
    except TipoffError as error:
        log.warning("Read without its date: %s", error)
    faults, sheet.faults = {line for line, _ in sheet.faults}, []
    return days_listed(sheet, faults)


def read_out_list(forecast: Forecast, home: Path, strict: bool = False) -> list[Listing]:
    """Every row, but for those whose player has played since. Read it `strict`ly before writing it again."""
    path = out_list_path(home, forecast.league.code)
    if not path.exists() or not path.read_bytes().strip():
        return []
    try:
        sheet = read_sheet(path, COLUMNS, ["player"])
    except NoRowsError:
        return []
    days = days_listed(sheet) if strict else readable_days(sheet)
    cells = sheet.texts("player"), sheet.texts("team", blank=True), sheet.texts("id", blank=True), days
    own = {heading: sheet.header.index(heading) for heading in sheet.passed_over()}
    listings, everyone = [], PlayerNames((team, team.rotation) for team in forecast.teams)
    for row, (name, team_name, player_id, since) in enumerate(zip(*cells, strict=True)):
        notes = {heading: sheet.rows[row][position] for heading, position in own.items()}
        try:
            among = [forecast.team(team_name)] if team_name and not player_id else None
            team, player = forecast.absences([name], among)[0] if among else everyone.resolve(player_id or name)
        except UnknownNameError as error:
            # A rotation changes from day to day, which must not take the site down. A typed name may be a slip, though.
            if not player_id:
                log.warning("Passed over: %s", sheet.error(row, str(error)))
            listings.append(Listing(name, team_name, player_id, since, notes))
            continue
        if not (since and player.last_played and player.last_played > since):
            listings.append(listing(team, player, since, notes))
    return listings


def write_out_list(home: Path, league: str, listings: Sequence[Listing]) -> None:
    own = list(dict.fromkeys(heading for one in listings for heading in one.notes))
    rows = [(one.name, one.team, one.id, one.since, *map(one.notes.get, own)) for one in listings]
    write_sheet(out_list_path(home, league), [*COLUMNS, *own], rows)


def with_out_list(forecast: Forecast, home: Path) -> Forecast:
    listed = [one.found for one in read_out_list(forecast, home) if one.found]
    return with_players_out(forecast, listed) if listed else forecast


def with_players_out(forecast: Forecast, absences: Absences) -> Forecast:
    """The forecast with these absences in its rotations, ratings, ranks and pairs."""
    import numpy as np

    out = {player.id for _, player in absences}
    margins, totals = np.array([forecast.lineup_shift(team, absences) for team in forecast.teams]).T
    by_rating = np.lexsort(
        [[team.rank for team in forecast.teams], -margins - [team.rating for team in forecast.teams]]
    )

    def weakened(team: Team, margin: float, rank: int) -> Team:
        rotation = [
            replace(one, chance=0.0, listed_out=True, unlisted_chance=one.chance) if one.id in out else one
            for one in team.rotation
        ]
        if rotation != team.rotation and all(player.bench_worth is not None for player in rotation):
            rotation = with_worth(rotation, forecast.replacement_costs[team.id])
        rating, lineup = round(team.rating + margin, 2), round(team.lineup + margin, 2)
        return replace(team, rotation=rotation, rating=rating, lineup=lineup, rank=rank)

    teams = list(map(weakened, forecast.teams, margins.tolist(), (by_rating.argsort() + 1).tolist()))
    pairs, (a, b) = forecast.dictionary.pairs, np.triu_indices(len(teams), 1)
    margin, total = pairs.margin + margins[a] - margins[b], pairs.total + totals[a] + totals[b]
    pairs = replace(pairs, margin=margin.round(2).tolist(), total=total.round(1).tolist())
    return Forecast(replace(forecast.dictionary, teams=teams, pairs=pairs))
