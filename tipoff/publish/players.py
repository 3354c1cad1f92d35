"""Each team's rotation as the dictionary shows it."""

from collections import defaultdict

import numpy as np
import pandas as pd

from tipoff.forecast.lineups import replacement_costs, with_worth
from tipoff.forecast.players import Player
from tipoff.model.absences import WEIGHTS, bench_worth
from tipoff.model.columns import named
from tipoff.model.forecaster import Forecaster
from tipoff.model.players import SEASON_TOTALS
from tipoff.model.rosters import COLUMNS
from tipoff.model.timeline import Timeline

ROTATION_SHARE = 0.15  # of a game, when the player plays


def rotations(timeline: Timeline, model: Forecaster, teams: pd.DataFrame) -> dict[int, list[Player]]:
    """By row of `teams`, which has each team's rating, lineup and pace."""
    season, rosters, stints, closing = timeline.season, timeline.rosters, timeline.stints, timeline.closing
    totals = named(SEASON_TOTALS, closing["season_totals"].astype(float))
    totals["rebounds"] = totals["offensive_rebounds"] + totals["defensive_rebounds"]
    columns = {
        "id": closing["season_player_ids"],
        "name": np.strings.decode(closing["season_names"]),
        "games": totals["games"].astype(int),
        **{name: (totals[name] / totals["games"]).round(1) for name in ("minutes", "points", "rebounds", "assists")},
        "total_worth": (stints["worth"] @ [model.total[name] for name in COLUMNS["lineup"]]).round(2),
        "chance": stints["chance"].round(2),
        "missed": rosters.missed,
        "share": stints["usual"].round(2),
        "bench_worth": bench_worth(stints, teams["pace"].to_numpy()[rosters.team], WEIGHTS[season.league.code]).round(
            2
        ),
        "last_played": season.games["date"].to_numpy("datetime64[D]")[totals["last_game"].astype(int)],
    }
    share = np.maximum(stints["usual"], columns["minutes"] / season.league.minutes)
    listed = np.flatnonzero((share >= ROTATION_SHARE) & rosters.active)
    listed = listed[np.argsort(-columns["minutes"][listed], kind="stable")]
    players = defaultdict(list)
    for team, *values in zip(*(column[listed].tolist() for column in (rosters.team, *columns.values())), strict=True):
        players[team].append(Player(worth=0, **dict(zip(columns, values, strict=True))))
    costs = replacement_costs((teams["rating"] - teams["lineup"]).tolist())
    return {team: with_worth(rotation, costs[team]) for team, rotation in players.items()}
