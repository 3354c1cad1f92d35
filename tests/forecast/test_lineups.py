import datetime
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import tipoff
from tests.made_up import made_up_dictionary, publish_into
from tests.made_up_fields import made_up_forecast
from tipoff.app.factory import create_app
from tipoff.bracket.tree import build_tree
from tipoff.errors import TipoffError
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.lineups import later_chance, shift, with_worth
from tipoff.forecast.players import Player

SUNDAY = datetime.date(2026, 3, 15)
NAMES = ["Alder", "Birch", "Cedar", "Dogwood", "Elm", "Fir", "Ginkgo", "Hazel", "Ivy", "Juniper"]


def player(number, **changes):
    """One of ten who each play half of every game, and are a point better than the bench."""
    counts = dict.fromkeys(["games", "minutes", "points", "rebounds", "assists"], 20)
    facts = {"worth": 1.0, "bench_worth": 1.0, "total_worth": 0.5, "chance": 1.0, "missed": 0, "share": 0.5}
    return Player(id=9000 + number, name=f"Zed {NAMES[number]}", last_played=SUNDAY, **counts | facts | changes)


def dictionary(as_of=SUNDAY, **first_player):
    """Team 1 has the ten, the first with these changes."""
    made = made_up_dictionary(count=8, as_of=as_of)
    rotation = [replace(player(0), **first_player), *map(player, range(1, 10))]
    return replace(made, teams=[replace(made.teams[0], rotation=rotation), *made.teams[1:]])


def test_absences_cost_their_bench_worth_and_the_cube_of_the_minutes_left_to_cover():
    ten = list(map(player, range(10)))
    # Half the minutes are missing, so an eighth of them go to replacements, who would cost 16 points if they took all.
    assert shift(ten, 16, range(9000, 9005), ()) == pytest.approx((-5 - 2, -2.5))
    assert with_worth(ten, 20)[0].worth == 1 + 20 * 0.1**3


@given(st.integers(0, 10_000))
def test_a_player_costs_more_with_each_teammate_who_is_already_out(seed):
    random = np.random.default_rng(seed)
    shares, worths = 5 * random.dirichlet(np.full(10, 8)), random.uniform(0, 3, 10)
    ten = [player(n, share=shares[n], bench_worth=worths[n], chance=random.uniform(0.1, 1)) for n in range(10)]
    others = [list(range(9001, 9001 + count)) for count in range(10)]
    costs = [shift(ten, 20, out, ())[0] - shift(ten, 20, [*out, 9000], ())[0] for out in others]
    assert costs[0] > 0 and all(less < more for less, more in pairwise(costs))


def test_marking_in_a_player_who_has_been_missing_gives_back_half_of_what_was_in_doubt():
    forecast = Forecast(dictionary(chance=0.2, missed=3, share=0, bench_worth=4.0))
    marked = forecast.matchup(1, 2, playing=["Zed Alder"])
    assert marked.margin - forecast.matchup(1, 2).margin == pytest.approx(0.8 * 4 / 2)
    assert forecast.matchup(2, 1, playing="Zed Alder").margin == pytest.approx(-marked.margin)
    assert [one.name for one in marked.playing] == ["Zed Alder"]
    with pytest.raises(TipoffError, match="Zed Alder is marked both out and playing"):
        forecast.matchup(1, 2, without=["Zed Alder"], playing=[9000])


def test_a_missing_player_is_likelier_to_be_back_in_each_later_round_unless_marked_out():
    forecast = Forecast(dictionary(chance=0.47, missed=1))
    team, out = forecast.team(1), forecast.absences("Zed Alder")
    gains = [forecast.lineup_shift(team, bracket_round=number)[0] for number in range(6)]
    assert gains[0] == 0 and all(less < more for less, more in pairwise(gains))
    assert forecast.lineup_shift(team, out, bracket_round=5) == forecast.lineup_shift(team, out)
    assert later_chance(team.rotation[0], 1) == pytest.approx((0.47 + 0.8) / 2)


def test_one_missed_game_in_january_matters_less_to_the_bracket_than_one_in_march():
    january = Forecast(dictionary(datetime.date(2026, 1, 10), chance=0.47, missed=1))
    assert january.lineup_shift(january.team(1), bracket_round=0)[0] > 0.1


def test_a_link_keeps_the_players_who_are_still_in_a_rotation_and_too_many_are_refused():
    forecast = Forecast(dictionary())
    gone = forecast.not_in_rotation(["9000", "123456", "Zed Alders", "Zed", "x" * 5000, "Birch"], forecast.teams)
    assert list(gone) == ["123456", "Zed Alders", "Zed", "x" * 5000]
    assert "no longer" in gone["123456"] and "Did you mean Zed Alder" in gone["Zed Alders"]
    with pytest.raises(TipoffError, match="At most 100 players"):
        forecast.absences(map(str, range(101)))


def test_the_hosts_list_changes_ratings_matchups_and_a_running_site_as_marking_out_would(home, run, monkeypatch):
    monkeypatch.setattr("tipoff.app.published.CHECK_SECONDS", 0)
    publish_into(home, dictionary(bench_worth=30.0))
    before, client = tipoff.load(), create_app(home).test_client()
    expected = before.matchup(1, 2, without=["Zed Alder", "Zed Birch"])
    assert client.get("/api/v1/mbb/matchup?a=1&b=2").json["margin"] > 0
    assert "Zed Birch" in run("out", "zed alder", "Birch").output
    after = tipoff.load()
    assert after.matchup(1, 2).margin == pytest.approx(expected.margin, abs=0.01)
    assert after.matchup(1, 2).total == pytest.approx(expected.total, abs=0.1)
    assert client.get("/api/v1/mbb/matchup?a=1&b=2").json["margin"] == after.matchup(1, 2).margin
    assert after.team(1).rating - after.team(2).rating == pytest.approx(expected.margin, abs=0.02)
    assert [team.rank for team in sorted(after.teams, key=lambda team: -team.rating)] == list(range(1, 9))
    assert after.matchup(1, 2, without=["Zed Alder"]).margin == after.matchup(1, 2).margin
    back = after.matchup(1, 2, playing=["Zed Alder", "Zed Birch"])
    assert back.margin == pytest.approx(before.matchup(1, 2).margin, abs=0.02)
    assert "Zed Alder" not in run("out", "--back", "Alder").output
    assert "No mbb player" in run("out", "--clear").output
    assert tipoff.load().dictionary == before.dictionary


