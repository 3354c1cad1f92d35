"""What a user says about their pool, the same on the page, in the API and on the command line."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Annotated, TypeVar
from urllib.parse import urlencode

import msgspec
import numpy as np
from msgspec import Meta, Struct

from tipoff.bracket.link import encode, read
from tipoff.bracket.named import paired_tree, place
from tipoff.bracket.picks import OPEN, Picks, no_picks
from tipoff.bracket.pool.contest import Flags
from tipoff.bracket.pool.field_names import FieldNames
from tipoff.bracket.report import SEMIFINALS_HELP
from tipoff.bracket.scoring import SCORING_HELP
from tipoff.bracket.semifinals import read_pairing
from tipoff.bracket.stages import STAGE_HELP, split_stage
from tipoff.bracket.tree import OPENING, Floats, Tree, build_tree, with_regions
from tipoff.errors import TipoffError
from tipoff.forecast.forecast import MOST_MARKED, Forecast
from tipoff.validation import invalid

MOST_SIZE = 100_000
MOST_ENTRIES = 25
MOST_PLACES = 200
MOST_PRIZE = 1e12
LONGEST_PAYOUTS = 4000

Name = Annotated[str, Meta(max_length=200)]
ScoringText = Annotated[Name, Meta(description=SCORING_HELP)]
LinkedScoring = Annotated[Name, Meta(description=f"{SCORING_HELP}. Default: that in the links, else espn.")]
Payouts = Annotated[
    list[float | str] | str,
    Meta(description=f"The prize for each place, first to last, as in 70,20,10. Up to {MOST_PLACES}."),
]
Without = Annotated[list[Name], Meta(max_length=MOST_MARKED, description="Players who are out, by name or id.")]
Playing = Annotated[list[Name], Meta(max_length=MOST_MARKED, description="Doubtful or listed players who will play.")]
Size = Annotated[int, Meta(ge=2, le=MOST_SIZE, description="Entries in the pool, yours included.")]
SharesText = Annotated[
    str, Meta(max_length=200_000, description="The public's picks as CSV text: team, round1 ... round6.")
]
LOCK_HELP = f"A pick to keep: {STAGE_HELP}"


class PoolRequest(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    size: Size
    entries: Annotated[int, Meta(ge=1, le=MOST_ENTRIES, description="How many of them are yours.")] = 1
    scoring: ScoringText = "espn"
    payouts: Payouts = ""
    lock: Annotated[list[Name], Meta(max_length=64, description=LOCK_HELP)] = []
    picks: Annotated[str, Meta(max_length=4000, description="A bracket link or code whose picks are all kept.")] = ""
    without: Without = []
    playing: Playing = []
    favourite: Annotated[list[Name], Meta(max_length=8, description="Local teams that rivals overpick.")] = []
    boost: Annotated[float, Meta(ge=1, le=20, description="Multiplies rivals' odds on a favorite, each game.")] = 2.0
    shares: SharesText = ""
    semifinals: Annotated[Name, Meta(description=SEMIFINALS_HELP)] = ""


class ChanceRequest(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    picks: Annotated[str, Meta(max_length=4000, description="Your bracket's link or code.")]
    size: Size
    scoring: LinkedScoring = ""
    payouts: Payouts = ""
    without: Without = []
    playing: Playing = []
    shares: SharesText = ""


class StandingsRequest(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    entries: Annotated[
        str, Meta(description="Brackets, added to any in `pool`: a name and a Tipoff link on each line, or CSV.")
    ] = ""
    pool: Annotated[str, Meta(max_length=9000, description="A pool's link, or the code in it.")] = ""
    remove: Annotated[list[Name], Meta(max_length=200, description="An entry to take out of `pool`.")] = []
    me: Annotated[Name, Meta(description="The entry to say more about. Default: the likeliest winner.")] = ""
    scoring: LinkedScoring = ""
    payouts: Payouts = ""
    without: Without = []
    playing: Playing = []


AnyRequest = PoolRequest | ChanceRequest | StandingsRequest
Request = TypeVar("Request", PoolRequest, ChanceRequest, StandingsRequest)


def checked(shape: type[Request], values: Mapping[str, object]) -> Request:
    """A request from options or a form, within the limits that the API declares."""
    try:
        return msgspec.convert(values, shape, strict=False)
    except msgspec.ValidationError as error:
        raise invalid("input", error) from error


def tree_for(forecast: Forecast, request: AnyRequest) -> Tree:
    """A link outlives a player's place in a rotation, so an id that is no longer in one is passed over."""
    marks = request.without, request.playing
    gone = forecast.not_in_rotation(filter(str.isdecimal, chain(*marks)), build_tree(forecast).teams)
    return build_tree(forecast, *([player for player in players if player not in gone] for players in marks))


def pool_tree(forecast: Forecast, request: PoolRequest) -> Tree:
    """While the semifinals are a guess, they are as the request or its bracket has them."""
    tree = tree_for(forecast, request)
    if request.semifinals and tree.field.semifinals_guessed:
        return with_regions(tree, read_pairing(tree.field, request.semifinals))
    return paired_tree(tree, [read(tree, request.picks)] if request.picks else [])


