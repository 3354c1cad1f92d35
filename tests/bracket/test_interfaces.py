"""The bracket through the API and the command line."""

import csv
import io
import json

import pytest
from msgspec.structs import replace

from tests.made_up import made_up_dictionary, publish_into
from tests.made_up_fields import field_text, made_up_field, made_up_forecast
from tipoff.app.factory import create_app
from tipoff.forecast.field import Outcome

API = "/api/v1/mbb/bracket"


def test_the_api_gives_six_odds_a_team_and_games_that_agree_with_the_matchup_api(app_with):
    client = app_with(76, "wbb").test_client()
    reply = client.get("/api/v1/wbb/bracket?without=Alder+Bay+Player+A").json
    assert len(reply["teams"]) == 76
    assert [sum(team["odds"][r] for team in reply["teams"]) for r in range(6)] == pytest.approx([32, 16, 8, 4, 2, 1])
    assert {key: reply["teams"][0][key] for key in ("id", "region", "seed")} == {"id": 1, "region": "East", "seed": 1}
    game = next(game for game in reply["games"] if game["top"]["ids"] == [1])
    reply = client.get(f"/api/v1/wbb/bracket?without=100&pick={game['bottom']['ids'][0]}:0").json
    game = next(game for game in reply["games"] if game["top"]["ids"] == [1])
    matchup = client.get(f"/api/v1/wbb/matchup?a=1&b={game['bottom']['ids'][0]}&site=a&without=100").json
    assert game["site"] == "a"
    assert (game["margin"], game["top"]["chance"]) == pytest.approx((matchup["margin"], matchup["p_a"]), abs=1e-3)


def test_picks_carry_from_one_request_to_the_next(app_with):
    client = app_with().test_client()
    first = client.get(f"{API}?pick=Elm+Creek:4").json
    second = client.get(f"{API}?picks={first['picks']}&fill=favourites").json
    team = next(team for team in first["teams"] if team["name"] == "Elm Creek")
    assert team["odds"][3] == pytest.approx(1)
    assert team["forecast_odds"][3] < 0.2
    assert team["id"] in second["rounds"][3]
    assert (first["score"]["picked"], second["score"]["picked"], second["score"]["possible"]) == (4, 63, 1920)


@pytest.mark.parametrize(("pick", "wins"), [("Elm Creek", 6), ("Elm Creek=final-four", 4), ("15: Sweet Sixteen", 2)])
def test_a_pick_is_written_as_a_pool_lock_is(app_with, pick, wins):
    assert app_with().test_client().get(API, query_string={"pick": pick}).json["score"]["picked"] == wins


def test_the_command_takes_either_spelling_of_favourites_and_one_format_at_a_time(app_with, run):
    filled = app_with().test_client().get(f"{API}?fill=favourites").json
    assert json.loads(run("bracket", "--fill", "favorites", "--json").output)["picks"] == filled["picks"]
    assert "not both" in run("bracket", "--csv", "--json", code=2).output


@pytest.mark.parametrize("command", ["bracket", "pool", "standings", "serve"])
def test_tournament_commands_offer_the_college_leagues_alone(run, command):
    assert "--league [mbb|wbb]" in run(command, "--help").output


def test_results_mark_picks_right_and_wrong_and_show_no_forecast(app_with, run):
    code = app_with(64).test_client().get(f"{API}?fill=favourites").json["picks"]
    client = app_with(64, results=[Outcome(64, 1, 74, 54), Outcome(2, 63, 90, 60)]).test_client()
    reply = client.get(f"{API}?picks={code}").json
    lost = 10 + 20 + 40 + 80 + 160 + 320
    assert reply["score"] | {"expected": 0} == {
        "picked": 63, "open": 0, "right": 1, "wrong": 1, "points": 10, "possible": 1920 - lost, "expected": 0,
    }  # fmt: skip
    upset, after = reply["games"][0], reply["games"][32]
    assert (upset["winner"], upset["verdict"], upset["bottom"]["score"], upset["margin"]) == (64, "wrong", 74, None)
    assert (after["top"]["ids"], after["top"]["instead_of"], reply["games"][48]["top"]["state"]) == ([64], 1, "out")
    assert "So far 10 points: 1 right, 1 wrong." in run("bracket", "--picks", code).output


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("pick=Alder+Bay:-1", "is not a stage"),
        ("pick=Alder+Bay:7", "is not a stage"),
        ("pick=Alder+Bay:0", "no opening-round game"),
        ("pick=72:1", "not in the field"),
        ("picks=1AAAAAA00000000000000000", "another field"),
        ("without=Nobody", "Nobody"),
        ("scoring=1-2", "6 rounds"),
        ("fill=best", "fill"),
    ],
)
def test_a_bad_request_names_its_cause(app_with, query, cause):
    reply = app_with().test_client().get(f"{API}?{query}")
    assert (reply.status_code, reply.mimetype) == (400, "application/problem+json")
    assert cause in reply.json["detail"]


