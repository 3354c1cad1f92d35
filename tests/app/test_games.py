"""The slate, each game's page and `tipoff games`."""

import csv
import datetime
import json

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from tests.app.made_up_site import AS_OF, filled
from tests.browser import accessibility_faults, overflows
from tests.made_up import made_up_dictionary, publish_into
from tipoff.app.factory import create_app
from tipoff.forecast.format import Game
from tipoff.forecast.record import Graded
from tipoff.forecast.slate import watchability

TODAY = datetime.date(2026, 3, 16)
TIP = datetime.datetime(2026, 3, 17, 1, 30, tzinfo=datetime.UTC)


@pytest.fixture
def dictionary(monkeypatch):
    monkeypatch.setenv("TIPOFF_TODAY", str(TODAY))
    made = filled(made_up_dictionary())
    games = [
        replace(made.games[0], tip=TIP, tv="OWL+"),
        replace(made.games[1], tip=TIP - datetime.timedelta(hours=8)),
        Game(id=3, date=TODAY, home_id=79, away_id=80, neutral=False),
    ]
    for n in range(1, 12):
        games.append(Game(id=10 + n, date=TODAY + datetime.timedelta(n), home_id=n + 2, away_id=1, neutral=False))
    november = Graded(
        id=7, date=datetime.date(2025, 11, 4), home_id=1, away_id=3, neutral=False, home_score=60, away_score=64,
        margin=6.5, total=140, p_home=0.71,
    )  # fmt: skip
    return replace(made, games=games, record=replace(made.record, recent=[*made.record.recent, november]))


@pytest.fixture
def app(home, dictionary):
    return create_app(publish_into(home, dictionary))


@pytest.fixture
def client(app):
    return app.test_client()


def test_the_slate_opens_on_today_with_the_best_game_first(client):
    text = client.get("/mbb/games").text
    assert "<h1>Today, March 16</h1>" in text
    assert text.index("/mbb/games/1") < text.index("/mbb/games/3")
    assert "/mbb/games/11" not in text


def test_a_toss_up_of_the_two_best_is_worth_watching_and_a_mismatch_is_not(dictionary):
    first, second, middle = (dictionary.teams[at] for at in (0, 1, 40))
    assert [watchability(first, second, 0.5, 80), watchability(first, middle, 0.9, 80)] == [99, 30]


def test_an_early_day_shows_its_result_with_the_chance_that_was_graded(client):
    text = client.get("/mbb/games?date=2025-11-04").text
    assert all(words in text for words in ("Upset", "T01&nbsp;−6.5", "71%"))


def test_the_slate_narrows_by_team_and_by_conference(client):
    def ids(query):
        return sorted(game["id"] for game in client.get(f"/api/v1/mbb/games?{query}").json["upcoming"])

    assert ids(f"date={TODAY}&team=cedar+b") == [2]
    assert ids(f"date={TODAY}&conference=juniper+league") == [3]
    assert ids("team=1") == [1, *range(11, 17)]


def test_a_game_weeks_away_has_a_preview_and_a_place_on_its_teams_page(client):
    margin = client.get("/api/v1/mbb/matchup?a=13&b=1&site=a").json["margin"]
    assert client.get("/api/v1/mbb/games/21").json["preview"]["margin"] == pytest.approx(margin)
    assert 'og:title" content="Alder Bay at Cedar Creek, Mar 27"' in client.get("/mbb/games/21").text
    assert 'href="/mbb/games/21"' in client.get("/mbb/teams/1").text


def test_a_previews_line_is_the_stored_one_for_each_side(client):
    text = client.get("/mbb/games/1").text
    assert ("Alder Bay −2.5" in text, "Birch Bay +2.5" in text) == (True, True)


