import datetime

import numpy as np
import pandas as pd
import pytest

import tipoff
from tipoff.data.tables import GAMES, PLAYER_BOXES, TEAM_BOXES
from tipoff.model.exports import FEATURES, pregame_features, selection_sundays
from tipoff.model.history import History
from tipoff.model.profiles import Profiles, ratings_from
from tipoff.model.walk_forward import walk_forward
from tipoff.publish.dictionary import publish

DAY = datetime.date(2025, 1, 15)


@pytest.fixture(autouse=True)
def light(monkeypatch):
    monkeypatch.setenv("TIPOFF_LIGHT", "1")


def test_margins_that_add_up_give_back_their_ratings_about_zero():
    ratings = np.array([9.0, 2.0, -11.0])
    assert ratings_from(ratings[:, None] - ratings) == pytest.approx(ratings)


def test_the_difference_of_two_close_ratings_is_their_neutral_margin(store):
    publish(store, DAY)
    forecast = tipoff.load()
    teams = sorted(forecast.teams, key=lambda team: team.rank)[:10]
    misses = [a.rating - b.rating - forecast.matchup(a.id, b.id).margin for a in teams for b in teams if a is not b]
    assert np.abs(misses).mean() < 0.2
    assert all(team.results[-1].rating == pytest.approx(team.rating, abs=1) for team in teams)


@pytest.mark.parametrize("refit_days", [None, 0])
def test_expected_margins_come_from_a_model_that_has_not_seen_the_season(store, refit_days):
    tested = walk_forward(store, [2025], "default" if refit_days is None else "stack")
    team = publish(store, DAY, refit_days).teams[0]
    own = tested[tested["home_id"].eq(team.id) | tested["away_id"].eq(team.id)]
    said = [result.expected for result in team.results if result.expected is not None]
    assert len(said) > 5
    assert said == pytest.approx(own["margin"].where(own["home_id"] == team.id, -own["margin"])[: len(said)], abs=0.051)


def test_doubt_about_the_ratings_shrinks_as_the_season_goes_on(store):
    history = History(store)
    early, late = (
        Profiles(history.timeline(2025, day), history.model(2025)).doubt()[0].diagonal()
        for day in (datetime.date(2024, 11, 10), DAY)
    )
    assert (late < early).all() and 1 < np.sqrt(late.mean()) < 6


def test_a_days_features_do_not_change_with_its_results_or_later_ones(store):
    before = pregame_features(store, [2023, 2025])
    games = store.read(GAMES, [2025])
    games.loc[games["date"] >= pd.Timestamp(DAY), "home_score"] += 41
    store.write(2025, [(GAMES, games)])
    after, unaware = pregame_features(store, [2023, 2025]), before["date"] <= pd.Timestamp(DAY)
    columns = [f"{side}_{name}" for side in ("home", "away") for name in FEATURES]
    assert before[columns].notna().all(axis=None)
    pd.testing.assert_frame_equal(after.loc[unaware, columns], before.loc[unaware, columns], check_exact=True)
    assert (after["home_rating"] != before["home_rating"]).tail(50).all()


def test_selection_sundays_pairs_are_the_tournament_backtests_forecasts(store):
    [(_, teams, pairs)] = selection_sundays(store, [2025])
    tested = walk_forward(store, [2025], tournament=True).query("neutral")
    ids = tested[["home_id", "away_id"]]
    both = tested.assign(team_a=ids.min(axis=1), team_b=ids.max(axis=1)).merge(pairs, on=["team_a", "team_b"])
    assert len(both) == len(tested) > 50 and list(teams) == ["team_id", *FEATURES]
    sign = np.where(both["home_id"] == both["team_a"], 1, -1)
    assert both["margin_x"].to_numpy() == pytest.approx(sign * both["margin_y"], abs=1e-3)
    assert both["margin_sd_x"].to_numpy() == pytest.approx(both["margin_sd_y"], abs=1e-3)


def test_scores_alone_are_enough_for_features_and_pairs(store):
    for year in store.seasons():
        store.write(year, [(table, table.empty()) for table in (TEAM_BOXES, PLAYER_BOXES)])
    [(_, teams, pairs)] = selection_sundays(store, [2025])
    assert teams.notna().all(axis=None) and pairs.notna().all(axis=None)
    assert pairs.query("team_a == 1 and team_b == 64")["margin"].item() > 10
    assert pairs["total"].between(100, 200).all() and pairs["margin_sd"].between(7, 20).all()
