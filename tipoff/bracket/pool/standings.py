"""A pool under way: the table, each entry's chance of winning, and whom to root for."""

import datetime

import numpy as np
from msgspec import Struct

from tipoff.bracket.odds import simulate
from tipoff.bracket.picks import OPEN
from tipoff.bracket.pool.contest import Contest
from tipoff.bracket.pool.entries import read_entries
from tipoff.bracket.pool.outcomes import every_tournament, tally
from tipoff.bracket.pool.request import StandingsRequest, bracket_url, read_payouts
from tipoff.bracket.scorecard import scorecard
from tipoff.bracket.scoring import parse_scoring
from tipoff.bracket.tree import Tree, build_tree
from tipoff.errors import UnknownNameError
from tipoff.forecast.forecast import Forecast

MOST_GAMES_LISTED = 15  # from the Sweet 16 on, every way that the rest can go is counted
TOURNAMENTS = (20_000, 50_000)  # drawn before that: the more brackets, the fewer
SCORES = 25_000_000
EXACT_SINGLES = 1 << 24
CLEAR = 2  # standard errors before a side is recommended
SEED = 3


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


class Side(Struct, kw_only=True):
    id: int
    name: str
    chance: float  # of winning the game
    p_win: float | None  # of the entry `me`, if this side wins; null if it never did in the simulation
    payout: float | None


class Coming(Struct):
    round: str
    sides: list[Side]


class Standings(Struct, kw_only=True):
    league: str
    as_of: datetime.date
    games_played: int
    exact: bool  # every remaining outcome was counted, so a chance of 0 means eliminated
    tournaments: int
    payouts: list[float]
    me: str
    entries: list[Standing]  # by points, then by chance
    games: list[Coming]
    notes: list[str]  # what the figures rest on, in words

    def rooting(self) -> list[tuple[Side, Side]]:
        """The side that `me` wants and the other, in the games that matter to it.

        The games expected to move its prize most come first: a big swing counts for little if the game is no contest.
        """
        mine = next(entry for entry in self.entries if entry.name == self.me)
        games = [(game.sides, team) for game, team in zip(self.games, mine.root_for, strict=True) if team]
        pairs = [(a, b) if a.id == team else (b, a) for (a, b), team in games]
        return sorted(pairs, key=lambda pair: -_expected_swing(*pair))


def _expected_swing(wanted: Side, other: Side) -> float:
    return wanted.chance * other.chance * ((wanted.payout or 0) - (other.payout or 0))


