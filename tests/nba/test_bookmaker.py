import datetime
import json
import shutil

import numpy as np
import pandas as pd
import pytest

from tipoff.data.tables import GAMES, LINES
from tipoff.nba.bookmaker.expected import MARKETS, expected_lines, saved_settings, stored_games
from tipoff.nba.bookmaker.inputs import Inputs, build_inputs
from tipoff.nba.bookmaker.networks import LineSettings, build_network, predict

DAY = datetime.date(2025, 1, 5)
HEADER = "date,season,team,home/visitor,opponent,score,opponentScore,moneyLine,opponentMoneyLine,total,spread"


@pytest.fixture
def brief_training(monkeypatch):
    monkeypatch.setattr("tipoff.nba.bookmaker.networks.MOST_EPOCHS", 2)


def next_games(store):
    games = store.read(GAMES, [2025])
    return games[games["date"] > pd.Timestamp(DAY)].nsmallest(12, "date")


@pytest.mark.parametrize("seed", range(3))
def test_inputs_hold_nothing_from_the_games_own_day_or_later(filled, seed):
    games, random = stored_games(filled), np.random.default_rng(seed)
    day = games["date"][random.integers(50, 1000)]
    changed = games.astype({"home_score": float})
    changed.loc[games["date"] >= day, [*MARKETS, "home_score"]] *= 1.3
    before, after, unaware = build_inputs(games, 8), build_inputs(changed, 8), games["date"] <= day
    for part in ("recent", "context", "expected"):
        assert np.array_equal(getattr(before, part)[unaware], getattr(after, part)[unaware])
        assert not np.array_equal(getattr(before, part), getattr(after, part))


@pytest.mark.parametrize("network", ["dense", "recurrent", "convolutional"])
def test_swapping_the_teams_mirrors_a_networks_forecast(filled, network):
    inputs = build_inputs(stored_games(filled).head(100), 8)
    model = build_network(network, inputs, LineSettings(), 0)
    model.set_weights([np.random.default_rng(0).normal(0, 0.1, layer.shape) for layer in model.get_weights()])
    forecast = predict(model, inputs)
    swapped = predict(model, Inputs(*(part[:, ::-1] for part in vars(inputs).values())))
    assert np.abs(forecast - inputs.expected).mean() > 0.1
    assert swapped[:, ::-1] == pytest.approx(forecast, abs=1e-4)
    assert forecast[:, 0, 1:4] == pytest.approx(forecast[:, 1, 1:4] * [-1, 1, 1], abs=1e-4)


@pytest.mark.parametrize("fewest_to_train", [500, 5000])
def test_expected_lines_are_near_those_later_posted(store, brief_training, monkeypatch, fewest_to_train):
    monkeypatch.setattr("tipoff.nba.bookmaker.expected.FEWEST_TO_TRAIN", fewest_to_train)
    expected, posted = expected_lines(store, next_games(store), DAY), store.read(LINES).set_index("game_id")
    assert len(expected) == 12
    for game_id, line in expected.items():
        assert line.home_spread == pytest.approx(posted["home_spread"][game_id], abs=4)
        assert line.total == pytest.approx(posted["total"][game_id], abs=6)
        assert min(abs(line.home_moneyline), abs(line.away_moneyline)) >= 100


def test_no_line_is_expected_of_a_kind_that_the_teams_have_not_had_lately(store):
    for season in (2024, 2025):
        store.write(season, [(LINES, store.read(LINES, [season]).assign(total=np.nan))])
    lines = expected_lines(store, next_games(store), DAY).values()
    assert {(line.home_spread is None, line.total is None) for line in lines} == {(False, True)}
    for season in (2024, 2025):
        store.write(season, [(LINES, LINES.empty())])
    assert expected_lines(store, next_games(store), DAY) == {}


def test_the_next_days_lines_are_printed_by_team(store, run):
    games = json.loads(run("lines", "--upcoming", "--as-of", DAY, "--json").stdout)
    printed = run("lines", "--upcoming", "--as-of", DAY).stdout
    assert games
    assert all(game["home"] in printed and f"{game['home_spread']:+.1f}" in printed for game in games)
    assert "No games are stored after" in run("lines", "--upcoming", code=1).output


def test_tuning_keeps_its_best_settings_and_the_test_games_are_written(store, run, brief_training, tmp_path):
    report = run("lines", "--network", "dense", "--tune", 1, "--out", tmp_path / "lines.csv")
    assert "dense" in store.note("lines_settings")
    assert str(saved_settings(store, "dense")) in report.stderr
    written = pd.read_csv(tmp_path / "lines.csv")
    assert f"Tested on {(written['model'] == 'dense').sum()} games" in report.stdout


def test_without_lines_nothing_is_expected_and_the_command_says_how_to_add_them(store, run):
    shutil.rmtree(store.folder / "lines")
    assert expected_lines(store, next_games(store), DAY) == {}
    assert "tipoff import" in run("lines", code=1).output
    assert "tipoff import" in run("lines", "--upcoming", code=1).output


@pytest.mark.parametrize(
    ("last_row", "split", "cause"),
    [
        ("B,@,A", (20, 30), "has 4 rows"),
        ("B,@,C", (1, 2), "the opponent has no row"),
        ("A,@,B", (1, 2), "already has a row"),
        ("B,away,A", (1, 2), "must be vs or @"),
        ("B,@,A", (1, 2), "at least one whole game"),
    ],
)
def test_a_faulty_odds_file_is_refused_with_its_cause(run, tmp_path, last_row, split, cause):
    rows = zip((1, 1, 2, 2), ("A,vs,B", "B,@,A", "A,vs,B", last_row), strict=True)
    text = "".join(f"2020-01-0{day},2020,{teams},99,98,-110,-110,200,0,100\n" for day, teams in rows)
    (tmp_path / "odds.csv").write_text(f"{HEADER},secondHalfTotal\n{text}")
    assert cause in run("lines", tmp_path / "odds.csv", "--split", *split, code=1).output


def test_on_the_published_split_the_recurrent_network_beats_the_targets(run, shared_data):
    report = run("lines", shared_data / "lines" / "oddsData.csv", "--network", "recurrent", "--json")
    ratings, recurrent, _ = json.loads(report.stdout)
    assert recurrent["mse_lines"] < ratings["mse_lines"] < 0.0025
    assert recurrent["mse_all"] < 0.150
