"""Players from box scores to pages, on a made-up league in which two teams have traded rosters."""

import csv
import io
import shutil

import pandas as pd
import pytest

import tipoff
from tests.browser import PHONE, accessibility_faults, overflows
from tests.made_up import made_up_dictionary, publish_into
from tipoff.app.factory import create_app
from tipoff.data.players import one_id_each
from tipoff.data.store import Store
from tipoff.data.tables import PLAYER_BOXES
from tipoff.model.history import History
from tipoff.model.statistics import STATISTICS


@pytest.fixture(scope="module")
def published(three_seasons, tmp_path_factory, run):
    home = shutil.copytree(three_seasons, tmp_path_factory.mktemp("careers") / "home")
    store = Store(home, "mbb")
    boxes = store.read(PLAYER_BOXES, [2025])
    ids = boxes["player_id"]
    boxes["player_id"] = ids.mask(ids // 100 == 64, ids - 3200).mask(ids // 100 == 32, ids + 3200)
    # The source gives one player a second id for the later games.
    renumbered = boxes.index[boxes["player_id"] == boxes.query("team_id == 1")["player_id"].min()][10:]
    boxes.loc[renumbered, "player_id"] = 999_999
    store.write(2025, [(PLAYER_BOXES, boxes)])
    run("--home", home, "publish")
    return home


@pytest.fixture(scope="module")
def client(published):
    return create_app(published).test_client()


def players(client, query=""):
    return client.get(f"/api/v1/mbb/players?{query}").json["players"]


def test_players_come_best_first_and_the_five_on_the_floor_add_up_to_their_team(published, client):
    rows = pd.DataFrame(players(client))
    assert rows["value"].is_monotonic_decreasing and rows["rank"].tolist() == list(range(1, len(rows) + 1))
    rows["share"] = 5 * (time := rows["minutes"] * rows["games"]) / time.groupby(rows["team_id"]).transform("sum")
    teams = rows[["value", "usage"]].mul(rows["share"], axis=0).groupby(rows["team_id"]).sum()
    assert teams["usage"].tolist() == pytest.approx([1] * len(teams), abs=0.01)
    closing = History(Store(published, "mbb")).closing(2025)
    efficiency = closing["edge_last_season"][:, STATISTICS.index("efficiency")]
    assert teams["value"].tolist() == pytest.approx(efficiency.tolist(), abs=0.3)


def test_a_players_rates_are_those_of_the_box_scores(published, client):
    star = players(client)[0]
    box = Store(published, "mbb").read(PLAYER_BOXES, [2025]).query(f"player_id == {star['id']} and minutes > 0")
    assert (star["games"], star["points"]) == (len(box), pytest.approx(box["points"].mean(), abs=0.051))
    shots = box["field_goals_attempted"].sum() + 0.44 * box["free_throws_attempted"].sum()
    assert star["true_shooting"] == pytest.approx(box["points"].sum() / 2 / shots, abs=0.001)


def test_a_transfers_page_shows_the_earlier_team(client):
    moved = players(client, "transfers=true")
    assert {row["team_id"] for row in moved} == {32, 64}
    career = client.get(f"/api/v1/mbb/players/{moved[0]['id']}").json
    assert (career["earlier"][0]["season"], career["earlier"][0]["team_id"]) == (2024, 96 - career["team_id"])
    assert f"from {career['earlier'][0]['team']}" in client.get(f"/mbb/players/{moved[0]['id']}").text


def test_a_player_with_two_ids_is_listed_once_and_has_missed_nothing(published):
    forecast = tipoff.load("mbb", published)
    assert not forecast.has_page(999_999)
    assert min(forecast.team(1).rotation, key=lambda player: player.id).games > 10


@pytest.mark.parametrize(("points", "ids"), [(7, [5, 5]), (8, [5, 5, 2])])
def test_teammates_of_one_name_are_one_player_unless_a_game_tells_them_apart(points, ids):
    boxes = pd.DataFrame({"game_id": [9, 1, 1], "player_id": [5, 5, 2], "points": [3, 7, points]})
    boxes = boxes.assign(team_id=1, minutes=20, field_goals_attempted=4, name=["Zoë Oak", "Zoë Oak", "ZOE OAK Jr."])
    assert one_id_each(boxes, pd.Series([9, 1]))["player_id"].tolist() == ids


@pytest.mark.parametrize(
    ("names", "minutes", "merged"),
    [
        (["Johann Gruenloh", "Johann Grünloh"], 3, True),
        (["Sivert Nordheim", "Sivert Wærstad Nordheim"], 3, True),
        (["Anhtony Enoh", "Anthony Enoh"], 20, True),
        (["Jaden Oakwood", "Jalen Oakwood"], 3, False),
        (["James Oakwood", "Jordan Oakwood"], 20, False),
    ],
)
def test_a_respelled_name_is_one_player_under_the_usual_spelling_but_siblings_are_two(names, minutes, merged):
    boxes = pd.DataFrame({"game_id": [1, 2, 3], "player_id": [5, 2, 2], "name": [*names, names[1]]})
    boxes = boxes.assign(team_id=1, minutes=minutes, points=2, field_goals_attempted=4)
    expected = boxes.assign(player_id=5, name=names[1]) if merged else boxes
    pd.testing.assert_frame_equal(one_id_each(boxes, boxes["game_id"]), expected)


def test_the_csv_holds_the_same_filtered_and_sorted_players_as_the_api(client):
    query = "team=5&sort=points&order=ascending&minutes=10"
    rows = players(client, query)
    assert {row["team_id"] for row in rows} == {5} and min(row["minutes"] for row in rows) >= 10
    assert [row["points"] for row in rows] == sorted(row["points"] for row in rows)
    sheet = csv.DictReader(io.StringIO(client.get(f"/api/v1/mbb/players.csv?{query}").text))
    assert [int(row["id"]) for row in sheet] == [row["id"] for row in rows]


def test_the_search_finds_a_player_by_the_starts_of_the_name_in_any_order(published):
    forecast = tipoff.load("mbb", published)
    star = forecast.careers[0]
    assert forecast.find_players(" ".join(word[:-1] or word for word in star.name.upper().split()[::-1]))[0][1] is star
    assert forecast.find_players("zzz") == forecast.find_players(" ") == []


def test_a_forecast_without_players_says_so(home):
    client = create_app(publish_into(home, made_up_dictionary())).test_client()
    assert "No players in this forecast" in client.get("/mbb/players").text
    assert players(client) == []
    assert client.get("/mbb/players/7").status_code == 404


def test_a_reader_on_a_phone_sorts_filters_and_opens_a_player(published, client, page, serve):
    page.set_viewport_size(PHONE)
    page.goto(f"{serve(create_app(published))}/mbb/players")
    page.get_by_role("link", name="Pts").click()
    page.wait_for_url("**sort=points#sorted")
    page.get_by_label("Who").select_option("true")
    page.wait_for_url("**transfers=true**")
    best = players(client, "sort=points&transfers=true")[0]
    assert best["name"] in page.locator("tbody tr").first.inner_text()
    assert not accessibility_faults(page) and not overflows(page)
    page.locator("tbody a").first.click()
    page.wait_for_url(f"**/players/{best['id']}")
    assert page.get_by_role("heading", level=1).inner_text() == best["name"]
    assert not accessibility_faults(page) and not overflows(page)


def test_a_percentile_is_the_share_of_qualified_players_with_a_lower_figure(client):
    rows = pd.DataFrame(players(client, "minutes=10"))
    for row in rows.iloc[[0, len(rows) // 2, -1]].itertuples():
        shown = client.get(f"/api/v1/mbb/players/{row.id}").json["percentiles"]["usage"]
        assert shown == pytest.approx((rows["usage"] < row.usage).mean(), abs=0.02)
