"""The bracket page never destroys work: saved brackets, phones, slow networks and the keyboard, in Chromium."""

import random
import threading

import pytest
from flask import request
from playwright.sync_api import expect

from tests.browser import accessibility_faults, overflows
from tests.made_up import made_up_dictionary, publish_into
from tests.made_up_fields import made_up_field
from tipoff.app.factory import create_app
from tipoff.forecast.field import Outcome

API = "/api/v1/mbb/bracket"
PICKED = ".round:not(.round-0) .line.picked"
SHOWN = """lines => lines.filter((line) => line.matches(".picked, :not(.likeliest, [id^=g1])"))
  .map((line) => [line.id, line.querySelector(".seed").textContent, line.matches(".picked")])"""


def settled(page):
    expect(page.locator("#bracket.waiting")).to_have_count(0)


def saved(page):
    """Each saved bracket's number of picks, by name."""
    entries = page.evaluate("Object.values(localStorage).map((text) => JSON.parse(text))")
    return {entry["name"]: entry["count"] for entry in entries}


def click(page, *ids):
    for line in ids:
        page.click(f"#{line}")


def code_of(app, query):
    return app.test_client().get(f"{API}?{query}").json["picks"]


@pytest.fixture
def stalled():
    """`stalled(app)` holds the page's requests until the event that it returns is set."""
    flowing = threading.Event()

    def hold(app):
        app.before_request(lambda: None if not request.path.endswith("/view") or flowing.wait(30) else "")
        return flowing

    yield hold
    flowing.set()


def test_a_friends_link_the_bare_page_and_reset_all_leave_a_saved_bracket_alone(page, serve, app_with):
    app = app_with(64)
    address, friends = serve(app) + "/mbb/bracket", code_of(app, "fill=favorites")
    page.goto(address)
    click(page, "g1-0a", "g1-1a", "g1-2a")
    assert saved(page) == {"My bracket": 3}

    page.goto(f"{address}?picks={friends}")
    click(page, "g6-0a")
    settled(page)
    expect(page.locator("#saved-status")).to_have_text("Not saved on this device.")
    assert saved(page) == {"My bracket": 3}
    page.click("#save")
    page.fill("#saved-list [aria-current] input", "Office <b>pool")
    page.keyboard.press("Enter")
    expect(page.locator("#saved-status")).to_have_text("Saved as Office <b>pool")
    assert accessibility_faults(page) == []

    page.goto(address)
    click(page, "g1-9b")
    assert saved(page) == {"My bracket": 3, "Office <b>pool": 62, "Bracket 2": 1}

    page.click("#brackets summary")
    with page.expect_event("load"):
        page.click("#saved-list li:last-child a")
    click(page, "g1-3a", "reset")
    settled(page)
    page.reload()
    expect(page.locator(PICKED)).to_have_count(0)
    assert saved(page)["My bracket"] == 4
    page.click("#undo")
    expect(page.locator(PICKED)).to_have_count(4)
    expect(page.locator("#saved-status")).to_have_text("Saved as My bracket")

    page.click("#brackets summary")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#saved-list li:last-child button")
    assert saved(page) == {"My bracket": 4, "Bracket 2": 1}


def test_two_tabs_on_one_bracket_keep_both_versions(page, serve, app_with):
    address = serve(app_with(64)) + "/mbb/bracket"
    page.goto(address)
    click(page, "g1-0a")
    settled(page)
    other = page.context.new_page()
    other.goto(address)
    with other.expect_event("load"):
        other.click("#resume")
    click(other, "g1-1a", "g1-2a")
    settled(other)
    click(page, "g1-3a")
    assert saved(page) == {"My bracket": 3, "Bracket 2": 2}


def test_the_bracket_that_the_first_release_remembered_gets_a_name(page, serve, app_with):
    page.goto(serve(app_with(76)) + "/mbb/bracket")
    page.evaluate("localStorage.setItem('bracket 1zi9Izl', 'picks=1zi9IzlwEGVP6FpcGHI8ElKX8Xy')")
    page.reload()
    page.click("#resume")
    expect(page.locator(PICKED)).to_have_count(63)
    assert saved(page) == {"My bracket": 63}


def test_a_link_from_another_day_says_what_was_reopened_and_keeps_its_address(page, serve, app_with):
    january = code_of(app_with(68, source="projected"), "pick=1:6&pick=68:1")
    page.goto(f"{serve(app_with(64))}/mbb/bracket?picks={january}")
    expect(page.locator(PICKED)).to_have_count(6)
    expect(page.locator("#reopened")).to_contain_text("Hazel Island is not in the field")
    page.click("#share")
    expect(page.locator("#toast input")).to_have_value(page.url)


def test_a_visitor_sets_the_semifinals_and_can_undo_it(page, serve, app_with):
    page.goto(f"{serve(app_with(64, source='schedule', semifinals_guessed=True))}/mbb/bracket?fill=favorites")
    page.click(".pairing button:text-is('Midwest')")
    expect(page.locator("#notes")).to_contain_text("East against Midwest and South against West")
    expect(page.locator("#toast")).to_contain_text("1 pick had to be reopened")
    page.reload()
    expect(page.locator("#notes")).to_contain_text("East against Midwest")
    page.click("#undo")
    expect(page.locator("#notes")).to_contain_text("East against South")
    expect(page.locator(PICKED)).to_have_count(63)


