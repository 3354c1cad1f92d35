import datetime
import json
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from tests.browser import PHONE, accessibility_faults, overflows
from tests.nba.made_up_nba import made_up_summary
from tipoff.app.factory import create_app
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, PLAYER_BOXES, TEAMS
from tipoff.nba.in_game import network
from tipoff.nba.in_game.charts import refresh_charts
from tipoff.nba.in_game.free_throws import free_throws_owed
from tipoff.nba.in_game.inputs import possession
from tipoff.nba.in_game.network import soft_outcomes
from tipoff.nba.in_game.training import current_model
from tipoff.nba.in_game.trees import pregame_margins
from tipoff.scraper.plays import kind_of, plays_from_summary


@pytest.fixture
def saved(tmp_path):
    def save(summary):
        (tmp_path / "summary.json").write_text(json.dumps(summary))
        return tmp_path / "summary.json"

    return save


@pytest.mark.parametrize(
    ("wording", "kind"),
    [
        ("Free Throw - 1 of 2", "free_throw"),
        ("Free Throw - 1 of 3", "first_of_three"),
        ("Free Throw - 2 of 2", "last_free_throw"),
        ("Free Throw - Flagrant 2 of 2", "extra_free_throw"),
        ("Shot Clock Turnover", "turnover"),
        ("Offensive Foul Turnover", "turnover"),
        ("Bad Pass\nTurnover", "turnover"),
        ("Layup Driving Reverse", "close_shot"),
        ("Step Back Jump Shot", "jump_shot"),
        ("Coach's Challenge (Overturned)", "other"),
    ],
)
def test_a_plays_wording_gives_its_kind(wording, kind):
    assert kind_of(wording) == kind


def test_a_review_that_carries_a_later_score_does_not_move_the_score():
    summary = made_up_summary(plays=3)
    summary["plays"][2] |= {"type": {"text": "Review"}, "scoringPlay": False, "homeScore": 80}
    summary["plays"][2]["clock"]["displayValue"] = "42.5"
    plays = plays_from_summary(summary)
    assert plays["home_score"][2] == plays["home_score"][1]
    assert plays["clock"][2] == 42.5


def test_the_ball_changes_hands_as_in_the_rules():
    plays = pd.DataFrame(
        [
            ("jump_shot", 1, 2, -1), ("close_shot", -1, 0, 0), ("offensive_rebound", -1, 0, -1), ("timeout", 1, 0, -1),
            ("turnover", -1, 0, 1), ("shooting_foul", -1, 0, 1), ("free_throw", 1, 1, 1), ("last_free_throw", 1, 1, -1),
        ],
        columns=["kind", "side", "points", "holder"],
    )  # fmt: skip
    assert possession(plays.assign(game_id=1)).tolist() == plays["holder"].tolist()


def ending(*plays):
    """A summary that ends with these (type, side, clock, points, home score, away score) in the fourth quarter."""
    summary = made_up_summary(plays=1)
    teams = {side["homeAway"]: side["team"]["id"] for side in summary["header"]["competitions"][0]["competitors"]}
    summary["plays"] += [
        {
            "type": {"text": wording}, "team": {"id": teams[side]}, "period": {"number": 4},
            "clock": {"displayValue": clock}, "scoringPlay": points > 0, "scoreValue": points, "homeScore": home,
            "awayScore": away,
        }
        for wording, side, clock, points, home, away in plays
    ]  # fmt: skip
    return summary


@pytest.mark.parametrize(("clock", "tolerance"), [("0.0", 0.001), ("0.4", 0.15)])
def test_free_throws_to_come_count_with_no_time_left(run, saved, clock, tolerance):
    plays = [
        ("Jump Shot", "away", "9.0", 2, 99, 100), ("Shooting Foul", "away", clock, 0, 99, 100),
        ("Free Throw - 1 of 2", "home", clock, 1, 100, 100),
    ]  # fmt: skip
    *_, at_the_line, level = (
        moment[3] for moment in json.loads(run("live", saved(ending(*plays)), "--json").stdout)["moments"]
    )
    assert at_the_line == pytest.approx(0.77**2 + 2 * 0.77 * 0.23 / 2, abs=tolerance)
    assert level == pytest.approx(0.77 + 0.23 / 2, abs=tolerance)


