"""Odds, scores and fills against brute force, on trees small enough to list every tournament."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.made_up_fields import made_up_forecast
from tipoff.bracket.fill import fill, fill_at_random, fill_favorites, fill_most_points
from tipoff.bracket.link import decode, encode
from tipoff.bracket.odds import round_odds, simulate
from tipoff.bracket.picks import OPEN, Picks, advance, chances_given, no_picks, winners_by_round, withdraw
from tipoff.bracket.scorecard import scorecard, tiebreaker
from tipoff.bracket.scoring import Scoring, parse_scoring
from tipoff.bracket.tree import OPENING, build_tree
from tipoff.errors import TipoffError
from tipoff.forecast.field import Outcome

RULES = ["espn", "linear,seed", "yahoo,times-seed", "cbs,upset=5", "fibonacci,gap=2"]


def small_tree(played=0):
    """Ten teams, after up to three games: an opening-round one, its winner's next, and one in the other half."""
    tree = build_tree(made_up_forecast(10))
    pair = next(teams for teams in tree.slot_teams if len(teams) == 2)
    rival = tree.slot_teams[tree.slot[pair[0]] ^ 1][0]
    last = [tree.slot_teams[slot][0] for slot in (6, 7)]
    games = [(pair[1], pair[0]), (pair[1], rival), (last[0], last[1])][:played]
    results = [Outcome(tree.teams[a].id, tree.teams[b].id, 70, 60) for a, b in games]
    return build_tree(made_up_forecast(10, results=results))


def tournaments(tree):
    """Every tournament that agrees with the results: its chance, and its games as (round, winner, loser)."""
    decided = {frozenset(pair): pair for pair in tree.results}

    def play(a, b, round_):
        if frozenset((a, b)) in decided:
            return [(1.0, (round_, *decided[frozenset((a, b))]))]
        chance = tree.forecast.matchup(tree.teams[a], tree.teams[b]).p_a
        return [(chance, (round_, a, b)), (1 - chance, (round_, b, a))]

    def branch(slots):
        if len(slots) == 1:
            teams = slots[0]
            return [(1.0, teams[0], [])] if len(teams) == 1 else [(p, g[1], [g]) for p, g in play(*teams, OPENING)]
        half, round_ = len(slots) // 2, int(math.log2(len(slots))) - 1
        return [
            (p * q * chance, game[1], [*top, *bottom, game])
            for (p, a, top), (q, b, bottom) in itertools.product(branch(slots[:half]), branch(slots[half:]))
            for chance, game in play(a, b, round_)
        ]

    return [(chance, games) for chance, _, games in branch(tree.slot_teams)]


def score(tree, picks, scoring, games):
    total = 0
    for round_, winner, loser in games:
        if round_ != OPENING and picks.slots[tree.game_number(tree.slot[winner], round_)] == tree.slot[winner]:
            seed, gap = tree.seeds[winner], max(0, tree.seeds[winner] - tree.seeds[loser])
            total += scoring.points[round_] * (seed if scoring.times_seed else 1)
            total += scoring.seed * seed + scoring.upset * (gap > 0) + scoring.gap * gap
    return total


def every_bracket(tree):
    for sides in itertools.product((0, 1), repeat=len(tree.games)):
        slots = []
        for game, side in zip(tree.games, sides, strict=True):
            slots.append(slots[game.feeders[side]] if game.feeders else game.slots[side])
        yield Picks(tuple(slots))


@pytest.mark.parametrize("played", [0, 1, 3])
def test_round_odds_equal_the_sum_over_every_tournament(played):
    tree = small_tree(played)
    assert len(tree.results) == played
    expected = np.zeros((10, 3))
    for chance, games in tournaments(tree):
        for round_, winner, _ in games:
            expected[winner, round_] += chance * (round_ != OPENING)
    assert round_odds(tree) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("played", [0, 3])
