import gzip
import re
from pathlib import Path

import pytest
from flask import Response
from hypothesis import given
from hypothesis import strategies as st

import tipoff
from tipoff.app.factory import MAX_BODY_BYTES

DOCS = Path(__file__).parents[2] / "docs"
MATCHUP = "/api/v1/mbb/matchup"


@pytest.fixture(scope="module")
def client(site):
    return site.test_client()


def test_the_matchup_api_gives_what_the_python_api_gives(client, site):
    expected = tipoff.load("mbb", site.extensions["shelf"].home).matchup(1, 2, "a")
    reply = client.get(f"{MATCHUP}?a=alder%20bay&b=Birch+Bay&site=a").json
    assert (reply["a"]["id"], reply["b"]["name"], reply["as_of"]) == (1, "Birch Bay", "2026-03-15")
    assert (reply["margin"], reply["total"], reply["p_a"]) == (expected.margin, expected.total, expected.p_a)


def test_each_player_marked_out_moves_the_margin_by_their_worth(client):
    full = client.get(f"{MATCHUP}?a=1&b=2").json
    short = client.get(f"{MATCHUP}?a=1&b=2&without=100&without=Birch+Bay+Player+B").json
    assert short["margin"] == pytest.approx(full["margin"] - 3 + 2.6)
    assert sum(short["parts"].values()) == pytest.approx(short["margin"])


def test_blank_parameters_count_as_absent(client):
    assert client.get(f"{MATCHUP}?a=1&b=2&site=&without=&spread=").json == client.get(f"{MATCHUP}?a=1&b=2").json


@pytest.mark.parametrize("spread", ["3", "+3", "%2B3", "3.0"])
def test_a_whole_number_spread_can_push(client, spread):
    first, second = client.get(f"{MATCHUP}?a=1&b=2&spread={spread}").json["bets"]
    assert first["line"] == 3
    assert first["push"] > 0
    assert first["chance"] + first["push"] + second["chance"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        (f"{MATCHUP}?a=1", 400, "Missing b"),
        (f"{MATCHUP}?a=1&b=1", 400, "cannot play itself"),
        (f"{MATCHUP}?a=1&b=2&site=home", 400, "site: Expected one of a, b, neutral"),
        (f"{MATCHUP}?a=1&b=2&spread=nan", 400, "'nan' is not a number"),
        (f"{MATCHUP}?a=1&b=2&total=lots", 400, "'lots' is not a number"),
        (f"{MATCHUP}?a=1&b=2&date=tomorrow", 400, "YYYY-MM-DD"),
        (f"{MATCHUP}?a=1&b=2&date=2026-01-01", 400, "no upcoming game"),
        (f"{MATCHUP}?a=1&b=2&without=Nobody", 400, "not in the rotation"),
        (f"{MATCHUP}?a=1&b=2{'&without=100' * 41}", 400, "length <= 40"),
        (f"{MATCHUP}?a=1&b=2{'&x' * 400}", 400, "at most 400"),
        ("/api/v1/mbb/teams?conference=Nowhere", 400, "Alder League"),
        ("/api/v1/mbb/pool?size=9&locks=1", 400, "There is none called locks"),
        ("/api/v1/mbb/teams/999", 404, "999"),
        ("/api/v1/xyz/teams", 404, "mbb, wbb, nba"),
        ("/api/v1/nba/bracket", 404, "nothing at this address"),
    ],
)
def test_a_bad_request_gets_a_problem_that_names_the_cause(client, address, status, cause):
    reply = client.get(address)
    assert (reply.status_code, reply.json["status"], reply.mimetype) == (status, status, "application/problem+json")
    assert cause in reply.json["detail"]
    assert reply.headers["Cache-Control"] == "no-store"


def test_an_unknown_team_gets_suggestions(client):
    assert "Alder Bay" in client.get(f"{MATCHUP}?a=Alder&b=2").json["suggestions"]
    assert "Alder Bay" in client.get("/api/v1/mbb/teams/Alder").json["suggestions"]


def test_a_body_that_is_too_large_or_too_deep_is_refused(client):
    assert client.post("/api/v1/mbb/pool", data=b" " * (MAX_BODY_BYTES + 1)).status_code == 413
    assert client.post("/api/v1/mbb/pool", data=b'{"x":' + b"[" * 100_000).status_code == 400


def test_the_wrong_method_is_told_the_right_ones(client):
    reply = client.post(MATCHUP)
    assert (reply.status_code, reply.mimetype) == (405, "application/problem+json")
    assert "GET" in reply.headers["Allow"]


def test_a_page_on_another_site_can_post_read_the_csv_and_see_when_to_retry(client, serve, site, page):
    page.goto(serve(Response("<p>Another site", mimetype="text/html")))
    script = """async (api) => {
        const json = { method: "POST", headers: { "Content-Type": "application/json" }, body: "{}" };
        return [(await fetch(`${api}/pool`, json)).status, (await fetch(`${api}/bracket.csv`)).status];
    }"""
    assert page.evaluate(script, f"{serve(site)}/api/v1/mbb") == [400, 200]
    assert client.post("/api/v1/mbb/pool").headers["Access-Control-Expose-Headers"] == "Retry-After"


