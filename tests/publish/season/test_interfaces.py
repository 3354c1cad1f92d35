"""The outlook as the command, the API and the pages give it."""

import csv
import io
import json

import pytest
from msgspec.structs import replace

from tests.browser import accessibility_faults, overflows
from tests.made_up import made_up_dictionary, publish_into
from tipoff.app.factory import create_app
from tipoff.formatting import percent

JANUARY = "2025-01-15"


@pytest.fixture
def client(home_on):
    return create_app(home_on(JANUARY)).test_client()


def test_the_command_the_api_and_both_csv_files_agree(run, home_on, client, tmp_path):
    printed = run("--home", home_on(JANUARY), "season", "--json", "--csv", tmp_path / "out.csv").stdout
    teams = client.get("/api/v1/mbb/season").json["teams"]
    assert json.loads(printed)["teams"] == teams and len(teams) == 80
    for text in (client.get("/api/v1/mbb/season.csv").text, (tmp_path / "out.csv").read_text("utf-8")):
        for row, team in zip(csv.DictReader(io.StringIO(text.lstrip("\ufeff"))), teams, strict=True):
            names = ["id", "wins", "losses", "p_conference", "p_automatic", "p_bid"]
            assert [float(row[name]) for name in names] == [team[name] for name in names]
            assert (row["seed"], float(row["p_champion"])) == (str(team["seed"] or ""), team["odds"][5])


def test_the_command_narrows_to_a_team_or_a_conference(run, home_on, january):
    def season(*options, code=0):
        return run("--home", home_on(JANUARY), "season", *options, code=code).output

    team = january.team(20)
    assert "Last four in" in season() and "wins above bubble" in season("--team", team.name)
    printed = season("--conference", team.conference)
    listed = {one.id for one in january.teams if one.name in printed}
    assert listed == {one.id for one in january.teams if one.conference == team.conference}
    assert "is not in the" in season("--team", team.name, "--conference", january.team(21).conference, code=2)


def test_only_what_has_been_won_is_shown_as_certain(run, home_on):
    assert ">99%" in (january := run("--home", home_on(JANUARY), "season").output) and "100%" not in january
    home = home_on("2025-03-15")
    teams = json.loads(run("--home", home, "season", "--json").output)["teams"]
    champion = next(team for team in teams if team["p_automatic"])
    assert ">99%" not in run("--home", home, "season", "--team", champion["name"]).output.splitlines()[3]


def test_a_forecast_without_an_outlook_says_how_to_get_one(run, home):
    client = create_app(publish_into(home, made_up_dictionary())).test_client()
    assert client.get("/api/v1/mbb/season").status_code == 404
    for text in (run("season", code=1).output, client.get("/mbb/season").text, client.get("/api/v1/mbb/season").text):
        assert "tipoff update --league mbb" in text


def test_an_unknown_conference_is_answered_with_the_known_ones(client):
    reply = client.get("/api/v1/mbb/conferences/nowhere")
    assert reply.status_code == 404 and "big-ten" in reply.text


def test_a_teams_name_stays_text(january, home):
    teams = [replace(team, name=f"<i>{team.id}</i>", short_name="<i>") for team in january.teams]
    client = create_app(publish_into(home, replace(january.dictionary, teams=teams))).test_client()
    for path in ("/mbb/season", "/mbb/conferences/acc", "/mbb/"):
        assert "&lt;i&gt;" in (text := client.get(path).text) and "<i>" not in text


def test_a_fan_goes_from_the_front_page_to_a_conference_and_a_team(page, serve, home_on, client, monkeypatch):
    monkeypatch.setenv("TIPOFF_TODAY", JANUARY)
    page.goto(serve(create_app(home_on(JANUARY))))
    page.get_by_role("link", name="Every team’s chances").click()
    page.locator("#conferences").get_by_role("link", name="ACC", exact=True).click()
    last = client.get("/api/v1/mbb/conferences/acc").json["teams"][-1]
    page.locator(".standings tbody tr").last.get_by_role("link").click()
    assert percent(last["p_bid"]) in page.locator(".stats div", has_text="Any bid").inner_text()
    assert page.get_by_role("heading", name="Chance of a bid over the season").is_visible()


@pytest.mark.parametrize(
    ("day", "path", "scheme"),
    [
        (JANUARY, "/mbb/season", "dark"),
        (JANUARY, "/mbb/conferences/acc", "light"),
        (JANUARY, "/mbb/teams/70", "dark"),
        (JANUARY, "/nba/conferences/east", "dark"),
        ("2025-03-21", "/mbb/season", "light"),
    ],
)
def test_pages_are_accessible_and_fit_a_small_phone(page, serve, home_on, day, path, scheme):
    page.set_viewport_size({"width": 320, "height": 640})
    page.emulate_media(color_scheme=scheme)
    assert page.goto(serve(create_app(home_on(day, path[1:4]))) + path).ok
    assert not overflows(page) and not accessibility_faults(page)
