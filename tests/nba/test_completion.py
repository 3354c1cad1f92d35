import datetime
import json

import numpy as np
import pandas as pd
import pytest

from tipoff.data.tables import GAMES
from tipoff.nba.completion.scores import SOLVERS, complete_season
from tipoff.nba.completion.solvers import maximum_margin, soft_impute


@pytest.mark.parametrize("seed", range(3))
def test_both_solvers_recover_the_hidden_half_of_a_low_rank_matrix_and_agree(seed):
    random = np.random.default_rng(seed)
    truth = random.normal(size=(40, 2)) @ random.normal(size=(2, 40))
    seen = (random.random(truth.shape) < 0.5).astype(float)
    imputed, factored = (solver(truth * seen, seen, 0.05) for solver in (soft_impute, maximum_margin))
    assert (imputed - truth)[seen == 0].std() < 0.2 * truth.std()
    assert (imputed - factored).std() < 0.02 * truth.std()


@pytest.mark.parametrize("solver", SOLVERS.values())
def test_with_every_cell_known_a_solver_shrinks_each_singular_value_by_the_penalty(solver):
    filled = solver(np.diag([10.0, 6.0, 1.0]), np.ones((3, 3)), 0.3)
    assert filled == pytest.approx(np.diag([7.0, 3.0, 0.0]), abs=0.03)


@pytest.mark.parametrize("model", SOLVERS)
def test_a_backtest_by_completion_picks_most_winners(store, run, model):
    report = run("backtest", "--league", "nba", "--seasons", 2025, "--model", model, "--json")
    overall = json.loads(report.stdout)["overall"]
    assert overall["games"] == 360
    assert overall["winners"] > 0.65
    totals = store.read(GAMES, [2025])[["home_score", "away_score"]].sum(axis=1)
    assert overall["total_mae"] < 1.1 * (totals - totals.mean()).abs().mean()  # made-up totals are all luck


def test_a_forecast_sees_neither_its_own_day_nor_a_later_one(store):
    games, day = store.read(GAMES, [2025]), datetime.date(2025, 1, 5)
    before, frozen_before = complete_season(store, 2025), complete_season(store, 2025, frozen_on=day)
    first = games.loc[games["date"] > pd.Timestamp(day), "date"].min()
    games.loc[games["date"] >= first, "home_score"] += 30
    store.write(2025, [(GAMES, games)])
    after = complete_season(store, 2025)
    unaware = after["game_id"].isin(games.loc[games["date"] <= first, "game_id"])
    assert after[unaware].equals(before[unaware])
    assert (after["margin"] != before["margin"])[~unaware].all()
    assert complete_season(store, 2025, frozen_on=day).equals(frozen_before)


def test_the_first_stored_season_cannot_be_completed(store, run):
    refused = run("backtest", "--league", "nba", "--seasons", 2023, "--model", "completion", code=1)
    assert "the season before 2023" in refused.output
