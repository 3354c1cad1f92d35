import datetime
import json

import pytest

from tests.made_up_espn import ID_SHIFT, add_days, scoreboard
from tests.made_up_releases import made_up_season
from tests.replay_server import FAULTS
from tipoff.data.checks import adds_up
from tipoff.data.plays import PLAYS
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, LINES, ORIGINS, PLAYER_BOXES, TEAM_BOXES, TEAMS
from tipoff.scraper import download

DAY = datetime.date(2026, 2, 2)


def day(offset):
    return DAY + datetime.timedelta(offset)


def test_the_recorded_day_arrives_whole_and_is_fetched_once(shared_data, replay, scrape_espn, store, snapshot):
    replay.add_recorded_day(shared_data)
    assert "18 games, 18 results, 36 team boxes" in scrape_espn("2026-03-02")
    games = store.read(GAMES)
    assert set(games["date"].dt.date) == {datetime.date(2026, 3, 2)}
    assert adds_up(store.read(PLAYER_BOXES), games).sum() == adds_up(store.read(TEAM_BOXES), games).sum() == 36
    assert len(store.read(LINES)) == 18
    before = snapshot()
    scrape_espn("20260302")
    assert snapshot() == before
    assert (len(replay.asked("summary")), len(replay.asked("groups=50")), len(replay.asked("groups=100"))) == (18, 2, 2)


def test_real_players_keep_one_identity_across_sources(shared_data, replay, scrape_espn, run, store):
    run("scrape", "--mirror", shared_data / "releases", "--seasons", 2026)
    games, lines = store.read(GAMES), store.read(PLAYER_BOXES)
    that_day = lines["game_id"].isin(games.loc[games["date"].eq("2026-03-02"), "game_id"])
    store.write(2026, [(PLAYER_BOXES, lines[~that_day])])
    replay.add_recorded_day(shared_data)
    scrape_espn("2026-03-02")
    assert len(store.read(GAMES)) == len(games)
    filled = store.read(PLAYER_BOXES)
    assert set(filled["player_id"]) <= set(lines["player_id"])
    both = lines[that_day].merge(filled, on=["game_id", "player_id"])
    assert len(both) > 300
    assert both["points_x"].eq(both["points_y"]).all()


# Game -> its day, status, overtimes and number of player boxes.
RECORDINGS = {
    "mbb": {
        290710041: ("2009-03-12", "final", 6, 18),
        330452197: ("2013-02-14", "final", 0, 19),
        401706886: ("2024-11-26", "final", 0, 17),
        401808273: ("2026-03-04", "scheduled", 0, 0),
        401812175: ("2026-03-03", "final", 2, 18),
        401851238: ("2026-03-04", "final", 0, 18),
        401851239: ("2026-03-04", "scheduled", 0, 0),
    },
    "wbb": {
        401474138: ("2023-02-20", "off", 0, 0),
        401485593: ("2022-12-29", "off", 0, 0),
        401488623: ("2022-11-23", "final", 0, 25),
        401491912: ("2023-02-16", "off", 0, 0),
        401493994: ("2022-11-18", "final", 0, 20),
        401498641: ("2023-01-13", "off", 0, 0),
        401513506: ("2023-03-08", "final", 2, 17),
        401806391: ("2025-12-04", "final", 0, 17),
        401826674: ("2025-12-02", "scheduled", 0, 0),
    },
    "nba": {401585607: ("2024-03-17", "final", 0, 26), 401772994: ("2025-05-31", "scheduled", 0, 0)},
}


@pytest.mark.parametrize("league", RECORDINGS)
def test_every_recording_is_read_right(league, shared_data, run, home):
    output = run("import", shared_data / "espn" / league, "--league", league).output
    store = Store(home, league)
    games, players, teams = store.read(GAMES).set_index("game_id"), store.read(PLAYER_BOXES), store.read(TEAMS)
    for game_id, expected in RECORDINGS[league].items():
        game = games.loc[game_id]
        assert (
            str(game["date"].date()),
            game["status"],
            game["overtimes"],
            players["game_id"].eq(game_id).sum(),
        ) == expected
    assert adds_up(players, store.read(GAMES)).all()
    assert games["home_seed"].isna().all()
    assert set(teams.loc[~teams["member"], "name"]) == (
        {"Bethel (IN)", "Alaska Anchorage"} if league == "wbb" else set()
    )
    assert ("featured games" in output) == ("lists teams" in output) == (league != "nba")
    assert len(store.read(PLAYS)) > 400 if league == "nba" else store.read(PLAYS).empty
    if league == "mbb":
        lines = store.read(LINES).set_index("game_id")[["home_spread", "total", "home_moneyline", "away_moneyline"]]
        assert lines.loc[330452197].tolist() == [-5.5, 133, -275, 250]
        assert lines.loc[401808273].tolist() == [-6.5, 164.5, -310, 250]
        assert games["date"].max().day == 14 and not games["date"].eq("2026-03-06").any()
        assert games.loc[401706886, ["home_id", "home_score", "neutral"]].tolist() == [150, 72, True]
        assert teams.query("season == 2013")["conference_id"].tolist() == [20, 20]


