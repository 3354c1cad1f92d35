"""From a description of a pool to the brackets to enter, their chances and the reasons for them."""

import datetime
from typing import Literal

import numpy as np
from msgspec import Struct

from tipoff.bracket.fill import fill_favorites
from tipoff.bracket.link import read
from tipoff.bracket.named import place, reopened_note
from tipoff.bracket.notes import field_notes, guess_notes
from tipoff.bracket.odds import by_slot, round_odds
from tipoff.bracket.picks import OPEN, Picks, no_picks, winner, winners_by_round
from tipoff.bracket.pool.climb import promoted
from tipoff.bracket.pool.contest import Contest
from tipoff.bracket.pool.field_names import FieldNames
from tipoff.bracket.pool.measure import Measures, measure
from tipoff.bracket.pool.public import predicted_shares
from tipoff.bracket.pool.reasons import Departure, departures, explain
from tipoff.bracket.pool.request import PoolRequest, bracket_url, kept_picks, open_picks, pool_tree, read_payouts
from tipoff.bracket.pool.sample import Pool
from tipoff.bracket.pool.search import search
from tipoff.bracket.pool.shares import settled_shares
from tipoff.bracket.pool.shares_file import read_shares
from tipoff.bracket.scorecard import tiebreaker
from tipoff.bracket.scoring import parse_scoring
from tipoff.bracket.tree import Floats, Integers, Tree
from tipoff.errors import TipoffError
from tipoff.forecast.forecast import Forecast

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
    guesses: list[str]  # those of the notes that say what about the field is projected or guessed
    notes: list[str]  # what the figures rest on, in words


def advise(forecast: Forecast, request: PoolRequest, shares_name: str = "The picks file") -> Advice:
    """The entries with the highest expected prize. The same request always gets the same answer."""
    tree = pool_tree(forecast, request)
    shares, read_as = read_shares(tree, request.shares, shares_name) if request.shares else (None, "")
    pool, kept = build_pool(tree, request, shares), kept_picks(tree, request)
    favorites = slots_of(tree, fill_favorites(tree, no_picks(tree)))
    entries = search(pool, favorites, np.random.default_rng(SEARCH_SEED))
    leaving = [departures(pool, bracket) for bracket in entries]
    alternatives = [promoted(pool.contest, bracket, moves) for bracket, moves in zip(entries, leaving, strict=True)]
    measures = measure(pool, entries, favorites, alternatives, np.random.default_rng(MEASURE_SEED))
    brackets = []
    for number, bracket in enumerate(entries):
        slots = tuple(OPEN if game in tree.played else int(slot) for game, slot in enumerate(bracket))
        picks = Picks(slots, kept.opening)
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
        guesses=guess_notes(tree),
        notes=list(filter(None, [*_notes(tree, request, kept, entries, measures.tournaments), read_as])),
    )


def build_pool(tree: Tree, request: PoolRequest, shares: Floats | None = None) -> Pool:
    if not 0 < request.entries < request.size:
        raise TipoffError(f"The pool's size counts your own entries, so it must be more than {request.entries}.")
    scoring = parse_scoring(request.scoring)
    prizes = read_payouts(request.payouts, request.size)
    points, expected = scoring.pair_points(tree), scoring.expected_points(tree)
    for number, pair in tree.played.items():
        points[pair] = expected[tree.games[number].slots, tree.games[number].round] = 0
    if not expected.any():
        raise TipoffError("No game that scores is left to pick. See the standings instead.")
    favorites = {int(tree.slot[team]) for team in map(FieldNames(tree).team, request.favourite)}
    return Pool(
        Contest.of(tree, points, prizes, MOST_UNITS),
        settled_shares(tree, predicted_shares(tree) if shares is None else shares, favorites, request.boost),
        by_slot(tree, round_odds(tree)),
        expected,
        open_picks(tree, request),
        rivals=request.size - request.entries,
        entries=request.entries,
    )


def slots_of(tree: Tree, picks: Picks) -> Integers:
    """A finished bracket as the search holds it, with the real winners in the played games."""
    return np.array([winner(tree, picks.slots, game.number) for game in tree.games])


def _notes(tree: Tree, request: PoolRequest, kept: Picks, entries: Integers, tournaments: int) -> list[str]:
    notes = [
        *field_notes(tree),
        f"Measured on {tournaments:,} fresh tournaments, with ties split. Each ± is the simulation's 95% interval.",
        "The chances assume that the forecast is right, and that rivals pick like "
        + ("the shares you gave." if request.shares else "a model of the public fitted to past years."),
    ]
    if repeats := len(entries) - len(np.unique(entries, axis=0)):
        notes.append(
            f"{repeats} of your entries repeat{'s' * (repeats == 1)} another: no better bracket is left open. "
            "Identical entries win in the same tournaments, and share the prize."
        )
    if pairs := sorted(tree.slot_name(int(tree.slot[team])) for team in kept.opening)[:3]:
        notes.append(f"Pools count a pick of an opening-round team for whichever wins that game: {', '.join(pairs)}.")
    if request.picks:
        linked, reopened = place(tree, read(tree, request.picks))
        notes.append(reopened_note(reopened))
        if any(
            slot != still and game not in tree.played
            for game, (slot, still) in enumerate(zip(linked.slots, kept.slots, strict=True))
        ):
            notes.append("Your bracket's picks of teams that have lost were chosen again.")
    if tree.played:
        notes.append(f"The {len(tree.played)} games already played score nothing, as in a second-chance pool.")
    return notes


def _figures(measures: Measures, column: int) -> dict[str, float]:
    wins, prizes = measures.wins, measures.prizes
    figures = {"p_win": wins.mean, "p_win_error": wins.error, "payout": prizes.mean, "payout_error": prizes.error}
    return {name: float(f"{values[column]:.4g}") for name, values in figures.items()}
