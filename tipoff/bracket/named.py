"""A bracket apart from any field: which teams win which rounds. It can be placed on every field of its season."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Struct

from tipoff.bracket.picks import OPEN, Picks, picked_team, pruned
from tipoff.bracket.tree import OPENING, Tree, with_regions
from tipoff.forecast.field import regions_meeting

MOST_LISTED = 12


@dataclass(frozen=True)
class Named:
    league: str
    season: int
    wins: dict[int, int]  # team id -> a bit for each round that it wins: bit 0 the opening round, then rounds 1 to 6
    semifinal: tuple[int, int] | None = None  # two teams whose regions meet, if the field left that a guess


class Reopened(Struct, frozen=True):
    """A team's picks that this field does not allow. Rounds are 0 (the opening round) to 6."""

    id: int
    name: str
    rounds: list[int]
    reason: str


class Placed(NamedTuple):
    picks: Picks
    reopened: list[Reopened]


def round_bit(round_: int) -> int:
    return 1 << round_ - OPENING


def name(tree: Tree, picks: Picks) -> Named:
    """An opening-round pair goes by one of its teams, as either covers the slot."""
    wins = defaultdict(int, {tree.teams[team].id: round_bit(OPENING) for team in picks.opening})
    for game, slot in zip(tree.games, picks.slots, strict=True):
        if slot != OPEN:
            wins[tree.teams[picked_team(tree, picks, slot)].id] |= round_bit(game.round)
    semifinal = None
    if tree.field.semifinals_guessed:
        tops = {entrant.region: entrant.team_id for entrant in reversed(tree.entrants)}
        semifinal = tops[tree.field.regions[0]], tops[tree.field.regions[1]]
    return Named(tree.forecast.league.code, tree.forecast.season, dict(wins), semifinal)


def paired_tree(tree: Tree, brackets: Iterable[Named]) -> Tree:
    """While the semifinals are a guess, the tree with the pairing under which most of these brackets were made."""
    if not tree.field.semifinals_guessed:
        return tree
    region_of = {entrant.team_id: entrant.region for entrant in tree.entrants}
    met = ({region_of.get(team) for team in named.semifinal or ()} for named in brackets)
    votes = Counter(tuple(regions_meeting(tree.field.regions, pair)) for pair in met if len(pair - {None}) == 2)
    return with_regions(tree, list(votes.most_common(1)[0][0])) if votes else tree


def place(tree: Tree, named: Named) -> Placed:
    """Every pick that the field allows. Where two picked teams now meet, the one picked to go further wins, and of
    equals the better seed. No result and no rating has a say, so a link scores the same on every day."""
    wanted = {tree.positions[team]: wins for team, wins in named.wins.items() if team in tree.positions}
    slot_of, seeds = tree.slot.tolist(), tree.seeds.tolist()
    slots = [OPEN] * len(tree.games)
    opening: dict[int, int] = {}  # slot -> team
    claims = []
    for team in sorted(wanted, key=lambda team: (-wanted[team].bit_length(), seeds[team], tree.teams[team].id)):
        slot = slot_of[team]
        if wanted[team] & round_bit(OPENING) and len(tree.slot_teams[slot]) == 2:
            opening.setdefault(slot, team)
        for round_ in range(tree.rounds):
            if wanted[team] & round_bit(round_):
                game = tree.game_number(slot, round_)
                claims.append((team, game))
                slots[game] = slot if slots[game] == OPEN else slots[game]
    picks = pruned(tree, slots, frozenset(opening.values()))

    lost = defaultdict(list)
    for team, game in claims:
        if picks.slots[game] != slot_of[team]:
            lost[team].append(game)
    reopened = [_displaced(tree, picks, team, games) for team, games in lost.items()]
    reopened += [_left_out(tree, team, wins) for team, wins in named.wins.items() if team not in tree.positions]
    return Placed(picks, sorted(reopened, key=lambda one: (-one.rounds[-1], one.name)))


def _displaced(tree: Tree, picks: Picks, team: int, games: list[int]) -> Reopened:
    rival, round_ = picks.slots[games[0]], tree.round_names[tree.games[games[0]].round]
    stage = round_.lower() if round_.endswith(("round", "Championship")) else round_
    reason = f"is not picked to reach the {stage}"
    if rival != OPEN:
        reason = f"gives way to {tree.slot_name(rival)} in the {stage}"
    rounds = [tree.games[game].round - OPENING for game in games]
    return Reopened(tree.teams[team].id, tree.teams[team].name, rounds, reason)


def _left_out(tree: Tree, team_id: int, wins: int) -> Reopened:
    called = next((team.name for team in tree.forecast.teams if team.id == team_id), f"Team {team_id}")
    rounds = [bit for bit in range(wins.bit_length()) if wins >> bit & 1]
    return Reopened(team_id, called, rounds, "is not in the field")


def reopened_heading(reopened: Sequence[Reopened]) -> str:
    count = sum(len(one.rounds) for one in reopened)
    opening = sum(0 in one.rounds for one in reopened)  # the bracket's own count of picks leaves these out
    picks = f"{count} pick{'s' * (count != 1)}" + f" ({opening} in the opening round)" * bool(opening)
    return f"The field has changed since this bracket was made, so {picks} had to be reopened"


def reopened_note(reopened: Sequence[Reopened]) -> str:
    listed = [f"{one.name} {one.reason}" for one in reopened[:MOST_LISTED]]
    if more := len(reopened[MOST_LISTED:]):
        listed.append(f"and {more} more")
    return f"{reopened_heading(reopened)}: {'; '.join(listed)}." if reopened else ""
