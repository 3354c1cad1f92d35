"""First-stage files, scoring and features: all that replays earlier seasons."""

import json
import re

import pandas as pd
import pytest

import tipoff
from tests.made_up import made_up_dictionary, publish_into
from tipoff.data.store import Store
from tipoff.data.tables import GAMES

pytestmark = pytest.mark.usefixtures("both_scraped")


@pytest.fixture
def first_stage(run, download, tmp_path):
    run("kaggle", download, "--seasons", "2024-2025", "--out", tmp_path / "stage1.csv")
    return tmp_path / "stage1.csv"


def test_a_first_stage_file_scores_as_the_tournament_backtest_and_publishes_nothing(run, download, first_stage, home):
    scores = tipoff.history().score(first_stage, download).set_index(["league", "season"])
    for league in ("mbb", "wbb"):
        backtest = json.loads(
            run("backtest", "--league", league, "--tournament", "--seasons", "2024-2025", "--json").stdout
        )
        assert scores.loc[(league, "All"), "games"] == backtest["overall"]["games"] == 126
        assert scores.loc[(league, "All"), "brier"] == pytest.approx(backtest["overall"]["brier"], abs=2e-4)
    assert scores["gap"].abs().max() < 1e-12
    assert not (home / "forecasts").exists() and not list(home.rglob("ledger*"))


def test_the_first_stages_sample_gives_the_same_rows(run, download, first_stage, tmp_path):
    pd.read_csv(first_stage).assign(Pred=0.5).to_csv(tmp_path / "sample.csv", index=False)
    run("kaggle", download, "--sample", tmp_path / "sample.csv", "--out", tmp_path / "again.csv")
    assert (tmp_path / "again.csv").read_text() == first_stage.read_text()


def test_no_entry_has_seen_its_tournament(run, download, first_stage, home, tmp_path):
    women = Store(home, "wbb")
    games = women.read(GAMES, [2025])
    swapped = {"home_score": games["away_score"], "away_score": games["home_score"]}
    upset = games.assign(**{name: games[name].mask(games["tournament"], other) for name, other in swapped.items()})
    women.write(2025, [(GAMES, upset)])
    run("publish", "--league", "wbb")  # after the final, so it must not be used
    run("kaggle", download, "--seasons", "2025", "--out", tmp_path / "again.csv")
    first, again = pd.read_csv(first_stage), pd.read_csv(tmp_path / "again.csv")
    assert again.equals(first[first["ID"].str.startswith("2025")].reset_index(drop=True))


def test_a_coin_flip_scores_a_quarter_and_loses_to_tipoff(run, download, first_stage):
    pd.read_csv(first_stage).assign(Pred=0.5).to_csv(first_stage, index=False)
    assert re.search(
        r"All +All +252 +0\.2500 .* Tipoff is better", run("kaggle", "score", download, first_stage).output
    )


def test_results_that_kaggle_lacks_come_from_the_store(download, first_stage, tmp_path):
    early = tmp_path / "early"
    early.mkdir()
    for file in download.iterdir():
        if "TourneyCompact" not in file.name:
            (early / file.name).write_bytes(file.read_bytes())
    assert tipoff.history().score(first_stage, early).equals(tipoff.history().score(first_stage, download))


def test_what_cannot_be_scored_or_replayed_is_refused_with_the_cause(run, download, first_stage, home, tmp_path):
    pd.read_csv(first_stage).query("not ID.str.startswith('2025_1001')").to_csv(first_stage, index=False)
    assert "lacks games that were played" in run("kaggle", "score", download, first_stage, code=1).output
    publish_into(home, made_up_dictionary())
    output = run("kaggle", download, "--seasons", "2023", "--out", tmp_path / "no.csv", code=1).output
    assert "needs that season and an earlier one" in output


def test_features_have_a_row_for_each_of_kaggles_teams_in_each_season(run, download, tmp_path):
    run("kaggle", "features", download, "--out", tmp_path / "features.csv")
    rows = pd.read_csv(tmp_path / "features.csv")
    assert len(rows) == 2 * 3 * 64 and not rows.duplicated(["Season", "TeamID"]).any() and rows.notna().all(axis=None)
    assert (rows["TeamID"] % 1000 == rows["team_id"]).all()
    assert rows["rating"].corr(rows["team_id"]) < -0.8  # the made-up teams are numbered strongest first
