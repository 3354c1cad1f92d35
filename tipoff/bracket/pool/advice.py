"""From a description of a pool to the brackets to enter, their chances and the reasons for them."""

import datetime
from typing import Literal

import numpy as np
from msgspec import Struct

from tipoff.bracket.fill import fill_favorites
from tipoff.bracket.odds import by_slot, round_odds
from tipoff.bracket.picks import OPEN, Picks, no_picks, winner, winners_by_round
from tipoff.bracket.pool.climb import promoted
from tipoff.bracket.pool.contest import Contest
from tipoff.bracket.pool.measure import Measures, measure
from tipoff.bracket.pool.public import predicted_shares
from tipoff.bracket.pool.reasons import Departure, departures, explain
from tipoff.bracket.pool.request import PoolRequest, bracket_url, open_picks, read_payouts
from tipoff.bracket.pool.sample import Pool
from tipoff.bracket.pool.search import search
from tipoff.bracket.pool.shares import named_team, read_shares, settled_shares
from tipoff.bracket.scorecard import tiebreaker
from tipoff.bracket.scoring import parse_scoring
from tipoff.bracket.tree import Integers, Tree, build_tree
from tipoff.errors import TipoffError
from tipoff.forecast.forecast import Forecast
from tipoff.names import TeamNames

SEARCH_SEED, MEASURE_SEED = 1, 2
MOST_UNITS = 8192  # scoring with a finer grain than this part of the highest possible score is rounded


class Chances(Struct, kw_only=True):
    """The chance of first place and the expected prize, ties split, each with one standard error."""

    p_win: float
    p_win_error: float
    payout: float
    payout_error: float


class Entry(Chances, kw_only=True):
    rounds: list[list[int]]  # the winners' ids, top of the bracket first
    url: str  # of the bracket page, with these picks
    tiebreaker: int  # the final's combined score
    expected_points: float
    departures: list[Departure]


class Advice(Struct, kw_only=True):
    league: str
    as_of: datetime.date
    size: int
    payouts: list[float]
    public: Literal["file", "model"]  # where the rivals' pick shares came from
    games_played: int  # these score nothing, as in a second-chance pool
    tournaments: int  # behind the chances
    brackets: list[Entry]
    together: Chances
    favourites: Chances  # one entry that picks the forecast's favorite in every game
    average: Chances  # as many entries as yours, filled like the rivals'
    notes: list[str]  # what the figures rest on, in words


def advise(forecast: Forecast, request: PoolRequest, shares_name: str = "The picks file") -> Advice:
    """The entries with the highest expected prize. The same request always gets the same answer."""
    tree = build_tree(forecast, request.without)
    pool = build_pool(tree, request, shares_name)
    favorites = slots_of(tree, fill_favorites(tree, no_picks(tree)))
    entries = search(pool, favorites, np.random.default_rng(SEARCH_SEED))
    leaving = [departures(pool, bracket) for bracket in entries]
    alternatives = [promoted(pool.contest, bracket, moves) for bracket, moves in zip(entries, leaving, strict=True)]
    measures = measure(pool, entries, favorites, alternatives, np.random.default_rng(MEASURE_SEED))
    brackets = []
    for number, bracket in enumerate(entries):
        picks = Picks(tuple(OPEN if game in tree.played else int(slot) for game, slot in enumerate(bracket)))
        entry = Entry(
            **_figures(measures, number),
            rounds=[[team for team in teams if team is not None] for teams in winners_by_round(tree, picks)],
            url=bracket_url(tree, picks, request),
            tiebreaker=tiebreaker(tree, picks),
            expected_points=round(float(pool.expected[bracket, pool.contest.game_rounds].sum()), 1),
            departures=explain(tree, pool, bracket, leaving[number], measures.losses[number], measures.prizes.mean[-2]),
        )
        brackets.append(entry)
    part = request.entries / request.size
    return Advice(
        league=forecast.league.code,
        as_of=forecast.as_of,
        size=request.size,
        payouts=pool.contest.prizes.tolist(),
        public="file" if request.shares else "model",
        games_played=len(tree.played),
        tournaments=measures.tournaments,
        brackets=sorted(brackets, key=lambda entry: -entry.payout),
        together=Chances(**_figures(measures, -2)),
        favourites=Chances(**_figures(measures, -1)),
        average=Chances(p_win=part, p_win_error=0, payout=part * float(pool.contest.prizes.sum()), payout_error=0),
        notes=_notes(tree, request, measures.tournaments),
    )


def build_pool(tree: Tree, request: PoolRequest, shares_name: str = "The picks file") -> Pool:
    if not 0 < request.entries < request.size:
        raise TipoffError(f"The pool's size counts your own entries, so it must be more than {request.entries}.")
    scoring = parse_scoring(request.scoring)
    prizes = read_payouts(request.payouts, request.size)
    points, expected = scoring.pair_points(tree), scoring.expected_points(tree)
    for number, pair in tree.played.items():
        points[pair] = expected[tree.games[number].slots, tree.games[number].round] = 0
    if not expected.any():
        raise TipoffError("No game that scores is left to pick. See the standings instead.")
    names = TeamNames(tree.teams)
    shares = read_shares(tree, request.shares, shares_name) if request.shares else predicted_shares(tree)
    favorites = {int(tree.slot[named_team(tree, names, team)]) for team in request.favourite}
    return Pool(
        Contest.of(tree, points, prizes, MOST_UNITS),
        settled_shares(tree, shares, favorites, request.boost),
        by_slot(tree, round_odds(tree)),
        expected,
        open_picks(tree, names, request),
        rivals=request.size - request.entries,
        entries=request.entries,
    )


def slots_of(tree: Tree, picks: Picks) -> Integers:
    """A finished bracket as the search holds it, with the real winners in the played games."""
    return np.array([winner(tree, picks.slots, game.number) for game in tree.games])


def _notes(tree: Tree, request: PoolRequest, tournaments: int) -> list[str]:
    notes = [
        f"Measured on {tournaments:,} fresh tournaments, with ties split. Each ± is the simulation's 95% interval.",
        "The chances assume that the forecast is right, and that rivals pick like "
        + ("the shares you gave." if request.shares else "a model of the public fitted to past years."),
    ]
    if tree.field.source == "projected":
        notes.append("The field is a projection. Ask again once the real one is announced.")
    if tree.played:
        notes.append(f"The {len(tree.played)} games already played score nothing, as in a second-chance pool.")
    return notes


def _figures(measures: Measures, column: int) -> dict[str, float]:
    wins, prizes = measures.wins, measures.prizes
    figures = {"p_win": wins.mean, "p_win_error": wins.error, "payout": prizes.mean, "payout_error": prizes.error}
    return {name: float(f"{values[column]:.4g}") for name, values in figures.items()}
