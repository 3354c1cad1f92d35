import re

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from tests.browser import accessibility_faults, overflows
from tests.made_up import made_up_dictionary, publish_into
from tipoff.app.factory import create_app
from tipoff.charts import distribution_chart


@pytest.fixture
def visit(site, serve, page):
    url = serve(site)
    return lambda address: page.goto(url + address)


def price(page, **boxes):
    for name, text in boxes.items():
        page.locator(f"#{name}").fill(text)
    with page.expect_response(re.compile("matchup")):
        page.get_by_role("button", name="Price it").click()


def test_a_pasted_line_is_priced_as_it_reads_and_shown_as_it_was_understood(visit, page):
    visit("/mbb/matchup?a=1&b=40")
    price(page, spread="−12.6", total="141½", moneyline_b="+1,200")
    expect(page.locator(".bets tbody th")).to_have_text(
        ["Alder Bay −12.6", "Juniper Falls +12.6", "Over 141.5", "Under 141.5", "Juniper Falls to win"]
    )
    expect(page.locator(".bets tbody tr").last).to_contain_text("+1200")
    price(page, spread="-3½")
    expect(page).to_have_url(re.compile("spread=-3"))
    page.reload()
    expect(page.locator(".bets tbody th").first).to_have_text("Alder Bay −3.5")


def test_a_flipped_sign_gets_a_question_and_no_figures(visit, page):
    page.set_viewport_size({"width": 320, "height": 700})
    visit("/mbb/matchup?a=1&b=40&spread=20&without=100&playing=103")
    expect(page.locator(".question")).to_contain_text("Is the sign flipped?")
    expect(page.locator(".bets tbody")).not_to_contain_text("%")
    assert not overflows(page) and not accessibility_faults(page)


def test_a_line_on_a_neutral_floor_leads_to_the_teams_real_game(visit, page):
    visit("/mbb/matchup?a=1&b=2&spread=-4")
    expect(page.locator(".question")).to_contain_text("These teams play at Alder Bay on March 16")
    page.get_by_role("link", name="Price their Mar 16 game").click()
    expect(page.locator(".kicker")).to_contain_text("At Alder Bay")
    expect(page.locator(".bets tbody")).to_contain_text("%")


def test_the_forecast_button_keeps_the_players_who_are_marked(visit, page):
    visit("/mbb/matchup?a=1&b=40&without=4000")
    page.locator("#p100").check()
    expect(page.locator(".kicker")).to_contain_text("Alder Bay Player A")
    with page.expect_response(re.compile("matchup.*without=100.*without=4000")):
        page.get_by_role("button", name="Forecast", exact=True).click()
    page.get_by_label("Second team").fill("Cedar Bay")
    page.get_by_role("button", name="Forecast", exact=True).click()
    expect(page.locator("h1")).to_contain_text("Cedar Bay")
    expect(page.locator(".kicker")).to_have_text("On a neutral floor · without Alder Bay Player A")
    expect(page.locator("#left-out")).to_have_count(0)


def test_after_a_failed_redraw_the_controls_match_the_numbers_again(visit, page):
    visit("/mbb/matchup?a=1&b=40&without=101&spread=-20")
    page.route("**/matchup?*", lambda route: route.abort())
    for control in (page.locator("#p100"), page.locator("#p101"), page.get_by_role("radio", name="Second")):
        was = control.is_checked()
        control.click()
        expect(control).to_be_checked(checked=was)
        expect(page.get_by_role("alert")).to_have_text("The server did not answer.")
    expect(page.get_by_role("radio", name="Neutral")).to_be_checked()
    page.unroute("**/matchup?*")
    price(page, spread="soon")
    expect(page.get_by_role("alert")).to_contain_text("'soon' is not a number of points")
    expect(page.locator(".bets")).to_have_count(0)


def test_players_ticked_quickly_on_a_slow_network_all_count(visit, page):
    visit("/mbb/matchup?a=1&b=40")
    held = []
    page.route("**/matchup?*", lambda route: held.append(route))
    with page.expect_request(re.compile("without=101")):
        page.locator("#p100").check()
        page.locator("#p101").check()
    expect(page.locator("#forecast")).to_have_attribute("aria-busy", "true")
    page.locator("#total").fill("14")
    page.locator("#p102").hover()
    page.mouse.down()  # the replies arrive under the finger, the later one first
    for route in reversed(held):
        route.continue_()
    expect(page.locator(".kicker")).to_contain_text("Player B")
    page.unroute("**/matchup?*")
    page.mouse.up()
    expect(page).to_have_url(re.compile("without=100&without=101&without=102"))
    expect(page.locator("#total")).to_have_value("14")