def test_the_first_of_three_free_throws_leaves_two(run, saved):
    plays = [("Layup", "away", "9.0", 2, 98, 100), ("Free Throw - 1 of 3", "home", "0.0", 1, 99, 100)]
    moments = json.loads(run("live", saved(ending(*plays)), "--json").stdout)["moments"]
    assert moments[-1][3] == pytest.approx(0.77**2 + 2 * 0.77 * 0.23 / 2, abs=0.001)


@pytest.mark.parametrize(
    ("period", "clocks", "owed"),
    [
        (4, [600, 500, 400, 300, 200], [0, 0, 0, 0, 2]),
        (4, [130, 100, 5], [0, 0, 2]),
        (5, [290, 250, 200, 150], [0, 0, 0, 2]),
    ],
)
def test_fouls_give_free_throws_as_in_the_rules(period, clocks, owed):
    plays = pd.DataFrame({"game_id": 1, "period": period, "clock": clocks, "kind": "foul", "side": -1, "points": 0})
    assert free_throws_owed(plays.assign(home_score=90, away_score=90)).tolist() == owed


@pytest.mark.parametrize(
    ("listed", "shown"),
    [([90, 92, 80, 96], [90, 92, 94, 96]), ([90, 92, 99, 96], [90, 92, 99, 96]), ([90, 92, 91, 93], [90, 92, 94, 93])],
    ids=["a dip", "a spike", "a correction"],
)
def test_a_score_that_dips_for_one_play_is_ignored(run, saved, listed, shown):
    summary = ending(*[("Layup", "home", f"{50 - at}.0", 2, score, 91) for at, score in enumerate(listed)])
    assert [moment[1] for moment in json.loads(run("live", saved(summary), "--json").stdout)["moments"][-4:]] == shown


def test_a_training_target_blends_later_chances_into_the_result():
    chances, real = np.array([[0.2, 0.4, 0.6, 0.0]]), np.array([[True, True, True, False]])
    assert soft_outcomes(chances, real, np.ones(1), 0.5)[real] == pytest.approx([0.6, 0.8, 1])


def test_a_game_in_progress_has_the_chances_that_the_finished_game_had_then(store, run, saved):
    finished = json.loads(run("live", "--json").stdout)
    so_far = json.loads(run("live", saved(made_up_summary(plays=20)), "--json").stdout)
    assert (finished["final"], so_far["final"]) == (True, False)
    assert so_far["home_spread"] == finished["home_spread"] is not None
    assert np.array(so_far["moments"]) == pytest.approx(np.array(finished["moments"][:21]), abs=2e-4)
    _, home_score, away_score, p_home = finished["moments"][-1]
    assert p_home == (home_score > away_score)
    changes = np.abs(np.diff([moment[3] for moment in finished["moments"]]))
    assert changes[finished["swings"][0]["play"] - 1] == pytest.approx(changes.max())  # two may tie


def test_the_trees_see_neither_the_games_result_nor_who_played_in_it(store):
    games, boxes = store.read(GAMES, [2025]), store.read(PLAYER_BOXES, [2025])
    day = games["date"].sort_values().iloc[200]
    before = pregame_margins(store, 2025, games)
    later = games["date"] >= day
    games.loc[later, "home_score"] += 30
    stars_out = boxes["game_id"].isin(games.loc[later, "game_id"]) & (boxes["player_id"] % 100 == 7)
    store.write(2025, [(GAMES, games), (PLAYER_BOXES, boxes[~stars_out])])
    same = pregame_margins(store, 2025, games) == before
    assert same[games["date"] <= day].all()
    assert not same.all()


def test_a_summary_is_charted_with_nothing_stored_and_names_stay_text(run, saved, tmp_path):
    summary = made_up_summary(plays=30)
    summary["header"]["competitions"][0]["competitors"][0]["team"]["location"] = "<script>"
    result = run("live", saved(summary), "--out", tmp_path / "game.svg")
    assert "Biggest swings" in result.stdout
    assert "ratings are not counted" in result.stderr
    assert "<script> Owls" in "".join(ElementTree.parse(tmp_path / "game.svg").getroot().itertext())


