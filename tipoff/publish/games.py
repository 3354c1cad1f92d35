"""The coming games as the dictionary lists them."""

import datetime

import numpy as np
import pandas as pd

from tipoff.data.conferences import with_conferences
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, LINES
from tipoff.data.upcoming import known_games
from tipoff.forecast.format import Game, Line
from tipoff.model.features import schedule_margin_terms
from tipoff.model.forecaster import Forecaster
from tipoff.model.season import with_positions
from tipoff.model.stack import apply_stack
from tipoff.model.timeline import Timeline
from tipoff.nba.bookmaker.expected import expected_lines

LINES_HORIZON = pd.Timedelta(days=7)  # from the next day of play; bookmakers post no lines further ahead


def upcoming_games(store: Store, timeline: Timeline, model: Forecaster, as_of: datetime.date) -> list[Game]:
    """The whole of the remaining schedule, as far as its teams are known."""
    season = timeline.season
    listed = store.read(GAMES, [season.year])
    teams = with_conferences(season.league.code, season.teams, listed)
    known = with_positions(known_games(season.league, listed, as_of, teams), season.teams)
    games = pd.concat([season.games, known], ignore_index=True)
    pairs = timeline.pairings(games, np.full(len(games), -1))
    pairs = pairs.take(np.isin(pairs.game["id"], known["game_id"]))
    margin_shift, total_shift = model.schedule_shifts(pairs)
    occasion = apply_stack(model.margin, {"postseason": schedule_margin_terms(pairs)["postseason"]})
    known = known[(known["home"] >= 0) & (known["away"] >= 0)]
    lines = store.read(LINES, [season.year]).set_index("game_id")[list(Line.__struct_fields__)]
    market = {
        game_id: Line(**{str(name): value for name, value in line.items() if not np.isnan(value)})
        for game_id, line in lines[lines.index.isin(known["game_id"])].to_dict("index").items()
    }
    expected = expected_lines(store, known[known["date"] < known["date"].min() + LINES_HORIZON], as_of)
    columns = {
        "id": known["game_id"],
        "date": known["date"].dt.date,
        "home_id": known["home_id"],
        "away_id": known["away_id"],
        "neutral": known["neutral"],
        "margin_shift": margin_shift.astype(float).round(2),
        "total_shift": total_shift.astype(float).round(1),
        "postseason_shift": occasion.astype(float).round(2) + 0.0,  # a negative zero would be written out
        "tip": np.where(known["tip_time"].isna(), None, known["tip_time"].dt.to_pydatetime()),
        "tv": known["broadcast"].fillna(""),
    }
    rows = (
        dict(zip(columns, row, strict=True)) for row in zip(*(each.tolist() for each in columns.values()), strict=True)
    )
    return [
        Game(
            **row, market=market.get(row["id"]), expected_line=None if row["id"] in market else expected.get(row["id"])
        )
        for row in rows
    ]
