"""The optimizer against brute force: every bracket of an eight-team field, and pools of rivals drawn one by one."""

import itertools
import math

import numpy as np
import pytest

from tests.made_up_fields import made_up_forecast
from tests.made_up_rivals import draw_rivals
from tipoff.bracket.link import decode
from tipoff.bracket.odds import simulate
from tipoff.bracket.pool.advice import advise, build_pool
from tipoff.bracket.pool.request import PoolRequest
from tipoff.bracket.pool.rivals import exit_chances, rival_tails
from tipoff.bracket.scoring import parse_scoring
from tipoff.bracket.tree import build_tree


class Exhaustive:
    """Eight teams have 128 brackets, which are also the 128 tournaments."""

    def __init__(self, request):
        self.forecast = made_up_forecast(8)
        self.tree = tree = build_tree(self.forecast)
        paid = parse_scoring(request.scoring).pair_points(tree)
        self.shares = build_pool(tree, request).shares
        brackets, self.chances, points, self.popularity = [], [], [], []
        for sides in itertools.product((0, 1), repeat=7):
            queue, games = list(range(8)), []
            for side in sides:
                pair, queue = queue[:2], queue[2:]
                games.append((pair[side], pair[1 - side]))
                queue.append(pair[side])
            winners = [winner for winner, _ in games]
            brackets.append(winners)
            points.append([paid[game] for game in games])
            self.chances.append(math.prod(tree.chances[game] for game in games))
            self.popularity.append(math.prod(exit_chances(self.shares)[winners.count(team), team] for team in range(8)))
        self.brackets, self.popularity = np.array(brackets), np.array(self.popularity)
        self.scores = ((self.brackets[:, None] == self.brackets) * np.array(points)[:, None]).sum(axis=2)
        self.below = (self.scores[:, None] < self.scores[:, :, None]) @ self.popularity  # [tournament, bracket]
        self.level = (self.scores[:, None] == self.scores[:, :, None]) @ self.popularity

    def wins(self, rivals):
        """The mean of 1 / (1 + rivals tied) when none is ahead, in closed form."""
        shares = ((self.below + self.level) ** (rivals + 1) - self.below ** (rivals + 1)) / ((rivals + 1) * self.level)
        return self.chances @ shares

    def payouts(self, rivals, prizes):
        above, prizes = np.maximum(1 - self.below - self.level, 0), prizes + [0] * rivals
        total = 0
        for ahead in range(rivals + 1):
            for tied in range(rivals + 1 - ahead):
                ways = math.comb(rivals, ahead) * math.comb(rivals - ahead, tied)
                chance = ways * above**ahead * self.level**tied * self.below ** (rivals - ahead - tied)
                total += chance * np.mean(prizes[ahead : ahead + tied + 1])
        return self.chances @ total

    def pair_wins(self, rivals):
        """[first, second]: the share of first place that two entries take together."""
        chances = np.array(
            [math.comb(rivals, n) * self.level**n * self.below ** (rivals - n) for n in range(rivals + 1)]
        )
        alone, both = (np.tensordot(own / (own + np.arange(rivals + 1)), chances, 1) for own in (1, 2))
        same = self.scores[:, None] == self.scores[:, :, None]
        return np.tensordot(
            self.chances, np.where(same, both[:, None], np.maximum(alone[:, None], alone[:, :, None])), 1
        )

    def number(self, entry):
        return self.brackets.tolist().index(list(decode(self.tree, entry.url).slots))


@pytest.mark.parametrize(
    ("size", "scoring"),
    [
        (2, "espn"),
        (10, "linear"),
        (30, "yahoo,times-seed"),
        (100, "espn,upset=15"),
        (1000, "fibonacci,gap"),
        (100_000, "espn"),
    ],
)
def test_it_finds_the_best_bracket_of_an_eight_team_field_and_knows_its_chance(size, scoring):
    request = PoolRequest(size=size, scoring=scoring)
    everything = Exhaustive(request)
    exact = everything.wins(size - 1)
    [entry] = advise(everything.forecast, request).brackets
    # The search judges on samples, and cannot separate brackets that are within about 1.5% of each other.
    assert exact[everything.number(entry)] >= 0.98 * exact.max()
    assert entry.p_win == pytest.approx(exact[everything.number(entry)], abs=4 * entry.p_win_error)
    assert everything.popularity @ exact == pytest.approx(1 / size)


def test_it_maximizes_the_expected_payout_when_several_places_pay():
    request = PoolRequest(size=12, payouts="50,30,20,10")
    everything = Exhaustive(request)
    exact = everything.payouts(11, [50, 30, 20, 10])
    [entry] = advise(everything.forecast, request).brackets
    assert exact[everything.number(entry)] >= 0.99 * exact.max()
    assert entry.payout == pytest.approx(exact[everything.number(entry)], abs=4 * entry.payout_error)