def test_against_an_undecided_pair_the_spread_weighs_both_opponents_as_the_chance_does(app_with):
    client = app_with(76).test_client()
    games = client.get(API).json["games"]
    for game in (game for game in games if game["round"] == 1 and len(game["bottom"]["ids"]) == 2):
        opening = next(one for one in games if [*one["top"]["ids"], *one["bottom"]["ids"]] == game["bottom"]["ids"])
        sides = [opening["top"], opening["bottom"]]
        replies = [client.get(f"/api/v1/mbb/matchup?a={game['top']['ids'][0]}&b={s['ids'][0]}").json for s in sides]
        for shown, key in ((game["margin"], "margin"), (game["top"]["chance"], "p_a")):
            mixed = sum(side["chance"] * reply[key] for side, reply in zip(sides, replies, strict=True))
            assert shown == pytest.approx(mixed, abs=0.06 if key == "margin" else 0.01)


def test_a_named_team_of_a_pair_is_the_one_that_advances_and_the_pair_stays_open(app_with):
    client = app_with().test_client()
    pair = next(game["bottom"]["ids"] for game in client.get(API).json["games"] if game["bottom"]["ids"][1:])
    assert [client.get(f"{API}?pick={team}").json["rounds"][-1] for team in pair] == [[team] for team in pair]
    assert client.get(f"{API}?pick={pair[0]}/{pair[1]}").json["games"][-1]["top"]["ids"] == pair


def test_a_visitor_sets_a_guessed_pairing_and_the_link_keeps_it(app_with):
    client = app_with(source="schedule", semifinals_guessed=True).test_client()
    reply = client.get(f"{API}?semifinals=west+vs.+EAST&fill=favorites").json
    assert reply["regions"] == ["East", "West", "South", "Midwest"]
    assert "East against West and South against Midwest" in reply["notes"][0]
    assert client.get(f"{API}?picks={reply['picks']}").json == reply
    assert "The regions are East, South" in client.get(f"{API}?semifinals=East-North").json["detail"]


def test_a_host_settles_a_guessed_pairing_and_nobody_changes_a_known_one(app_with, run):
    app_with(source="schedule", semifinals_guessed=True)
    reply = json.loads(run("bracket", "--semifinals", "Midwest-East", "--json").stdout)
    assert (reply["regions"][:2], reply["notes"]) == (["East", "Midwest"], [])
    guessed = run("bracket", "--csv", "--semifinals", "wbb:1-4")
    assert "pairing is a guess" in guessed.stderr
    assert guessed.stdout.rstrip().endswith(",schedule,guessed")
    assert "The regions are East" in run("bracket", "--semifinals", "wbb:1-4, mbb:East-Sooth", code=1).stderr
    assert app_with().test_client().get(f"{API}?semifinals=East-West").json["regions"][:2] == ["East", "South"]


def test_a_server_takes_the_hosts_pairing_and_a_misspelled_one_leaves_the_guess(app_with, home):
    app_with(source="schedule", semifinals_guessed=True)
    settled, misspelled = (
        create_app(home, semifinals=text).test_client().get(API).json for text in ("wbb:1-4,mbb:West-East", "Wets-East")
    )
    assert (settled["regions"][:2], settled["semifinals_guessed"]) == (["East", "West"], False)
    assert (misspelled["regions"][:2], misspelled["semifinals_guessed"]) == (["East", "South"], True)