def standings(forecast: Forecast, request: StandingsRequest, name: str = "The list of brackets") -> Standings:
    tree = build_tree(forecast, request.without)
    scoring = parse_scoring(request.scoring)
    entries, titles = read_entries(tree, request.entries, name)
    names = list(entries)
    me = _find_entry(names, request.me) if request.me.strip() else None
    prizes = read_payouts(request.payouts, len(entries))
    contest = Contest.of(tree, scoring.pair_points(tree), prizes, EXACT_SINGLES)
    left = len(tree.teams) - 1 - len(tree.results)
    exact = left <= MOST_GAMES_LISTED
    if exact:
        winners, losers, weights = every_tournament(tree)
    else:
        count = int(np.clip(SCORES // len(entries), *TOURNAMENTS))
        winners, losers = simulate(tree, count, np.random.default_rng(SEED))
        weights = np.full(count, 1 / count)

    coming = _coming(tree)
    # Column 0 is every tournament. Each coming game then has one for each side winning it.
    cases = np.column_stack([weights > 0, *(winners[:, game] == team for game, teams in coming for team in teams)])
    brackets = np.array([picks.slots for picks in entries.values()])
    wins, paid, squares = tally(contest, brackets, winners, losers, cases * weights[:, None])
    chances = weights @ cases
    wins, paid, squares = (total / np.maximum(chances, 1e-300)[:, None] for total in (wins, paid, squares))
    noise = 0 * paid if exact else np.maximum(squares - paid**2, 0) / np.maximum(cases.sum(axis=0), 1)[:, None]
    swing = paid[1::2] - paid[2::2]
    clear = np.abs(swing) > CLEAR * np.sqrt(noise[1::2] + noise[2::2]) + 1e-6 * prizes[0]
    clear &= (np.minimum(chances[1::2], chances[2::2]) > 0)[:, None]
    ids = [[tree.teams[team].id for team in teams] for _, teams in coming]

    cards = [scorecard(tree, picks, scoring) for picks in entries.values()]
    points = np.round([card.points for card in cards], 6)
    ranks = np.searchsorted(np.sort(-points), -points) + 1
    rows = [
        Standing(
            name=names[number],
            rank=int(ranks[number]),
            points=float(points[number]),
            possible=round(card.possible, 6),
            expected=round(card.expected, 1),
            p_win=_figure(wins[0, number]),
            p_win_error=0 if exact else _figure(np.sqrt(abs(wins[0, number] * (1 - wins[0, number])) / len(weights))),
            payout=_figure(paid[0, number]),
            picked=card.picked,
            champion=None if picks.slots[-1] == OPEN else tree.teams[tree.slot_team(picks.slots[-1])].id,
            url=bracket_url(tree, picks, request),
            root_for=[
                pair[int(by < 0)] if sure else None
                for pair, by, sure in zip(ids, swing[:, number], clear[:, number], strict=True)
            ],
        )
        for number, (picks, card) in enumerate(zip(entries.values(), cards, strict=True))
    ]
    me = int(wins[0].argmax()) if me is None else me

    def side(case: int, team: int, other: int) -> Side:
        p_win, payout = (_figure(table[case, me]) if chances[case] else None for table in (wins, paid))
        found = tree.teams[team]
        return Side(id=found.id, name=found.name, chance=_figure(tree.chances[team, other]), p_win=p_win, payout=payout)

    return Standings(
        league=forecast.league.code,
        as_of=forecast.as_of,
        games_played=len(tree.played),
        exact=exact,
        tournaments=len(weights),
        payouts=prizes.tolist(),
        me=names[me],
        entries=sorted(rows, key=lambda row: (row.rank, -row.p_win)),
        games=[
            Coming(tree.round_names[tree.games[game].round], [side(2 * place + 1, a, b), side(2 * place + 2, b, a)])
            for place, (game, (a, b)) in enumerate(coming)
        ],
        notes=_notes(tree, rows, exact, len(weights), titles),
    )


def _notes(tree: Tree, rows: list[Standing], exact: bool, tournaments: int, titles: list[str]) -> list[str]:
    basis = f"all {tournaments:,} ways the rest can go" if exact else f"{tournaments:,} simulated tournaments"
    notes = [f"{len(tree.played)} of {len(tree.games)} games are played. Chances are over {basis}, with ties split."]
    if short := [row.name for row in rows if row.picked < len(tree.games)]:
        listed = ", ".join(short[:3]) + (f" and {len(short) - 3} more" if len(short) > 3 else "")
        notes.append(f"Games with no pick score nothing. Unfinished: {listed}.")
    if titles:
        notes.append(f"Passed over, having no bracket link: {', '.join(map(repr, titles))}.")
    return notes


def _find_entry(names: list[str], wanted: str) -> int:
    from rapidfuzz import process, utils

    fits = [name for name in names if name == wanted] or [n for n in names if n.casefold() == wanted.strip().casefold()]
    if len(fits) != 1:
        near = [found[0] for found in process.extract(wanted, names, processor=utils.default_process, limit=3)]
        raise UnknownNameError(f"No one entry is called {wanted!r}. The nearest are {', '.join(near)}.", near)
    return names.index(fits[0])


def _coming(tree: Tree) -> list[tuple[int, list[int]]]:
    """The unplayed games whose two teams are known."""
    coming = []
    for game in tree.games:
        alive = [team for slot in game.slots for team in tree.slot_teams[slot] if team not in tree.losses]
        if len(alive) == 2 and tree.meeting[alive[0], alive[1]] == game.round:
            coming.append((game.number, alive))
    return coming


def _figure(value: float) -> float:
    return float(f"{value:.5g}")
