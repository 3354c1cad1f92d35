"""The pool's API and pages."""

import html
import io
import json
import re
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from tests.bracket.pool.test_inputs import FULL, HEADER, share_rows
from tests.bracket.pool.test_standings import CODE, FINAL_TO_COME, POOL
from tests.browser import PHONE, accessibility_faults, overflows
from tests.made_up import made_up_dictionary, publish_into
from tests.made_up_fields import made_up_forecast
from tipoff import load
from tipoff.app import pool_jobs
from tipoff.app.factory import create_app
from tipoff.bracket.pool.advice import advise
from tipoff.bracket.pool.request import PoolRequest
from tipoff.kaggle.own_chances import with_chances_file
from tipoff.sheets import sheet_text


@pytest.fixture
def app(home):
    return create_app(publish_into(home, FULL.dictionary))


@pytest.fixture
def small_app(home):
    return create_app(publish_into(home, made_up_forecast(8, results=FINAL_TO_COME).dictionary))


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


def test_identical_requests_share_one_job(app, monkeypatch):
    count, jobs = 2 * pool_jobs.MOST_ADMITTED, []
    arrived = threading.Semaphore(0)
    app.extensions["shelf"].forecast("mbb")  # as a worker does at its start, or each thread would load its own
    app.before_request(lambda: arrived.release())

    def run(*_):
        jobs.append(all(arrived.acquire(timeout=30) for _ in range(count)))
        return b"{}"

    monkeypatch.setattr(pool_jobs, "_run", run)
    with ThreadPoolExecutor(count) as threads:
        replies = list(threads.map(lambda _: app.test_client().get("/api/v1/mbb/pool?size=9"), range(count)))
    assert ([reply.status_code for reply in replies], jobs) == ([200] * count, [True])


@pytest.mark.parametrize(
    "path",
    ["?size=9&payouts=70,20,10", f"/chance?picks={CODE}&payouts=70,20,10", f"/standings?entries=Al+?picks={CODE}"],
)
def test_each_page_has_a_json_twin(small_app, path):
    client = small_app.test_client()
    twin = re.search(
        r'href="([^"]+)" type="application/json"', client.get(f"/mbb/pool{path}", follow_redirects=True).text
    )
    assert client.get(html.unescape(twin[1])).json["payouts"] in ([70, 20, 10], [1])


def test_a_bracket_with_lost_picks_is_told_whether_it_can_still_win(small_app):
    page = small_app.test_client().get(f"/mbb/pool?picks={CODE}&size=20&scoring=yahoo", follow_redirects=True).text
    assert "Can I still win?" in page and "5 right, 1 wrong" in page and "of pools of 20" in page


def test_marked_players_show_by_name_and_a_misspelt_one_is_not_kept(app):
    player = FULL.team(1).rotation[0]
    page = app.test_client().get(f"/mbb/pool?size=9&without={player.id}&without=Nobody+Atall").text
    assert f'value="{player.id}" checked>{player.name}' in page
    assert 'value="Nobody Atall" aria-invalid' in page and 'value="Nobody Atall" checked' not in page


def test_an_uploaded_forms_emails_reach_no_page_or_link(small_app):
    client = small_app.test_client()
    for rows in (2, 201):
        export = "Timestamp,Email Address,Your name,Link\n" + f"3/17/2026,al@example.com,Al,?picks={CODE}\n" * rows
        upload = {"file": (io.BytesIO(export.encode()), "form.csv")}
        reply = client.post("/mbb/pool/standings", data=upload, follow_redirects=True)
        assert "Al (2)" in reply.text and "example.com" not in reply.text + reply.request.url
        assert ("too large for a link" in reply.text) == (rows > 200)
    refused = client.post("/mbb/pool/standings", data={"entries": "Al al@example.com ?picks=2x"}).text
    assert "Al  ?picks=2x</textarea>" in refused and "example.com" not in refused


def test_a_hosts_own_chances_reach_the_jobs_process(home, tmp_path, run):
    publish_into(home, made_up_forecast(8).dictionary)
    (own := tmp_path / "own.csv").write_text("team,rating\n" + "".join(f"{team},{6 * team}\n" for team in range(1, 9)))
    served = with_chances_file(load("mbb", home), own, None, "mbb")
    reply = json.loads(pool_jobs.Jobs().answer(served, advise, PoolRequest(size=2)))
    assert reply["brackets"][0]["rounds"][-1] == [8]
    assert reply == json.loads(run("pool", "--size", 2, "--probabilities", own, "--json").stdout)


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
    page.wait_for_url("**/bracket?*")
    page.go_back()
    assert "the shares you gave" in page.locator("#answer").inner_text()


def test_an_organizer_pastes_the_pool_once_and_adds_to_it_later(small_app, serve, page):
    name = "</textarea><img src=x onerror=alert(1)>"
    page.set_viewport_size(PHONE)
    page.goto(f"{serve(small_app)}/mbb/pool/standings")
    page.get_by_label("The pool’s brackets").fill(POOL.replace("Bo", name))
    page.get_by_label("Payouts by place").fill("70,30")
    page.get_by_role("button", name="Show the standings").click()
    page.get_by_role("button", name=name).click()
    page.get_by_role("heading", name=f"Whom {name} should root for").wait_for()
    assert "Birch Bay" in page.locator("#rooting tbody th").inner_text()
    assert page.get_by_role("columnheader", name="Payout if so").is_visible()
    assert (page.locator("main img").count(), accessibility_faults(page), overflows(page)) == (0, [], False)

    page.get_by_role("button", name="Di", exact=True).click()
    page.get_by_role("heading", name="Whom Di should root for").wait_for()
    page.get_by_label("Add brackets").fill(f"Ed ?picks={CODE}")
    page.get_by_label("Take out an entry").select_option("Cy")
    page.get_by_role("button", name="Update the pool").click()
    page.get_by_role("button", name="Ed", exact=True).wait_for()
    assert page.get_by_role("heading", name="Whom Di should root for").is_visible()
    assert sorted(page.locator(".pool-standings tbody th").all_inner_texts()) == [name, "Ann", "Di", "Ed"]
    assert page.get_by_text("Entries added: 1.").is_visible()
    page.wait_for_url(lambda url: "note=" not in url)
    page.goto(page.url.replace("?", "?note=Call+this+number&"))
    assert "Call this number" not in page.locator("main").inner_text()
    page.go_back()
    page.go_back()
    page.get_by_role("button", name="Cy", exact=True).wait_for()


def test_the_page_asks_which_scoring_when_the_links_disagree(small_app, serve, page):
    page.goto(f"{serve(small_app)}/mbb/pool/standings")
    page.get_by_label("The pool’s brackets").fill(f"Al /?picks={CODE}&scoring=yahoo\nBo /?picks={CODE}")
    page.get_by_role("button", name="Show the standings").click()
    page.get_by_role("button", name="yahoo").click()
    page.get_by_text("Scoring: yahoo.").wait_for()
    assert "pool=p" in page.url