def test_teams_come_best_first_and_can_be_narrowed_to_a_conference(client):
    assert [team["id"] for team in client.get("/api/v1/mbb/teams").json["teams"]] == list(range(1, 81))
    narrowed = client.get("/api/v1/mbb/teams?conference=birch+league").json["teams"]
    assert [team["id"] for team in narrowed] == list(range(2, 81, 10))


def test_a_team_has_its_ranks_results_and_tournament_odds(client):
    best, outside = (client.get(f"/api/v1/mbb/teams/{team}").json for team in ("Alder Bay", 80))
    assert (best["ranks"]["offence"], best["ranks"]["defence"], outside["ranks"]["defence"]) == (1, 1, 80)
    assert (best["tournament"]["seed"], outside["tournament"]) == (1, None)
    assert best["results"][0]["opponent"] == "Birch Bay"


def test_games_agree_with_the_matchup_and_carry_the_market_and_results(client, monkeypatch):
    monkeypatch.setenv("TIPOFF_TODAY", "2026-03-16")
    games = client.get("/api/v1/mbb/games").json
    game, matchup = games["upcoming"][0], client.get(f"{MATCHUP}?a=1&b=2&date=2026-03-16").json
    assert (game["margin"], game["total"], game["p_home"]) == (matchup["margin"], matchup["total"], matchup["p_a"])
    assert game["market"]["home_spread"] == -2.5
    assert [(game["away_score"], game["margin"]) for game in games["recent"]] == [(75, None), (75, 4.5)]
    one_day = client.get("/api/v1/mbb/games?date=2026-03-15").json
    assert (one_day["upcoming"], one_day["recent"]) == ([], games["recent"])


def test_the_record_keeps_live_forecasts_apart_from_the_backtest(client):
    record = client.get("/api/v1/mbb/record").json
    assert (record["live"]["overall"]["mae"], record["backtest"]["overall"]["mae"]) == (9.11, 8.77)


@pytest.mark.parametrize("address", ["/", "/mbb/matchup?a=1&b=2", "/api/v1/mbb/teams", "/static/site.css"])
def test_replies_are_compressed_and_can_be_revalidated(client, address):
    plain, packed = client.get(address), client.get(address, headers={"Accept-Encoding": "gzip, br"})
    assert gzip.decompress(packed.data) == plain.data
    assert packed.content_length == len(packed.data) < len(plain.data) / 2
    assert (plain.headers["Vary"], plain.cache_control.public) == ("Accept-Encoding", True)
    again = client.get(address, headers={"If-None-Match": packed.headers["ETag"]})
    assert (again.status_code, again.data) == (304, b"")
    head = client.head(address)
    assert (head.data, head.headers["ETag"], head.content_length) == (b"", plain.headers["ETag"], len(plain.data))


@pytest.mark.parametrize("address", ["/", f"{MATCHUP}?a=1&b=2", "/static/icon.svg"])
def test_if_none_match_star_matches_any_reply(client, address):
    assert client.get(address, headers={"If-None-Match": "*"}).status_code == 304


def test_a_typed_plus_sign_stays_with_its_price(client):
    # Without its sign, +15 would be priced as decimal odds of 15.
    assert "'+15' is not a price" in client.get(f"{MATCHUP}?a=1&b=2&moneyline_a=%2B15").json["detail"]


def test_a_client_that_refuses_gzip_gets_none(client):
    assert "Content-Encoding" not in client.get("/", headers={"Accept-Encoding": "gzip;q=0, br"}).headers


def test_only_a_static_file_at_its_current_address_is_cached_for_good(client):
    address = re.search(r"/static/site\.css\?v=\w+", client.get("/").text)[0]
    assert client.get(address).cache_control.immutable
    assert not client.get("/static/site.css?v=old").cache_control.immutable
    assert client.get("/static/../errors.py").status_code == 404


@given(st.dictionaries(st.sampled_from(["a", "b", "without", "spread", "total", "price", "moneyline_a"]), st.text()))
def test_the_matchup_page_and_api_accept_and_refuse_the_same_queries(client, changes):
    query = {"a": "1", "b": "2"} | {name: value for name, value in changes.items() if value.strip()}
    statuses = {client.get(path, query_string=query).status_code for path in (MATCHUP, "/mbb/matchup")}
    assert statuses in ({200}, {400})


def test_every_route_is_in_the_docs(site):
    docs = "".join(path.read_text("utf-8") for path in DOCS.glob("*.md"))
    for rule in site.url_map.iter_rules():
        # The docs write a league as L, and any other variable part in capitals.
        pattern = re.sub(r"<[^>]*>", "(?:[A-Z_]+|\\\\{\\\\w+\\\\})", rule.rule.replace(".", r"\."))
        assert re.search(rf"[` ]{pattern}[`?]", docs), f"{rule.rule} is not in docs/"


def test_every_api_route_and_parameter_is_described_in_the_openapi_document(site, client):
    paths = client.get("/api/v1/openapi.json").json["paths"]
    for rule in site.url_map.iter_rules():
        if rule.rule.startswith("/api/"):
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                operation = paths[re.sub(r"<(?:.*?:)?(\w+)>", r"{\1}", rule.rule)][method.lower()]
                assert operation["summary"], rule
                queries = [parameter for parameter in operation["parameters"] if parameter["in"] == "query"]
                assert all(parameter["description"] for parameter in queries), rule