def bracket_url(tree: Tree, picks: Picks, request: AnyRequest) -> str:
    """Where these picks open on the site, under the pool's scoring and absences."""
    scoring = [] if request.scoring == "espn" else [request.scoring]
    without, playing = ([player.id for _, player in marked] for marked in (tree.absences, tree.playing))
    query = {"picks": encode(tree, picks), "scoring": scoring, "without": without, "playing": playing}
    return f"/{tree.forecast.league.code}/bracket?{urlencode(query, doseq=True)}"


def payouts_text(payouts: Sequence[float | str] | str) -> str:
    if isinstance(payouts, str):
        return payouts
    return " ".join(prize if isinstance(prize, str) else f"{prize:.12f}".rstrip("0").rstrip(".") for prize in payouts)


def read_payouts(payouts: Sequence[float | str] | str, size: int = MOST_PLACES) -> Floats:
    """The prize for each place that the pool has. With none given, the winner takes a prize of 1."""
    written = payouts_text(payouts[: LONGEST_PAYOUTS + 1])
    # 1,000 is one prize, or a prize and a second of nothing: only the first reading makes sense.
    text = re.sub(r"(?<=\d),(?=0\d\d\b)", "", written)
    if re.search(r"(?<![\d,.])\d{1,2},\d{3}\b", text):
        raise TipoffError(f"The payouts {written[:60]!r} can be read two ways. Leave out thousands separators.")
    parts = [part.strip("$€£%") for part in re.split(r"[\s,;/]+|(?<=[\d%])-(?=[\d$])", text.strip()) if part]
    if len(written) > LONGEST_PAYOUTS or not all(re.fullmatch(r"\d+(\.\d*)?|\.\d+", part, re.ASCII) for part in parts):
        raise TipoffError(f"{written[:60]!r} is not a list of prizes. Give one for each place, as in 70,20,10.")
    prizes = np.array(list(map(float, parts)) or [1.0])
    if len(prizes) > MOST_PLACES:
        raise TipoffError(f"A pool may pay at most {MOST_PLACES} places.")
    if len(prizes) > size:
        raise TipoffError(f"The payouts cover {len(prizes)} places, and the pool has only {size} entries.")
    if not 0 < prizes[0] <= MOST_PRIZE or (prizes[1:] > prizes[:-1]).any():
        raise TipoffError(
            "Payouts must start with a first prize above 0, and no place may pay more than the one above."
        )
    return prizes


def kept_picks(tree: Tree, request: PoolRequest) -> Picks:
    """The picks of the request's bracket that can still come true, and the teams of pairs that it or a lock names."""
    linked = place(tree, read(tree, request.picks)).picks if request.picks else no_picks(tree)
    alive = {slot for team, slot in enumerate(tree.slot.tolist()) if team not in tree.losses}
    named = [team for team, _ in _locks(tree, [lock for lock in request.lock if "/" not in lock])]
    opening = {
        tree.slot[team]: team for team in [*linked.opening, *named] if len(tree.slot_holders(tree.slot[team])) == 2
    }
    return Picks(tuple(slot if slot in alive else OPEN for slot in linked.slots), frozenset(opening.values()))


def open_picks(tree: Tree, request: PoolRequest) -> Flags:
    """[slot, round]: the picks that the played games and the locks leave open."""
    fixed = [(slot, tree.games[game].round) for game, slot in tree.real_winners.items()]
    kept = zip(tree.games, kept_picks(tree, request).slots, strict=True)
    fixed += [(slot, game.round) for game, slot in kept if slot != OPEN]
    fixed += [(int(tree.slot[team]), last) for team, last in _locks(tree, request.lock)]
    allowed = np.ones((len(tree.slot_teams), tree.rounds), bool)
    taken: dict[int, int] = {}
    for slot, last in fixed:
        for game in (tree.games[tree.game_number(slot, round_)] for round_ in range(last + 1)):
            if (other := taken.setdefault(game.number, slot)) != slot:
                both = f"{tree.slot_name(other)} and {tree.slot_name(slot)}"
                raise TipoffError(f"{both} cannot both be locked: they meet in the {tree.round_names[game.round]}.")
            allowed[[rival for rival in game.slots if rival != slot], game.round :] = False
    return allowed


def _locks(tree: Tree, locks: Sequence[str]) -> list[tuple[int, int]]:
    """Each one's team, and the last round that it must win."""
    names, found = FieldNames(tree), []
    for text, last in (split_stage(tree, lock) for lock in locks):
        if last == OPENING:
            raise TipoffError("An opening-round game is not scored, so it cannot be locked.")
        team = names.team(text)
        if (team := tree.slot_team(int(tree.slot[team])) if "/" in text else team) in tree.losses:
            raise TipoffError(f"{tree.teams[team].name} cannot be locked, because it has already lost.")
        found.append((team, last))
    return found
