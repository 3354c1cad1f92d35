"""What a user says about their pool, the same on the page, in the API and on the command line."""

import re
from collections.abc import Mapping
from typing import Annotated, TypeVar
from urllib.parse import urlencode

import msgspec
import numpy as np
from msgspec import Meta, Struct

from tipoff.bracket.link import decode, encode
from tipoff.bracket.picks import OPEN, Picks
from tipoff.bracket.pool.contest import Flags
from tipoff.bracket.pool.shares import named_team
from tipoff.bracket.scoring import SCORING_HELP
from tipoff.bracket.stages import STAGE_HELP, split_stage
from tipoff.bracket.tree import OPENING, Floats, Tree
from tipoff.errors import TipoffError
from tipoff.names import TeamNames
from tipoff.validation import invalid

MOST_SIZE = 100_000
MOST_ENTRIES = 25
MOST_PLACES = 200
MOST_PRIZE = 1e12

Name = Annotated[str, Meta(max_length=200)]
ScoringText = Annotated[Name, Meta(description=SCORING_HELP)]
Payouts = Annotated[
    list[float] | str,
    Meta(description=f"The prize for each place, first to last, as in 70,20,10. Up to {MOST_PLACES}."),
]
Without = Annotated[list[Name], Meta(max_length=64, description="Players who are out, by name or id.")]
LOCK_HELP = f"A pick to keep: {STAGE_HELP}"


class PoolRequest(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    size: Annotated[int, Meta(ge=2, le=MOST_SIZE, description="Entries in the pool, yours included.")]
    entries: Annotated[int, Meta(ge=1, le=MOST_ENTRIES, description="How many of them are yours.")] = 1
    scoring: ScoringText = "espn"
    payouts: Payouts = ""
    lock: Annotated[list[Name], Meta(max_length=64, description=LOCK_HELP)] = []
    picks: Annotated[str, Meta(max_length=4000, description="A bracket link or code whose picks are all kept.")] = ""
    without: Without = []
    favourite: Annotated[list[Name], Meta(max_length=8, description="Local teams that rivals overpick.")] = []
    boost: Annotated[float, Meta(ge=1, le=20, description="Multiplies rivals' odds on a favorite, each game.")] = 2.0
    shares: Annotated[
        str, Meta(max_length=200_000, description="The public's picks as CSV text: team, round1 ... round6.")
    ] = ""


class StandingsRequest(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    entries: Annotated[str, Meta(description="The pool's brackets: a name and a Tipoff link on each line, or CSV.")]
    me: Annotated[Name, Meta(description="The entry to say more about. Default: the likeliest winner.")] = ""
    scoring: ScoringText = "espn"
    payouts: Payouts = ""
    without: Without = []


Request = TypeVar("Request", PoolRequest, StandingsRequest)


def checked(shape: type[Request], values: Mapping[str, object]) -> Request:
    """A request from options or a form, within the limits that the API declares."""
    try:
        return msgspec.convert(values, shape, strict=False)
    except msgspec.ValidationError as error:
        raise invalid("input", error) from error


def bracket_url(tree: Tree, picks: Picks, request: PoolRequest | StandingsRequest) -> str:
    """Where these picks open on the site, under the pool's scoring and absences."""
    scoring = [] if request.scoring == "espn" else [request.scoring]
    query = {"picks": encode(tree, picks), "scoring": scoring, "without": request.without}
    return f"/{tree.forecast.league.code}/bracket?{urlencode(query, doseq=True)}"


def read_payouts(payouts: list[float] | str, size: int) -> Floats:
    """The prize for each place that the pool has. With none given, the winner takes a prize of 1."""
    if isinstance(payouts, str):
        # 1,000 is one prize, or a prize and a second of nothing: only the first reading makes sense.
        text = re.sub(r"(?<=\d),(?=0\d\d\b)", "", payouts)
        if re.search(r"(?<![\d,.])\d{1,2},\d{3}\b", text):
            raise TipoffError(f"The payouts {payouts[:60]!r} can be read two ways. Leave out thousands separators.")
        parts = [part.strip("$€£%") for part in re.split(r"[\s,;/]+|(?<=[\d%])-(?=[\d$])", text.strip()) if part]
        if not all(re.fullmatch(r"\d+\.?\d*|\.\d+", part, re.ASCII) for part in parts):
            raise TipoffError(f"{payouts[:60]!r} is not a list of prizes. Give one for each place, as in 70,20,10.")
        payouts = list(map(float, parts))
    prizes = np.array(payouts or [1.0])
    if len(prizes) > MOST_PLACES:
        raise TipoffError(f"A pool may pay at most {MOST_PLACES} places.")
    if len(prizes) > size:
        raise TipoffError(f"The payouts cover {len(prizes)} places, and the pool has only {size} entries.")
    if not 0 < prizes[0] <= MOST_PRIZE or prizes[-1] < 0 or not (np.diff(prizes) <= 0).all():
        raise TipoffError(
            "Payouts must start with a first prize above 0, and no place may pay more than the one above."
        )
    return prizes


def open_picks(tree: Tree, names: TeamNames, request: PoolRequest) -> Flags:
    """[slot, round]: the picks that the played games and the locks leave open."""
    linked = decode(tree, request.picks).slots if request.picks else ()
    fixed = [(int(tree.slot[winner]), tree.games[game].round) for game, (winner, _) in tree.played.items()]
    played = len(fixed)
    fixed += [(slot, game.round) for game, slot in zip(tree.games, linked, strict=False) if slot != OPEN]
    fixed += [_read_lock(tree, names, lock) for lock in request.lock]
    allowed = np.ones((len(tree.slot_teams), tree.rounds), bool)
    taken: dict[int, tuple[int, bool]] = {}
    for place, (slot, last) in enumerate(fixed):
        for game in (tree.games[tree.game_number(slot, round_)] for round_ in range(last + 1)):
            other, real = taken.setdefault(game.number, (slot, place < played))
            if other != slot:
                first, second = tree.slot_name(other), tree.slot_name(slot)
                clash = f"{first} and {second} cannot both be locked: they meet in the {tree.round_names[game.round]}."
                raise TipoffError(f"{second} cannot be locked, because it has already lost." if real else clash)
            allowed[[rival for rival in game.slots if rival != slot], game.round :] = False
    return allowed


def _read_lock(tree: Tree, names: TeamNames, lock: str) -> tuple[int, int]:
    """The slot and the last round that it must win."""
    team, last = split_stage(tree, lock)
    if last == OPENING:
        raise TipoffError("An opening-round game is not scored, so it cannot be locked.")
    number = named_team(tree, names, team)
    if any(loser == number for _, loser in tree.results):
        raise TipoffError(f"{tree.teams[number].name} cannot be locked, because it has already lost.")
    return int(tree.slot[number]), last
