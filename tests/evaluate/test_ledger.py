import datetime
import shutil

import msgspec
import pandas as pd
import pytest

from tests.made_up import made_up_dictionary
from tests.made_up_releases import made_up_season
from tipoff.data.tables import GAMES
from tipoff.evaluate.grading import FORECAST
from tipoff.evaluate.ledger import LEDGER, record_forecasts
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Game
from tipoff.publish.record import track_record

DAY = datetime.timedelta(days=1)


def as_game(row):
    ids = {name: int(row[name]) for name in ("home_id", "away_id")}
    return Game(id=int(row["game_id"]), date=row["date"].date(), neutral=False, **ids)


@pytest.fixture
def game(games):
    return as_game(games.iloc[300])


@pytest.fixture
def enter(store, games, game, monkeypatch):
    """Publish a forecast as of some days before the game, by default on the next morning. Returns its margin."""

    def enter(days_before, seed, today=None, result_stored=False, tip=None, listed=(game,)):
        as_of = game.date - days_before * DAY
        monkeypatch.setenv("TIPOFF_TODAY", str(today or as_of + DAY))
        then = games.assign(played=result_stored | games["date"].lt(pd.Timestamp(game.date)), tip_time=tip)
        store.write(2025, [(GAMES, GAMES.typed(then))])
        dictionary = made_up_dictionary(count=64, as_of=as_of, seed=seed)
        forecast = Forecast(msgspec.structs.replace(dictionary, games=list(listed)))
        record_forecasts(store, forecast)
        store.write(2025, [(GAMES, games)])
        return pytest.approx(forecast.game_matchup(game).margin, abs=0.01)

    return enter


def graded_margin(store, game):
    [graded] = [row for row in track_record(store, game.date).recent if row.id == game.id]
    return graded.margin


def write_as_released(store, game, margin, days_before=1):
    """An entry in the first release's columns."""
    entry = {"game_id": game.id, "as_of": pd.Timestamp(game.date - days_before * DAY), "home_id": game.home_id}
    rows = pd.DataFrame([entry | dict(zip(FORECAST, [margin, 140.0, 10.5, 17.0, 0.7], strict=True))])
    (store.folder / "ledger").mkdir()
    rows.astype({"as_of": "datetime64[ms]"}).to_parquet(store.folder / "ledger/2025.parquet", index=False)


def test_what_the_site_last_showed_is_graded_whichever_day_it_was_as_of(store, game, enter):
    enter(1, seed=1)
    same_day = enter(1, seed=2)
    assert graded_margin(store, game) == same_day
    replayed = enter(3, seed=3, today=game.date)
    assert graded_margin(store, game) == replayed
    assert track_record(store, game.date).live.overall.games == 1
    assert len(store.read(LEDGER)) == 3


def test_saying_the_same_again_adds_no_entry(store, enter):
    enter(1, seed=1)
    enter(1, seed=1)
    assert len(store.read(LEDGER)) == 1


def test_a_game_whose_result_is_stored_never_enters(store, enter):
    enter(1, seed=1, result_stored=True)
    assert store.read(LEDGER).empty


def test_a_game_that_has_tipped_off_gets_no_second_try(store, game, enter):
    first = enter(3, seed=1)
    enter(1, seed=2, today=game.date + DAY)
    enter(1, seed=3, tip=pd.Timestamp(game.date, tz="UTC"))  # the evening before, in the United States
    assert graded_margin(store, game) == first


def test_an_early_final_does_not_keep_that_days_later_games_out(store, game, enter):
    enter(1, seed=1)
    last = enter(0, seed=2, today=game.date)
    assert graded_margin(store, game) == last


def test_only_the_next_week_of_play_is_entered(store, games, game, enter):
    enter(1, seed=1, listed=[as_game(row) for _, row in games.iloc[300:].iterrows()])
    days = games.merge(store.read(LEDGER)["game_id"])["date"]
    assert days.nunique() > 2 and (days.max() - days.min()).days < 7


def test_a_result_after_the_records_day_is_not_in_it(store, game, enter):
    enter(2, seed=1)
    record = track_record(store, game.date - DAY)
    assert record.live is None and max(row.date for row in record.recent) < game.date


def test_an_entry_follows_its_team_when_a_source_swaps_the_sides(store, games, game, enter):
    margin = enter(1, seed=1)
    sides = {"home_id": "away_id", "away_id": "home_id", "home_score": "away_score", "away_score": "home_score"}
    store.write(2025, [(GAMES, GAMES.typed(games.rename(columns=sides)))])
    assert -graded_margin(store, game) == margin


def test_a_released_ledger_counts_and_grows(store, game, enter):
    write_as_released(store, game, 6.5)
    assert graded_margin(store, game) == 6.5
    later = enter(3, seed=1)
    assert graded_margin(store, game) == later
    assert store.read(LEDGER)["margin"].iloc[0] == 6.5


def test_a_replays_entries_can_be_set_aside_and_restored_but_checked_ones_cannot(store, game, enter, run):
    write_as_released(store, game, 6.5)
    eve = game.date - DAY
    assert f"{eve}        1          1          1" in run("ledger", "--set-aside", eve, eve).output
    assert graded_margin(store, game) is None and track_record(store, game.date).days_set_aside == 1
    run("ledger", "--restore", "2020-01-01", "2030-01-01")
    assert graded_margin(store, game) == 6.5
    checked = enter(1, seed=1)
    run("ledger", "--set-aside", eve, eve)
    assert graded_margin(store, game) == checked
    assert "no unchecked entry" in run("ledger", "--set-aside", game.date, game.date, code=1).output


def test_the_record_survives_a_deleted_games_file_when_the_sources_ids_have_changed(store, game, enter, scrape):
    margin = enter(1, seed=1)
    shutil.move(store.folder / "games/2025.parquet", store.home)
    scrape(
        {kind: rows.assign(game_id=rows["game_id"] + 50_000) for kind, rows in made_up_season(season=2025).items()},
        season=2025,
    )
    assert [row.margin for row in track_record(store, game.date).recent if row.as_of] == [margin]
