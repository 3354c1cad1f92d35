import datetime
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

import tipoff
from tests.made_up_releases import write_releases
from tipoff.data.tables import GAMES, PLAYER_BOXES, TEAMS
from tipoff.forecast.files import published_path
from tipoff.model.walk_forward import walk_forward
from tipoff.publish.dictionary import day_and_season, publish

FEBRUARY = datetime.date(2025, 2, 1)


@pytest.fixture
def store(three_season_store):
    return three_season_store


def test_every_pair_is_predicted_and_the_stronger_teams_rank_higher(store, run):
    assert "2,016 pairs" in run("publish").output
    forecast = tipoff.load()
    assert (forecast.season, forecast.as_of) == (2025, store.read(GAMES)["date"].max().date())
    assert spearmanr([team.id for team in forecast.teams], [team.rank for team in forecast.teams]).statistic > 0.85
    history = forecast.dictionary.history
    assert history.after(forecast.as_of, "rating") == pytest.approx([team.rating for team in forecast.teams], abs=0.011)
    best_and_worst = forecast.matchup(1, 64)
    assert best_and_worst.p_a > 0.85
    assert sum(best_and_worst.parts.values()) == pytest.approx(best_and_worst.margin)
    assert abs(best_and_worst.parts["other"]) < 0.15 * best_and_worst.margin
    assert forecast.matchup(30, 31, "a").margin > forecast.matchup(30, 31).margin > forecast.matchup(30, 31, "b").margin
    assert forecast.matchup(1, 64, without=[100]).margin < best_and_worst.margin


def test_the_same_input_gives_the_same_file_with_a_cache_without_one_and_with_a_damaged_one(store, run, home):
    def published():
        run("publish")
        return published_path(home, "mbb").read_bytes()

    first = published()
    assert published() == first
    for file in (home / "cache" / "mbb").iterdir():
        file.write_bytes(file.read_bytes()[:500])
    assert published() == first


def test_the_dictionary_gives_tomorrows_games_the_numbers_that_the_backtest_does(store, home):
    # Before a season starts, both fit on the same games.
    opening_day = store.read(GAMES, [2025])["date"].min().date()
    publish(store, opening_day - datetime.timedelta(days=1))
    forecast, backtest = tipoff.load(), walk_forward(store, [2025]).set_index("game_id")
    games = [game for game in forecast.dictionary.games if game.date == opening_day]
    assert forecast.season == 2025 and len(games) == 8
    assert all(team.wins == team.losses == 0 for team in forecast.teams)
    for game in games:
        said, tested = forecast.game_matchup(game), backtest.loc[game.id]
        assert said.margin == pytest.approx(tested["margin"], abs=0.02)
        assert said.total == pytest.approx(tested["total"], abs=0.2)
        assert said.p_a == pytest.approx(tested["p_home"], abs=0.003)


def test_a_new_season_starts_once_its_schedule_is_stored(store, run, tmp_path):
    mirror = write_releases(tmp_path / "next", seasons=[2026], teams=66, through=datetime.date(2025, 10, 1))
    run("scrape", "--mirror", mirror, "--seasons", 2026)
    run("publish")
    forecast = tipoff.load()
    assert forecast.season == 2026
    assert forecast.team(1).rating > 0 > forecast.team(66).rating
    run("publish", "--as-of", forecast.as_of)
    assert tipoff.load().season == 2025


def test_a_season_that_is_under_way_today_does_not_give_way_to_a_later_one(store, monkeypatch):
    monkeypatch.setenv("TIPOFF_TODAY", "2024-02-01")
    day, season = day_and_season(store, None)
    assert (day.year, season) == (2024, 2024)


def stars_last_games(store, count):
    games, players = store.read(GAMES, [2025]), store.read(PLAYER_BOXES, [2025])
    own = games[(games["home_id"].eq(5) | games["away_id"].eq(5)) & (games["date"].dt.date <= FEBRUARY)]
    return players, players["game_id"].isin(own.nlargest(count, "date")["game_id"]) & players["team_id"].eq(5)


