"""The market model's dictionary: the default one, moved by what the stored lines know."""

import datetime

import numpy as np
import pandas as pd
from msgspec.structs import replace

from tipoff.data.store import Store
from tipoff.data.tables import GAMES, LINES
from tipoff.evaluate.grading import with_lines
from tipoff.evaluate.models import opening_market
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Dictionary, Result, Team
from tipoff.forecast.history import STEPS_A_POINT, RatingHistory
from tipoff.leagues import selection_sunday
from tipoff.model.market import Market, first_round_ids

Expected = dict[tuple[datetime.date, int, int], float]  # a margin, by day, team and opponent


def with_market(store: Store, dictionary: Dictionary, forecasts: pd.DataFrame) -> Dictionary:
    """`forecasts` are the default model's for the season's games so far, each as of the day before it.

    With no line to learn from, the dictionary stays the default model's, and says so.
    """
    lines = store.read(LINES, [dictionary.season - 1, dictionary.season])
    stored = with_lines(store.read(GAMES, [dictionary.season]), lines)
    market = opening_market(store, dictionary.season, [team.id for team in dictionary.teams], lines)
    expected: Expected = {}
    played = market.follow(stored.merge(forecasts, on="game_id"))
    for day, home, away, margin in played[["date", "home_id", "away_id", "margin"]].itertuples(index=False):
        expected |= {(day.date(), home, away): round(margin, 1), (day.date(), away, home): round(-margin, 1)}
    if dictionary.as_of >= selection_sunday(dictionary.season):
        see_first_round(market, Forecast(dictionary), stored)
    if not market.has_learned:
        return dictionary

    *offsets, home_court, stretch = market.margin.trusted.tolist()
    *scoring, league_scoring, _ = market.total.trusted.tolist()
    pairs, (first, second), scale = dictionary.pairs, np.triu_indices(len(offsets), 1), 1 + stretch
    margin = scale * np.array(pairs.margin) + np.take(offsets, first) - np.take(offsets, second)
    total = np.array(pairs.total) + np.take(scoring, first) + np.take(scoring, second) + league_scoring
    states = {day: centered(state) for day, state in market.states_by_day.items()}
    today = centered(market.margin.trusted)
    teams = [moved(team, position, today, states, expected) for position, team in enumerate(dictionary.teams)]
    ranks = {team.id: rank for rank, team in enumerate(sorted(teams, key=lambda team: -team.rating), 1)}
    return replace(
        dictionary,
        model="market",
        teams=[replace(team, rank=ranks[team.id]) for team in teams],
        pairs=replace(pairs, margin=margin.round(2).tolist(), total=total.round(1).tolist()),
        venue=replace(dictionary.venue, home_edge=round(scale * dictionary.venue.home_edge + home_court, 2)),
        games=[
            replace(
                game,
                margin_shift=round(scale * game.margin_shift, 2),
                postseason_shift=round(scale * game.postseason_shift, 2),
            )
            for game in dictionary.games
        ],
        history=dictionary.history and moved_history(dictionary.history, states),
    )


def see_first_round(market: Market, forecast: Forecast, stored: pd.DataFrame) -> None:
    first_round = set(first_round_ids(stored, forecast.season))
    coming = {game.id: forecast.game_matchup(game) for game in forecast.dictionary.games if game.id in first_round}
    rows, said = stored.set_index("game_id").loc[list(coming)], coming.values()
    market.see_lines(rows.assign(margin=[game.margin for game in said], total=[game.total for game in said]))


def centered(state: np.ndarray) -> np.ndarray:
    """So that the average team's rating stays zero."""
    return np.concatenate([state[:-2] - state[:-2].mean(), state[-2:]])


def moved(
    team: Team, position: int, today: np.ndarray, states: dict[datetime.date, np.ndarray], expected: Expected
) -> Team:
    def rating(by_box_scores: float, state: np.ndarray) -> float:
        return round(float((1 + state[-1]) * by_box_scores + state[position]), 2)

    def moved_result(result: Result) -> Result:
        margin = expected.get((result.date, team.id, result.opponent_id))
        return replace(result, expected=margin, rating=rating(result.rating, state_after(result.date, states)))

    return replace(
        team,
        rating=rating(team.rating, today),
        market=round(rating(team.rating, today) - team.rating, 2),
        preseason_rating=rating(team.preseason_rating, states[datetime.date.min]),
        home_edge=round(float((1 + today[-1]) * team.home_edge + today[-2]), 2),
        results=list(map(moved_result, team.results)),
    )


def state_after(day: datetime.date, states: dict[datetime.date, np.ndarray]) -> np.ndarray:
    """The filter skips a day whose games were all against teams outside the league."""
    return states[day if day in states else max(earlier for earlier in states if earlier < day)]


def moved_history(history: RatingHistory, states: dict[datetime.date, np.ndarray]) -> RatingHistory:
    by_day = np.array([state_after(day, states) for day in (datetime.date.min, *history.days)]).T
    steps = (1 + by_day[-1]) * np.cumsum(history.moves["rating"], axis=1) + STEPS_A_POINT["rating"] * by_day[:-2]
    return replace(history, moves=history.moves | {"rating": np.diff(steps.round().astype(int), prepend=0).tolist()})
