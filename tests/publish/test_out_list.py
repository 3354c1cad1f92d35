"""The host's list of who is out, from `tipoff out` to everything that shows a forecast."""

import csv
import datetime
import json
import shutil

import pytest

import tipoff
from tests.browser import PHONE, accessibility_faults, overflows
from tests.made_up_releases import write_releases
from tipoff.app.factory import create_app
from tipoff.sheets import write_sheet

DAY = datetime.date(2026, 1, 20)


@pytest.fixture(autouse=True)
def in_january(home, monkeypatch):
    monkeypatch.setenv("TIPOFF_TODAY", str(DAY))


@pytest.fixture(scope="module")
def homes(tmp_path_factory, run):
    """A home in mid-season, and a copy in which the best team's top five are listed out."""
    folder = tmp_path_factory.mktemp("out")
    plain, listed = folder / "plain", folder / "listed"
    mirror = write_releases(folder / "mirror", seasons=[2025, 2026], teams=80, through=DAY)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TIPOFF_TODAY", str(DAY))
        run("--home", plain, "scrape", "--mirror", mirror, "--seasons", "2025-2026")
        run("--home", plain, "publish")
        shutil.copytree(plain, listed)
        best = min(tipoff.load("mbb", plain).teams, key=lambda team: team.rank)
        run("--home", listed, "out", *(player.id for player in best.rotation[:5]))
    return plain, listed, best, [player.id for player in best.rotation[:5]]


def marks(name, players):
    return "&".join(f"{name}={player}" for player in players)


def own_row(reply, team):
    return next(row for row in reply.json["teams"] if row["id"] == team.id)


def test_ratings_games_and_the_season_outlook_take_in_the_list_at_once(homes):
    *folders, best, five = homes
    before, after = (create_app(folder).test_client() for folder in folders)
    game = before.get(f"/api/v1/mbb/teams/{best.id}").json["schedule"][0]
    query = f"a={game['home']['id']}&b={game['away']['id']}&date={game['date']}&{marks('without', five)}"
    margin = before.get(f"/api/v1/mbb/matchup?{query}").json["margin"]
    assert abs(margin - game["margin"]) > 9
    assert after.get(f"/api/v1/mbb/teams/{best.id}").json["schedule"][0]["margin"] == pytest.approx(margin, abs=0.02)
    assert own_row(after.get("/api/v1/mbb/teams"), best)["rank"] > 5
    wins = [own_row(client.get("/api/v1/mbb/season"), best)["wins"] for client in (before, after)]
    assert wins[1] < wins[0] - 1
    for path in ("players", f"teams/{best.id}", f"games/{game['id']}", f"players/{five[0]}", "bracket"):
        assert "listed out" in after.get(f"/mbb/{path}").text.lower(), path


def test_the_next_update_keeps_the_list_and_clearing_it_restores_the_forecast(homes, home, run):
    plain, listed, *_ = homes
    shutil.copytree(listed, home)
    run("publish")
    assert tipoff.load().dictionary == tipoff.load("mbb", listed).dictionary
    run("out", "--clear")
    assert tipoff.load().dictionary == tipoff.load("mbb", plain).dictionary


def test_the_kaggle_file_uses_the_list(homes, run, tmp_path):
    plain, listed, best, five = homes
    forecast = tipoff.load("mbb", plain)
    write_sheet(tmp_path / "MTeams.csv", ["TeamID", "TeamName"], [(1000 + one.id, one.name) for one in forecast.teams])
    a, b = sorted([best.id, best.id % 80 + 1])
    write_sheet(tmp_path / "SampleSubmissionStage2.csv", ["ID", "Pred"], [(f"2026_{1000 + a}_{1000 + b}", 0.5)])
    run("--home", listed, "kaggle", tmp_path, "--out", tmp_path / "entry.csv")
    [row] = csv.DictReader((tmp_path / "entry.csv").read_text().splitlines())
    assert float(row["Pred"]) == pytest.approx(forecast.matchup(a, b, without=five).p_a, abs=0.001)


def test_the_bracket_and_the_pool_use_the_list_unless_a_visitor_marks_the_players_in(homes, run):
    _, listed, best, five = homes
    client = create_app(listed).test_client()
    out, back = (own_row(client.get(f"/api/v1/mbb/bracket?{query}"), best) for query in ("", marks("playing", five)))
    assert out["odds"][-1] < back["odds"][-1] / 10
    playing = [word for player in five for word in ("--playing", player)]
    for options, wins_it in (([], False), (playing, True)):
        advice = json.loads(run("--home", listed, "pool", "--size", 2, "--json", *options).stdout)
        assert (best.id in advice["brackets"][0]["rounds"][-3]) == wins_it


def test_a_visitor_on_a_phone_marks_a_listed_player_in_on_the_bracket(homes, page, serve):
    _, listed, best, five = homes
    page.set_viewport_size(PHONE)
    page.goto(f"{serve(create_app(listed))}/mbb/bracket")
    page.locator("#adjusted").click()
    page.get_by_label(f"Will play: {best.rotation[0].name}").check()
    page.locator("#adjusted").get_by_text(f"with {best.rotation[0].name}").wait_for()
    assert page.url.endswith(f"playing={five[0]}")
    assert not accessibility_faults(page) and not overflows(page)


def test_a_players_page_gives_the_next_game_with_and_without_them(homes):
    plain, _, best, five = homes
    client = create_app(plain).test_client()
    game = client.get(f"/api/v1/mbb/teams/{best.id}").json["schedule"][0]
    opponent = game["home"]["id"] + game["away"]["id"] - best.id
    day = datetime.date.fromisoformat(game["date"])
    short = tipoff.load("mbb", plain).matchup(best, opponent, without=five[0], date=day)
    text = client.get(f"/mbb/players/{five[0]}").text
    assert f"{short.favorite.short_name} by {abs(short.margin):.1f}" in text
    assert client.get(link := f"/mbb/games/{game['id']}?without={five[0]}").status_code == 200 and link in text