def test_a_scorecard_equals_the_average_and_the_best_over_every_tournament(rule, played):
    tree, scoring = small_tree(played), parse_scoring(rule)
    outcomes = tournaments(tree)
    for picks in list(every_bracket(tree))[::19]:
        scores = [score(tree, picks, scoring, games) for _, games in outcomes]
        card = scorecard(tree, picks, scoring)
        assert card.expected == pytest.approx(np.dot(scores, [chance for chance, _ in outcomes]))
        assert card.possible == max(scores)
        so_far = [(tree.meeting[pair], *pair) for pair in tree.results]
        assert (card.points, card.right + card.wrong) == (score(tree, picks, scoring, so_far), len(tree.played))


@pytest.mark.parametrize("rule", RULES)
def test_most_expected_points_is_the_best_of_all_brackets_that_keep_the_picks(rule):
    tree, scoring = small_tree(), parse_scoring(rule)
    worth = {picks: scorecard(tree, picks, scoring).expected for picks in every_bracket(tree)}
    for start in [no_picks(tree), advance(tree, no_picks(tree), 2, 1), advance(tree, no_picks(tree), 9, 2)]:
        keeping = [p for p in worth if all(s in (OPEN, t) for s, t in zip(start.slots, p.slots, strict=True))]
        filled = Picks(fill_most_points(tree, start, scoring).slots)
        assert filled in keeping
        assert worth[filled] == pytest.approx(max(map(worth.get, keeping)))


def test_simulated_and_randomly_filled_brackets_follow_the_exact_odds():
    tree, random = small_tree(1), np.random.default_rng(0)
    title = round_odds(tree)[:, -1]
    assert np.bincount(simulate(tree, 40_000, random)[0][:, -1], minlength=10) / 40_000 == pytest.approx(
        title, abs=0.01
    )
    champions = [tree.slot_team(fill_at_random(tree, no_picks(tree), random).slots[-1]) for _ in range(2000)]
    assert np.bincount(champions, minlength=10) / 2000 == pytest.approx(title, abs=0.035)


@pytest.mark.parametrize("size", [64, 68, 76])
def test_each_round_has_the_right_number_of_winners(size):
    assert round_odds(build_tree(made_up_forecast(size))).sum(axis=0) == pytest.approx([32, 16, 8, 4, 2, 1])


def test_womens_top_four_seeds_are_at_home_for_two_rounds_and_no_more():
    men, women = (build_tree(made_up_forecast(68, league)) for league in ("mbb", "wbb"))
    hosted = np.isin(women.meeting, (0, 1)) & (women.seeds <= 4)[:, None]
    assert (women.chances[hosted] > men.chances[hosted]).all()
    assert (women.chances == men.chances)[~(hosted | hosted.T)].all()
    assert women.chances[0, 2] == women.forecast.matchup(women.teams[0], women.teams[2], "a").p_a


def test_a_player_out_changes_that_teams_games_as_the_matchup_does():
    forecast = made_up_forecast(76)
    whole, weakened = build_tree(forecast), build_tree(forecast, ["Alder Bay Player A"])
    assert weakened.chances[0, 40] == forecast.matchup(1, whole.teams[40], without=["Alder Bay Player A"]).p_a
    assert (weakened.chances[1:, 1:] == whole.chances[1:, 1:]).all()
    assert round_odds(weakened)[0, -1] < round_odds(build_tree(forecast))[0, -1]


def test_a_result_between_teams_that_have_not_got_that_far_is_left_out():
    assert build_tree(made_up_forecast(64, results=[Outcome(1, 2, 70, 60), Outcome(1, 999, 70, 60)])).results == {}


def test_changing_a_pick_clears_only_what_depended_on_it():
    tree = build_tree(made_up_forecast(64))
    chalk = fill_favorites(tree, no_picks(tree))
    assert winners_by_round(tree, chalk)[-1] == [1]
    upset = advance(tree, chalk, 1, 0)
    changed = {game: slot for game, slot in enumerate(upset.slots) if slot != chalk.slots[game]}
    assert changed == {0: 1, 32: OPEN, 48: OPEN, 56: OPEN, 60: OPEN, 62: OPEN}
    assert sum(np.array(advance(tree, chalk, 3, 0).slots) != chalk.slots) == 1
    assert withdraw(tree, chalk, 0, 4).slots.count(OPEN) == 2


