"""The market model's dictionary: the default one, moved by what the stored lines know."""

import numpy as np
import pandas as pd
from msgspec.structs import replace

from tipoff.data.store import Store
from tipoff.data.tables import GAMES, LINES
from tipoff.evaluate.grading import with_lines
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Dictionary, Team
from tipoff.leagues import selection_sunday
from tipoff.model.market import KEPT, Market, first_round_ids


def with_market(store: Store, dictionary: Dictionary, forecasts: pd.DataFrame) -> Dictionary:
    """`forecasts` are the default model's for the season's games so far, each as of the day before it."""
    stored = with_lines(store.read(GAMES, [dictionary.season]), store.read(LINES, [dictionary.season]))
    market = Market(store.league, [team.id for team in dictionary.teams])
    market.follow(stored.merge(forecasts, on="game_id"))
    if dictionary.as_of >= selection_sunday(dictionary.season):
        forecast, first_round = Forecast(dictionary), set(first_round_ids(stored, dictionary.season))
        coming = {game.id: forecast.game_matchup(game) for game in dictionary.games if game.id in first_round}
        rows = stored.set_index("game_id").loc[list(coming)]
        said = coming.values()
        market.see_lines(rows.assign(margin=[game.margin for game in said], total=[game.total for game in said]))

    *offsets, home_court, stretch = (KEPT * market.margin.state).tolist()
    *scoring, league_scoring, _ = (KEPT * market.total.state).tolist()
    pairs, (first, second) = dictionary.pairs, np.triu_indices(len(offsets), 1)
    margin = (1 + stretch) * np.array(pairs.margin) + np.take(offsets, first) - np.take(offsets, second)
    total = np.array(pairs.total) + np.take(scoring, first) + np.take(scoring, second) + league_scoring
    teams = [moved(team, position, market) for position, team in enumerate(dictionary.teams)]
    ranks = {team.id: rank for rank, team in enumerate(sorted(teams, key=lambda team: -team.rating), 1)}
    return replace(
        dictionary,
        model="market",
        teams=[replace(team, rank=ranks[team.id]) for team in teams],
        pairs=replace(pairs, margin=margin.round(2).tolist(), total=total.round(1).tolist()),
        venue=replace(dictionary.venue, home_edge=round((1 + stretch) * dictionary.venue.home_edge + home_court, 2)),
        games=[replace(game, margin_shift=round((1 + stretch) * game.margin_shift, 2)) for game in dictionary.games],
    )


def moved(team: Team, position: int, market: Market) -> Team:
    def rating(by_box_scores: float, state: np.ndarray) -> float:
        return round(float((1 + state[-1]) * by_box_scores + state[position] - state[:-2].mean()), 2)

    state, earlier = KEPT * market.margin.state, market.states_by_day
    return replace(
        team,
        rating=rating(team.rating, state),
        market=round(rating(team.rating, state) - team.rating, 2),
        home_edge=round(float((1 + state[-1]) * team.home_edge + state[-2]), 2),
        results=[
            replace(result, rating=rating(result.rating, earlier[result.date])) if result.date in earlier else result
            for result in team.results
        ],
    )