def test_the_command_takes_the_users_own_chances_and_says_so(app_with, run, tmp_path):
    app_with(64)
    (tmp_path / "mine.csv").write_text(
        "team,rating\n" + "".join(f"{team},{team / 3 - 10:.1f}\n" for team in range(1, 65))
    )
    reply = json.loads(run("bracket", "--probabilities", tmp_path / "mine.csv", "--fill", "favorites", "--json").stdout)
    assert reply["rounds"][-1] == [64]
    assert reply["notes"][0].startswith("The win chances come from mine.csv")


def test_a_forecast_with_no_field_explains_itself(run, home):
    client = create_app(publish_into(home, made_up_dictionary())).test_client()
    assert "There is no field yet" in client.get("/mbb/bracket").text
    assert client.get(API).status_code == 404
    assert "--field" in run("bracket", code=1).output


def test_names_stay_text_in_the_page_and_the_csv(home):
    dictionary = made_up_forecast().dictionary
    name = '=1+1"><img src=x>'
    teams = [replace(dictionary.teams[0], name=name, short_name=name, abbreviation=name), *dictionary.teams[1:]]
    client = create_app(publish_into(home, replace(dictionary, teams=teams))).test_client()
    parts = client.get(f"{API}/view?fill=favourites").json["parts"]
    assert "&lt;img src=x" in parts["board"]
    assert "<img src=x" not in client.get("/mbb/bracket").text + "".join(parts.values())
    rows = list(csv.DictReader(io.StringIO(client.get(f"{API}.csv").text)))
    assert (len(rows), rows[0]["team"]) == (68, f"'{name}")


def test_the_page_takes_picks_without_scripts(app_with):
    reply = app_with().test_client().get("/mbb/bracket?pick=1:6&scoring=cbs", follow_redirects=True)
    assert set(reply.request.args) == {"picks", "scoring"}
    assert reply.text.count('aria-pressed="true">\n<span class="seed">') == 6


def test_a_link_keeps_its_picks_when_a_player_in_it_is_no_longer_known(app_with):
    client = app_with().test_client()
    code = client.get(f"{API}?pick=1:6").json["picks"]
    page = client.get(f"/mbb/bracket?picks={code}&without=100&without=999999").text
    assert "no longer in the rotation" in page
    assert f'href="/api/v1/mbb/bracket?picks={code}&amp;without=100"' in page


def test_the_command_prints_what_the_api_gives(app_with, run):
    client = app_with().test_client()
    options, query = (
        ["--without", 100, "--scoring", "yahoo,seed", "--pick", "5:4"],
        "without=100&scoring=yahoo,seed&pick=5:4",
    )
    assert json.loads(run("bracket", *options, "--json").output) == client.get(f"{API}?{query}").json
    assert run("bracket", *options, "--csv").output == client.get(f"{API}.csv?{query}").text
    printed, filled = run("bracket", *options).output, client.get(f"{API}?{query}&fill=points").json
    assert f"picks={filled['picks']}" in printed
    assert f"{client.get(f'{API}?{query}').json['teams'][0]['odds'][-1]:.1%}" in printed
    assert "Without Alder Bay Player A." in printed


def test_a_typed_field_replaces_the_published_one_for_the_command_and_the_server(run, home, tmp_path):
    publish_into(home, made_up_dictionary(field=made_up_field(64)))
    (tmp_path / "field.csv").write_text(field_text(made_up_field(76)))
    printed = json.loads(run("bracket", "--field", tmp_path / "field.csv", "--json").output)
    assert len(printed["teams"]) == 76
    assert printed == create_app(home, tmp_path / "field.csv").test_client().get(API).json


def test_a_pick_is_certain_and_ranks_its_team_above_those_that_it_rules_out(run):
    printed = run("bracket", "--pick", "Houston", "--pick", "Duke:final-four").output.splitlines()
    duke = next(line for line in printed if line.startswith("Duke"))
    assert duke.count("100") == 4 and ">" not in duke
    assert printed.index(duke) == 1 + next(at for at, line in enumerate(printed) if line.startswith("Houston"))
