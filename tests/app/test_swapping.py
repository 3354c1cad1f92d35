import datetime
import gzip
import weakref

import pytest
from msgspec.structs import replace

from tests.app.made_up_site import filled
from tests.made_up import made_up_dictionary, publish_into
from tipoff.app import published
from tipoff.app.factory import create_app
from tipoff.app.templating import SECTIONS
from tipoff.forecast.files import bundled_path, published_path, read_dictionary
from tipoff.forecast.out_list import out_list_path

FIRST, SECOND = datetime.date(2026, 2, 1), datetime.date(2026, 2, 2)
MATCHUP = "/api/v1/mbb/matchup?a=1&b=2"


@pytest.fixture
def client(home, monkeypatch):
    monkeypatch.setattr(published, "CHECK_SECONDS", 0)
    return create_app(publish_into(home, made_up_dictionary(count=8, as_of=FIRST))).test_client()


def test_a_new_forecast_replaces_the_old_on_every_page(client, home):
    addresses = [MATCHUP, "/mbb/matchup?a=1&b=2", "/mbb/teams", "/mbb/games", "/mbb/colours.css"]
    before = [client.get(address).headers["ETag"] for address in addresses]
    publish_into(home, made_up_dictionary(count=8, as_of=SECOND, seed=1))
    fresh = create_app(home).test_client()
    for address, tag in zip(addresses, before, strict=True):
        assert client.get(address, headers={"If-None-Match": tag}).data == fresh.get(address).data != b""
    assert client.get(MATCHUP).json["as_of"] == str(SECOND)


def test_a_replaced_forecast_leaves_memory(client, home):
    publish_into(home, filled(made_up_dictionary()))
    for section in ("", *SECTIONS["mbb"], "teams/1", "games/1"):
        client.get(f"/mbb/{section}")
    old = weakref.ref(client.application.extensions["shelf"].held["mbb"].content)
    publish_into(home, made_up_dictionary(count=8, as_of=SECOND))
    assert client.get(MATCHUP).json["as_of"] == str(SECOND)
    assert old() is None


DAMAGE = {
    "empty": lambda good: b"",
    "cut short": lambda good: good[: len(good) // 2],
    "not gzip": lambda good: b"<html>",
    "not text": lambda good: gzip.compress(gzip.decompress(good).replace(b"Alder", b"\xff\xfe")),
    "another shape": lambda good: gzip.compress(b'{"format": 1}'),
    "a later format": lambda good: gzip.compress(b'{"format": 99}'),
    "another league": lambda good: gzip.compress(gzip.decompress(good).replace(b'"mbb"', b'"wbb"')),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_leaves_the_old_forecast_until_a_good_one_comes(client, home, damage):
    before, path = client.get(MATCHUP).json, published_path(home, "mbb")
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert client.get(MATCHUP).json == before
    assert client.get("/healthz").json["forecasts"]["mbb"] == {"as_of": str(FIRST), "unreadable_update": True}
    publish_into(home, made_up_dictionary(count=8, as_of=SECOND))
    assert client.get("/healthz").json["forecasts"]["mbb"] == {"as_of": str(SECOND), "unreadable_update": False}


def test_a_forecast_whose_games_name_a_missing_team_is_not_taken_up(client, home):
    before, newer = client.get("/api/v1/mbb/games").json, made_up_dictionary(count=8, as_of=SECOND)
    publish_into(home, replace(newer, games=[replace(newer.games[0], away_id=99)]))
    assert client.get("/api/v1/mbb/games").json == before


def test_a_slip_in_the_list_of_who_is_out_is_announced_and_stops_nothing(client, home):
    (path := out_list_path(home, "mbb")).parent.mkdir()
    path.write_text("injury,weeks\nankle,2\n")
    assert client.get(MATCHUP).json["as_of"] == str(FIRST)
    assert "list of who is out cannot be read" in client.get("/mbb/teams").text
    path.unlink()
    assert "cannot be read" not in client.get("/mbb/teams").text


def test_a_server_that_starts_on_a_damaged_file_serves_the_bundled_forecast(client, home):
    published_path(home, "mbb").write_bytes(b"damaged")
    bundled = read_dictionary(bundled_path("mbb"))
    assert client.get("/healthz").json["forecasts"]["mbb"] == {"as_of": str(bundled.as_of), "unreadable_update": True}


@pytest.mark.parametrize(("days", "warned"), [(1, False), (12, True)])
def test_an_old_forecast_says_how_old_it_is_and_how_to_update_it(client, home, days, warned):
    publish_into(home, made_up_dictionary(count=8, as_of=datetime.date.today() - datetime.timedelta(days)))
    text = client.get("/mbb/teams").text
    assert ("12 days old" in text, "tipoff update --league mbb" in text) == (warned, warned)
