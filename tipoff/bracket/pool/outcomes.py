"""Known brackets played against each other over many tournaments."""

import numpy as np

from tipoff.bracket.pool.contest import Contest, Singles
from tipoff.bracket.tree import Floats, Integers, Tree

SCORES_AT_ONCE, TOURNAMENTS_AT_ONCE = 1_000_000, 2000


def every_tournament(tree: Tree) -> tuple[Integers, Integers, Floats]:
    """Winners, losers and chance of each way that the remaining games can go."""
    left = len(tree.teams) - 1 - len(tree.results)
    ways = np.arange(1 << left)
    chances, losers = np.ones(len(ways)), []
    # Each new winner joins the back of the queue, so taking two at a time plays the games in order.
    queue: list[Integers] = []
    openings = [[np.full(len(ways), team) for team in teams] for teams in tree.slot_teams]
    for step in range(len(openings) + len(tree.games)):
        game = step - len(openings)
        top, *rest = openings[step] if game < 0 else queue[2 * game : 2 * game + 2]
        if not rest:
            queue.append(top)
            continue
        if (top[0], rest[0][0]) in tree.results or (rest[0][0], top[0]) in tree.results:
            top_wins = tree.chances[top, rest[0]] > 0
        else:
            top_wins, ways = ways % 2 == 0, ways // 2
        queue.append(np.where(top_wins, top, rest[0]))
        losers.append(top + rest[0] - queue[-1])
        chances *= tree.chances[queue[-1], losers[-1]]
    return np.column_stack(queue[len(openings) :]), np.column_stack(losers[-len(tree.games) :]), chances


def tally(contest: Contest, brackets: Integers, winners: Integers, losers: Integers, weights: Floats) -> Floats:
    """[3, case, bracket]: share of first place, prize and squared prize, summed with `weights[tournament, case]`."""
    picks = np.ascontiguousarray(contest.table(brackets).T)
    totals = np.zeros((3, weights.shape[1], len(brackets)))
    step = min(TOURNAMENTS_AT_ONCE, SCORES_AT_ONCE // len(brackets))
    for start in range(0, len(winners), step):
        rows = slice(start, start + step)
        scores = contest.earnings(winners[rows], losers[rows]).T @ picks
        tournament, bracket, first, prize = _placings(scores, contest.prizes)
        placed, column = np.unique(bracket, return_inverse=True)
        results = np.zeros((3, len(scores), len(placed)))
        results[:, tournament, column] = first, prize, prize**2
        totals[:, :, placed] += weights[rows].T @ results
    return totals


def _placings(scores: Singles, prizes: Floats) -> tuple[Integers, Integers, Floats, Floats]:
    """For each bracket in the money: its tournament, its number, its share of first place and its prize."""
    lowest = scores.max(axis=1) if len(prizes) == 1 else np.partition(scores, -len(prizes), axis=1)[:, -len(prizes)]
    tournament, bracket = np.nonzero(scores >= lowest[:, None])
    keys = (tournament << 32) - scores[tournament, bracket].astype(np.int64)
    _, tie, tied = np.unique(keys, return_inverse=True, return_counts=True)
    ahead = (tied.cumsum() - tied)[tie] - np.searchsorted(tournament, tournament)
    running = np.concatenate([[0], prizes.cumsum()])
    prize = (running[np.minimum(ahead + tied[tie], len(prizes))] - running[ahead]) / tied[tie]
    return tournament, bracket, (ahead == 0) / tied[tie], prize