def test_a_shared_preview_becomes_the_result_beside_the_forecast(home, dictionary):
    played = Graded(
        id=1, date=TODAY, home_id=1, away_id=2, neutral=False, home_score=81, away_score=70, margin=4, p_home=0.64
    )
    after = replace(dictionary, games=dictionary.games[1:], record=replace(dictionary.record, recent=[played]))
    client = create_app(publish_into(home, replace(after, as_of=TODAY))).test_client()
    for link in ("/mbb/games/1", f"/mbb/matchup?a=Birch+Bay&b=1&date={TODAY}&spread=2.5&without=100"):
        reply = client.get(link, follow_redirects=True)
        assert (reply.status_code, reply.request.path) == (200, "/mbb/games/1")
        assert "Alder Bay 81, Birch Bay 70" in reply.text
        assert "gave Alder Bay a 64% chance" in reply.text
    rest_of_the_day = client.get("/mbb/games").text
    assert all(f'href="/mbb/games/{game}"' in rest_of_the_day for game in (1, 2, 3))
    assert "called off" in client.get("/mbb/games/999").text


def test_a_link_to_a_game_that_was_called_off_opens_as_a_plain_matchup(client):
    reply = client.get("/mbb/matchup?a=1&b=2&date=2026-03-01")
    assert (reply.status_code, "no game on March 1, 2026" in reply.text) == (200, True)


def test_a_finished_season_is_never_shown_as_upcoming(client, monkeypatch, run):
    assert "Up next: today" in client.get("/").text
    monkeypatch.setenv("TIPOFF_TODAY", "2027-01-02")
    for text in (client.get("/").text, client.get("/mbb/games").text, run("games").output):
        assert "The 2025–26 season is over" in text
        assert "Up next" not in text
        assert "OWL+" not in text
    assert client.get("/api/v1/mbb/overview").json["games"] == client.get("/api/v1/mbb/games").json["upcoming"] == []
    assert "Still to play" not in client.get("/mbb/teams/1").text


def test_the_command_the_api_and_both_csv_files_list_the_same_games(client, run, tmp_path):
    listed = client.get(f"/api/v1/mbb/games?date={TODAY}").json
    assert json.loads(run("games", "--json").stdout) == listed
    run("games", "--csv", tmp_path / "day.csv")
    text = client.get(f"/api/v1/mbb/games.csv?date={TODAY}").text
    assert (tmp_path / "day.csv").read_text("utf-8") == text
    assert [int(row["id"]) for row in csv.DictReader(text.splitlines())] == [game["id"] for game in listed["upcoming"]]
    assert client.get("/api/v1/mbb/games.csv?date=2026-07-04").text == text.splitlines(True)[0]
    assert "Birch Bay at Alder Bay" in run("games").output
    assert run("games", "--team", "Alder Bay").output.count("Alder Bay") == 13
    assert "Alder League" in run("games", "--conference", "Nowhere", code=1).output


def test_tip_times_are_the_readers_and_the_slate_sorts_and_keeps_its_filter_from_day_to_day(app, serve, chromium):
    with chromium.new_context(timezone_id="America/Los_Angeles") as context:
        page = context.new_page()
        page.goto(f"{serve(app)}/mbb/games")
        page.get_by_role("button", name="Time").click()
        expect(page.locator("td.when time")).to_have_text(["10:30 AM", "6:30 PM"])
        expect(page.locator("th.when")).to_have_attribute("data-zone", "PDT")
        page.get_by_label("Find a team").fill("cedar bay")
        expect(page.locator("tbody tr:visible")).to_have_count(1)
        page.get_by_role("link", name=f"Sun Mar {AS_OF.day}").click()
        expect(page.get_by_label("Find a team")).to_have_value("cedar bay")
        expect(page.locator("#no-team")).to_be_visible()


def test_a_tip_time_names_its_day_where_that_is_not_the_listed_one(app, serve, chromium):
    with chromium.new_context(timezone_id="UTC") as context:
        page = context.new_page()
        page.goto(f"{serve(app)}/mbb/teams/1")
        expect(page.locator("time[data-local]")).to_have_text("Tue 1:30 AM UTC")


def test_on_the_narrowest_phone_games_fit_and_results_say_who_was_at_home(app, serve, page):
    url = serve(app)
    page.set_viewport_size({"width": 320, "height": 640})
    for path in ("games", "games?date=2025-11-04"):
        page.goto(f"{url}/mbb/{path}")
        assert (path, overflows(page), accessibility_faults(page)) == (path, False, [])
    expect(page.locator(".pair .at")).to_have_text("at")
    page.goto(f"{url}/mbb/teams/1")
    expect(page.get_by_role("group", name="Results").get_by_text("away").first).to_be_visible()