def test_a_run_resumes_from_the_store_and_looks_ahead(scrape, replay, scrape_espn, store, monkeypatch):
    scrape(made_up_season(teams=16, through=day(-2)))
    monkeypatch.setenv("TIPOFF_TODAY", str(day(1)))
    add_days(replay, made_up_season(teams=16, through=DAY), *map(day, range(-2, 5)))
    scrape_espn()
    assert [request.path.split("dates=")[1][:8] for request in replay.asked("scoreboard")] == [
        f"{day(offset):%Y%m%d}" for offset in range(-2, 5)
    ]
    games = store.read(GAMES).set_index("game_id")
    assert games.loc[games["played"], "date"].max().date() == DAY
    assert not games.loc[store.read(LINES)["game_id"], "played"].all()
    replay.requests.clear()
    scrape_espn()
    assert f"{DAY:%Y%m%d}" in replay.requests[0].path
    assert not replay.asked("summary")


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_loses_nothing_and_the_next_run_completes(fault, files, replay, scrape_espn, store, monkeypatch):
    first, second = add_days(replay, files, DAY)["game_id"] + ID_SHIFT
    replay.fail(f"event={second}", fault)
    with monkeypatch.context() as patch:
        patch.setattr(download, "TIMEOUT_SECONDS", 0.5 if fault == "timeout" else 20)
        patch.setattr(download, "ATTEMPTS", 2)
        assert f"event={second}" in scrape_espn(DAY, code=1)
    assert (store.read(GAMES)["played"].sum(), len(store.read(PLAYER_BOXES))) == (2, 16)
    replay.faults.clear()
    scrape_espn(DAY)
    assert len(store.read(PLAYER_BOXES)) == 32
    assert len(replay.asked(f"event={first}")) == 1


@pytest.mark.parametrize(
    "reply", [{"games": []}, {"events": None}, {"events": [{"id": "1"}]}, [], b"<html>Blocked</html>", 403, 404]
)
def test_a_changed_format_or_a_refusal_is_never_an_empty_day(reply, replay, scrape_espn):
    if isinstance(reply, int):
        replay.fail("scoreboard", reply)
    replay.scoreboards[f"{DAY:%Y%m%d}", "50"] = reply
    assert f"scoreboard?dates={DAY:%Y%m%d}" in scrape_espn(DAY, code=1)


def test_a_renamed_statistic_is_an_error_and_is_asked_for_again(files, replay, scrape_espn, store):
    add_days(replay, files, DAY)
    right = dict(replay.summaries)
    replay.summaries = json.loads(json.dumps(right).replace('"points"', '"pts"'))
    replay.summaries = {int(event): reply for event, reply in replay.summaries.items()}
    assert "it has no 'points'" in scrape_espn(DAY, code=1)
    replay.summaries = right
    scrape_espn(DAY)
    assert len(store.read(PLAYER_BOXES)) == 32


@pytest.mark.parametrize("reason", ["same players", "no box score", "do not add up", "not a number", "other teams"])
def test_a_bad_box_is_set_aside_with_its_reason_and_its_score_kept(reason, files, replay, scrape_espn, store):
    bad, good = add_days(replay, files, DAY)["game_id"] + ID_SHIFT
    box = replay.summaries[bad]["boxscore"]
    away, home = (side["statistics"][0] for side in box["players"])
    match reason:
        case "same players":
            home["athletes"] = away["athletes"]
        case "no box score":
            box.clear()
        case "other teams":
            box["players"][0]["team"] = {"id": "999"}
        case _:
            home["athletes"][0]["stats"][home["keys"].index("points")] = "99" if reason == "do not add up" else "lots"
    assert reason in scrape_espn(DAY)
    assert store.read(GAMES)["played"].all()
    assert set(store.read(PLAYER_BOXES)["game_id"]) == set(store.read(TEAM_BOXES)["game_id"]) == {good}
    assert reason in store.read(ORIGINS).set_index("game_id").loc[bad, "espn_box"]


def test_tournament_games_come_from_either_group_with_their_seeds(replay, scrape_espn, store):
    games = made_up_season(through=datetime.date(2026, 3, 15))["schedule"].query("tournament_id == 22")
    replay.scoreboards["20260319", "50"] = scoreboard(games[:20])
    replay.scoreboards["20260319", "100"] = scoreboard(games[10:])
    scrape_espn("2026-03-19")
    stored = store.read(GAMES)
    assert len(stored) == stored["tournament"].sum() == 32
    assert (stored["home_seed"] + stored["away_seed"]).eq(17).all()


def test_options_that_cannot_work_say_why(run, replay, scrape_espn, tmp_path):
    assert "give --dates" in scrape_espn(code=1)
    assert "must run forwards" in scrape_espn("2026-03-02..2026-03-01", code=2)
    assert "is not a day" in scrape_espn("2026-02-30", code=2)
    assert "is for --source espn" in run("scrape", "--mirror", replay.url, "--dates", DAY, code=1).output
    assert "must be a URL" in run("scrape", "--source", "espn", "--mirror", tmp_path, code=1).output
    assert not replay.requests
