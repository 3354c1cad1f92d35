"""A whole bracket as a short code for a URL. It names teams, so it opens on every field of its season."""

import re
from itertools import accumulate, pairwise
from urllib.parse import parse_qs, urlsplit

from tipoff.bracket import positional_link
from tipoff.bracket.digits import Reader, Writer
from tipoff.bracket.named import Named, name, place
from tipoff.bracket.picks import Picks
from tipoff.bracket.tree import ROUND_NAMES, Tree
from tipoff.errors import TipoffError
from tipoff.leagues import FIRST_SEASON, LEAGUES

VERSION = "2"
CODE_LEAGUES = ("mbb", "wbb")  # a code holds a place in this list, so the list may only grow at its end
BITS = range(len(ROUND_NAMES) + 1)
MOST_TEAMS = 128
LONGEST_LINK = 5000
# The page writes this form while it waits for a code: each team's id, then the rounds that it wins.
SPELLED = rf"({'|'.join(CODE_LEAGUES)})(\d{{4}})((?:-\d{{1,18}}_[0-6]{{1,7}}){{0,{MOST_TEAMS}}})"
CODE_PATTERN = r"\d[0-9a-zA-Z]{5,400}"


class LinkError(TipoffError):
    """A link whose picks cannot be shown."""


class OtherFieldError(LinkError):
    """A link for another tournament."""


def encode(tree: Tree, picks: Picks) -> str:
    return code(name(tree, picks))


def decode(tree: Tree, link: str) -> Picks:
    """The picks in a link that this field allows."""
    return place(tree, read(tree, link)).picks


def code(named: Named) -> str:
    """The picked teams' ids, as gaps from one to the next, then each round's winners among them."""
    writer, teams = Writer(), sorted(named.wins)
    writer.count(CODE_LEAGUES.index(named.league))
    writer.count(named.season - FIRST_SEASON)
    for ids in (sorted(named.semifinal or ()), teams):
        writer.count(len(ids))
        for last, team in pairwise([0, *ids]):
            writer.count(team - last)
    earlier: list[int] = []
    for bit in BITS:
        winners = [team for team in teams if named.wins[team] >> bit & 1]
        nested = set(winners) <= set(earlier)  # nearly always, and then far shorter to say
        writer.put(nested, 2)
        writer.subset(winners, earlier if nested else teams)
        earlier = winners
    return VERSION + writer.text()


def read(tree: Tree, link: str) -> Named:
    """The bracket in a code, or in a whole link that holds one as `picks=`."""
    try:
        link = link.strip()[:LONGEST_LINK]
        # The full stop or bracket that closed a sentence often gets copied with its link.
        named = _named(tree, parse_qs(urlsplit(link).query).get("picks", [link])[0].rstrip(".,;!?)]>\"' "))
    except (ValueError, IndexError):
        raise LinkError("This bracket link is damaged or cut short. Copy the whole link again.") from None
    if (named.league, named.season) != (tree.forecast.league.code, tree.forecast.season):
        made = f"{named.season} {LEAGUES[named.league].short_name.lower()}'s"
        shown = f"{tree.forecast.season} {tree.forecast.league.short_name.lower()}'s"
        raise OtherFieldError(f"This bracket link was made for another field: the {made} tournament, not the {shown}.")
    return named


def _named(tree: Tree, text: str) -> Named:
    if found := re.fullmatch(SPELLED, text, re.ASCII):
        teams = (team.split("_") for team in found[3].split("-")[1:])
        wins = {int(team): sum(1 << int(round_) for round_ in set(rounds)) for team, rounds in teams}
        return Named(found[1], int(found[2]), wins)
    if not re.fullmatch(CODE_PATTERN, text, re.ASCII):
        raise ValueError("not a code")
    if text[0] == VERSION:
        return _unpacked(Reader(text[1:]))
    if text[0] != positional_link.VERSION:
        raise LinkError("This bracket link is damaged, or comes from a newer Tipoff than this one.")
    if named := positional_link.read(tree, text):
        return named
    raise OtherFieldError("This bracket link was made for another field: a different season, league or projection.")


def _unpacked(reader: Reader) -> Named:
    def ids(most: int) -> list[int]:
        if (count := reader.count()) > most:
            raise ValueError("too many teams")
        return list(accumulate(reader.count() for _ in range(count)))

    league, season = CODE_LEAGUES[reader.count()], FIRST_SEASON + reader.count()
    met, teams = ids(2), ids(MOST_TEAMS)
    wins: dict[int, int] = {}
    winners: list[int] = []
    for bit in BITS:
        winners = reader.subset(winners if reader.take(2) else teams)
        wins |= {team: wins.get(team, 0) | 1 << bit for team in winners}
    return Named(league, season, wins, (met[0], met[1]) if met else None)
