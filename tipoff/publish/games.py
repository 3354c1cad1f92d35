"""The coming games as the dictionary lists them."""

import datetime

import numpy as np
import pandas as pd

from tipoff.data.store import Store
from tipoff.data.tables import GAMES, LINES
from tipoff.data.upcoming import known_games
from tipoff.forecast.format import Game, Line
from tipoff.model.forecaster import Forecaster
from tipoff.model.season import with_positions
from tipoff.model.timeline import Timeline
from tipoff.nba.bookmaker.expected import expected_lines

HORIZON = pd.Timedelta(days=7)  # of upcoming games, from the next day of play


def upcoming_games(store: Store, timeline: Timeline, model: Forecaster, as_of: datetime.date) -> list[Game]:
    season = timeline.season
    known = known_games(season.league, store.read(GAMES, [season.year]), as_of)
    known = with_positions(known[known["date"] < known["date"].min() + HORIZON], season.teams)
    games = pd.concat([season.games, known], ignore_index=True)
    pairs = timeline.pairings(games, np.full(len(games), -1))
    margin_shift, total_shift = model.schedule_shifts(pairs.take(np.isin(pairs.game["id"], known["game_id"])))
    known = known[(known["home"] >= 0) & (known["away"] >= 0)]
    lines = store.read(LINES, [season.year]).set_index("game_id")[list(Line.__struct_fields__)]
    market = {
        game_id: Line(**{str(name): value for name, value in line.items() if not np.isnan(value)})
        for game_id, line in lines[lines.index.isin(known["game_id"])].to_dict("index").items()
    }
    expected = expected_lines(store, known, as_of)
    return [
        Game(
            id=game["game_id"],
            date=game["date"].date(),
            home_id=game["home_id"],
            away_id=game["away_id"],
            neutral=game["neutral"],
            margin_shift=round(float(margin), 2),
            total_shift=round(float(total), 1),
            market=market.get(game["game_id"]),
            expected_line=None if game["game_id"] in market else expected.get(game["game_id"]),
        )
        for game, margin, total in zip(known.to_dict("records"), margin_shift, total_shift, strict=True)
    ]
