"""The ratings table, and the search, sharing and downloads that every page has."""

import csv
import re
from pathlib import Path

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from tests.made_up import made_up_dictionary, publish_into
from tipoff.app.factory import create_app

TEAMS = "/api/v1/mbb/teams"


@pytest.fixture(scope="module")
def client(site):
    return site.test_client()


def test_the_four_factors_and_the_schedules_strength_are_as_worked_by_hand(client):
    teams = client.get(TEAMS).json["teams"]
    best = teams[0]
    assert best["effective_fg"] == round(0.62 * 0.5 + 1.5 * 0.38 * 0.34, 3)
    assert (best["turnover_rate"], best["offensive_rebound_rate"], best["free_throw_rate"]) == (0.17, 0.3, 0.32)
    # It has played the next six teams: two at home, two away and two on neutral floors.
    assert best["strength_of_schedule"] == pytest.approx(sum(team["rating"] for team in teams[1:7]) / 6, abs=0.01)


def test_an_earlier_day_has_its_own_ratings_ranks_and_records(client):
    today, earlier = client.get(TEAMS).json, client.get(f"{TEAMS}?as_of=2026-03-07").json
    first = earlier["teams"][0]
    assert (earlier["as_of"], first["id"], first["rating"]) == ("2026-03-07", 10, today["teams"][0]["rating"])
    assert (first["wins"] + first["losses"], first["effective_fg"]) == (4, None)
    assert [team["week_places"] for team in today["teams"][:11]] == [9, *[0] * 8, -9, 0]


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("/mbb/teams?as_of=2026-03-16", "none for 2026-03-16 yet"),
        ("/mbb/teams?as_of=2024-03-01", "before the 2026 season"),
        ("/wbb/teams?as_of=2026-03-01", "published without earlier days"),
    ],
)
def test_a_day_without_ratings_is_refused_by_the_api_and_noted_on_the_page(client, address, cause):
    assert cause in client.get(f"/api/v1{address}").json["detail"]
    assert cause in client.get(address).text


def test_the_csv_has_the_apis_teams_and_no_formula(home):
    made = made_up_dictionary(count=4)
    teams = [replace(made.teams[0], name="=1+1"), *made.teams[1:]]
    client = create_app(publish_into(home, replace(made, teams=teams))).test_client()
    rows = list(csv.DictReader(client.get(f"{TEAMS}.csv").text.splitlines()))
    assert [float(row["offense"]) for row in rows] == [team["offence"] for team in client.get(TEAMS).json["teams"]]
    assert rows[0]["name"] == "'=1+1"


def test_the_ratings_sort_by_number_and_keep_their_order_on_reload(site, serve, page):
    page.goto(f"{serve(site)}/mbb/teams")
    ranks = page.locator(".ratings tbody td:first-child")
    page.get_by_role("button", name="Defense").click()
    page.get_by_role("button", name="Defense").click()
    expect(ranks.first).to_have_text("80")
    page.reload()
    expect(ranks.first).to_have_text("80")


def test_find_a_team_knows_other_names_and_back_shows_the_menu_of_its_table(home, serve, page):
    made = made_up_dictionary(count=20)
    teams = [replace(made.teams[0], name="UConn"), replace(made.teams[1], mascot="Tar Heels"), *made.teams[2:]]
    page.goto(f"{serve(create_app(publish_into(home, replace(made, teams=teams))))}/mbb/teams")
    ranks = page.locator(".ratings tbody tr:visible td:first-child")
    for typed, found in {"Connecticut": ["1"], "Tar Heels": ["2"], "cedar": ["3", "13"]}.items():
        page.get_by_label("Find a team").fill(typed)
        expect(ranks).to_have_text(found)
    page.get_by_label("Find a team").clear()
    expect(ranks).to_have_count(20)
    page.get_by_label("Conference").select_option("Birch League")
    expect(ranks).to_have_count(2)
    page.go_back()
    expect(ranks).to_have_count(20)
    expect(page.get_by_label("Conference")).to_have_value("")


def test_a_whole_name_filters_to_its_team_alone_and_a_lookalike_to_none(home):
    made = made_up_dictionary(count=4)
    teams = [replace(made.teams[0], name="Duke"), replace(made.teams[1], mascot="Dukes"), *made.teams[2:]]
    client = create_app(publish_into(home, replace(made, teams=teams))).test_client()
    for typed, ids in {"Duke": [1], "duk": [1, 2], "Luke": []}.items():
        assert [team["id"] for team in client.get(f"{TEAMS}?team={typed}").json["teams"]] == ids


def test_a_team_without_player_data_says_why_it_has_no_rotation(site, serve, page):
    page.goto(f"{serve(site)}/nba/teams/1")
    expect(page.get_by_text("no player box scores for this team")).to_be_visible()


def test_the_search_box_opens_a_team(site, serve, page):
    page.goto(f"{serve(site)}/mbb/record")
    page.get_by_role("combobox", name="Search").fill("cedar cr")
    page.get_by_role("option", name="Cedar Creek", exact=True).click()
    expect(page).to_have_url(re.compile("/mbb/teams/13$"))
    assert site.test_client().get("/mbb/search?q=cedar+creek").location == "/mbb/teams/13"


def test_share_copies_the_address_and_any_table_downloads_as_it_is_shown(site, serve, page):
    address = f"{serve(site)}/mbb/teams/1"
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(address)
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_role("button", name="Link copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == address
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV: Results").click()
    rows = list(csv.DictReader(Path(download.value.path()).read_text("utf-8-sig").splitlines()))
    assert (len(rows), rows[-1]["Opponent"], rows[-1]["Expected"]) == (6, "Birch Bay home", "+1.5")


def test_every_page_says_whose_chances_it_shows(home):
    made = replace(made_up_dictionary(count=4), chances_from="mine.csv")
    client = create_app(publish_into(home, made)).test_client()
    assert all("chances in mine.csv" in client.get(f"/mbb/{path}").text for path in ("", "teams", "games", "matchup"))


def test_the_api_pages_examples_use_the_address_that_the_reader_came_by(client, site, serve, page):
    page.goto(f"{(url := serve(site))}/api")
    expect(page.locator("pre", has_text="curl").first).to_contain_text(f"curl {url}/api/v1/")
    assert "curl http://one.test/api/v1/" in client.get("/api", base_url="http://one.test").text
    assert "curl https://two.test:8/api/v1/" in client.get("/api", base_url="https://two.test:8").text