def test_arrow_keys_go_through_the_floors_and_back_restores_the_controls(visit, page):
    visit("/mbb/matchup?a=1&b=40&site=a")
    page.get_by_role("radio", name="First").focus()
    for floor in ("On a neutral floor", "At Juniper Falls"):
        page.keyboard.press("ArrowRight")
        expect(page.locator(".kicker")).to_have_text(floor)
    page.get_by_label("Second team").fill("Cedar Bay")
    page.get_by_role("button", name="Forecast", exact=True).click()
    expect(page.locator("h1")).to_contain_text("Cedar Bay")
    page.go_back()
    expect(page.locator(".kicker")).to_have_text("At Juniper Falls")
    expect(page.get_by_label("Second team")).to_have_value("Juniper Falls")
    expect(page.get_by_role("radio", name="Second")).to_be_checked()


def test_a_doubtful_player_can_be_marked_in_or_out_but_not_both(site, visit, page):
    usual, back = (site.test_client().get(f"/api/v1/mbb/matchup?a=1&b=40{mark}").json for mark in ("", "&playing=103"))
    assert back["margin"] > usual["margin"] and [player["id"] for player in back["playing"]] == [103]
    visit("/mbb/matchup?a=1&b=40&without=103")
    page.locator("#in103").check()
    expect(page.locator("h1")).to_contain_text(f"by {back['margin']:.1f}")
    expect(page.locator("#p103")).not_to_be_checked()
    expect(page.locator(".effect")).to_contain_text("With Alder Bay Player D")


def test_a_link_with_a_player_who_has_left_the_rotation_opens_with_a_note(visit, page):
    assert visit("/mbb/matchup?a=1&b=40&without=100&without=199").status == 200
    expect(page.locator("#left-out")).to_contain_text("no longer in the rotation")
    expect(page.locator("#p100")).to_be_checked()
    assert page.request.get(page.get_by_role("link", name="This page as JSON").evaluate("link => link.href")).ok


def test_in_a_mismatch_each_margin_on_the_chart_names_its_own_team(visit, page):
    visit("/mbb/matchup?a=1&b=80")
    chart = page.get_by_role("img", name="How likely each margin is")
    assert set(chart.locator(".axis-title").all_text_contents()) == {"T01"}
    visit("/mbb/matchup?a=1&b=2")
    assert chart.locator(".axis-title").all_text_contents()[:: chart.locator(".axis-title").count() - 1] == [
        "T02",
        "T01",
    ]


def test_names_stay_text_in_the_margin_chart():
    chances = dict.fromkeys(range(-30, 31), 0.01)
    assert "<b>" not in distribution_chart("<b>", 3, chances, ("<b>", "<b>"), ("<b>", "<b>")).__html__()


def test_a_league_with_no_player_data_says_so(visit, page):
    assert visit("/nba/matchup?a=1&b=2&without=LeBron James").status == 200
    expect(page.locator("main")).to_contain_text("no player box scores")
    expect(page.locator("main")).not_to_contain_text("not in the rotation")


def test_the_postseason_is_its_own_part_of_the_margin(home, serve, page):
    dictionary = made_up_dictionary("nba", count=4)
    games = [replace(dictionary.games[0], margin_shift=1.5, postseason_shift=1.5)]
    page.goto(
        f"{serve(create_app(publish_into(home, replace(dictionary, games=games))))}/nba/matchup?a=2&b=1&date=2026-03-16"
    )
    parts = page.get_by_role("img", name="The margin in parts")
    expect(parts).to_contain_text(re.compile(r"Postseason\s*T01 1.5"))
    expect(parts).not_to_contain_text("Rest and travel")


def test_a_shared_matchup_has_its_own_title_and_description(visit, page):
    visit("/mbb/matchup?a=1&b=40&site=b&without=100")
    expect(page).to_have_title(re.compile("Alder Bay vs. Juniper Falls"))
    description = page.locator("meta[property='og:description']").get_attribute("content")
    assert re.match(
        r"Alder Bay by [\d.]+ at Juniper Falls, with a \d+% chance to win, without Alder Bay Player A", description
    )
    expect(page.get_by_role("button", name="Share")).to_be_visible()
