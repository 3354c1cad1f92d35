"""What a user can say about a pool: shares, locks, favorites, payouts, and the command that takes them."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.made_up import publish_into
from tests.made_up_fields import made_up_forecast
from tipoff import load
from tipoff.bracket.fill import fill_favorites
from tipoff.bracket.link import decode, encode
from tipoff.bracket.picks import advance, no_picks, picked_team
from tipoff.bracket.pool.advice import advise, build_pool
from tipoff.bracket.pool.public import predicted_shares
from tipoff.bracket.pool.request import PoolRequest, read_payouts
from tipoff.bracket.pool.shares import settled_shares
from tipoff.bracket.pool.shares_file import read_shares, shares_code
from tipoff.bracket.tree import build_tree
from tipoff.errors import TipoffError
from tipoff.forecast.field import Outcome
from tipoff.sheets import sheet_text

SMALL, FULL = made_up_forecast(8), made_up_forecast(68)
TREE = build_tree(FULL)
SHARES = predicted_shares(TREE).round(4)
HEADER = ["team", *(f"round{number}" for number in range(1, 7))]


def share_rows(scale=1):
    names = ["/".join(TREE.teams[team].abbreviation for team in teams) for teams in TREE.slot_teams]
    return [[name, *(scale * shares).round(4).tolist()] for name, shares in zip(names, SHARES, strict=True)]


@pytest.mark.parametrize("scale", [1, 100])
def test_a_picks_file_is_read_as_shares_or_percentages_with_terse_names_and_pairs(scale):
    rows = share_rows(scale)[::-1]
    pair = next(row for row in rows if "/" in row[0])
    pair[0] = pair[0].split("/")[1]
    rows[-1][0] = "A'der B"
    assert read_shares(TREE, sheet_text(HEADER, rows), "picks.csv").table == pytest.approx(SHARES)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (share_rows()[1:], "no row for Alder Bay"),
        ([*share_rows(), share_rows()[0]], "line 66: Alder Bay is listed twice"),
        ([["Nowhere", *SHARES[0]], *share_rows()[1:]], "line 2: No team is called 'Nowhere'"),
        ([[str(69 + row), *SHARES[0]] for row in range(4)] + share_rows()[4:], "another year's .* 4 of its teams"),
        ([["Nowhere", *SHARES[0]], ["T02", "x", *SHARES[0, 1:]]], "(?s)2 faults.*line 2.*line 3"),
        ([["T01", *SHARES[0, ::-1]], *share_rows()[1:]], "later round"),
        ([["T01", *-SHARES[0]], *share_rows()[1:]], "between 0 and 1"),
        ([["T01", *SHARES[0] / 2], *share_rows()[1:]], "not 100%"),
    ],
)
def test_a_wrong_picks_file_is_refused_with_its_cause(rows, cause):
    with pytest.raises(TipoffError, match=cause):
        read_shares(TREE, sheet_text(HEADER, [[str(cell) for cell in row] for row in rows]), "picks.csv")


@pytest.mark.parametrize(
    "headings",
    [
        "R64,R32,S16,E8,F4,NCG",
        "Round of 64,Round of 32,Sweet 16,Elite 8,Final Four,Championship",
        "First Round,Second Round,Sweet Sixteen,Elite Eight,Final Four,Champion",
        "Round of 32,Sweet 16,Elite 8,Final 4,Championship,Champion",
        "R32,S16,E8,F4,Final,Championship",
        "R64,R32,S16,E8,F4,Final,Champ",
        "rd1_win,rd2_win,rd3_win,rd4_win,rd5_win,rd6_win,rd7_win",
    ],
)
def test_headings_may_name_the_rounds_won_or_the_rounds_reached(headings):
    header = ["School", *headings.split(",")]
    rows = [
        [f"({row % 16 + 1}) {name}", *[1] * (len(header) - 7), *rest] for row, (name, *rest) in enumerate(share_rows())
    ]
    shares, note = read_shares(TREE, sheet_text(header, rows), "picks.csv")
    assert shares == pytest.approx(SHARES)
    assert f"{header[-1]!r} as winning round 6" in note


def test_a_ranked_column_for_each_round_is_read_and_so_is_the_code_for_a_link():
    cells = [[f"1{name}-{share:.2%}" for share in shares] for name, *shares in share_rows()]
    columns = [[cells[slot][round_] for slot in np.argsort(-SHARES[:, round_])] for round_ in range(6)]
    shares = read_shares(TREE, sheet_text(HEADER[1:], zip(*columns, strict=True)), "picks.csv").table
    assert shares == pytest.approx(SHARES)
    assert (read_shares(TREE, shares_code(TREE, shares), "").table == shares).all()


def test_a_pairs_shares_count_once_when_each_of_its_teams_repeats_them():
    rows = [[name, *shares] for pair, *shares in share_rows() for name in pair.split("/")]
    assert read_shares(TREE, sheet_text(HEADER, rows), "picks.csv").table == pytest.approx(SHARES)


@pytest.mark.parametrize(
    ("stage", "wins"), [("R32", 1), ("S16", 2), ("Elite Eight", 3), ("F4", 4), ("NCG", 5), ("title", 6)]
)
def test_a_lock_names_the_round_reached_in_the_same_words(stage, wins):
    allowed = build_pool(TREE, PoolRequest(size=9, lock=[f"T30:{stage}"])).allowed
    assert (allowed == build_pool(TREE, PoolRequest(size=9, lock=[f"T30:{wins}"])).allowed).all()


def test_locking_the_underdog_of_an_opening_game_makes_it_the_champion_of_the_link():
    tree = build_tree(made_up_forecast(10))
    underdog = next(teams[1] for teams in tree.slot_teams if len(teams) == 2)
    [entry] = advise(tree.forecast, PoolRequest(size=5, lock=[str(tree.teams[underdog].id)])).brackets
    picks = decode(tree, entry.url)
    assert (entry.rounds[-1], picked_team(tree, picks, picks.slots[-1])) == ([tree.teams[underdog].id], underdog)


def test_entries_that_the_locks_make_identical_are_said_to_be():
    tree = build_tree(SMALL)
    link = encode(tree, fill_favorites(tree, no_picks(tree)))
    assert "2 of your entries repeat another" in " ".join(
        advise(SMALL, PoolRequest(size=9, entries=3, picks=link)).notes
    )


def test_a_guessed_field_is_called_one_and_the_semifinals_can_be_set(run, home):
    publish_into(home, made_up_forecast(64, semifinals_guessed=True).dictionary)
    assert "The pairing is a guess: East against South" in run("pool", "--size", 2).stdout
    assert "guess" not in run("pool", "--size", 2, "--semifinals", "East-West").stdout


@given(st.integers(0, 10_000), st.integers(0, 3))
def test_any_rounded_shares_settle_into_shares_that_brackets_can_have(seed, digits):
    noisy = (SHARES * np.random.default_rng(seed).uniform(0.8, 1.2, SHARES.shape)).round(digits).clip(0, 1)
    settled = settled_shares(TREE, noisy)
    assert [settled[game.slots, game.round].sum() for game in TREE.games] == pytest.approx([1] * 63)
    assert (np.diff(settled, axis=1, prepend=1, append=0) < 0).all()


def test_shares_that_already_agree_are_left_alone():
    assert settled_shares(TREE, predicted_shares(TREE)) == pytest.approx(predicted_shares(TREE), abs=1e-6)


def test_a_local_favorite_is_overpicked_and_so_avoided():
    usual = advise(SMALL, PoolRequest(size=30)).brackets[0].rounds[-1]
    assert advise(SMALL, PoolRequest(size=30, favourite=[str(usual[0])], boost=6)).brackets[0].rounds[-1] != usual
    plain, fans = (build_pool(TREE, PoolRequest(size=9, favourite=teams)).shares for teams in ([], ["20"]))
    slot = TREE.slot[TREE.positions[20]]
    assert (fans[slot] > plain[slot]).all()


def test_losing_its_best_players_costs_a_team_the_pick():
    [champion] = advise(SMALL, PoolRequest(size=2)).brackets[0].rounds[-1]
    out = [player.name for player in SMALL.team(champion).rotation]
    assert advise(SMALL, PoolRequest(size=2, without=out)).brackets[0].rounds[-1] != [champion]


def test_locks_by_name_and_by_link_hold_in_every_entry():
    tree = build_tree(SMALL)
    link = encode(tree, advance(tree, no_picks(tree), tree.positions[7], 0))
    for entry in advise(SMALL, PoolRequest(size=9, entries=2, lock=["T08=Final"], picks=link)).brackets:
        assert 8 in entry.rounds[1]
        assert 7 in entry.rounds[0]
        assert any("locks" in left.why for left in entry.departures)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"lock": ["1", "2"]}, "cannot both be locked: they meet in the Final Four"),
        ({"lock": ["1=semis"]}, "not a stage"),
        ({"lock": ["1:0"]}, "not scored"),
        ({"lock": ["72"]}, "is not in the 2026 men's field"),
        ({"entries": 10}, "must be more than 10"),
        ({"payouts": "10,20"}, "no place may pay more"),
        ({"payouts": [float("nan")]}, "not a list of prizes"),
        ({"payouts": f"2/{'9' * 400}/{'9' * 400}"}, "no place may pay more"),
        ({"payouts": [0]}, "first prize above 0"),
        ({"payouts": "1,500,250"}, "two ways"),
        ({"payouts": "lots"}, "not a list of prizes"),
        ({"payouts": [1] * 11}, "only 10 entries"),
    ],
)
def test_a_request_that_makes_no_sense_is_refused_with_its_cause(options, cause):
    with pytest.raises(TipoffError, match=cause):
        advise(FULL, PoolRequest(size=10, **options))


@pytest.mark.parametrize(
    "text", ["1000,200,50", "$1,000, $200, $50", "1000 / 200 / 50", "1000-200-50", [1000, 200, 50]]
)
def test_payouts_are_read_as_people_write_them(text):
    assert read_payouts(text, 10).tolist() == [1000, 200, 50]


def test_once_games_are_played_it_picks_the_rest_as_a_second_chance_pool():
    forecast = made_up_forecast(8, results=[Outcome(8, 1)])
    advice = advise(forecast, PoolRequest(size=5))
    assert 8 in advice.brackets[0].rounds[0]
    assert advice.games_played == 1
    assert 0.2 < advice.together.p_win < 0.5  # knowing the upset is no advantage
    with pytest.raises(TipoffError, match="already lost"):
        advise(forecast, PoolRequest(size=5, lock=["1"]))


def test_a_bracket_with_every_pick_locked_is_only_measured():
    tree = build_tree(SMALL)
    link = encode(tree, fill_favorites(tree, no_picks(tree)))
    advice = advise(SMALL, PoolRequest(size=7, picks=link))
    assert link in advice.brackets[0].url
    assert advice.together == advice.favourites


def test_the_command_gives_a_whole_bracket_and_the_same_one_each_time(run, home, tmp_path):
    publish_into(home, FULL.dictionary)
    (picks := tmp_path / "picks.csv").write_text(sheet_text(HEADER, share_rows()))
    line = ["pool", "--size", 1000, "--picks", picks, "--lock", "T30=sweet-16"]
    found = json.loads(run(*line, "--json").stdout)
    [entry] = found["brackets"]
    assert [len(teams) for teams in entry["rounds"]] == [32, 16, 8, 4, 2, 1]
    for earlier, later in zip(entry["rounds"], entry["rounds"][1:], strict=False):
        assert all(team in earlier[2 * game : 2 * game + 2] for game, team in enumerate(later))
    assert 30 in entry["rounds"][1]
    assert found["public"] == "file"
    assert 120 < entry["tiebreaker"] < 170
    text = run(*line).stdout
    assert entry["url"] in text
    assert f"{100 * entry['p_win']:.3g}" in text
    assert "boost: Expected a number" in run("pool", "--size", 10, "--boost", "nan", code=1).output


def test_the_recorded_picks_files_give_the_real_shares(shared_data):
    tree = build_tree(load("mbb"))
    paths = [shared_data / "picks" / "mbb_2026.csv", *(shared_data.parent / "cases").glob("picks_*")]
    real, *others = (read_shares(tree, path.read_bytes(), path.name).table for path in paths)
    assert others == [pytest.approx(real, abs=0.00051)] * 4
    with pytest.raises(TipoffError, match="another year's"):
        read_shares(tree, (shared_data / "picks" / "mbb_2024.csv").read_bytes(), "picks")


def test_the_real_picks_file_fits_the_bundled_field_and_the_model_comes_close(shared_data):
    for league in ("mbb", "wbb"):
        tree = build_tree(load(league))
        real = read_shares(tree, (shared_data / "picks" / f"{league}_2026.csv").read_bytes(), "picks").table
        assert np.abs(settled_shares(tree, real) - real).max() < 0.02
        assert np.abs(predicted_shares(tree) - real).mean() < 0.025
