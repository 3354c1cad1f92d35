import datetime
import html
import re

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from tests.app.made_up_site import filled
from tests.browser import DESKTOP, PHONE, accessibility_faults, overflows
from tests.made_up import made_up_dictionary, publish_into
from tipoff.app.factory import create_app
from tipoff.app.record import level_between_seasons
from tipoff.app.templating import SECTIONS

OWN_PAGES = [
    "/", "/mbb/matchup?a=1&b=2&without=100&spread=-3&total=140&moneyline_a=-150", "/mbb/matchup?a=Alder&b=2",
    "/mbb/record", "/api", "/nowhere",
]  # fmt: skip
OTHER_PAGES = [
    "/wbb/bracket?fill=random", "/mbb/pool?size=20&entries=2", "/nba/", "/nba/live", "/soccer",
    "/mbb/pool/standings?entries=name,team,round%0AAl,1,6%0ABo,2,6",
]  # fmt: skip
EVERY_SECTION = [f"/{league}/{path}" for league, paths in SECTIONS.items() for path in ["", *paths] if path != "season"]


@pytest.mark.parametrize("address", [*EVERY_SECTION, "/", "/soccer", "/api", "/nba/teams/1", "/wbb/matchup?b=1"])
def test_every_page_has_a_json_twin_and_a_strict_policy(site, address):
    client = site.test_client()
    reply = client.get(address)
    assert reply.status_code == 200
    assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
    assert "unsafe" not in reply.headers["Content-Security-Policy"]
    twin = client.get(html.unescape(re.search(r'href="([^"]*)" type="application/json"', reply.text)[1]))
    assert (twin.status_code, twin.mimetype) == (200, "application/json")
    assert address == "/api" or "Data through" in reply.text


def test_the_api_page_shows_each_routes_description_and_example(site):
    text = site.test_client().get("/api").text
    assert "<code>parts</code> sum to the margin" in text
    assert 'href="/api/v1/mbb/matchup?a=Duke&amp;b=UNC' in text


def test_the_first_day_of_a_season_has_pages_that_explain_what_is_missing(home, monkeypatch):
    monkeypatch.setenv("TIPOFF_TODAY", "2026-03-16")
    dictionary = made_up_dictionary(count=4)
    teams = [replace(team, results=[], rotation=[], stats={}, wins=0, losses=0) for team in dictionary.teams]
    client = create_app(publish_into(home, replace(dictionary, teams=teams, games=[]))).test_client()
    for path, words in {
        "": "The team to beat: Alder Bay",
        "matchup": "Alder Bay by",
        "teams": "0–0",
        "teams/1": "No games yet this season",
        "games": "No games are scheduled",
        "record": "Nothing graded yet",
    }.items():
        assert words in client.get(f"/mbb/{path}").text


def test_names_stay_text_on_every_page(home):
    markup = '"><b id=loose>'
    dictionary = filled(made_up_dictionary())
    teams = [
        replace(
            team, name=f"{team.name}{markup}", short_name=markup, mascot=markup, abbreviation='"><b ', color=markup,
            conference=markup, rotation=[replace(player, name=markup) for player in team.rotation],
            results=[replace(result, opponent=markup, opponent_id=999) for result in team.results],
        )
        for team in dictionary.teams
    ]  # fmt: skip
    client = create_app(publish_into(home, replace(dictionary, teams=teams))).test_client()
    tables = [f"/mbb/{path}" for path in ("teams", "teams?view=factors", "teams/1", "games", "games/1", "games/8")]
    tables += ["/mbb/games?date=2026-03-16", "/mbb/search?q=a", f"/mbb/search?q={markup}", f"/mbb/teams?team={markup}"]
    for address in [*OWN_PAGES, *tables, "/mbb/colours.css", f"/mbb/matchup?a={markup}", f"/mbb/teams/{markup}"]:
        reply = client.get(address)
        assert reply.status_code < 500
        assert "<b " not in reply.text, address


@pytest.mark.parametrize(
    ("size", "scheme"), [(DESKTOP, "light"), (PHONE | {"width": 320}, "dark")], ids=["desktop", "dark phone"]
)
def test_pages_fit_the_screen_and_have_no_serious_accessibility_fault(site, serve, page, size, scheme):
    url = serve(site)
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    for address in [*OWN_PAGES, *OTHER_PAGES]:
        page.goto(url + address)
        assert (address, overflows(page), accessibility_faults(page)) == (address, False, [])


def test_a_team_can_be_picked_with_the_keyboard_from_the_front_page(site, serve, page):
    page.goto(serve(site))
    picker = page.get_by_role("combobox", name="Second team")
    picker.fill("cedar cr")
    expect(page.get_by_role("option")).to_have_text([re.compile("Cedar Creek")])
    picker.press("ArrowDown")
    picker.press("Enter")
    expect(picker).to_have_value("Cedar Creek")
    picker.press("Enter")
    expect(page.locator("h1")).to_have_text(re.compile(r"Alder Bay by [\d.]+ over Cedar Creek"))


