"""What a user can say about a pool: shares, locks, favourites, payouts, and the command that takes them."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.made_up import publish_into
from tests.made_up_fields import made_up_forecast
from tipoff import load
from tipoff.bracket.fill import fill_favorites
from tipoff.bracket.link import encode
from tipoff.bracket.picks import advance, no_picks
from tipoff.bracket.pool.advice import advise, build_pool
from tipoff.bracket.pool.public import predicted_shares
from tipoff.bracket.pool.request import PoolRequest, read_payouts
from tipoff.bracket.pool.shares import read_shares, settled_shares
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
    assert read_shares(TREE, sheet_text(HEADER, rows), "picks.csv") == pytest.approx(SHARES)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (share_rows()[1:], "no row for Alder Bay"),
        ([*share_rows(), share_rows()[0]], "line 66: Alder Bay is listed twice"),
        ([["Nowhere", *SHARES[0]], *share_rows()[1:]], "line 2: No team is called 'Nowhere'"),
        ([["T01", *SHARES[0, ::-1]], *share_rows()[1:]], "later round"),
        ([["T01", *-SHARES[0]], *share_rows()[1:]], "between 0 and 1"),
        ([["T01", *SHARES[0] / 2], *share_rows()[1:]], "not 100%"),
    ],
)
def test_a_wrong_picks_file_is_refused_with_its_cause(rows, cause):
    with pytest.raises(TipoffError, match=cause):
        read_shares(TREE, sheet_text(HEADER, [[str(cell) for cell in row] for row in rows]), "picks.csv")


@given(st.integers(0, 10_000), st.integers(0, 3))
def test_any_rounded_shares_settle_into_shares_that_brackets_can_have(seed, digits):
    noisy = (SHARES * np.random.default_rng(seed).uniform(0.8, 1.2, SHARES.shape)).round(digits).clip(0, 1)
    settled = settled_shares(TREE, noisy)
    assert [settled[game.slots, game.round].sum() for game in TREE.games] == pytest.approx([1] * 63)
    assert (np.diff(settled, axis=1, prepend=1, append=0) < 0).all()


def test_shares_that_already_agree_are_left_alone():
    assert settled_shares(TREE, predicted_shares(TREE)) == pytest.approx(predicted_shares(TREE), abs=1e-6)


def test_a_local_favourite_is_overpicked_and_so_avoided():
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
        ({"lock": ["72"]}, "No team"),
        ({"entries": 10}, "must be more than 10"),
        ({"payouts": "10,20"}, "no place may pay more"),
        ({"payouts": [float("nan")]}, "first prize above 0"),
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


def test_the_real_picks_file_fits_the_bundled_field_and_the_model_comes_close(shared_data):
    for league in ("mbb", "wbb"):
        tree = build_tree(load(league))
        real = read_shares(tree, (shared_data / "picks" / f"{league}_2026.csv").read_bytes(), "picks")
        assert np.abs(settled_shares(tree, real) - real).max() < 0.02
        assert np.abs(predicted_shares(tree) - real).mean() < 0.025