def test_what_cannot_be_charted_is_refused_with_its_cause(store, run, saved):
    college = made_up_summary()
    college["header"]["league"] = {"slug": "mens-college-basketball"}
    endless = made_up_summary(plays=1)
    endless["plays"] *= 5001
    for summary, cause in [
        (made_up_summary(plays=0), "has not started"),
        (college, "only the NBA"),
        ({"events": []}, "not an ESPN summary"),
        (made_up_summary(plays=1) | {"plays": [7]}, "not an ESPN summary"),
        (endless, "more than 5,000 plays"),
    ]:
        assert cause in run("live", saved(summary), code=1).output
    assert "game 7" in run("live", 7, code=1).output
    assert "neither" in run("live", "missing.json", code=1).output
    assert "No plays are stored for 2020" in run("live", "--train", 2020, code=1).output
    assert "only later ones" in run("live", "--backtest", 2018, code=1).output


def test_a_trained_model_replaces_the_bundled_one_and_is_measured_beside_its_parts(store, run):
    report = json.loads(run("live", "--train", 2024, "--backtest", 2025, "--compare", "--json").stdout)
    assert current_model(store.home).seasons == [2024]
    assert [row["model"] for row in report[:4]] == ["hybrid", "without the LSTM", "without the trees", "logistic curve"]
    assert report[0]["Q4"] < report[0]["log_loss"] < 0.6
    assert refresh_charts(store, datetime.date(2024, 12, 1)) == 0  # only games that it learned from came before


def test_the_site_shows_the_latest_games_up_to_the_day_with_names_as_text(store, run):
    store.write(2025, [(TEAMS, store.read(TEAMS, [2025]).assign(mascot="<b>Owls</b>"))])
    assert refresh_charts(store, datetime.date(2025, 2, 12)) == 12
    client = create_app(store.home).test_client()
    charts, page = client.get("/api/v1/nba/live").json, client.get("/nba/live").text
    assert charts["as_of"] == max(game["date"] for game in charts["games"]) == "2025-02-12"
    assert page.count("<article") == 12
    assert "February 12, 2025" in page
    assert "<b>Owls" not in page
    assert str(charts["games"][0]["id"]) in run("live", "--list", "2025-02-12").stdout


def test_with_no_plays_stored_the_bundled_charts_are_served_and_fit_a_phone(home, page, serve):
    assert refresh_charts(Store(home, "nba")) == 0
    page.set_viewport_size(PHONE)
    page.goto(f"{serve(create_app(home))}/nba/live")
    assert page.locator("article .chart").count() == 12
    assert not overflows(page)
    assert not accessibility_faults(page)


def test_the_bundled_model_beats_the_logistic_curve_on_2019_and_reads_a_real_summary(run, shared_data):
    run("scrape", "--league", "nba", "--seasons", "2018-2019", "--mirror", shared_data / "releases")
    run("import", shared_data / "lines" / "nba_lines.csv", "--league", "nba")
    with_spread, without = json.loads(run("live", "--backtest", 2019, "--json").stdout)
    assert with_spread["plays"] == 576_827
    assert with_spread["log_loss"] < 0.449 < without["log_loss"] < 0.46
    summary = shared_data / "espn" / "nba" / "summary_401585607_final_injuries.json"
    assert "Toronto Raptors 96 at Orlando Magic 111" in run("live", summary).stdout


@pytest.mark.parametrize("memory", [0, 16])
def test_numpy_and_keras_give_the_same_forward_pass(memory):
    settings, random = network.InGameSettings(memory=memory), np.random.default_rng(0)
    keras = network.build_network(settings)
    weights = [random.normal(0, 0.2, shape).astype("float32") for shape in network.weight_shapes(settings)]
    keras.set_weights(weights)
    inputs = [random.normal(size=(3, 40, given.shape[-1])).astype("float32") for given in keras.inputs]
    assert network.log_odds(weights, inputs) == pytest.approx(np.asarray(keras(inputs)), abs=1e-4)