def test_on_a_phone_a_tap_near_the_bottom_does_only_what_was_under_it(chromium, serve, app_with):
    with chromium.new_context(viewport={"width": 390, "height": 720}, has_touch=True, is_mobile=True) as context:
        page = context.new_page()
        page.goto(f"{serve(app_with(64))}/mbb/bracket")
        page.evaluate("scrollBy(0, document.getElementById('g1-4b').getBoundingClientRect().bottom - 712)")
        page.touchscreen.tap(340, 690)
        expect(page.locator("#g1-4b")).to_have_attribute("aria-pressed", "true")
        settled(page)
        assert page.evaluate("document.elementFromPoint(340, 690).closest('button').id") == "g1-4b"
        page.touchscreen.tap(340, 690)
        settled(page)
        assert page.locator(PICKED).count() <= 1
        assert not overflows(page)


def test_on_a_phone_marking_a_player_moves_no_box(page, serve):
    page.set_viewport_size({"width": 390, "height": 720})
    page.goto(f"{serve(create_app())}/wbb/bracket")
    page.click(".settings summary")
    boxes, tops = (
        page.locator("#absent [name=without]"),
        "all => all.map((one) => one.getBoundingClientRect().y + scrollY)",
    )
    before = boxes.evaluate_all(tops)
    for box in boxes.all()[:3]:
        box.check()
    settled(page)
    assert (boxes.evaluate_all(tops), page.url.count("without=")) == (before, 3)
    assert not overflows(page)


def test_tapping_a_live_team_leaves_the_wrong_picks_in_played_games(page, serve, app_with):
    code = code_of(app_with(64), "fill=favorites")
    page.goto(f"{serve(app_with(64, results=[Outcome(64, 1, 74, 54)]))}/mbb/bracket?picks={code}")
    click(page, "g2-0a", "g3-0a")
    settled(page)
    page.reload()
    expect(page.locator("#score")).to_contain_text("0 right, 1 wrong")
    expect(page.locator(".line.picked[data-team='64']")).to_have_count(2)


@pytest.mark.parametrize("results", [[], [Outcome(76, 73, 70, 60), Outcome(33, 32, 70, 60)]])
def test_with_the_server_stalled_picks_show_as_it_later_draws_them(page, serve, app_with, stalled, results):
    app = app_with(76, results=results)
    flowing = stalled(app)
    page.goto(f"{serve(app)}/mbb/bracket")
    draw = random.Random(len(results))
    lines = page.locator(".line[name]").evaluate_all("lines => lines.map((line) => line.id)")
    page.evaluate("ids => ids.forEach((id) => document.getElementById(id).click())", draw.choices(lines, k=60))
    painted, waiting_link = page.locator(".line").evaluate_all(SHOWN), page.url
    assert sum(picked for *_, picked in painted) > 30
    flowing.set()
    settled(page)
    assert page.locator(".line").evaluate_all(SHOWN) == painted
    assert len(page.url) < 150
    page.goto(waiting_link)
    assert page.locator(".line").evaluate_all(SHOWN) == painted


def test_a_stalled_request_is_reported_and_holds_up_neither_picks_nor_share_nor_ticks(page, serve, home, stalled):
    app = create_app(publish_into(home, made_up_dictionary(field=made_up_field(64))))
    flowing = stalled(app)
    page.clock.install()
    page.goto(f"{serve(app)}/mbb/bracket")
    click(page, "g1-0a", "g2-0a", "share")
    expect(page.locator("#toast input")).to_have_value(page.url)
    page.click(".settings summary")
    for box in page.locator("#absent [name=without]").all()[:3]:
        box.check()
    page.clock.fast_forward(4000)
    expect(page.locator("#toast")).to_contain_text("Your picks are safe")
    assert saved(page) == {"My bracket": 2}
    page.clock.fast_forward(7000)  # the request is given up, and made again
    flowing.set()
    settled(page)
    expect(page.locator("#toast")).to_be_hidden()
    assert (page.locator("#absent :checked").count(), page.url.count("without=")) == (3, 3)


def test_arrow_keys_browse_the_menus_and_the_toolbar_is_one_key_from_any_game(page, serve, app_with):
    page.goto(f"{serve(app_with(64))}/mbb/bracket")
    page.click(".settings summary")
    for menu, effect in (("#player", "#adjusted b"), ("#follow", "#path:visible")):
        page.focus(menu)
        for _ in range(3):
            page.keyboard.press("ArrowDown")
        third = page.locator(f"{menu} option").nth(3).text_content().partition(" (")[0]
        expect(page.locator(effect)).to_have_count(0)
        page.keyboard.press("Enter")
        expect(page.locator(effect)).to_contain_text(third)
    page.focus("#g1-20b")
    page.keyboard.press("Enter")
    settled(page)
    page.keyboard.press("Shift+Tab")
    expect(page.locator("#print")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator("#g1-20b")).to_be_focused()


@pytest.mark.parametrize("league", ["mbb", "wbb"])
def test_real_names_and_spreads_can_be_read_at_any_width(page, serve, league):
    page.goto(f"{serve(create_app())}/{league}/bracket?fill=random")
    for width in (1100, 1240):
        page.set_viewport_size({"width": width, "height": 800})
        cut = (
            "names => names.filter((n) => n.offsetWidth > 1 && n.scrollWidth > n.offsetWidth).map((n) => n.textContent)"
        )
        assert page.locator(".line .name").evaluate_all(cut) == []
        assert page.locator("#g1-0m").evaluate("link => parseFloat(getComputedStyle(link).fontSize)") >= 11


def test_a_full_brackets_table_gives_the_forecasts_odds_with_the_picks_marked(page, serve, app_with):
    app = app_with(64)
    page.goto(f"{serve(app)}/mbb/bracket?fill=favorites")
    title = app.test_client().get(API).json["teams"][0]["odds"][-1]
    expect(page.locator("#odds_rows tr:first-child td:last-child")).to_have_text(f"{title:.0%} (your pick)")
    expect(page.locator("#odds_rows .chosen")).to_have_count(63)
