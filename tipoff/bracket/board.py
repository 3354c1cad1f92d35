"""Every game of one user's bracket as it should be shown: who is in it, their chances, the pick and the result."""

from typing import Literal

from msgspec import Struct

from tipoff.bracket.odds import by_slot, over_opponents
from tipoff.bracket.picks import OPEN, Picks, contenders, picked_team
from tipoff.bracket.tree import OPENING, Floats, Game, Tree
from tipoff.forecast.matchup import Site

State = Literal["set", "likeliest", "out"]


class Contender(Struct, kw_only=True):
    """One side of a game. It is `set` by the field, a result or a pick; or `out`, a pick that has since lost; or still
    open, and then it shows the `likeliest` team to get there."""

    ids: list[int]  # two while an opening-round pair is undecided
    state: State = "set"
    chance: float  # of winning this game, given the picks before it
    picked: bool
    score: int | None = None
    instead_of: int | None = None  # the team that the picks had here, when another got here


class BoardGame(Struct, kw_only=True):
    """A game, in round 0 (the opening round) or rounds 1 to 6. It has a forecast from when both teams are set until it
    is played. Against an undecided pair, that is the average over both opponents, as the chances are."""

    round: int
    region: str | None
    top: Contender
    bottom: Contender
    site: Site = "neutral"  # a is the top team's floor
    margin: float | None = None
    total: float | None = None
    pick: int | None  # may be a team that never got here
    winner: int | None = None
    verdict: Literal["right", "wrong"] | None = None


def board(tree: Tree, picks: Picks, reach: Floats) -> list[BoardGame]:
    """The opening round, then `tree.games`. `reach` is `reach_odds` given the picks."""
    pairs = [teams for teams in tree.slot_teams if len(teams) == 2]
    arriving = by_slot(tree, reach).T.tolist()
    winning = by_slot(tree, over_opponents(tree, reach, tree.chances)).T.tolist()
    return [
        *(_opening_game(tree, picks, a, b) for a, b in pairs),
        *(_game(tree, picks, game, arriving[game.round], winning[game.round]) for game in tree.games),
    ]


def _opening_game(tree: Tree, picks: Picks, a: int, b: int) -> BoardGame:
    top, bottom = (
        Contender(ids=[tree.teams[team].id], chance=float(tree.chances[team, other]), picked=team in picks.opening)
        for team, other in ((a, b), (b, a))
    )
    pick = next((side.ids[0] for side in (top, bottom) if side.picked), None)
    return _completed(tree, BoardGame(round=0, region=tree.entrants[a].region, top=top, bottom=bottom, pick=pick), a, b)


def _game(tree: Tree, picks: Picks, game: Game, arriving: list[float], winning: list[float]) -> BoardGame:
    sides = []
    picked = contenders(tree, picks.slots, game)
    for slots, sent, feeder in zip(game.sides, picked, game.feeders or (None, None), strict=True):
        slot = sent if feeder is None else tree.real_winners.get(feeder, sent)
        state: State = "set"
        if slot == OPEN:
            slot, state = max(slots, key=arriving.__getitem__), "likeliest"
        elif all(tree.losses.get(team, game.round) < game.round for team in tree.slot_teams[slot]):
            state = "out"
        teams = tree.slot_holders(slot)
        side = Contender(
            ids=[tree.teams[team].id for team in [team for team in teams if team in picks.opening] or teams],
            state=state,
            chance=winning[slot],
            picked=picks.slots[game.number] == slot,
            instead_of=None if sent in (slot, OPEN) else tree.teams[tree.slot_team(sent)].id,
        )
        sides.append((side, picked_team(tree, picks, slot)))
    (top, a), (bottom, b) = sides
    pick = picks.slots[game.number]
    shown = BoardGame(
        round=game.round - OPENING,
        region=tree.entrants[a].region if tree.entrants[a].region == tree.entrants[b].region else None,
        top=top,
        bottom=bottom,
        pick=None if pick == OPEN else tree.teams[picked_team(tree, picks, pick)].id,
    )
    return _completed(tree, shown, a, b) if top.state == bottom.state == "set" else shown


def _completed(tree: Tree, game: BoardGame, a: int, b: int) -> BoardGame:
    """Add the result to a game whose teams are set, or else the forecast: today's ratings have seen a played game."""
    game.site = tree.site(a, b)
    for won, lost, pair in ((game.top, game.bottom, (a, b)), (game.bottom, game.top, (b, a))):
        if outcome := tree.results.get(pair):
            game.winner, won.score, lost.score = outcome.winner_id, outcome.winner_score, outcome.loser_score
            game.verdict = "right" if won.picked else None if game.pick is None else "wrong"
            return game
    meetings = [
        (top_share * bottom_share, tree.matchup(top, bottom))
        for top, top_share in _shares(tree, game.top)
        for bottom, bottom_share in _shares(tree, game.bottom)
    ]
    game.margin = sum(share * matchup.margin for share, matchup in meetings)
    game.total = sum(share * matchup.total for share, matchup in meetings)
    return game


def _shares(tree: Tree, side: Contender) -> list[tuple[int, float]]:
    """A side's teams, each with its chance of being the one who plays."""
    first, last = tree.positions[side.ids[0]], tree.positions[side.ids[-1]]
    chance = float(tree.chances[first, last])
    return [(first, 1.0)] if first == last else [(first, chance), (last, 1 - chance)]
