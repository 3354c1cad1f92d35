"""Each team's players as the dictionary shows them."""

import numpy as np

from tipoff.forecast.players import Player
from tipoff.model.forecaster import Forecaster
from tipoff.model.timeline import Timeline

ROTATION_SHARE = 0.15  # of a game, when the player plays


def rotations(timeline: Timeline, model: Forecaster, pace: np.ndarray) -> dict[int, list[Player]]:
    rosters, places = timeline.rosters, timeline.stints
    boxes = rosters.boxes.assign(rebounds=rosters.boxes[["offensive_rebounds", "defensive_rebounds"]].sum(axis=1))
    by_stint = boxes.groupby(rosters.box_stint)
    table = by_stint[["minutes", "points", "rebounds", "assists"]].mean().astype(float).fillna(0).round(1)
    worth, total_worth = model.player_worth(places["worth"], pace[rosters.team])
    table = table.assign(
        id=by_stint["player_id"].last(),
        name=by_stint["name"].last(),
        games=by_stint.size(),
        worth=worth.round(2),
        total_worth=total_worth.round(2),
        chance=places["chance"].round(2),
        missed=rosters.missed,
    )
    share = np.maximum(places["usual"], table["minutes"] / timeline.season.league.minutes)
    players: dict[int, list[Player]] = {}
    listed = table.assign(team=rosters.team)[(share >= ROTATION_SHARE) & rosters.active]
    for row in listed.sort_values("minutes", ascending=False, kind="stable").to_dict("records"):
        players.setdefault(row.pop("team"), []).append(Player(**{str(name): value for name, value in row.items()}))
    return players
