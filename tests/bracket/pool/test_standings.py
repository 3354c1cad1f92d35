"""A pool under way, on an eight-team field whose chances can be worked out by hand."""

import json

import pytest
from msgspec.structs import replace

from tests.made_up import publish_into
from tests.made_up_fields import made_up_forecast
from tipoff.bracket.fill import fill_favorites
from tipoff.bracket.link import encode
from tipoff.bracket.odds import by_slot, round_odds
from tipoff.bracket.picks import advance, no_picks
from tipoff.bracket.pool.request import StandingsRequest
from tipoff.bracket.pool.rooting import Coming, Side
from tipoff.bracket.pool.standings import standings
from tipoff.bracket.tree import build_tree
from tipoff.forecast.field import Outcome

# The first round is 1-8, 4-5, 2-7 and 3-6.
FINAL_TO_COME = [Outcome(1, 8), Outcome(5, 4), Outcome(2, 7), Outcome(3, 6), Outcome(1, 5), Outcome(2, 3)]
TREE = build_tree(made_up_forecast(8))
POOL = """name,round1,round2,round3
Ann,1;4;2;3,1;2,1
Bo,1;5;2;3,1;2,2
Cy,8;4;7;6,4;6,4
Di,1;4;2;3,1;2,1
"""
CHALK = fill_favorites(TREE, no_picks(TREE))
CODE = encode(TREE, CHALK)


def table(results, **options):
    found = standings(made_up_forecast(8, results=results), StandingsRequest(entries=POOL, **options))
    return found, {entry.name: entry for entry in found.entries}


def test_with_only_the_final_left_the_chances_are_the_finals_and_ties_split_the_prizes():
    found, entries = table(FINAL_TO_COME, payouts="60,30,10", me="bo")
    first = TREE.forecast.matchup(1, 2).p_a
    assert [(e.name, e.rank, e.points, e.possible) for e in found.entries] == [
        ("Bo", 1, 80, 120), ("Ann", 2, 70, 110), ("Di", 2, 70, 110), ("Cy", 4, 0, 0),
    ]  # fmt: skip
    assert [e.p_win for e in found.entries] == pytest.approx([1 - first, first / 2, first / 2, 0], abs=1e-4)
    assert entries["Ann"].payout == pytest.approx(45 * first + 20 * (1 - first), abs=1e-3)
    assert [entry.root_for for entry in found.entries] == [[2], [1], [1], [None]]
    assert [(wanted.id, wanted.p_win, other.p_win) for wanted, other in found.rooting()] == [(2, 1, 0)]


def test_a_finished_tournament_has_its_winner_and_nothing_to_root_for():
    found, entries = table([*FINAL_TO_COME, Outcome(2, 1)])
    assert (entries["Bo"].p_win, found.games, found.tournaments) == (1, [], 1)


@pytest.mark.parametrize("size", [10, 68])
def test_counted_or_simulated_an_entry_with_one_pick_wins_when_that_pick_does(size):
    tree = build_tree(made_up_forecast(size))
    team = tree.positions[5]
    links = [f"?picks={encode(tree, picks)}" for picks in (advance(tree, no_picks(tree), team, 1), no_picks(tree))]
    found = standings(tree.forecast, StandingsRequest(entries="\n".join(links), me="Entry 1"))
    right = by_slot(tree, round_odds(tree))[tree.slot[team], 0]  # in the small field it has an opening game
    assert found.exact == (size == 10)
    assert found.entries[0].p_win == pytest.approx((1 + right) / 2, abs=4 * found.entries[0].p_win_error + 1e-4)
    assert found.exact or found.rooting()[0][0].id == 5
    assert "Unfinished: Entry 1, Entry 2" in " ".join(found.notes)


def test_the_command_prints_the_table_and_the_rooting_guide(run, home, tmp_path):
    publish_into(home, made_up_forecast(8, results=FINAL_TO_COME).dictionary)
    (path := tmp_path / "pool.csv").write_text(POOL)
    text = run("standings", path, "--me", "Ann", "--scoring", "yahoo").stdout
    assert text.splitlines()[1].split()[:6] == ["1", "Bo", "Birch", "Bay", "8", "12"]
    assert text.split("Ann roots for")[1].splitlines()[1].startswith("Alder Bay")
    assert json.loads(run("standings", path, "--json").stdout)["entries"][0]["name"] == "Bo"
    assert "nearest are Ann" in run("standings", path, "--me", "Anne", code=1).output


def test_the_rooting_guide_puts_a_close_game_before_a_bigger_swing_that_will_hardly_happen():
    def coming(team, chance, payout):
        wanted = Side(id=team, name="", chance=chance, p_win=payout, payout=payout)
        return Coming("", [wanted, Side(id=team + 1, name="", chance=1 - chance, p_win=0.1, payout=0.1)])

    found = standings(made_up_forecast(8), StandingsRequest(entries=POOL))
    entries = [replace(entry, root_for=[1, 3]) for entry in found.entries]
    found = replace(found, entries=entries, games=[coming(1, 0.01, 0.5), coming(3, 0.5, 0.2)])
    assert [wanted.id for wanted, _ in found.rooting()] == [3, 1]