@pytest.mark.parametrize(("days_later", "still_out"), [(0, True), (1, False)])
def test_a_listed_player_leaves_the_list_by_playing_on_a_later_day(home, run, monkeypatch, days_later, still_out):
    monkeypatch.setenv("TIPOFF_TODAY", "2026-03-16")
    publish_into(home, dictionary())
    run("out", "Zed Alder")
    publish_into(home, dictionary(last_played=datetime.date(2026, 3, 16 + days_later)))
    assert tipoff.load().team(1).rotation[0].listed_out == still_out


def test_a_typed_list_needs_only_names_and_one_that_fits_nobody_is_passed_over_with_a_warning(home, caplog):
    publish_into(home, dictionary())
    (home / "out").mkdir()
    (home / "out/mbb.csv").write_text("\ufeffPlayer\r\nzed birch\r\nNobody Here\r\n")
    assert [one.name for one in tipoff.load().team(1).rotation if one.listed_out] == ["Zed Birch"]
    assert "line 3" in caplog.text


def test_the_command_keeps_a_hosts_own_columns_and_the_rows_that_fit_nobody_today(home, run, monkeypatch):
    monkeypatch.setenv("TIPOFF_TODAY", "2026-03-16")
    publish_into(home, dictionary())
    (home / "out").mkdir()
    (path := home / "out/mbb.csv").write_text("Name;Injury;Date\nBirch;Knee, left;\nNobody Here;Ankle;3/14/2026\n")
    assert "in no rotation" in run("out", "Zed Alder").output
    assert path.read_text().splitlines() == [
        "player,team,id,since,Injury",
        'Zed Birch,Alder Bay,9001,,"Knee, left"',
        "Nobody Here,,,2026-03-14,Ankle",
        "Zed Alder,Alder Bay,9000,2026-03-16,",
    ]
    assert "could be Zed Birch (Alder Bay) or Zed Alder" in run("out", "--back", "Zed", code=1).output
    assert "not on the list" in run("out", "--back", "Cedar", code=1).output
    assert "Nobody" not in run("out", "--back", "nobody").stdout


def test_marking_in_a_listed_player_gives_what_it_would_with_no_list(home, run):
    publish_into(home, dictionary(chance=0.47, missed=1, bench_worth=5.0))
    unlisted = tipoff.load().matchup(1, 2, playing="Zed Alder").margin
    run("out", "Zed Alder")
    assert tipoff.load().matchup(1, 2, playing="Zed Alder").margin == pytest.approx(unlisted, abs=0.02)


def test_the_brackets_later_rounds_count_a_missing_players_return_unless_the_chances_are_the_users_own():
    made = made_up_forecast().dictionary
    hurt = dictionary(chance=0.47, missed=1, bench_worth=5.0).teams[0].rotation
    made = replace(made, teams=[replace(made.teams[0], rotation=hurt), *made.teams[1:]])
    for source, recovers in ((None, True), ("mine.csv", False)):
        tree = build_tree(forecast := Forecast(replace(made, chances_from=source)))
        first, last = tree.slot_teams[1][0], tree.slot_teams[32][0]
        assert tree.chances[0, first] == pytest.approx(forecast.matchup(1, tree.teams[first]).p_a)
        assert tree.chances[0, last] == pytest.approx(tree.matchup(0, last).p_a)
        assert (tree.chances[0, last] > forecast.matchup(1, tree.teams[last]).p_a + 0.01) == recovers


@pytest.mark.parametrize(
    ("text", "out"),
    [
        ("", False),
        ("player\n", False),
        ("player,since\nAlder,3/4/2026", False),
        ("player,since\nAlder,16/3/2026", True),
    ],
)
def test_an_emptied_list_is_no_list_and_a_spreadsheets_dates_are_read(home, monkeypatch, text, out):
    monkeypatch.setenv("TIPOFF_TODAY", "2026-03-20")
    publish_into(home, dictionary())
    (home / "out").mkdir()
    (home / "out/mbb.csv").write_text(text)
    assert tipoff.load().team(1).rotation[0].listed_out == out


@pytest.mark.parametrize("league", ["mbb", "wbb"])
def test_in_the_bundled_forecasts_a_top_team_without_its_top_five_loses_nine_points(league):
    forecast = tipoff.load(league)
    best = sorted(forecast.teams, key=lambda team: team.rank)[:26]
    for team, opponent in pairwise(best):
        assert forecast.matchup(team, opponent, without=[player.id for player in team.rotation[:5]]).absences <= -9


def test_an_unreadable_date_keeps_its_player_out_and_stops_only_the_command_that_would_erase_it(home, run, caplog):
    publish_into(home, dictionary())
    (home / "out").mkdir()
    (home / "out/mbb.csv").write_text("player,since\nAlder,yesterday\nBirch,2026-03-01\n")
    assert [one.name for one in tipoff.load().team(1).rotation if one.listed_out] == ["Zed Alder"]
    assert "line 2" in caplog.text
    assert "'yesterday' is not a date" in run("out", "Cedar", code=1).output
