import datetime

import pandas as pd
import pytest

from tests.made_up_releases import made_up_season, write_releases, write_season
from tipoff.data.conferences import conference_name
from tipoff.data.plays import PLAYS
from tipoff.data.seasons import fragments
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, PLAYER_BOXES, TEAM_BOXES, TEAMS
from tipoff.scraper.releases import PLAYER_BOX, SCHEDULE, TEAM_BOX
from tipoff.scraper.scrape_releases import scrape_releases


def test_a_season_arrives_whole_and_exports_as_csv(scrape, files, run, tmp_path):
    assert "Added 198 games, 198 results, 396 team boxes, 3,168 player boxes." in scrape(files)
    run("export", "games", "--seasons", 2026, "--out", tmp_path / "games.csv")
    run("export", "players", "--seasons", 2026, "--out", tmp_path / "players.csv")
    games = pd.read_csv(tmp_path / "games.csv", index_col="game_id").loc[files[SCHEDULE]["game_id"]]
    assert games["home_score"].tolist() == files[SCHEDULE]["home_score"].tolist()
    assert games["date"].tolist() == [day.isoformat() for day in files[SCHEDULE]["game_date"]]
    points = pd.read_csv(tmp_path / "players.csv").groupby("game_id")["points"].sum()
    assert points[games.index].tolist() == (games["home_score"] + games["away_score"]).tolist()


def test_an_exported_name_cannot_run_as_a_formula(scrape, files, run, tmp_path):
    files[PLAYER_BOX].loc[0, "athlete_display_name"] = "=1+1"
    scrape(files)
    run("export", "players", "--out", tmp_path / "players.csv")
    assert ",'=1+1," in (tmp_path / "players.csv").read_text()
    assert "for 2026 only" in run("export", "games", "--seasons", 2020, "--out", tmp_path / "no.csv", code=1).output


def test_only_a_final_is_played_and_a_forfeit_has_no_score(scrape, files, store):
    schedule = files[SCHEDULE]
    schedule.loc[:3, "status_type_name"] = ["STATUS_FORFEIT", "STATUS_POSTPONED", "STATUS_HALFTIME", "STATUS_FINAL"]
    schedule.loc[[0, 3], ["home_score", "away_score"]] = [2, 0]
    schedule.loc[4, "status_period"] = 4
    scrape(files)
    games = store.read(GAMES).set_index("game_id").loc[schedule["game_id"][:5]]
    assert games["status"].tolist() == ["off", "off", "scheduled", "off", "final"]
    assert games["home_score"].isna().tolist() == [True] * 4 + [False]
    assert games["overtimes"].tolist() == [0, 0, 0, 0, 2]
    assert not store.read(PLAYER_BOXES)["game_id"].isin(games.index[:4]).any()


def test_a_full_schedule_makes_a_member_before_any_game_is_played(scrape, store):
    files = made_up_season(teams=16, through=datetime.date(2025, 10, 1))
    schedule = files[SCHEDULE].astype({"home_conference_id": float, "away_conference_id": float})
    schedule.loc[0, "away_id"], schedule.loc[1, "away_id"] = 999, -2
    for side in ("home", "away"):
        schedule.loc[schedule[f"{side}_id"].isin([7, 999]), f"{side}_conference_id"] = None
    scrape({SCHEDULE: schedule})
    members = store.read(TEAMS).set_index("team_id")["member"]
    assert members.to_dict() == dict.fromkeys(range(1, 17), True) | {999: False}


def test_all_star_games_are_left_out(scrape, home):
    files = made_up_season("nba", teams=6)
    schedule = files[SCHEDULE].drop(columns=["home_conference_id", "away_conference_id", "tournament_id"])
    schedule.loc[0, ["home_id", "away_id"]] = [111386, 111387]
    scrape(files | {SCHEDULE: schedule}, "nba")
    assert len(Store(home, "nba").read(GAMES)) == len(schedule) - 1
    assert Store(home, "nba").read(TEAMS)["team_id"].tolist() == [1, 2, 3, 4, 5, 6]


def test_impossible_rows_are_set_aside_and_counted(scrape, files, store):
    lines = files[PLAYER_BOX].astype({"athlete_id": float})
    lines.loc[0, "minutes"] = 2221
    lines.loc[1, "did_not_play"] = True
    lines.loc[2, "athlete_id"] = None
    files[TEAM_BOX].loc[0, "field_goals_made"] = 200
    files[SCHEDULE] = pd.concat([files[SCHEDULE], files[SCHEDULE][:1].assign(game_date=datetime.date.max)])
    output = scrape(files | {PLAYER_BOX: pd.concat([lines, lines[5:7]])})
    assert "Set aside games without a date in their season: 1." in output
    assert "Set aside player boxes with impossible minutes: 1." in output
    assert "Set aside player boxes listed twice: 2." in output
    assert "Set aside team boxes with impossible counts: 1." in output
    stored = store.read(PLAYER_BOXES)
    assert len(stored) == len(lines) - 2
    assert stored["player_id"].nunique() == 16 * 8


def test_column_types_may_vary_and_team_turnovers_count(scrape, files, store):
    boxes = files[TEAM_BOX]
    scrape(files | {TEAM_BOX: boxes.astype(str), SCHEDULE: files[SCHEDULE].astype({"game_id": str, "game_date": str})})
    assert store.read(TEAM_BOXES)["turnovers"].sum() == boxes["turnovers"].sum() + len(boxes)