def test_a_star_who_has_been_missing_is_named_and_lowers_the_forecast(store):
    healthy = publish(store, FEBRUARY).teams[4]
    players, lately = stars_last_games(store, 3)
    players.loc[lately & players["player_id"].eq(500), ["player_id", "name"]] = [599, "Stand In"]
    players.loc[players["player_id"].eq(599), ["points", "assists", "defensive_rebounds"]] = 0
    store.write(2025, [(PLAYER_BOXES, players)])
    short_handed = publish(store, FEBRUARY).teams[4]
    star = next(player for player in short_handed.rotation if player.id == 500)
    assert star.missed == 3 and star.chance < 0.25
    assert short_handed.lineup < healthy.lineup - 0.3


def test_a_game_without_player_lines_is_missing_data_and_not_a_team_of_absent_players(store):
    players, lately = stars_last_games(store, 2)
    store.write(2025, [(PLAYER_BOXES, players[~lately])])
    team = publish(store, FEBRUARY).teams[4]
    assert [player.missed for player in team.rotation] == [0] * 8
    assert abs(team.lineup) < 0.5


def test_a_single_season_without_player_lines_is_enough(store):
    shutil.rmtree(store.folder / PLAYER_BOXES.name)
    for file in [*store.folder.glob("*/2023.parquet"), *store.folder.glob("*/2024.parquet")]:
        file.unlink()
    dictionary = publish(store)
    assert not any(team.rotation for team in dictionary.teams)
    assert np.isfinite([dictionary.pairs.margin, dictionary.pairs.total]).all()
    assert tipoff.load().matchup(1, 64).p_a > 0.8


def test_totals_are_sound_when_the_only_season_to_learn_from_had_none_before_it(store):
    games = walk_forward(store, [2024], "stack")
    totals = (games["home_score"] + games["away_score"]).astype(float)
    assert (totals - games["total"]).abs().mean() < 1.05 * (totals - totals.median()).abs().mean()


def test_a_stray_old_game_is_not_taken_for_a_season(store):
    before = walk_forward(store, [2024], "stack")
    game = store.read(GAMES, [2023]).head(1).assign(season=2016, game_id=1, date=pd.Timestamp("2016-01-05"))
    teams = store.read(TEAMS, [2023]).assign(season=2016)
    teams = teams[teams["team_id"].isin([*game["home_id"], *game["away_id"]])]
    store.write(2016, [(GAMES, game), (TEAMS, teams)])
    pd.testing.assert_frame_equal(walk_forward(store, [2024], "stack"), before)


@pytest.mark.parametrize(
    ("day", "cause"),
    [("2020-01-01", "first stored mbb game"), ("2022-11-05", "at least 50"), ("2027-01-01", "schedule ends on")],
)
def test_a_day_that_the_store_cannot_speak_for_is_refused(store, run, home, day, cause):
    assert cause in run("publish", "--as-of", day, code=1).output
    assert not published_path(home, "mbb").exists()


def test_an_empty_store_says_what_to_run(run):
    assert "tipoff scrape --league wbb" in run("publish", "--league", "wbb", code=1).output


def test_a_search_resumes_from_shared_storage_and_its_settings_can_be_kept_and_dropped(store, run, tmp_path):
    search = "tune", "--seasons", 2025, "--trials", 1, "--storage", f"sqlite:///{tmp_path / 'shared.db'}"
    assert "Best of 1" in run(*search).output
    assert not store.note("model_settings")
    assert "Best of 2" in run(*search, "--save").output
    assert "edge.drift" in store.note("model_settings")
    store.write_note("model_settings", {"edge.drift": 0.003})
    changed = walk_forward(store, [2025], "stack")
    run("tune", "--reset")
    assert (walk_forward(store, [2025], "stack")["margin"] != changed["margin"]).mean() > 0.9
    assert "storage" in run(*search[:-1], "nonsense", code=1).output
