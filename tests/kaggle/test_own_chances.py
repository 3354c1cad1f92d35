"""`--probabilities`: the user's chances in the bracket, the pool and the site."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import tipoff
from tests.made_up import made_up_dictionary, publish_into, team_name
from tests.made_up_fields import made_up_field
from tipoff.bracket.tree import build_tree
from tipoff.errors import TipoffError

TEAMS = range(1, 69)


@pytest.fixture(autouse=True)
def published(home):
    for league in ("mbb", "wbb"):
        publish_into(home, made_up_dictionary(league, count=len(TEAMS), field=made_up_field()))


@pytest.fixture
def coin_flips(tmp_path):
    """A submission, in a folder with Kaggle's team files."""
    for prefix, base in (("M", 1000), ("W", 3000)):
        teams = {"TeamID": [base + team for team in TEAMS], "TeamName": [team_name(team - 1) for team in TEAMS]}
        pd.DataFrame(teams).to_csv(tmp_path / f"{prefix}Teams.csv", index=False)
    ids = [f"2026_{base + a}_{base + b}" for base in (1000, 3000) for a, b in combinations(TEAMS, 2)]
    pd.DataFrame({"ID": ids, "Pred": 0.5}).to_csv(tmp_path / "mine.csv", index=False)
    return tmp_path / "mine.csv"


@pytest.mark.parametrize("league", ["mbb", "wbb"])
def test_coin_flips_give_each_of_the_64_one_title_in_64(run, coin_flips, league):
    report = json.loads(run("bracket", "--league", league, "--probabilities", coin_flips, "--json").stdout)
    assert [team["odds"][-1] / (team["opening_odds"] or 1) for team in report["teams"]] == pytest.approx([1 / 64] * 68)
    assert "mine.csv" in " ".join(report["notes"])


def test_the_real_sample_does_too(run, shared_data, tmp_path):
    kaggle = shared_data / "kaggle"
    options = "--probabilities", kaggle / "SampleSubmissionStage2.csv", "--kaggle", kaggle, "--json"
    for league in ("mbb", "wbb"):
        teams = json.loads(run("--home", tmp_path / "bare", "bracket", "--league", league, *options).stdout)["teams"]
        assert [team["odds"][-1] / (team["opening_odds"] or 1) for team in teams] == pytest.approx([1 / 64] * 68)


@pytest.mark.parametrize("seed", range(3))
def test_each_chance_is_used_as_given_whichever_way_round_and_on_whatever_floor(seed):
    random = np.random.default_rng(seed)
    pairs = random.permuted(np.array(list(combinations(TEAMS, 2))), axis=1)
    chances = random.choice([0, 1, *random.random(30)], len(pairs))
    names = [[team_name(team - 1) for team in side] for side in pairs.T]
    tree = build_tree(
        tipoff.load("wbb").with_chances(pd.DataFrame({"Team A": names[0], "Team B": names[1], "p_a": chances}))
    )
    assert [tree.chances[tree.positions[a], tree.positions[b]] for a, b in pairs] == pytest.approx(chances, abs=1e-6)


def test_the_pool_and_standings_follow_a_table_of_ratings(run, tmp_path):
    rows = [f"{team_name(team - 1)};{'60,5' if team == 40 else team % 7}" for team in TEAMS]
    (tmp_path / "power.csv").write_text("\n".join(["My ratings", "", "School;Rating", *rows]))
    own = "--probabilities", tmp_path / "power.csv", "--json"
    advice = json.loads(run("pool", "--size", 10, *own).stdout)
    assert advice["brackets"][0]["rounds"][-1] == [40] and "power.csv" in " ".join(advice["notes"])
    (tmp_path / "pool.txt").write_text(f"Chalk {tipoff.load().bracket().link}\nMine {advice['brackets'][0]['url']}\n")
    entries = json.loads(run("standings", tmp_path / "pool.txt", *own).stdout)["entries"]
    assert next(entry["p_win"] for entry in entries if entry["name"] == "Mine") > 0.9


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"team": [team_name(0), team_name(1)], "rating": [3, -2]}, "lacks teams that are in the field"),
        ({"team": list(map(team_name, range(68))), "rating": range(1200, 1880, 10)}, "must be in points"),
        ({"team": list(map(team_name, range(68))), "rating": range(1, 69)}, "must be in points"),
        ({"team_a": [team_name(0)], "team_b": [team_name(1)], "p_a": [55]}, "a chance from 0 to 1"),
        ({"team_a": [1, 2], "team_b": [2, 1], "p_a": [0.6, 0.6]}, "another chance"),
        ({"team_a": ["Nowhere"], "team_b": [team_name(1)], "p_a": [0.5]}, "Nowhere"),
        ({"ID": ["2026_1001_1002"], "Pred": [0.5]}, "--kaggle"),
        ({"who": [1], "what": [2]}, "needs the columns"),
    ],
)
def test_chances_that_cannot_fill_the_bracket_are_refused_with_the_cause(table, cause):
    with pytest.raises(TipoffError, match=cause):
        tipoff.load().with_chances(pd.DataFrame(table))
