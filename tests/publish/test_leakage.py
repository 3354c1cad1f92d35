"""No forecast sees its own game or a later one."""

import datetime

import pandas as pd
import pytest

import tipoff
from tipoff.data.tables import GAMES, LINES, PLAYER_BOXES, TEAM_BOXES
from tipoff.forecast.files import published_path
from tipoff.forecast.markets import Offer


@pytest.fixture
def store(three_season_store):
    return three_season_store


def rewrite_results(store, first_day, last_day="2025-12-31"):
    """Give each game in those days to its loser, with other box scores and without some of its players."""
    games, teams, players = (store.read(table, [2025]) for table in (GAMES, TEAM_BOXES, PLAYER_BOXES))
    changed = games["date"].between(pd.Timestamp(first_day), pd.Timestamp(last_day))
    assert changed.any()
    games.loc[changed, ["home_score", "away_score"]] = games.loc[changed, ["away_score", "home_score"]].to_numpy() + 7
    ids = games.loc[changed, "game_id"]
    teams.loc[teams["game_id"].isin(ids), ["turnovers", "assists"]] += 5
    players.loc[players["game_id"].isin(ids), ["points", "minutes"]] += 4
    players.loc[players["game_id"].isin(ids) & (players["player_id"] % 100 == 0), "player_id"] += 50
    store.write(2025, [(GAMES, games), (TEAM_BOXES, teams), (PLAYER_BOXES, players)])


def store_lines(store, first_day="2024-01-01", bonus=0, season=2025):
    """A line on each game, which overrates odd-numbered teams, and from `first_day` on gives hosts a `bonus`."""
    games = store.read(GAMES, [season])
    margin = 0.4 * (games["away_id"] - games["home_id"]) + 3 * (
        games["home_id"] % 2 - games["away_id"] % 2 + ~games["neutral"]
    )
    margin += bonus * games["date"].ge(pd.Timestamp(first_day))
    store.write(season, [(LINES, LINES.typed(games.assign(home_spread=-margin.round(), total=140 + margin.abs())))])


def backtest(run, home, *options):
    run("backtest", "--seasons", 2025, "--out", home / "out.csv", *options)
    return pd.read_csv(home / "out.csv").set_index(["date", "game_id"])[["margin", "total", "p_home"]]


def test_changing_a_days_results_changes_no_forecast_for_that_day_or_before(store, run, home):
    before = backtest(run, home)
    day = before.index[len(before) // 2][0]
    rewrite_results(store, day, day)
    after = backtest(run, home)
    pd.testing.assert_frame_equal(after.loc[:day], before.loc[:day], check_exact=True)
    assert (after["margin"] != before["margin"]).tail(100).all()


def test_a_tournament_forecast_is_frozen_on_selection_sunday(store, run, home):
    before = backtest(run, home, "--tournament", "--model", "stack")
    rewrite_results(store, "2025-03-17")
    pd.testing.assert_frame_equal(backtest(run, home, "--tournament", "--model", "stack"), before, check_exact=True)
    assert len(before) == 63


@pytest.mark.parametrize("day", ["2025-01-15", "2025-03-16", "2025-03-22"])
def test_nothing_in_a_dictionary_depends_on_a_later_result(store, run, home, day):
    run("backtest", "--seasons", 2025, "--model", "default", "--save")
    run("publish", "--as-of", day)
    before = published_path(home, "mbb").read_bytes()
    rewrite_results(store, datetime.date.fromisoformat(day) + datetime.timedelta(days=1))
    run("publish", "--as-of", day)
    assert published_path(home, "mbb").read_bytes() == before
    rewrite_results(store, "2025-01-12", day)
    run("publish", "--as-of", day)
    assert published_path(home, "mbb").read_bytes() != before


def test_the_market_model_learns_from_earlier_days_lines_and_results_only(store, run, home):
    default = backtest(run, home)
    pd.testing.assert_frame_equal(backtest(run, home, "--model", "market"), default)
    store_lines(store)
    pd.testing.assert_frame_equal(backtest(run, home), default)
    before = backtest(run, home, "--model", "market")
    day = before.index[len(before) // 2][0]
    store_lines(store, day, bonus=5)
    rewrite_results(store, day, day)
    after = backtest(run, home, "--model", "market")
    pd.testing.assert_frame_equal(after.loc[:day], before.loc[:day], check_exact=True)
    assert (after["margin"] - before["margin"]).tail(300).mean() > 1


def test_the_market_model_knows_the_first_rounds_lines_and_nothing_later(store, run, home):
    def forecasts():
        run("publish", "--as-of", "2025-03-16", "--model", "market")
        return published_path(home, "mbb").read_bytes(), backtest(run, home, "--tournament", "--model", "market")

    store_lines(store)
    published, frozen = forecasts()
    store_lines(store, "2025-03-21", bonus=5)
    rewrite_results(store, "2025-03-17")
    published_again, frozen_again = forecasts()
    assert published_again == published and frozen_again.equals(frozen)
    before = tipoff.load().matchup(1, 64).margin
    store_lines(store, "2025-03-17", bonus=5)
    assert (forecasts()[1]["margin"] - frozen["margin"]).head(32).mean() > 2
    assert tipoff.load().matchup(1, 64).margin > before + 2
    assert "Market model" in run("predict", 1, 64).output


@pytest.mark.parametrize("model", ["default", "market"])
def test_the_backtest_is_what_was_served_on_a_mid_season_day(store, run, home, model):
    store_lines(store, season=2024)
    store_lines(store)
    run("backtest", "--seasons", 2025, "--model", model, "--out", home / "out.csv")
    tested = pd.read_csv(home / "out.csv", parse_dates=["date"])
    day = tested["date"][len(tested) // 2].date()
    run("publish", "--as-of", day - datetime.timedelta(days=1), "--model", model)
    forecast = tipoff.load()
    assert forecast.dictionary.model == model
    for row in tested[tested["date"].dt.date == day].itertuples():
        game = forecast.matchup(row.home, row.away, date=day)
        assert game.margin == pytest.approx(row.margin, abs=0.02)
        assert (game.total, game.margin_sd) == pytest.approx((row.total, row.margin_sd), abs=0.16)
        home_side, away_side = game.bets(Offer(spread=row.home_spread))
        shown = game.p_a, home_side.chance, home_side.push, away_side.chance
        assert shown == pytest.approx((row.p_home, row.p_home_covers, row.p_push, row.p_away_covers), abs=0.002)

    earlier = tested[tested["date"].dt.date < day].iloc[-1]
    assert forecast.team(int(earlier["home_id"])).results[-1].expected == pytest.approx(earlier["margin"], abs=0.06)
    ratings = [team.rating for team in forecast.teams]
    assert forecast.dictionary.history.after(day, "rating") == pytest.approx(ratings, abs=0.03)


def test_last_seasons_lines_move_the_first_day_and_with_none_the_model_is_the_default(store, run, home):
    run("publish", "--as-of", "2024-11-01", "--model", "market")
    before = tipoff.load()
    assert before.dictionary.model == "default"
    store_lines(store, season=2024)
    run("publish", "--as-of", "2024-11-01", "--model", "market")
    assert tipoff.load().matchup(1, 2).margin > before.matchup(1, 2).margin + 2
