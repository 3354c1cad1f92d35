"""Who is in a pool: the entries of its link, with any added or taken out, and its new link."""

import re
from dataclasses import dataclass
from urllib.parse import parse_qs, urlencode

from msgspec.structs import replace

from tipoff.bracket.pool.entries import LONGEST_NAME, check_count, distinctly_named, read_entries
from tipoff.bracket.pool.entry_links import Entry
from tipoff.bracket.pool.pool_code import LONGEST_CODE, MOST_ENTRIES, MOST_POOL_TEAMS, pool_code, read_pool_code
from tipoff.bracket.pool.request import StandingsRequest, checked, payouts_text, read_payouts
from tipoff.bracket.scoring import Scoring, parse_scoring
from tipoff.bracket.tree import Tree
from tipoff.errors import TipoffError, UnknownNameError

POOL_LINK = re.compile(r"(?<!\S)\S{0,200}/pool/standings\?(\S+)")
NAME_LENGTHS = (LONGEST_NAME + 10, 40, 30, 24, 16, 10, 6)  # tried in turn until the link fits
LONGEST_ADDRESS = 7900
MARKS = ("without", "playing")
RULES = ("scoring", "payouts", *MARKS)


@dataclass(frozen=True)
class Roll:
    request: StandingsRequest  # with the rules that its link or its entries' links gave
    entries: list[Entry]
    scorings: dict[str, list[str]]  # who chose each, when the links disagree and the request does not say
    url: str | None  # none for a pool too large for a link
    notes: list[str]  # how the entries were read

    def scoring_question(self) -> str:
        chosen = [f"{text} ({', '.join(names[:2])}{', …' * (len(names) > 2)})" for text, names in self.scorings.items()]
        return f"The links do not agree on the scoring: {'; '.join(chosen[:10])}."


def call_roll(tree: Tree, request: StandingsRequest, name: str) -> Roll:
    request = _with_pool_link(request)
    held = read_pool_code(tree, request.pool) if request.pool else []
    leaving = {find_entry([entry.name for entry in held], wanted) for wanted in request.remove}
    held = [entry for number, entry in enumerate(held) if number not in leaving]
    added, notes = read_entries(tree, request.entries, name) if request.entries.strip() or not held else ([], [])
    if held and added:
        there = {entry.name: entry.bracket.wins for entry in held}
        new = [entry for entry in added if there.get(entry.name) != entry.bracket.wins]
        notes.append(f"Entries added: {len(new):,}. Already in the pool: {len(added) - len(new):,}.")
        added = new
    entries = [*held, *distinctly_named(added)] if all(entry.name for entry in added) else [*held, *added]
    entries = distinctly_named(entries, NAME_LENGTHS[0])
    check_count(len(entries), name)

    scorings = _scorings(entries)
    if request.scoring or request.pool:  # an entry that joins a pool takes its scoring
        scorings = {}
    elif len(scorings) == 1:
        request, scorings = replace(request, scoring=next(iter(scorings))), {}
        notes += [f"The scoring is the links' own: {request.scoring}."] if request.scoring != "espn" else []
    request = replace(request, scoring=request.scoring or "espn")
    parse_scoring(request.scoring)
    read_payouts(request.payouts)

    for longest in NAME_LENGTHS if _is_small(entries) else ():
        cut = distinctly_named(entries, longest)
        code = request.pool if request.pool and not (added or leaving) else pool_code(tree, cut)
        url = _address(tree, code, request)
        if len(code) <= LONGEST_CODE and len(url) <= LONGEST_ADDRESS:
            notes += [f"The pool's link keeps the first {longest} characters of each name."] if cut != entries else []
            return Roll(request, entries, scorings, url, notes)
    notes.append(f"This pool is too large for a link, which holds {MOST_ENTRIES} entries. Keep your list of brackets.")
    return Roll(request, entries, scorings, None, notes)


def find_entry(names: list[str], wanted: str) -> int:
    from rapidfuzz import process, utils

    fits = [name for name in names if name == wanted] or [n for n in names if n.casefold() == wanted.strip().casefold()]
    if len(fits) != 1:
        near = [found[0] for found in process.extract(wanted, names, processor=utils.default_process, limit=3)]
        hint = f" The nearest are {', '.join(near)}." if near else ""
        raise UnknownNameError(f"No one entry is called {wanted!r}.{hint}", near)
    return names.index(fits[0])


def _with_pool_link(request: StandingsRequest) -> StandingsRequest:
    """A pool's whole link may stand for its code, or among the entries. Its rules are the defaults."""
    text = f"{request.pool}\n{request.entries}"
    if not (links := POOL_LINK.findall(text) if "/pool/standings?" in text else []):
        return request
    if len(links) > 1 or (request.pool and not POOL_LINK.search(request.pool)):
        raise TipoffError("Give one pool's link, and any brackets to add to it.")
    query = parse_qs(links[0].partition("#")[0].rstrip('.,;!?)>"'))
    given = {rule: query[rule] if rule in MARKS else query[rule][-1] for rule in ("pool", *RULES) if rule in query}
    linked = checked(StandingsRequest, given)
    kept = {rule: getattr(request, rule) or getattr(linked, rule) for rule in RULES}
    return replace(request, pool=linked.pool, entries=POOL_LINK.sub("", request.entries), **kept)


def _scorings(entries: list[Entry]) -> dict[str, list[str]]:
    """Yahoo's and CBS's are one scoring. One that cannot be read counts as another."""
    spelled: dict[Scoring | str, str] = {}
    chosen: dict[str, list[str]] = {}
    for entry in (entry for entry in entries if entry.scoring):
        try:
            rules: Scoring | str = parse_scoring(entry.scoring)
        except TipoffError:
            rules = entry.scoring
        chosen.setdefault(spelled.setdefault(rules, entry.scoring[:200]), []).append(entry.name)
    return dict(sorted(chosen.items(), key=lambda pair: -len(pair[1])))


def _is_small(entries: list[Entry]) -> bool:
    return len(entries) <= MOST_ENTRIES and len({t for entry in entries for t in entry.bracket.wins}) <= MOST_POOL_TEAMS


def _address(tree: Tree, code: str, request: StandingsRequest) -> str:
    """The code comes last, where a chat app can trim nothing from it unnoticed."""
    rules = {rule: getattr(request, rule) for rule in RULES} | {"payouts": payouts_text(request.payouts)}
    query = urlencode({name: rule for name, rule in rules.items() if rule and rule != "espn"} | {"pool": code}, True)
    return f"/{tree.forecast.league.code}/pool/standings?{query}"
