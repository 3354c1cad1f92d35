import datetime

import msgspec
import pytest

from tests.made_up import made_up_dictionary
from tipoff.data.tables import GAMES
from tipoff.evaluate.ledger import LEDGER, record_forecasts
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Game
from tipoff.publish.record import track_record


@pytest.fixture
def game(games):
    row = games.iloc[300]
    ids = {name: int(row[name]) for name in ("home_id", "away_id")}
    return Game(id=int(row["game_id"]), date=row["date"].date(), neutral=False, **ids)


@pytest.fixture
def enter(store, game):
    """Record a forecast made some days before the game, and return its margin."""

    def enter(days_before, seed, games=(game,)):
        dictionary = made_up_dictionary(count=64, as_of=game.date - datetime.timedelta(days_before), seed=seed)
        forecast = Forecast(msgspec.structs.replace(dictionary, games=list(games)))
        record_forecasts(store, forecast)
        return forecast.game_matchup(games[0]).margin

    return enter


def graded_margin(store, game):
    [graded] = [row for row in track_record(store, game.date).recent if row.id == game.id]
    return graded.margin


def test_the_last_forecast_before_the_games_day_is_graded(store, games, game, enter):
    enter(3, seed=1)
    last = enter(1, seed=2)
    enter(0, seed=3)
    live, row = track_record(store, game.date).live, games.iloc[300]
    assert live.overall.games == 1
    assert live.overall.mae == pytest.approx(abs(row["home_score"] - row["away_score"] - last))
    assert len(store.read(LEDGER)) == 2


def test_an_entry_is_never_rewritten(store, game, enter):
    first = enter(1, seed=1)
    assert enter(1, seed=2) != first
    assert graded_margin(store, game) == pytest.approx(first, abs=0.01)


def test_a_graded_game_gets_no_second_try_from_a_backdated_forecast(store, game, enter):
    first = enter(3, seed=1)
    enter(-1, seed=2, games=[msgspec.structs.replace(game, id=1, date=game.date + datetime.timedelta(2))])
    enter(1, seed=3)
    assert graded_margin(store, game) == pytest.approx(first, abs=0.01)


def test_a_result_after_the_records_day_is_not_in_it(store, game, enter):
    enter(2, seed=1)
    record = track_record(store, game.date - datetime.timedelta(1))
    assert record.live is None and max(row.date for row in record.recent) < game.date


def test_an_entry_follows_its_team_when_a_source_swaps_the_sides(store, games, game, enter):
    margin = enter(1, seed=1)
    sides = {"home_id": "away_id", "away_id": "home_id", "home_score": "away_score", "away_score": "home_score"}
    store.write(2025, [(GAMES, GAMES.typed(games.rename(columns=sides)))])
    assert graded_margin(store, game) == pytest.approx(-margin, abs=0.01)
