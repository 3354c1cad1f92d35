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


def test_selection_sundays_features_have_not_seen_the_tournament(store):
    before = selection_sundays(store, [2025])
    games = store.read(GAMES, [2025])
    assert games["tournament"].sum() > 50
    games.loc[games["tournament"], "home_score"] += 41
    store.write(2025, [(GAMES, games)])
    assert len(before) == 64 and set(FEATURES) < set(before)
    pd.testing.assert_frame_equal(selection_sundays(store, [2025]), before, check_exact=True)


def test_scores_alone_are_enough_for_features_and_pairs(store):
    for year in store.seasons():
        store.write(year, [(table, table.empty()) for table in (TEAM_BOXES, PLAYER_BOXES)])
    assert selection_sundays(store, [2025]).notna().all(axis=None)
    history = History(store)
    pairs = Profiles(history.timeline(2025), history.model(2025)).pairs
    assert pairs["margin"][0, -1] > 10
    assert pairs["total"] == pytest.approx(150, abs=50) and pairs["margin_sd"] == pytest.approx(13.5, abs=6.5)
