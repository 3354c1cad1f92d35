"""Can I still win? One bracket as it stands, against rivals who filled theirs before the tournament."""

import datetime
from dataclasses import replace

import numpy as np
from msgspec import Struct, structs

from tipoff.bracket.named import paired_tree, place, reopened_note
from tipoff.bracket.notes import field_notes, guess_notes
from tipoff.bracket.odds import by_slot, round_odds, simulate
from tipoff.bracket.pool.advice import MEASURE_SEED, MOST_UNITS
from tipoff.bracket.pool.contest import Contest
from tipoff.bracket.pool.entry_links import linked_entry
from tipoff.bracket.pool.measure import BATCH, BATCHES
from tipoff.bracket.pool.prizes import Prizes
from tipoff.bracket.pool.public import predicted_shares
from tipoff.bracket.pool.request import ChanceRequest, bracket_url, read_payouts, tree_for
from tipoff.bracket.pool.rivals import rival_tails
from tipoff.bracket.pool.rooting import Cases, Coming, Side, figure, guide
from tipoff.bracket.pool.sample import Pool, Sample
from tipoff.bracket.pool.shares import settled_shares
from tipoff.bracket.pool.shares_file import read_shares
from tipoff.bracket.scorecard import Scorecard, scorecard
from tipoff.bracket.scoring import parse_scoring
from tipoff.bracket.tree import Floats, Integers, Tree
from tipoff.forecast.forecast import Forecast


class Outlook(Struct, kw_only=True):
    league: str
    as_of: datetime.date
    size: int
    scoring: str
    payouts: list[float]
    url: str  # of the bracket page, with these picks
    games_played: int
    score: Scorecard
    place: int  # where that score would stand today, on average, with ties split
    p_win: float
    p_win_error: float  # one standard error
    payout: float
    payout_error: float
    games: list[Coming]
    root_for: list[int | None]  # a team for each coming game; null where it makes no clear difference
    guesses: list[str]  # those of the notes that say what about the field is projected or guessed
    notes: list[str]  # what the figures rest on, in words

    def rooting(self) -> list[tuple[Side, Side]]:
        return guide(self.games, self.root_for)


def outlook(forecast: Forecast, request: ChanceRequest, shares_name: str = "The picks file") -> Outlook:
    tree = tree_for(forecast, request)
    _, named, linked_scoring = linked_entry(tree, "", request.picks)
    request = structs.replace(request, scoring=request.scoring or linked_scoring or "espn")
    tree = paired_tree(tree, [named])
    picks, reopened = place(tree, named)
    scoring = parse_scoring(request.scoring)
    prizes = read_payouts(request.payouts, request.size)
    unplayed = replace(tree, field=structs.replace(tree.field, results=[]))
    shares, read_as = read_shares(tree, request.shares, shares_name) if request.shares else (None, "")
    pool = Pool(
        Contest.of(tree, scoring.pair_points(tree), prizes, MOST_UNITS),
        settled_shares(unplayed, predicted_shares(unplayed) if shares is None else shares),
        by_slot(tree, round_odds(tree)),
        scoring.expected_points(tree),
        np.ones((len(tree.slot_teams), tree.rounds), bool),
        rivals=request.size - 1,
        entries=1,
    )
    bracket, cases = np.array([picks.slots]), Cases(tree)
    (wins, paid), (wins_variance, paid_variance) = _by_case(pool, bracket, cases)
    rivals = "the shares you gave" if request.shares else "a model of the public"
    notes = [
        *field_notes(tree),
        f"Your {pool.rivals:,} rival{'s' * (pool.rivals > 1)} filled in whole brackets before the first game, picking "
        f"like {rivals}. Ties are split, and each ± is the simulation's 95% interval.",
        "For your pool's real chances, put its brackets in the standings.",
        "Games with no pick score nothing." if (bracket < 0).any() else "",
        reopened_note(reopened),
        read_as,
    ]
    return Outlook(
        league=forecast.league.code,
        as_of=forecast.as_of,
        size=request.size,
        scoring=request.scoring,
        payouts=prizes.tolist(),
        url=bracket_url(tree, picks, request),
        games_played=len(tree.played),
        score=scorecard(tree, picks, scoring),
        place=round(1 + pool.rivals * _ahead_now(tree, pool, bracket[0])),
        p_win=figure(min(wins[0], 1)),
        p_win_error=figure(wins_variance[0] ** 0.5),
        payout=figure(paid[0]),
        payout_error=figure(paid_variance[0] ** 0.5),
        games=cases.described(wins, paid),
        root_for=cases.wanted(paid[:, None], paid_variance[:, None], prizes[0])[0],
        guesses=guess_notes(tree),
        notes=list(filter(None, notes)),
    )


def _by_case(pool: Pool, bracket: Integers, cases: Cases) -> tuple[Floats, Floats]:
    """Each [first place or prize, case]: the self-normalized importance-sampling estimate, and its variance."""
    random, tilts = np.random.default_rng(MEASURE_SEED), pool.tilts(bracket)
    tables = Prizes(np.ones(1), pool.rivals, 1), pool.prizes
    terms, weights, holding = [], [], []
    for _ in range(BATCHES):
        sample = Sample(pool, tilts, BATCH, random)
        terms.append(np.hstack([sample.paid(table, sample.scored(bracket)) for table in tables]))
        weights.append(sample.weights)
        holding.append(cases.holding(sample.winners))
    term, weight, holds = (np.vstack(parts, dtype=float) for parts in (terms, weights, holding))
    total = np.where(holds.any(axis=0), weight.T @ holds, np.nan)
    mean = term.T @ holds / total
    squares = (term**2).T @ holds - 2 * mean * ((term * weight).T @ holds) + mean**2 * ((weight**2).T @ holds)
    return mean, np.maximum(squares, 0) / total**2 * (not np.allclose(term / weight, mean[:, 0], 1e-5, 0))


def _ahead_now(tree: Tree, pool: Pool, bracket: Integers) -> float:
    """The share of rivals with more points so far, and half of those level. Any ending will do, if it pays nothing."""
    winners, losers = simulate(tree, 1, np.random.default_rng(0))
    slots = pool.contest.slot[winners]
    points = pool.contest.points[winners, losers].astype(np.int64) * np.isin(range(len(bracket)), list(tree.played))
    if not points.any():
        return 0.5
    tails, width = rival_tails(pool.contest, pool.shares, slots, points, pool.rivals)
    level = points[0, slots[0] == bracket].sum() // width
    return float(tails[0, level : level + 2].mean())