@pytest.mark.parametrize("damage", ["cut", "page", "column", "words"])
def test_a_damaged_file_is_set_aside_by_name_and_the_rest_go_in(damage, scrape, files, run, mirror, snapshot, store):
    scrape(files)
    before = snapshot()
    write_season(mirror, "mbb", 2025, made_up_season(season=2025, teams=16))
    [path] = mirror.rglob("player_box_2026.parquet")
    if damage in ("cut", "page"):
        path.write_bytes(path.read_bytes()[:-99] if damage == "cut" else b"<html>Sign in</html>")
    else:
        lines = files[PLAYER_BOX]
        (lines.drop(columns="points") if damage == "column" else lines.assign(points="many")).to_parquet(path)
    assert "player_box_2026.parquet" in run("scrape", "--mirror", mirror, code=1).output
    assert snapshot().items() > before.items()
    assert store.seasons(PLAYER_BOXES) == [2025, 2026]


def test_what_the_source_lacks_is_named(run, mirror):
    write_releases(mirror, seasons=[2023, 2025], teams=8)
    next(mirror.rglob("player_box_2023.parquet")).unlink()
    output = run("scrape", "--mirror", mirror).output
    assert "no schedule for 2008-2022, 2024." in output
    assert "no player boxes for 2023." in output
    assert (
        "no wbb schedule for 2025"
        in run("scrape", "--mirror", mirror, "--league", "wbb", "--seasons", 2025, code=1).output
    )
    assert "neither a folder nor" in run("scrape", "--mirror", mirror / "nowhere", code=1).output


def test_unchanged_files_are_not_downloaded_again_and_rebuilt_ones_are(files, mirror, replay, run, store):
    write_season(mirror, "mbb", 2026, files)
    command = ["scrape", "--mirror", replay.url, "--seasons", 2026]
    run(*command)
    replay.requests.clear()
    assert "Unchanged, so skipped: 2026." in run(*command).output
    assert [request.status for request in replay.asked("/assets")] == [304] * 3
    files[SCHEDULE].loc[0, "home_score"] = 150
    write_season(mirror, "mbb", 2026, files)
    assert "1 corrected score" in run(*command).output
    assert store.read(GAMES)["home_score"].max() == 150
    write_season(mirror, "mbb", 2026, {TEAM_BOX: files[TEAM_BOX].assign(steals=9)})
    run(*command)
    assert store.read(TEAM_BOXES)["steals"][2:].eq(9).all()


def test_a_damaged_stored_file_is_named_and_comes_back_once_deleted(scrape, files, run, store, tmp_path, snapshot):
    scrape(files)
    whole = snapshot()
    path = store.folder / "player_boxes" / "2026.parquet"
    path.write_bytes(b"ruined")
    assert f"{path} is damaged" in run("export", "players", "--out", tmp_path / "out.csv", code=1).output
    for table in ("player_boxes", "teams", "origins"):
        (store.folder / table / "2026.parquet").unlink()
        scrape(files)
        assert snapshot() == whole
    (store.folder / "downloads.json").write_text("[]")
    assert "downloads.json is damaged" in scrape(files, code=1)


def test_a_file_converted_from_csv_reads_the_same(scrape, files, snapshot):
    files[SCHEDULE]["tournament_id"] = None
    scrape(files)
    typed = snapshot()
    files[SCHEDULE]["game_date"] = files[SCHEDULE]["game_date"].map("{} 00:00:00".format)
    assert "Unchanged" not in scrape({kind: rows.astype("string").fillna("") for kind, rows in files.items()})
    assert snapshot() == typed


def test_a_schedule_that_comes_in_pieces_drops_no_team_until_it_shows_who_has_left(scrape, files, store):
    def members_after(schedule):
        scrape({SCHEDULE: schedule}, season=2027)
        return set(store.read(TEAMS, [2027]).query("member")["team_id"])

    scrape({SCHEDULE: files[SCHEDULE]})
    schedule = made_up_season(season=2027, teams=16, through=datetime.date(2026, 10, 1))[SCHEDULE]
    schedule = schedule.replace({"home_id": {16: 17}, "away_id": {16: 17}})
    assert members_after(schedule[:2]) >= set(range(1, 17))
    assert members_after(schedule.assign(home_conference_id=None, away_conference_id=None)) >= set(range(1, 17))
    assert members_after(schedule[:8]) == {*range(1, 16), 17}


def test_stray_games_of_a_past_season_are_not_a_season(scrape, files, store):
    scrape({SCHEDULE: made_up_season(season=2020, teams=16)[SCHEDULE][:1]}, season=2020)
    scrape({SCHEDULE: made_up_season(season=2025, teams=16)[SCHEDULE]}, season=2025)
    scrape({SCHEDULE: files[SCHEDULE][:1]})
    assert fragments(store) == {2020}


def test_the_real_files_traps_are_handled(shared_data, home):
    women = Store(home, "wbb")
    scrape_releases(women, range(2024, 2025), str(shared_data / "releases"))
    teams, games = women.read(TEAMS).set_index("name"), women.read(GAMES)
    assert teams.loc["Dayton", "member"]
    assert teams["member"].sum() == 360
    assert conference_name("wbb", teams.loc["Iowa", "conference_id"]) == "Big Ten"
    assert conference_name("wbb", teams.loc["Dayton", "conference_id"]) == ""
    assert (games["played"].sum(), games["tournament"].sum(), games["home_seed"].count()) == (5898, 67, 67)
    report = scrape_releases(women, range(2021, 2022), str(shared_data / "releases"))
    assert report.aside["player boxes with impossible minutes"] == 3
    scrape_releases(nba := Store(home, "nba"), range(2016, 2017), str(shared_data / "releases"))
    assert nba.read(PLAYS)["game_id"].nunique() > 1000
    assert nba.read(TEAM_BOXES)["turnovers"].notna().all()
