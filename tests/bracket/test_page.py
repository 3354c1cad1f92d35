"""The bracket page in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import PHONE, accessibility_faults, overflows
from tipoff.forecast.field import Outcome

PICKED = ".round:not(.round-0) .line.picked"


def picks(page):
    return page.locator(".line.picked").evaluate_all("lines => lines.map((line) => [line.id, line.dataset.team])")


def fill(page, method):
    page.click("#fill summary")
    page.click(f"#fill [value={method}]")
    expect(page.locator(PICKED)).to_have_count(63)


def sheets(page, paper):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper, landscape=True)))


@pytest.mark.parametrize(("size", "source"), [(68, "projected"), (76, "projected"), (76, "imported")])
def test_a_bracket_is_filled_shared_reloaded_and_printed(page, serve, app_with, size, source):
    address = serve(app_with(size, source=source))
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{address}/mbb/bracket")
    for line in ("g0-0b", "g1-0b", "g2-0a"):
        page.click(f"#{line}")
    expect(page.locator(".line.picked")).to_have_count(3)
    own = picks(page)
    fill(page, "random")
    filled = picks(page)
    assert len(filled) == size - 1
    assert all(pick in filled for pick in own)

    page.click("#share")
    expect(page.locator("#toast")).to_contain_text("Link copied")
    link = page.evaluate("navigator.clipboard.readText()")
    assert link == page.url
    assert len(link) < 150
    page.reload()
    assert picks(page) == filled
    assert [sheets(page, paper) for paper in ("Letter", "A4")] == [1, 1]

    page.goto(f"{address}/mbb/bracket")
    assert picks(page) == []
    page.click("#resume")
    expect(page).to_have_url(link)


def test_the_keyboard_picks_and_undo_and_reset_step_back(page, serve, app_with):
    page.goto(f"{serve(app_with(64))}/mbb/bracket?fill=favourites")
    page.focus("#g1-0a")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(PICKED)).to_have_count(58)
    expect(page.locator("#g1-0b")).to_be_focused()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#g2-0a")).to_be_focused()
    expect(page.locator("#g2-0a")).to_have_attribute("data-team", "64")
    page.click("#reset")
    expect(page.locator(PICKED)).to_have_count(0)
    page.click("#undo")
    expect(page.locator(PICKED)).to_have_count(58)
    page.keyboard.press("Control+z")
    expect(page.locator(PICKED)).to_have_count(63)
    expect(page.locator("#undo")).to_be_disabled()


def test_a_team_shows_its_path_and_the_odds_follow_picks_and_players_out(page, serve, app_with):
    address = serve(app_with(64))
    page.goto(f"{address}/mbb/bracket")

    def title_odds(query=""):
        return page.request.get(f"{address}/api/v1/mbb/bracket?{query}").json()["teams"][0]["odds"][-1]

    page.focus("#g1-0a")
    expect(page.locator(".cell.lit")).to_have_count(6)
    expect(page.locator("#champion .odds-tag")).to_contain_text(f"{title_odds():.0%}")
    page.click("#path [value='1:4']")
    expect(page.locator(PICKED)).to_have_count(4)
    expect(page.locator("#champion .odds-tag")).to_contain_text(f"{title_odds('pick=1:4'):.0%}")

    page.click("th:has-text('Seed') button")
    page.click("th:has-text('Seed') button")
    page.click(".settings summary")
    page.select_option("#roster", "Alder Bay")
    expect(page.locator("#player")).to_have_value("")
    page.select_option("#player", "100")
    expect(page.locator("#adjusted")).to_contain_text("without")
    cell = page.locator("#odds_rows tr:has(a[href$='/1']) td:last-child")
    expect(cell).to_have_text(f"{title_odds('pick=1:4&without=100'):.0%}")
    expect(page.locator("#odds_rows td").first).to_have_text("16")
    page.fill("#scoring", "1-2")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("6 rounds")
    page.click("#g1-0m")
    expect(page).to_have_url(f"{address}/mbb/matchup?a=1&b=64&without=100")


def test_a_phone_shows_one_round_at_a_time(page, serve, app_with):
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    page.goto(f"{serve(app_with(76))}/mbb/bracket")
    expect(page.locator(".duel:visible")).to_have_count(32)
    page.click("#g1-1b")
    expect(page.locator("#tab-1")).to_contain_text("1/32")
    page.click("#tab-2")
    page.reload()
    expect(page.locator(".duel:visible")).to_have_count(16)
    page.click("#g2-0b")
    expect(page.locator("#tab-2")).to_contain_text("1/16")
    assert not overflows(page)
    assert accessibility_faults(page) == []


def test_results_show_on_an_earlier_link_and_another_fields_link_shows_no_picks(page, serve, app_with):
    code = app_with(64).test_client().get("/api/v1/mbb/bracket?fill=favourites").json["picks"]
    app = app_with(64, results=[Outcome(64, 1, 74, 54), Outcome(2, 63, 90, 60)])
    page.goto(f"{serve(app)}/mbb/bracket?picks={code}")
    expect(page.locator("#score")).to_contain_text("1 right, 1 wrong")
    expect(page.locator("#g2-0 .busted")).to_contain_text("Alder Bay")
    expect(page.locator("#champion")).to_contain_text("Already out")
    page.focus("#g1-2a")
    assert accessibility_faults(page) == []

    page.goto(f"{serve(app_with(76))}/mbb/bracket?picks={code}")
    expect(page.get_by_role("alert")).to_contain_text("made for another field")
    assert picks(page) == []