@pytest.mark.parametrize("size", [4, 20])
def test_each_of_two_entries_is_the_best_partner_for_the_other_and_they_come_near_the_best_pair(size):
    request = PoolRequest(size=size, entries=2)
    everything = Exhaustive(request)
    exact = everything.pair_wins(size - 2)
    advice = advise(everything.forecast, request)
    first, second = map(everything.number, advice.brackets)
    chosen = exact[first, second]
    assert chosen >= 0.99 * exact[[first, second]].max()
    assert chosen >= 0.95 * exact.max()
    assert advice.together.p_win == pytest.approx(chosen, abs=4 * advice.together.p_win_error)


def test_drawn_rivals_are_real_brackets_that_reproduce_the_shares():
    tree = build_tree(made_up_forecast(68))
    pool = build_pool(tree, PoolRequest(size=10, favourite=["9"]))
    rivals = draw_rivals(pool.shares, 40_000, np.random.default_rng(0))
    drawn = pool.contest.table(rivals).mean(axis=0).reshape(pool.shares.shape)
    assert (np.abs(drawn - pool.shares) < 4.5 * np.sqrt(pool.shares / 40_000)).all()
    for game in tree.games[32:]:
        assert (rivals[:, [game.number]] == rivals[:, list(game.feeders)]).any(axis=1).all()


def direct_tail(shares, winners, points, contest):
    """The same distribution by convolution, which keeps its precision however small the chance."""
    leaving, paths = exit_chances(shares), [np.ones(1) for _ in shares]

    def mixed(slots, wins):
        total = np.zeros(max(len(paths[slot]) for slot in slots))
        for slot in slots:
            total[: len(paths[slot])] += leaving[wins, slot] * paths[slot]
        return total

    for round_ in range(contest.rounds):
        width = 1 << round_
        beaten = [mixed(range(top, top + width), round_) for top in range(0, len(shares), width)]
        for slot, game in enumerate(contest.slot_games[:, round_]):
            earned = np.zeros(points[game] * (winners[game] == slot))
            paths[slot] = np.concatenate([earned, np.convolve(paths[slot], beaten[slot // width ^ 1])])
    return mixed(range(len(shares)), contest.rounds)[::-1].cumsum()[::-1]


@pytest.mark.parametrize(
    "scoring",
    [
        "espn",
        "80-160-320-1-1-1,seed",
        "yahoo,times-seed",
        "espn,seed",
        "espn,upset=5,gap",
        "100-200-400-800-1600-3200,upset=5",
    ],
)
@pytest.mark.parametrize(("teams", "rivals"), [(68, 100), (68, 100_000), (8, 1000)])
def test_the_number_of_rivals_ahead_is_right_far_out_in_the_tail(scoring, teams, rivals):
    tree = build_tree(made_up_forecast(teams))
    pool = build_pool(tree, PoolRequest(size=2, scoring=scoring))
    winners, losers = simulate(tree, 50, np.random.default_rng(1))
    slots, points = tree.slot[winners], pool.contest.points[winners, losers].astype(int)
    tails, width = rival_tails(pool.contest, pool.shares, slots, points, rivals)
    for row in (1, 2, 3):  # none of them is a probe
        exact = direct_tail(pool.shares, slots[row], points[row], pool.contest)[::width]
        assert rivals * tails[row, : len(exact)] == pytest.approx(rivals * exact, rel=0.01, abs=0.02)


@pytest.mark.parametrize("scoring", ["espn", "yahoo,times-seed,gap"])
def test_the_figures_match_pools_played_out_rival_by_rival(scoring):
    forecast, pools, random = made_up_forecast(68), 6000, np.random.default_rng(2)
    tree = build_tree(forecast)
    request = PoolRequest(size=23, entries=3, scoring=scoring, payouts="6,3,1")
    advice = advise(forecast, request)
    own = np.array([decode(tree, entry.url).slots for entry in advice.brackets])
    rivals = draw_rivals(build_pool(tree, request).shares, pools * 20, random).reshape(pools, 20, -1)
    brackets = np.concatenate([np.broadcast_to(own, (pools, *own.shape)), rivals], axis=1)
    winners, losers = simulate(tree, pools, random)
    paid = parse_scoring(scoring).pair_points(tree)[winners, losers]
    scores = ((brackets == tree.slot[winners][:, None]) * paid[:, None]).sum(axis=2) + random.random((pools, 23)) / 2
    mine = np.argsort(-scores, axis=1)[:, :3] < 3
    for played, claimed in ((mine[:, 0], advice.together.p_win), (mine @ [6, 3, 1], advice.together.payout)):
        assert claimed == pytest.approx(played.mean(), abs=4 * played.std() / pools**0.5)
    assert len({entry.url for entry in advice.brackets}) == 3
    assert advice.together.p_win == pytest.approx(sum(entry.p_win for entry in advice.brackets), rel=1e-3)


@pytest.mark.parametrize(("size", "gain"), [(2, 1), (20, 1), (100_000, 1.3)])
def test_it_is_never_worse_than_all_favorites_and_clearly_better_in_a_huge_pool(size, gain):
    advice = advise(made_up_forecast(76), PoolRequest(size=size))
    assert advice.together.p_win >= gain * advice.favourites.p_win
    assert advice.together.p_win > advice.average.p_win == 1 / size
    assert 0 < advice.together.p_win_error < 0.02 * advice.together.p_win
