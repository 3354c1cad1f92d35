"""The host's list of who is out. It is applied once, as a forecast is loaded, so that everything after agrees."""

import datetime
import logging
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from tipoff.errors import UnknownNameError
from tipoff.forecast.forecast import Absences, Forecast
from tipoff.forecast.format import Team
from tipoff.forecast.lineups import with_worth
from tipoff.forecast.players import Player
from tipoff.names import PlayerNames
from tipoff.sheets import NoRowsError, read_sheet, write_sheet

COLUMNS = {"player": ["name"], "team": ["school"], "id": ["player id"], "since": ["date"]}
log = logging.getLogger("tipoff")


class Listing(NamedTuple):
    team: Team
    player: Player
    since: datetime.date | None  # playing after this day takes the player off the list


def out_list_path(home: Path, league: str) -> Path:
    return home / "out" / f"{league}.csv"


def read_out_list(forecast: Forecast, home: Path) -> list[Listing]:
    """Those listed who are in a rotation and have not played since."""
    path = out_list_path(home, forecast.league.code)
    if not path.exists():
        return []
    try:
        sheet = read_sheet(path, COLUMNS, ["player"])
    except NoRowsError:
        return []
    names, teams, ids = sheet.texts("player"), sheet.texts("team", blank=True), sheet.texts("id", blank=True)
    days = sheet.dates("since") if sheet.has("since") else [None] * len(sheet)
    listings, everyone = {}, PlayerNames((team, team.rotation) for team in forecast.teams)
    for row, (name, team_name, player_id, since) in enumerate(zip(names, teams, ids, days, strict=True)):
        try:
            school = forecast.team(team_name).name if team_name and not player_id else ""
            team, player = everyone.resolve(player_id or f"{name} {school}")
        except UnknownNameError as error:
            # A rotation changes from day to day, which must not take the site down.
            log.warning("Passed over: %s", sheet.error(row, str(error)))
            continue
        if not (since and player.last_played and player.last_played > since):
            listings[player.id] = Listing(team, player, since)
    return list(listings.values())


def write_out_list(forecast: Forecast, home: Path, listings: Iterable[Listing], today: datetime.date) -> None:
    rows = [(player.name, team.name, player.id, since or today) for team, player, since in listings]
    write_sheet(out_list_path(home, forecast.league.code), list(COLUMNS), rows)


def with_out_list(forecast: Forecast, home: Path) -> Forecast:
    listed = [(team, player) for team, player, _ in read_out_list(forecast, home)]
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
        rotation = [replace(one, chance=0.0, listed_out=True) if one.id in out else one for one in team.rotation]
        if rotation != team.rotation and all(player.bench_worth is not None for player in rotation):
            rotation = with_worth(rotation, forecast.replacement_costs[team.id])
        rating, lineup = round(team.rating + margin, 2), round(team.lineup + margin, 2)
        return replace(team, rotation=rotation, rating=rating, lineup=lineup, rank=rank)

    teams = list(map(weakened, forecast.teams, margins.tolist(), (by_rating.argsort() + 1).tolist()))
    pairs, (a, b) = forecast.dictionary.pairs, np.triu_indices(len(teams), 1)
    margin, total = pairs.margin + margins[a] - margins[b], pairs.total + totals[a] + totals[b]
    pairs = replace(pairs, margin=margin.round(2).tolist(), total=total.round(1).tolist())
    return Forecast(replace(forecast.dictionary, teams=teams, pairs=pairs))
