"""The whole site on a January day, as `tipoff update` leaves it after that day's first final."""

import datetime
import html
import re

import pandas as pd
import pytest

from tests.browser import DESKTOP, accessibility_faults, overflows
from tests.made_up_releases import made_up_season, write_releases, write_season
from tipoff.app.factory import create_app
from tipoff.scraper.releases import SCHEDULE

NARROWEST = {"width": 320, "height": 640}
LISTED = made_up_season(teams=80)[SCHEDULE]
TODAY = LISTED.loc[LISTED["game_date"] > datetime.date(2026, 1, 14), "game_date"].min()
EVE = TODAY - datetime.timedelta(1)
FINAL, *LATER = LISTED.loc[LISTED["game_date"] == TODAY, "game_id"].tolist()
PAGES = ["", "games", f"games/{FINAL}", f"games/{LATER[0]}", "teams", "teams?view=factors", "teams/30", "search?q=a"]


@pytest.fixture(scope="module")
def january(tmp_path_factory, run):
    """Its home folder, and the slate as it stood in the morning."""
    folder = tmp_path_factory.mktemp("january")
    mirror, home = write_releases(folder / "mirror", seasons=[2025, 2026], teams=80, through=EVE), folder / "home"
    update = ["--home", home, "update", "--league", "mbb", "--seasons", "2025-2026", "--mirror", mirror]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TIPOFF_TODAY", str(TODAY))
        run(*update)
        morning = create_app(home).test_client().get(f"/api/v1/mbb/games?date={TODAY}").json
        before, after = (made_up_season(teams=80, through=day) for day in (EVE, TODAY))
        files = {
            kind: pd.concat([rows[rows["game_id"] != FINAL], after[kind][after[kind]["game_id"] == FINAL]])
            for kind, rows in before.items()
        }
        write_season(mirror, "mbb", 2026, files)
        run(*update)
    return home, morning


@pytest.fixture(scope="module")
def app(january):
    return create_app(january[0])


@pytest.fixture(autouse=True)
def today(home, monkeypatch):
    monkeypatch.setenv("TIPOFF_TODAY", str(TODAY))


def test_an_early_final_shows_what_was_said_and_leaves_the_days_other_games(app, january, run):
    home, morning = january
    day = app.test_client().get(f"/api/v1/mbb/games?date={TODAY}").json
    assert LATER
    assert (day["as_of"], sorted(game["id"] for game in day["upcoming"])) == (str(TODAY), sorted(LATER))
    [final], [said] = day["recent"], [game for game in morning["upcoming"] if game["id"] == FINAL]
    assert (final["id"], final["p_home"]) == (FINAL, pytest.approx(said["p_home"], abs=1e-4))
    game = day["upcoming"][0]
    printed = run("--home", home, "predict", game["home"]["id"], game["away"]["id"], "--date", TODAY).output
    assert f"by {abs(game['margin']):.1f}" in printed


def test_the_front_page_leads_with_the_outlook_and_every_page_gives_the_same_title_odds(app):
    client = app.test_client()
    text = client.get("/").text
    assert text.index("Last four in") < text.index("Up next: today")
    odds = {team["id"]: team["odds"] for team in client.get("/api/v1/mbb/season").json["teams"]}
    favorite = client.get("/api/v1/mbb/overview").json["contenders"][0]
    team = client.get(f"/api/v1/mbb/teams/{favorite['id']}").json
    assert favorite["odds"] == team["tournament"]["odds"] == team["season"]["odds"] == odds[favorite["id"]]
    text = client.get(f"/mbb/teams/{favorite['id']}").text
    assert "The season outlook" in text
    assert "Projected No." not in text


def test_the_search_finds_a_player_and_no_lookalike_team(app):
    client = app.test_client()
    best = client.get("/api/v1/mbb/players?page=1").json["players"][0]
    found = client.get("/api/v1/mbb/search", query_string={"q": best["name"]}).json
    assert (found["teams"], found["players"][0]["id"]) == ([], best["id"])


def test_each_page_has_its_own_title_and_a_json_twin(app):
    client, titles = app.test_client(), set()
    paths = [*PAGES, "season", "players", "record", "matchup"]
    for path in paths:
        text = client.get(f"/mbb/{path}").text
        titles.add(re.search(r'og:title" content="(.+?)"', text)[1])
        assert client.get(html.unescape(re.search(r'href="([^"]*)" type="application/json"', text)[1])).json, path
    assert len(titles) == len(paths)


@pytest.mark.parametrize(("size", "scheme"), [(DESKTOP, "dark"), (NARROWEST, "light")], ids=["desktop", "phone"])
def test_pages_fit_the_screen_and_have_no_serious_accessibility_fault(app, serve, page, size, scheme):
    url = serve(app)
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    for path in PAGES:
        page.goto(f"{url}/mbb/{path}")
        assert (path, overflows(page), accessibility_faults(page)) == (path, False, [])
