from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression, Ridge

import tipoff
from tipoff.data.store import Store
from tipoff.data.tables import GAMES
from tipoff.errors import TipoffError


@pytest.fixture
def past(both_scraped):
    return tipoff.history("wbb")


@pytest.mark.parametrize("name", ["teams", "players", "games", "season", "bracket"])
def test_each_table_has_plain_columns_with_names_beside_ids(name):
    rows = tipoff.load("wbb").table(name)
    assert len(rows) >= 32 and "object" not in set(rows.dtypes.astype(str))
    assert "UConn" in set(rows["home" if name == "games" else "team" if name == "players" else "name"])


def test_the_ratings_export_is_the_teams_table(run, tmp_path):
    run("export", "ratings", "--out", tmp_path / "ratings.csv")
    columns = ["id", "name", "rank", "rating", "offense"]
    assert pd.read_csv(tmp_path / "ratings.csv")[columns].equals(tipoff.load().table("teams")[columns])


def test_a_matchup_and_a_bracket_draw_themselves():
    men = tipoff.load()
    bracket = men.bracket(pick="Houston", fill="favorites")
    for drawn, words in ((men.matchup("Texas A&M", "Duke"), "Texas A&M"), (bracket, "bracket: Houston")):
        assert words in "".join(ElementTree.fromstring(drawn._repr_svg_()).itertext())
    assert men.bracket(bracket.link).report.rounds == bracket.report.rounds


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: tipoff.load().table("coaches"), "The tables are teams"),
        (lambda: tipoff.load().bracket(champion="Duke"), "no option 'champion'"),
        (lambda: tipoff.load().bracket(fill="best"), "fill"),
        (lambda: tipoff.history().games(), "tipoff scrape"),
    ],
)
def test_a_wrong_call_names_its_cause(call, cause):
    with pytest.raises(TipoffError, match=cause):
        call()


def test_features_do_not_change_with_their_own_day_or_later_ones(past, home):
    before, store = past.features(2025), Store(home, "wbb")
    games, day = store.read(GAMES, [2025]), pd.Timestamp(2025, 1, 18)
    store.write(2025, [(GAMES, games.assign(home_score=games["home_score"].mask(games["date"] >= day, 199)))])
    after = past.features(2025)
    columns = [f"{side}_{name}" for side in ("home", "away") for name in past.FEATURES]
    known = before["date"] <= day
    assert after.loc[known, columns].equals(before.loc[known, columns]) and before["date"].eq(day).any()
    assert not np.allclose(after.loc[~known, columns], before.loc[~known, columns])


def test_a_users_model_learns_from_earlier_seasons_and_both_sides_of_each_game(past):
    class Spy(Ridge):
        lessons = []  # noqa: RUF012

        def fit(self, inputs, targets):
            self.lessons.append((len(inputs), inputs["site"].sum(), targets.sum()))
            return super().fit(inputs, targets)

    result = past.backtest(Spy(), [2024, 2025], ["rating"])
    assert Spy.lessons == [(2 * len(past.features(seasons)), 0, 0) for seasons in ([2023], [2023, 2024])]
    games, scores = result.games, result.scores.loc["All"]
    misses = (games["your_margin"] - games["home_score"] + games["away_score"]).abs()
    assert scores.loc["Yours", "mae"] == pytest.approx(misses.mean())
    assert scores.loc["Yours", "mae_gap"] == pytest.approx(misses.mean() - scores.loc["Tipoff", "mae"])
    assert games["your_margin"].corr(games["margin"]) > 0.9 and "<table" in result._repr_html_()


def test_the_line_is_compared_on_the_games_that_have_one(past, tmp_path):
    games = past.games(2025).head(100)
    lines = games[["game_id"]].assign(home_spread=games["away_score"] - games["home_score"] + 1)
    lines.to_csv(tmp_path / "lines.csv", index=False)
    scores = past.backtest(Ridge(), 2025, "rating", lines=tmp_path / "lines.csv").scores.loc["With a line"]
    assert scores["games"].tolist() == [100] * 3 and scores.loc["The line", "mae"] == 1


@pytest.mark.parametrize("estimator", [Ridge(), LogisticRegression()])
def test_a_users_submission_scores_as_its_tournament_backtest(past, download, estimator):
    backtest = past.backtest(estimator, 2025, ["rating"], tournament=True).scores.loc["All", "Yours"]
    (score,) = past.score(past.submission(estimator, download, 2025, ["rating"]), download).itertuples()
    assert (score.games, score.brier) == (63, pytest.approx(backtest["brier"]))
