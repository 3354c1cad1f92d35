"""The sources as they really behave."""

import datetime
import json

import pandas as pd
import pytest

from tests.made_up_releases import made_up_season, write_releases
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, PLAYER_BOXES, TEAM_BOXES, TEAMS, UNDECIDED
from tipoff.scraper.releases import PLAYER_BOX, SCHEDULE, TEAM_BOX

DAY = datetime.date(2026, 2, 2)


def daily(files):
    """The season with one or two games on every day from 5 November."""
    days = [
        datetime.date(2025, 11, 5) + datetime.timedelta(number * 120 // len(files[SCHEDULE]))
        for number in files[SCHEDULE].index
    ]
    return files | {SCHEDULE: files[SCHEDULE].assign(game_date=days)}


def test_the_mirror_may_come_from_the_environment(run, mirror, monkeypatch, store):
    monkeypatch.setenv("TIPOFF_MIRROR", str(write_releases(mirror, seasons=[2026], teams=8)))
    run("scrape")
    assert store.seasons() == [2026]


def test_a_bad_old_file_is_set_aside_on_every_run_until_it_is_mended(run, mirror, store, snapshot):
    write_releases(mirror, seasons=[2024, 2025, 2026], teams=8)
    run("scrape", "--mirror", mirror, "--seasons", 2024)
    before = snapshot()
    for name in ("mbb_schedule_2024", "player_box_2025"):
        next(mirror.rglob(f"{name}.parquet")).write_bytes(b"cut")
    for _ in range(2):
        warned = run("scrape", "--mirror", mirror).stderr
        assert "schedule_2024.parquet is truncated" in warned and "player_box_2025.parquet is truncated" in warned
    assert snapshot().items() > before.items()
    assert (store.seasons(TEAM_BOXES), store.seasons(PLAYER_BOXES)) == ([2024, 2025, 2026], [2024, 2026])
    assert "set aside" not in run("scrape", "--mirror", write_releases(mirror, seasons=[2024, 2025], teams=8)).output
    assert store.seasons(PLAYER_BOXES) == [2024, 2025, 2026]


def test_missing_days_are_named_once_and_christmas_is_not_among_them(scrape, files):
    schedule = daily(files)[SCHEDULE]
    gone = (
        schedule["game_date"].astype(str).isin(["2025-12-24", "2025-12-25", "2026-01-10", "2026-02-02", "2026-02-03"])
    )
    assert "no games on 3 days: 2026-02-02 to 2026-02-03; 2026-01-10." in scrape({SCHEDULE: schedule[~gone]})
    assert "Warning" not in scrape({SCHEDULE: schedule[~gone].assign(home_color="123456")})


def test_a_busy_day_without_boxes_is_named(scrape):
    files = made_up_season(teams=48)
    files[SCHEDULE].loc[:23, "game_date"] = datetime.date(2025, 11, 5)
    boxes = files[PLAYER_BOX]
    assert "no player boxes on 1 day: 2025-11-05." in scrape(files | {PLAYER_BOX: boxes[boxes["game_id"] > 202600023]})


def test_a_schedule_that_shrinks_is_noticed_and_its_results_are_kept(scrape, files, store):
    files = daily(files)
    assert "Warning" not in scrape(files)
    count = len(store.read(GAMES))
    assert "shrunk: it no longer lists 30 games, 30 of them played" in scrape(files | {SCHEDULE: files[SCHEDULE][:-30]})
    assert store.read(GAMES)["played"].sum() == count


def test_a_correction_that_changes_a_winner_is_named(scrape, files):
    scrape({SCHEDULE: files[SCHEDULE]})
    game = files[SCHEDULE].iloc[0]
    files[SCHEDULE].loc[0, ["home_score", "away_score"]] = game["away_score"], game["home_score"]
    winner, loser = game[["home_location", "away_location"]][:: 1 if game["away_score"] > game["home_score"] else -1]
    output = scrape({SCHEDULE: files[SCHEDULE]})
    assert f"winner of 1 game: {winner} now beat {loser} on {game['game_date']}" in output and "No new" not in output


def test_old_womens_turnovers_are_read_from_the_teams_count(scrape, files, store):
    boxes = files[TEAM_BOX]
    scrape(files | {TEAM_BOX: boxes.assign(team_turnovers=boxes["turnovers"], turnovers=0, total_turnovers=0)})
    assert store.read(TEAM_BOXES)["turnovers"].tolist() == boxes["turnovers"].tolist()


def test_the_recorded_summary_with_old_turnovers_gives_20_and_8(shared_data, run, home):
    run("import", shared_data.parent / "cases" / "wbb_summary_old_turnovers.json", "--league", "wbb")
    assert sorted(Store(home, "wbb").read(TEAM_BOXES)["turnovers"]) == [8, 20]


@pytest.mark.parametrize("sign", [{"uid": "s:40~l:54~e:1"}, {"status_period": 4}], ids=["uid", "quarters"])
def test_a_womens_schedule_under_a_mens_name_is_refused(sign, scrape, files, store):
    assert "another league's games" in scrape(files | {SCHEDULE: files[SCHEDULE].assign(**sign)}, code=1)
    assert not store.seasons()


def test_another_leagues_boxes_are_refused(scrape, files, store):
    boxes = files[PLAYER_BOX].assign(game_id=files[PLAYER_BOX]["game_id"] + 5000)
    assert "player_box_2026.parquet holds the games of another league" in scrape(files | {PLAYER_BOX: boxes}, code=1)


def test_a_stray_file_in_the_store_is_named_and_not_read(scrape, files, store):
    scrape(files)
    (store.folder / "games" / "2026 (1).parquet").write_bytes((store.folder / "games" / "2026.parquet").read_bytes())
    assert "2026 (1).parquet is no season's file" in scrape(files)
    assert len(store.read(GAMES)) == len(files[SCHEDULE])


@pytest.mark.parametrize("changed", ["before", "after"])
def test_games_get_their_ids_back_after_their_file_is_deleted_though_the_sources_changed(changed, scrape, files, store):
    renumbered = {kind: rows.assign(game_id=rows["game_id"] + 7) for kind, rows in files.items()}
    scrape(files)
    games = store.read(GAMES)
    if changed == "before":
        scrape(renumbered)
    (store.folder / "games" / "2026.parquet").unlink()
    scrape(renumbered)
    pd.testing.assert_frame_equal(store.read(GAMES), games)


def test_tip_times_and_broadcasters_are_stored_once_they_are_set(scrape, files, store):
    schedule = files[SCHEDULE][:3].assign(
        date="2025-11-06T00:30Z", time_valid=[True, False, True], conference_competition=[True, False, None],
        broadcast=["ESPN", "", None], broadcast_name=["ESPN", "Local 4", None],
    )  # fmt: skip
    scrape({SCHEDULE: schedule})
    games = store.read(GAMES).sort_values("game_id")
    assert games["tip_time"].tolist()[:2] == [pd.Timestamp("2025-11-05 19:30", tz="America/New_York"), pd.NaT]
    assert games["broadcast"].tolist() == ["ESPN", "Local 4", ""]
    assert games["conference_game"].tolist() == [True, False, pd.NA]


def test_the_recorded_scoreboard_gives_tip_times_and_waiting_teams(shared_data, run, store):
    run("import", shared_data / "espn" / "mbb" / "scoreboard_20260305_d1_scheduled.json")
    games = store.read(GAMES)
    assert games["tip_time"].dropna().dt.tz_convert("America/New_York").dt.day.unique().tolist() == [5]
    assert "ESPN+" in set(games["broadcast"]) and games["conference_game"].any()
    assert len(store.read(UNDECIDED)) and not store.read(UNDECIDED)["game_id"].isin(games["game_id"]).any()


@pytest.mark.parametrize("new_id", [0, 9000], ids=["same id", "new id"])
def test_a_team_waits_for_its_opponent_until_the_game_has_both(new_id, scrape, store):
    schedule = made_up_season(through=datetime.date(2026, 3, 15))[SCHEDULE]
    first = schedule.index[schedule["tournament_id"].eq(22)][:2]
    waiting = schedule.copy()
    waiting.loc[first, "away_id"], waiting.loc[first[1], "home_id"] = -2, -1
    scrape({SCHEDULE: waiting})
    assert store.read(UNDECIDED)[["team_id", "seed", "tournament"]].to_numpy().tolist() == [[1, 1, True]]
    assert store.read(GAMES)["tournament"].sum() == 30
    schedule.loc[first, "game_id"] += new_id
    scrape({SCHEDULE: schedule})
    assert store.read(UNDECIDED).empty


def test_espn_is_asked_for_the_whole_first_round_on_selection_sunday(scrape, scrape_espn, replay, monkeypatch):
    scrape({SCHEDULE: made_up_season(teams=8)[SCHEDULE]})
    monkeypatch.setenv("TIPOFF_TODAY", "2026-03-15")
    scrape_espn()
    assert "dates=20260321" in replay.requests[-1].path


def test_control_characters_from_a_source_are_neither_stored_nor_printed(scrape, files, store, run, tmp_path):
    rude = "Alder\x1b]0;owned\x07\x9b2J Bay"
    schedule = files[SCHEDULE].replace("Alder Bay", rude).assign(notes_headline=rude)
    scrape(files | {SCHEDULE: schedule, PLAYER_BOX: files[PLAYER_BOX].assign(athlete_display_name=rude)})
    for table, column in [(TEAMS, "name"), (TEAMS, "short_name"), (GAMES, "headline"), (PLAYER_BOXES, "name")]:
        assert all(map(str.isprintable, store.read(table)[column]))
    (tmp_path / "reply.json").write_text(json.dumps({"leagues": [{"slug": rude}], "events": []}))
    refusal = run("import", tmp_path / "reply.json", code=1).output
    assert "owned" in refusal and refusal.strip().isprintable()
