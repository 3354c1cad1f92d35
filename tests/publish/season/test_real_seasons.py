"""Real postseasons, read from the schedule."""

import datetime

import pandas as pd
import pytest
from msgspec.structs import replace

import tipoff
from tipoff.data.store import Store
from tipoff.forecast.forecast import Forecast
from tipoff.publish.season import outlook

CELTICS, HEAT, SIXERS, BULLS, HAWKS, LONG_BEACH_STATE = 2, 14, 20, 4, 1, 299


@pytest.fixture
def chances_on(run, home, shared_data, monkeypatch):
    """Scrapes 2024 and publishes it once, and gives a way to see each team's outlook by any day's schedule."""
    monkeypatch.setattr(outlook, "SIMULATIONS", 1000)
    monkeypatch.setattr(outlook, "MOST_HISTORY_DAYS", 1)

    def publish(league, day):
        run("scrape", "--league", league, "--mirror", shared_data / "releases", "--seasons", 2024)
        run("publish", "--league", league, "--as-of", day)
        dictionary = tipoff.load(league).dictionary

        def on(month, day):
            forecast = Forecast(replace(dictionary, as_of=datetime.date(2024, month, day)))
            return {team.id: team for team in outlook.season_outlook(Store(home, league), forecast).teams}

        return on

    return publish


def test_conference_champions_are_kaggles_and_were_never_ruled_out(chances_on, shared_data):
    games = pd.read_csv(shared_data / "kaggle" / "MConferenceTourneyGames.csv").query("Season == 2024")
    espn_ids = pd.read_csv(shared_data / "reference" / "kaggle_espn_ids.csv").set_index("TeamID")["espn_id"]
    champions = set(espn_ids[games.sort_values("DayNum").groupby("ConfAbbrev")["WTeamID"].last()])
    on = chances_on("mbb", "2024-03-17")
    assert {id_: team.p_automatic for id_, team in on(3, 17).items() if team.p_automatic} == dict.fromkeys(champions, 1)
    assert len(champions) == 32 and LONG_BEACH_STATE in champions  # whose bye an ineligible team could have taken
    for day in (10, 14):
        assert champions <= {id_ for id_, team in on(3, day).items() if team.p_automatic}


def test_the_nbas_play_in_and_series_follow_their_results(chances_on):
    on = chances_on("nba", "2024-04-14")
    before, after_two_games, at_the_end = on(4, 14), on(4, 17), on(6, 18)
    assert all(before[team].p_play_in == 1 and 0 < before[team].p_bid < 1 for team in (HEAT, SIXERS, BULLS, HAWKS))
    assert (after_two_games[SIXERS].seeds.by_value(), after_two_games[HAWKS].p_bid) == ({7: 1}, 0)
    assert after_two_games[HEAT].p_bid + after_two_games[BULLS].p_bid == pytest.approx(1)
    assert (at_the_end[CELTICS].record, at_the_end[CELTICS].odds, at_the_end[HEAT].odds[0]) == ((64, 18), [1] * 4, 0)