def test_odds_given_picks_make_the_picks_certain_and_leave_results_alone():
    tree = small_tree(2)
    ((_, loser),) = tree.played.values()
    long_shot = advance(small_tree(), advance(small_tree(), no_picks(tree), loser, 2), 9, 1)
    odds = round_odds(tree, chances_given(tree, long_shot))
    assert odds[loser].tolist() == [0, 0, 0]
    assert odds[tree.slot == tree.slot[9], 1].sum() == pytest.approx(1)
    with pytest.raises(TipoffError, match="already lost"):
        advance(tree, long_shot, loser, 0)


def test_the_tiebreaker_is_the_total_of_the_picked_final():
    tree = build_tree(made_up_forecast(64))
    picks = advance(tree, advance(tree, no_picks(tree), 5, 4), 40, 4)
    assert tiebreaker(tree, picks) == round(tree.forecast.matchup(tree.teams[5], tree.teams[40]).total)


TREES = [build_tree(made_up_forecast(76)), small_tree(3)]


@given(
    st.sampled_from(TREES),
    st.lists(st.tuples(st.booleans(), st.integers(0, 75), st.integers(-1, 5)), max_size=12),
    st.sampled_from(["favourites", "points", "random"]),
)
def test_any_edits_survive_a_link_and_any_fill_keeps_them(tree, edits, method):
    picks = no_picks(tree)
    for adding, team, round_ in edits:
        team, round_ = team % len(tree.teams), min(round_, tree.rounds - 1)
        if team not in tree.losses and (round_ != OPENING or len(tree.slot_teams[tree.slot[team]]) == 2):
            picks = (advance if adding else withdraw)(tree, picks, team, round_)
    filled = fill(tree, picks, method, Scoring(), 0)
    assert all(slot in (OPEN, kept) for slot, kept in zip(picks.slots, filled.slots, strict=True))
    assert picks.opening <= filled.opening
    assert scorecard(tree, filled, Scoring()).open == 0
    assert [decode(tree, encode(tree, each)) for each in (picks, filled)] == [picks, filled]


def test_a_pick_in_a_played_game_never_changes():
    before = build_tree(made_up_forecast(64))
    tree = build_tree(made_up_forecast(64, results=[Outcome(64, 1, 74, 54)]))
    upstart = tree.positions[64]
    picks = advance(tree, fill_favorites(before, no_picks(before)), upstart, 5)
    assert (scorecard(tree, picks, Scoring()).wrong, winners_by_round(tree, picks)[-1]) == (1, [64])
    assert withdraw(tree, picks, upstart, 0) == picks == decode(tree, encode(tree, picks))


@pytest.mark.parametrize("method", ["favorites", "points"])
def test_a_fill_goes_on_with_the_teams_that_really_won(method):
    before = build_tree(made_up_forecast(64))
    losers = advance(before, advance(before, no_picks(before), 0, 0), 2, 0)
    upsets = [Outcome(before.teams[a].id, before.teams[b].id, 70, 60) for a, b in ((1, 0), (3, 2))]
    tree = build_tree(made_up_forecast(64, results=upsets))
    filled = fill(tree, losers, method, Scoring())
    assert (filled.slots[:2], filled.slots[32] in (1, 3)) == ((0, 2), True)


@pytest.mark.parametrize(
    ("text", "scoring"),
    [
        (" ESPN ", Scoring()),
        ("1, 2, 4, 8, 16, 32", Scoring((1, 2, 4, 8, 16, 32))),
        ("1-2-3-4-5-6.5 + seed, upset=2", Scoring((1, 2, 3, 4, 5, 6.5), seed=1, upset=2)),
        ("yahoo,times-seed,gap", Scoring((1, 2, 4, 8, 16, 32), times_seed=True, gap=1)),
    ],
)
def test_scoring_is_read_as_people_write_it(text, scoring):
    assert parse_scoring(text) == scoring


@pytest.mark.parametrize("text", ["", "nfl", "1-2-3", "espn,bonus", "0-0-0-0-0-0", "espn,upset=9999999", "1" * 999])
def test_unclear_scoring_is_refused(text):
    with pytest.raises(TipoffError, match="scoring"):
        parse_scoring(text)
