"""Every player's value and counts, for this season and the earlier ones."""

from collections import defaultdict

import numpy as np

from tipoff.data.tables import TEAMS
from tipoff.forecast.careers import Career, Careers, Stint
from tipoff.forecast.player_table import percentiles
from tipoff.model.history import History
from tipoff.model.player_value import season_values
from tipoff.model.season import Arrays
from tipoff.model.timeline import Timeline

SEASONS_SHOWN = 6  # a college career, with a year off and a fifth season
DECIMALS = {"offense": 1, "defense": 1, "usage": 3}


def stints_of(closing: Arrays, year: int, game_minutes: int, wanted: np.ndarray) -> list[tuple[int, Stint]]:
    """The season's stints of the wanted players, each with its player's id, the latest first."""
    values = season_values(closing, game_minutes)
    rows = np.flatnonzero(np.isin(closing["season_player_ids"], wanted))
    rows = rows[np.argsort(-values["last_game"][rows], kind="stable")]
    values |= {"season": np.full(len(values["games"]), year), "team_id": closing["season_team_ids"]}
    columns = [
        # Adding zero turns -0.0 into 0.0.
        values[name][rows].round(DECIMALS[name]) + 0.0 if name in DECIMALS else values[name][rows].round().astype(int)
        for name in Stint.__struct_fields__
    ]
    stints = map(Stint, *(column.tolist() for column in columns))
    return list(zip(closing["season_player_ids"][rows].tolist(), stints, strict=True))


def careers(history: History, timeline: Timeline) -> Careers | None:
    """Of this season's players, or of last season's until this one has any."""
    season = timeline.season
    closings = {
        year: history.closing(year) for year in history.before(season.year) if year > season.year - SEASONS_SHOWN
    }
    closings[season.year] = timeline.closing
    years = sorted(
        (year for year, closing in closings.items() if len(closing.get("season_player_ids", ()))), reverse=True
    )
    if not years or years[0] < season.year - 1:
        return None
    ids, names = closings[years[0]]["season_player_ids"], closings[years[0]]["season_names"]
    rated, former = set(season.teams["team_id"].tolist()), {}
    by_player = defaultdict(list)
    for year in years:
        for player, stint in stints_of(closings[year], year, season.league.minutes, ids):
            by_player[player].append(stint)
            if stint.team_id not in rated and stint.team_id not in former:
                former[stint.team_id] = history.store.read(TEAMS, [year]).set_index("team_id")["name"][stint.team_id]
    name = dict(zip(ids.tolist(), map(bytes.decode, names.tolist()), strict=True))
    players = [Career(one, name[one], stints) for one, stints in by_player.items() if stints[0].team_id in rated]
    players.sort(key=lambda career: (-career.stints[0].value, -career.stints[0].minutes, career.id))
    return Careers(season=years[0], players=players, former_teams=former, percentiles=percentiles(players))
