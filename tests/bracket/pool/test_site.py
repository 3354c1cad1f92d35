"""The pool's API and pages."""

import json
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from tests.bracket.pool.test_inputs import FULL, HEADER, share_rows
from tests.bracket.pool.test_standings import FINAL_TO_COME, POOL
from tests.browser import PHONE, accessibility_faults, overflows
from tests.made_up import made_up_dictionary, publish_into
from tests.made_up_fields import made_up_forecast
from tipoff.app import pool_jobs
from tipoff.app.factory import create_app
from tipoff.sheets import sheet_text


@pytest.fixture
def app(home):
    return create_app(publish_into(home, FULL.dictionary))


def test_the_api_gives_the_commands_answer_and_remembers_it(app, run, monkeypatch):
    client = app.test_client()
    reply = client.post("/api/v1/mbb/pool", json={"size": 100}).json
    assert reply == json.loads(run("pool", "--size", 100, "--json").stdout)
    monkeypatch.setattr(subprocess, "Popen", None)
    assert client.get("/api/v1/mbb/pool?size=100").json == reply


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "size"),
        ({"size": 100_001}, "100000"),
        ({"size": 100, "entries": 26}, "25"),
        ({"size": 100, "scoring": "golf"}, "not a scoring rule"),
        ({"size": 100, "locks": ["1"]}, "locks"),
        ({"size": 100, "lock": ["Alder"]}, "Did you mean"),
    ],
)
def test_the_api_refuses_bad_input_with_its_cause(app, body, cause):
    reply = app.test_client().post("/api/v1/mbb/pool", json=body)
    assert (reply.status_code, reply.mimetype) == (400, "application/problem+json")
    assert cause in reply.json["detail"]


def test_past_the_limit_requests_get_429_while_look_ups_go_on(app, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(pool_jobs, "_run", lambda *_: release.wait(30) and b"{}")

    def ask(size):
        return app.test_client().post("/api/v1/mbb/pool", json={"size": size})

    assert app.test_client().get("/api/v1/mbb/teams").status_code == 200
    with ThreadPoolExecutor(8) as threads:
        replies = as_completed(threads.submit(ask, 10 + n) for n in range(pool_jobs.MOST_ADMITTED + 1))
        refused = next(replies).result()
        page = app.test_client().get("/mbb/pool?size=77")
        look_up = app.test_client().get("/api/v1/mbb/matchup?a=1&b=2")
        release.set()
        assert {reply.result().status_code for reply in replies} == {200}
    assert (refused.status_code, refused.headers["Retry-After"], look_up.status_code) == (429, "3", 200)
    assert (page.status_code, page.headers["Retry-After"]) == (429, "3")
    assert 'value="77"' in page.text
    assert ask(99).status_code == 200


def test_a_job_that_overruns_is_stopped(app, monkeypatch):
    monkeypatch.setattr(pool_jobs, "JOB_SECONDS", 0)
    assert app.test_client().post("/api/v1/mbb/pool", json={"size": 10}).status_code == 503


@pytest.mark.parametrize("path", ["/mbb/pool?size=10", "/mbb/pool/standings"])
def test_without_a_field_the_pages_say_so(home, path):
    assert (
        "There is no bracket yet" in create_app(publish_into(home, made_up_dictionary())).test_client().get(path).text
    )


def test_a_player_describes_a_pool_and_opens_the_bracket(app, serve, page):
    page.goto(f"{serve(app)}/mbb/pool")
    page.get_by_label("Pool size").fill("250")
    page.get_by_label("Payouts by place").fill("20, 70")
    page.get_by_text("Locked picks").click()
    page.get_by_label("Lock a pick").select_option("Ginkgo Bay")
    page.get_by_role("button", name="Find my bracket").click()
    assert "no place may pay more" in page.get_by_role("alert").inner_text()
    assert "size=250" in page.url

    page.get_by_label("Payouts by place").fill("70, 20")
    shares = sheet_text(HEADER, share_rows()).encode()
    page.get_by_label("The public’s picks").set_input_files({"name": "p.csv", "mimeType": "text/csv", "buffer": shares})
    page.get_by_role("button", name="Find my bracket").click()
    page.get_by_role("heading", name="Ginkgo Bay to win it all").wait_for()
    assert "the shares you gave" in page.locator("#answer").inner_text()
    assert page.get_by_label("Use the file I gave").is_checked()
    page.set_viewport_size(PHONE)
    assert (accessibility_faults(page), overflows(page)) == ([], False)
    with page.expect_response(lambda reply: "/mbb/bracket?picks=" in reply.url) as opened:
        page.get_by_role("link", name="Open the full bracket").click()
    assert opened.value.ok


def test_a_player_pastes_the_pool_and_learns_whom_to_root_for(home, serve, page):
    app = create_app(publish_into(home, made_up_forecast(8, results=FINAL_TO_COME).dictionary))
    name = "</textarea><img src=x onerror=alert(1)>"
    page.set_viewport_size(PHONE)
    page.goto(f"{serve(app)}/mbb/pool/standings")
    page.get_by_label("The pool’s brackets").fill(POOL.replace("Bo", name))
    page.get_by_role("button", name="Show the standings").click()
    page.get_by_role("button", name=name).click()
    page.get_by_role("heading", name=f"Whom {name} should root for").wait_for()
    assert "Birch Bay" in page.locator("#rooting tbody th").inner_text()
    assert (page.locator("main img").count(), accessibility_faults(page), overflows(page)) == (0, [], False)
