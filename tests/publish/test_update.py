import datetime
import signal
import subprocess
import sys

import pytest

from tests.made_up_espn import ID_SHIFT, add_days
from tests.made_up_fields import field_text, made_up_field
from tests.made_up_releases import made_up_season, write_releases, write_season
from tipoff.data.tables import GAMES, PLAYER_BOXES
from tipoff.evaluate.ledger import with_entries
from tipoff.forecast.files import published_path, read_dictionary
from tipoff.publish.dictionary import day_and_season
from tipoff.scraper.releases import SCHEDULE
from tipoff.scraper.sources import stall_warning

DAY = datetime.date(2026, 2, 2)
ONE_DAY = datetime.timedelta(1)


def test_daily_updates_keep_a_ledger_survive_a_failure_and_roll_into_the_next_season(
    run, mirror, home, store, monkeypatch
):
    def update(*options, code=0):
        return run(
            "update", "--league", "mbb", "--mirror", mirror, "--seasons", "2024-2027", *options, code=code
        ).output

    def published():
        return read_dictionary(published_path(home, "mbb"))

    for day in (DAY - ONE_DAY, DAY):
        monkeypatch.setenv("TIPOFF_TODAY", str(day + ONE_DAY))
        write_releases(mirror, seasons=range(2024, 2027), teams=16, through=day)
        assert f"2026 forecast as of {day}: 16 teams" in update()
    games = store.read(GAMES)
    graded = with_entries(store, games[games["played"] & games["date"].eq(str(DAY))])
    assert graded["as_of"].dt.date.tolist() == [DAY - ONE_DAY] * 2

    before = published()
    next(mirror.rglob("team_box_2026.parquet")).write_bytes(b"cut")
    output = update("--league", "wbb", code=1)
    assert "team_box_2026.parquet" in output and "failed for mbb and wbb" in output
    assert published() == before

    # Team 16 leaves, and team 17 joins.
    monkeypatch.setenv("TIPOFF_TODAY", "2026-10-01")
    write_season(mirror, "mbb", 2026, made_up_season(teams=16))
    schedule = made_up_season(season=2027, teams=16, through=datetime.date(2026, 10, 1))[SCHEDULE]
    write_season(mirror, "mbb", 2027, {SCHEDULE: schedule.replace({"home_id": {16: 17}, "away_id": {16: 17}})})
    update()
    assert published().season == 2027
    assert {team.id for team in published().teams} == {*range(1, 16), 17}
    assert min(game.date for game in published().games) == datetime.date(2026, 11, 5)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_killed_run_leaves_no_lock_and_fetches_no_finished_game_twice(files, replay, scrape_espn, home, store):
    first, second = add_days(replay, files, DAY)["game_id"] + ID_SHIFT
    replay.fail(f"event={second}", "timeout", times=1)
    command = ["--home", home, "scrape", "--source", "espn", "--mirror", replay.url, "--dates", DAY, "--delay", 0]
    with subprocess.Popen([sys.executable, "-m", "tipoff", *map(str, command)]) as process:
        while replay.faults and process.poll() is None:
            replay.closing.wait(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    scrape_espn(DAY)
    assert len(store.read(PLAYER_BOXES)) == 32
    assert len(replay.asked(f"event={first}")) == 1


def test_a_source_that_has_stalled_is_noticed_and_a_finished_season_is_not(scrape, files, store):
    scrape({SCHEDULE: made_up_season(teams=16, through=DAY)[SCHEDULE]})
    assert stall_warning(store, DAY + 2 * ONE_DAY) is None
    assert "last result is from 2026-02-02, 6 days ago" in stall_warning(store, DAY + 6 * ONE_DAY)
    scrape({SCHEDULE: files[SCHEDULE]})
    assert stall_warning(store, datetime.date(2026, 11, 1)) is None
    assert "no 2027 season yet" in stall_warning(store, datetime.date(2026, 11, 20))


@pytest.mark.parametrize(("last_result", "dated"), [("2026-03-13", "2026-03-15"), ("2026-02-02", "2026-02-02")])
def test_the_field_dates_a_forecast_from_selection_sunday_unless_its_results_are_stale(
    last_result, dated, scrape, store, monkeypatch
):
    monkeypatch.setenv("TIPOFF_TODAY", "2026-03-16")
    games = made_up_season(through=datetime.date(2026, 3, 15))[SCHEDULE]
    games.loc[games["game_date"].astype(str) > last_result, "status_type_name"] = "STATUS_SCHEDULED"
    scrape({SCHEDULE: games})
    assert str(day_and_season(store, None)[0]) == dated


@pytest.mark.parametrize("last_result", ["2026-03-14", "2026-02-02"])
def test_an_imported_field_is_published_though_the_source_is_late(last_result, scrape, run, home, monkeypatch):
    monkeypatch.setenv("TIPOFF_TODAY", "2026-03-16")
    scrape(made_up_season(teams=72, through=datetime.date.fromisoformat(last_result)))
    (home / "field.csv").write_text(field_text(made_up_field(68)))
    run("import", home / "field.csv")
    run("publish")
    assert read_dictionary(published_path(home, "mbb")).field.source == "imported"


def test_a_bad_file_of_next_season_is_only_a_warning(run, mirror, monkeypatch):
    monkeypatch.setenv("TIPOFF_TODAY", str(DAY))
    schedule = next(write_releases(mirror, seasons=[2026], teams=16).rglob("*schedule_2026.parquet"))
    schedule.with_name("mbb_schedule_2027.parquet").write_bytes(b"")
    assert "mbb_schedule_2027.parquet is truncated" in run("scrape").output


def test_a_day_that_has_not_come_is_refused_and_results_dated_after_today_are_not_used(run, mirror, home, monkeypatch):
    monkeypatch.setenv("TIPOFF_TODAY", str(DAY))
    write_releases(mirror, seasons=[2026], teams=16)
    assert "is after today" in run("update", "--mirror", mirror, "--as-of", DAY + ONE_DAY, code=1).output
    assert not home.exists()
    run("update", "--league", "mbb", "--mirror", mirror)
    assert read_dictionary(published_path(home, "mbb")).as_of == DAY
    assert "is after today" in run("publish", "--as-of", DAY + ONE_DAY, code=1).output
