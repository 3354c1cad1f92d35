import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tipoff.data.tables import PLAYER_BOXES
from tipoff.model.columns import named
from tipoff.model.history import History
from tipoff.model.kalman import TeamFilter
from tipoff.model.rosters import fill_the_floor
from tipoff.model.settings import PriorVariances
from tipoff.model.stack import Ridge


@given(st.integers(0, 10_000), st.sampled_from([-1, 1]))
def test_filtering_day_by_day_gives_the_answer_of_one_regression_on_every_game(seed, sign):
    random = np.random.default_rng(seed)
    prior = random.normal(0, 5, (7, 1))
    teams = TeamFilter(prior, PriorVariances(team=0.3, conference=0, drift=0), np.eye(6), sign, False, np.eye(7, 6))
    precision, rows, results = np.linalg.inv(teams.covariance), [], []
    for _ in range(5):
        home, away = random.permutation(6).reshape(2, 3)
        at_home, seen = random.integers(0, 2, 3).astype(np.float32), random.normal(0, 10, (3, 1))
        teams.observe(home, away, at_home, seen)
        rows.append(np.eye(7)[home] + sign * np.eye(7)[away] + at_home[:, None] * np.eye(7)[6])
        results.append(seen)
    design = np.vstack(rows)
    covariance = np.linalg.inv(precision + design.T @ design)
    assert teams.state == pytest.approx(covariance @ (precision @ prior + design.T @ np.vstack(results)), abs=1e-3)
    assert teams.prior_weight == pytest.approx((covariance @ precision)[:, :6], abs=1e-4)


def test_scaling_a_teams_prior_before_its_first_game_is_the_same_as_starting_with_it():
    variances, one = PriorVariances(team=0.3, conference=0.1, drift=0), np.ones(1, np.float32)
    early, late = (TeamFilter(np.zeros((4, 1)), variances, np.ones((3, 3)), -1, False, np.eye(4, 3)) for _ in "ab")
    early.scale_prior(np.array([2]), np.array([0.2]))
    for teams in (early, late):
        teams.observe(np.array([0]), np.array([1]), one, np.array([[12.0]]))
    late.scale_prior(np.array([2]), np.array([0.2]))
    for teams in (early, late):
        teams.observe(np.array([2]), np.array([0]), one, np.array([[12.0]]))
    assert late.state == pytest.approx(early.state, abs=1e-5)
    assert late.covariance[2, 2] < late.covariance[1, 1]


def test_the_stack_keeps_a_signal_silences_noise_and_leaves_an_empty_group_at_its_start():
    random = np.random.default_rng(0)
    signal, noise = random.normal(size=(4000, 2)), random.normal(size=(4000, 30))
    terms = {"signal": named("xy", signal), "noise": named(range(30), noise), "empty": {"z": np.zeros(4000)}}
    target = signal @ [3, -2] + random.normal(0, 10, 4000)
    ridge = Ridge({"z": 0.7})
    ridge.add(terms, target)
    fitted = ridge.coefficients()
    assert [fitted["x"], fitted["y"]] == pytest.approx([3, -2], abs=0.5)
    least_squares = np.linalg.lstsq(noise, target)[0]
    assert np.linalg.norm([fitted[name] for name in range(30)]) < 0.5 * np.linalg.norm(least_squares)
    assert fitted["z"] == 0.7


def test_a_column_of_rounding_errors_gets_no_huge_coefficient():
    random, ridge = np.random.default_rng(0), Ridge()
    ridge.add({"dust": {"x": random.normal(0, 1e-7, 1000)}}, random.normal(0, 10, 1000))
    assert abs(ridge.coefficients()["x"]) < 0.1


def test_an_absent_players_minutes_go_to_the_stand_ins():
    # Four players' worth of minutes are worth 8, and the stand-ins are worth -1 for each player's worth.
    assert fill_the_floor(np.array([[8.0], [4.0]]), np.array([[-2.0], [2.0]])).tolist() == [[7.0], [4.0]]


def test_one_games_player_lines_do_not_make_everyone_else_a_newcomer_next_season(store):
    for year in (2023, 2024):
        players = store.read(PLAYER_BOXES, [year])
        store.write(year, [(PLAYER_BOXES, players[players["game_id"] == players["game_id"].iloc[0]])])
    assert not next(History(store).played(2025)).gap("roster_role")["roster_role"].any()


def test_a_players_record_follows_a_transfer(store):
    def roster_gap():
        games = next(History(store).played(2025))
        facts = store.read(PLAYER_BOXES, [2025]).query("team_id == 64")["game_id"]
        return np.abs(games.gap("roster_results")["roster_results"][np.isin(games.game["id"], facts)][1:6]).mean()

    players = store.read(PLAYER_BOXES, [2025])
    before = roster_gap()
    # The weakest team's players trade places with a middling team's.
    ids = players["player_id"]
    players["player_id"] = ids.mask(ids // 100 == 64, ids - 3200).mask(ids // 100 == 32, ids + 3200)
    store.write(2025, [(PLAYER_BOXES, players)])
    assert roster_gap() < 0.8 * before
