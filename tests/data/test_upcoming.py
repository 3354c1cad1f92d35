import datetime

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.made_up_releases import made_up_season
from tipoff.data.checks import SetAside
from tipoff.data.upcoming import known_games
from tipoff.leagues import LEAGUES, selection_sunday
from tipoff.scraper.releases import SCHEDULE, read_schedule, release_path
from tipoff.scraper.schedule import games_and_teams

MEN = LEAGUES["mbb"]
SUNDAY = selection_sunday(2026)


def games_in(body, league=MEN, season=2026):
    return games_and_teams(read_schedule("", body, league, season), league, season, SetAside())[0]


def stored_on(day):
    return games_in(made_up_season(through=day)[SCHEDULE].to_parquet())


def listed(league, games, day):
    return known_games(LEAGUES[league], games, datetime.date.fromisoformat(day))


@settings(max_examples=15)
@given(st.dates(datetime.date(2026, 3, 7), datetime.date(2026, 4, 7)) | st.dates(datetime.date(2025, 11, 1), SUNDAY))
def test_a_replay_lists_nothing_that_a_live_run_could_not(day):
    replayed, live = known_games(MEN, stored_on(None), day), known_games(MEN, stored_on(day), day)
    assert replayed["home_score"].isna().all() and not replayed["played"].any()
    assert replayed.to_csv() == live.to_csv()


def test_the_tournament_appears_on_selection_sunday_a_round_at_a_time():
    games = stored_on(None)
    counts = [len(known_games(MEN, games, SUNDAY + datetime.timedelta(days))) for days in (-1, 0, 3, 4, 21, 22)]
    assert counts == [0, 32, 32, 16, 1, 0]


@pytest.fixture(scope="module")
def real(shared_data):
    files = {code: shared_data / "releases" / release_path(league, SCHEDULE, 2025) for code, league in LEAGUES.items()}
    return {code: games_in(file.read_bytes(), LEAGUES[code], 2025) for code, file in files.items()}


@pytest.mark.parametrize("league", LEAGUES)
def test_every_real_game_is_listed_the_day_before(league, real):
    games = real[league].query("played")
    for day in games["date"].unique()[::3]:
        known = known_games(LEAGUES[league], real[league], (day - pd.Timedelta(days=1)).date())
        assert set(games.loc[games["date"].eq(day), "game_id"]) <= set(known["game_id"])


def test_real_games_that_a_later_result_decided_stay_hidden(real):
    def has(games, day, *teams):
        return (games["date"].eq(day) & games["home_id"].isin(teams) & games["away_id"].isin(teams)).any()

    for league, hidden_on, day, teams in [
        ("mbb", "2024-11-25", "2024-11-27", (2, 235)),  # the Maui final: Auburn and Memphis
        ("mbb", "2025-03-13", "2025-03-15", (150, 97)),  # the ACC final: Duke and Louisville
        ("wbb", "2025-03-07", "2025-03-09", (26, 30)),  # the Big Ten final: UCLA and USC
        ("nba", "2025-06-16", "2025-06-22", (11, 25)),  # game 7 of the Finals
    ]:
        assert has(real[league], day, *teams)
        assert not has(listed(league, real[league], hidden_on), day, *teams)
    assert len(listed("mbb", real["mbb"], "2025-01-15")) > 1500


def test_later_rounds_stay_hidden_where_the_source_does_not_mark_events(real):
    games = real["wbb"]
    sides = games[games["event"]].melt(["game_id", "date"], ["home_id", "away_id"]).sort_values("date")
    sides["last_round"] = sides.groupby("value")["date"].shift()
    decided_on = sides[(sides["date"] - sides["last_round"]).dt.days <= 10].groupby("game_id")["last_round"].max()
    named_round = games["headline"].str.contains("Semifinal|Final|Place|2nd Round")
    decided_on = decided_on[decided_on.index.isin(games.loc[named_round, "game_id"])]
    assert len(decided_on) > 100
    for day in decided_on.unique() - pd.Timedelta(days=1):
        known = known_games(LEAGUES["wbb"], games.assign(event=games["tournament"]), day.date())
        assert not known["game_id"].isin(decided_on.index[decided_on > day]).any()
