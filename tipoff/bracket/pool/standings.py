"""A pool under way: the table, each entry's chance of winning, and whom to root for."""

import datetime

import numpy as np
from msgspec import Struct

from tipoff.bracket.named import Placed, paired_tree, place
from tipoff.bracket.notes import field_notes, guess_notes
from tipoff.bracket.odds import simulate
from tipoff.bracket.picks import OPEN, picked_team
from tipoff.bracket.pool.contest import Contest
from tipoff.bracket.pool.outcomes import every_tournament, tally
from tipoff.bracket.pool.request import StandingsRequest, bracket_url, read_payouts, tree_for
from tipoff.bracket.pool.roll import call_roll, find_entry
from tipoff.bracket.pool.rooting import Cases, Coming, Side, figure, guide
from tipoff.bracket.scorecard import scorecard
from tipoff.bracket.scoring import parse_scoring
from tipoff.bracket.tree import Tree, build_tree
from tipoff.errors import TipoffError
from tipoff.forecast.forecast import Forecast

MOST_GAMES_LISTED = 15  # from the Sweet 16 on, every way that the rest can go is counted
TOURNAMENTS = (20_000, 50_000)  # drawn before that: the more brackets, the fewer
SCORES = 25_000_000
EXACT_SINGLES = 1 << 24
SEED = 3
LIST_NAME = "The list of brackets"


class Standing(Struct, kw_only=True):
    name: str
    rank: int
    points: float
    possible: float
    expected: float
    p_win: float
    p_win_error: float
    payout: float
    picked: int  # games with a pick
    champion: int | None
    url: str  # of the bracket page, with these picks
    root_for: list[int | None]  # a team for each coming game; null where it makes no clear difference


class Standings(Struct, kw_only=True):
    league: str
    as_of: datetime.date
    url: str | None  # of this pool's page; null for a pool too large for a link
    scoring: str
    games_played: int
    exact: bool  # every remaining outcome was counted, so a chance of 0 means eliminated
    tournaments: int
    payouts: list[float]
    me: str
    entries: list[Standing]  # by points, then by chance
    games: list[Coming]
    guesses: list[str]  # those of the notes that say what about the field is projected or guessed
    notes: list[str]  # what the figures rest on, in words

    def rooting(self) -> list[tuple[Side, Side]]:
        return guide(self.games, next(entry for entry in self.entries if entry.name == self.me).root_for)


def standings(forecast: Forecast, request: StandingsRequest, name: str = LIST_NAME) -> Standings:
    roll = call_roll(build_tree(forecast), request, name)
    if roll.scorings:
        raise TipoffError(f"{roll.scoring_question()} Say which the pool uses, with --scoring or the API's scoring.")
    request, names = roll.request, [entry.name for entry in roll.entries]
    me = find_entry(names, request.me) if request.me.strip() else None
    tree = paired_tree(tree_for(forecast, request), (entry.bracket for entry in roll.entries))
    placed = [place(tree, entry.bracket) for entry in roll.entries]
    scoring = parse_scoring(request.scoring)
    prizes = read_payouts(request.payouts)[: len(names)]  # a pool that is still filling may have more places
    contest = Contest.of(tree, scoring.pair_points(tree), prizes, EXACT_SINGLES)
    exact = len(tree.teams) - 1 - len(tree.results) <= MOST_GAMES_LISTED
    if exact:
        winners, losers, weights = every_tournament(tree)
    else:
        count = int(np.clip(SCORES // len(names), *TOURNAMENTS))
        winners, losers = simulate(tree, count, np.random.default_rng(SEED))
        weights = np.full(count, 1 / count)

    cases = Cases(tree)
    holding = cases.holding(winners)
    brackets = np.array([picks.slots for picks, _ in placed])
    chances = weights @ holding
    totals = tally(contest, brackets, winners, losers, holding * weights[:, None])
    wins, paid, squares = totals / np.where(chances, chances, np.nan)[:, None]
    variance = 0 * paid if exact else np.maximum(squares - paid**2, 0) / np.maximum(holding.sum(axis=0), 1)[:, None]
    root_for = cases.wanted(paid, variance, prizes[0])

    cards = [scorecard(tree, picks, scoring) for picks, _ in placed]
    points = np.round([card.points for card in cards], 6)
    ranks = np.searchsorted(np.sort(-points), -points) + 1
    rows = [
        Standing(
            name=names[number],
            rank=int(ranks[number]),
            points=float(points[number]),
            possible=round(card.possible, 6),
            expected=round(card.expected, 1),
            p_win=figure(wins[0, number]),
            p_win_error=0 if exact else figure(np.sqrt(abs(wins[0, number] * (1 - wins[0, number])) / len(weights))),
            payout=figure(paid[0, number]),
            picked=card.picked,
            champion=None if picks.slots[-1] == OPEN else tree.teams[picked_team(tree, picks, picks.slots[-1])].id,
            url=bracket_url(tree, picks, request),
            root_for=root_for[number],
        )
        for number, ((picks, _), card) in enumerate(zip(placed, cards, strict=True))
    ]
    me = int(wins[0].argmax()) if me is None else me
    return Standings(
        league=forecast.league.code,
        as_of=forecast.as_of,
        url=roll.url,
        scoring=request.scoring,
        games_played=len(tree.played),
        exact=exact,
        tournaments=len(weights),
        payouts=prizes.tolist(),
        me=names[me],
        entries=sorted(rows, key=lambda row: (row.rank, -row.p_win)),
        games=cases.described(wins[:, me], paid[:, me]),
        guesses=guess_notes(tree),
        notes=[*_notes(tree, dict(zip(names, placed, strict=True)), exact, len(weights)), *roll.notes],
    )


def _notes(tree: Tree, entries: dict[str, Placed], exact: bool, tournaments: int) -> list[str]:
    basis = f"all {tournaments:,} ways the rest can go" if exact else f"{tournaments:,} simulated tournaments"
    notes = [f"{len(tree.played)} of {len(tree.games)} games are played. Chances are over {basis}, with ties split."]
    if tournaments == 1:
        notes = ["The tournament is over. Entries on the same points split their prizes."]
    if moved := [name for name, (_, reopened) in entries.items() if reopened]:
        notes.append(f"Made on an earlier field, with picks that this one does not allow: {_some(moved)}.")
    if short := [name for name, (picks, _) in entries.items() if OPEN in picks.slots]:
        notes.append(f"Games with no pick score nothing. Unfinished: {_some(short)}.")
    return [*field_notes(tree), *notes]


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