def test_marking_a_player_out_and_changing_the_floor_move_the_forecast_and_the_address(site, serve, page):
    url = serve(site)
    margin = site.test_client().get("/api/v1/mbb/matchup?a=1&b=40").json["margin"]
    page.goto(f"{url}/mbb/matchup?a=1&b=40")
    page.get_by_label("Alder Bay Player A").check()
    expect(page.locator("h1")).to_contain_text(f"by {margin - 3:.1f}")
    expect(page.get_by_label("Alder Bay Player A")).to_be_focused()
    page.get_by_role("radio", name="Second").check()
    expect(page.locator("h1")).to_contain_text(f"by {margin - 6:.1f}")
    page.reload()
    expect(page.locator("h1")).to_contain_text(f"by {margin - 6:.1f}")
    expect(page.get_by_label("Alder Bay Player A")).to_be_checked()


def test_on_a_phone_a_ticked_player_stays_under_the_finger_and_the_effect_covers_no_heading(site, serve, page):
    page.set_viewport_size(PHONE)
    page.goto(f"{serve(site)}/mbb/matchup?a=1&b=40")
    box = page.get_by_label("Alder Bay Player B")
    box.evaluate("box => box.scrollIntoView({ block: 'center', behavior: 'instant' })")
    before = box.bounding_box()["y"]
    box.check()
    expect(page.locator(".effect")).to_be_in_viewport()
    assert box.bounding_box()["y"] == pytest.approx(before, abs=1)
    effect = page.locator(".effect").bounding_box()
    assert effect["y"] + effect["height"] <= page.locator(".rotations h3").first.bounding_box()["y"]


def test_page_bracket_and_command_list_the_same_missing_players_the_most_valuable_first(home, run):
    dictionary = filled(made_up_dictionary())
    missing = {100: 1.5, 101: 0.1, 102: 2.5, 200: 4.0}  # worth, by id
    teams = [
        replace(
            team, rotation=[replace(p, missed=int(p.id in missing), worth=missing.get(p.id, 1)) for p in team.rotation]
        )
        for team in dictionary.teams
    ]
    client = create_app(publish_into(home, replace(dictionary, teams=teams))).test_client()
    unmarked = ["Birch Bay Player A", "Alder Bay Player A"]
    for text, expected in (
        (client.get("/mbb/matchup?a=1&b=2&without=102").text, unmarked),
        (run("predict", 1, 2, "--without", 102).output, unmarked),
        (client.get("/mbb/bracket").text, ["Birch Bay Player A", "Alder Bay Player C", "Alder Bay Player A"]),
    ):
        listed = re.findall(r"(\w+ Bay Player \w).*?missed the last game, 100% to play", text)
        assert listed == expected


def test_the_record_names_each_rival_once_until_the_split_is_opened(site, serve, page):
    page.goto(f"{serve(site)}/mbb/record")
    rows = page.locator("#backtest tr:visible", has_text="Owl Index")
    expect(rows).to_have_count(1)
    page.locator("#backtest").get_by_text("Postseason apart").click()
    expect(rows).to_have_count(2)


def test_a_bankroll_is_drawn_level_through_the_summer():
    march, april, eve, november = (datetime.date(2025, *day) for day in [(3, 1), (4, 1), (11, 2), (11, 3)])
    drawn = level_between_seasons([(march, 100), (april, 90), (november, 120)])
    assert drawn == [(march, 100), (april, 90), (eve, 90), (november, 120)]


def test_a_line_is_priced_and_a_bad_one_is_explained(site, serve, page):
    page.goto(f"{serve(site)}/mbb/matchup?a=1&b=2")
    page.get_by_label("T01 spread").fill("-3")
    page.get_by_label("T01 to win").fill("soon")
    page.get_by_role("button", name="Price it").click()
    expect(page.get_by_role("alert")).to_contain_text("soon")
    page.get_by_label("T01 to win").clear()
    page.get_by_role("button", name="Price it").click()
    expect(page.locator(".bets tbody th")).to_have_text(["Alder Bay −3.0", "Birch Bay +3.0"])
    expect(page.get_by_role("alert")).to_have_count(0)


def test_an_unknown_name_offers_links_to_the_teams_it_may_mean(site, serve, page):
    page.goto(f"{serve(site)}/mbb/matchup?a=Alder&b=2&site=b")
    page.get_by_role("link", name="Alder Bay").click()
    expect(page.locator(".kicker")).to_have_text("At Birch Bay")
