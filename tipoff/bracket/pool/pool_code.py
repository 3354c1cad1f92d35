"""A whole pool as one code for a URL: its entries' names and brackets. Like a bracket's link, it names teams.

It goes team by team and says which entries pick each, so a pick that nearly everyone makes costs nearly nothing.
"""

import re
import zlib
from collections.abc import Sequence

from tipoff.bracket.digits import Reader, Writer
from tipoff.bracket.link import BITS, CODE_LEAGUES, MOST_TEAMS
from tipoff.bracket.named import Named
from tipoff.bracket.pool.entries import LONGEST_NAME, distinctly_named
from tipoff.bracket.pool.entry_links import Entry
from tipoff.bracket.tree import Tree
from tipoff.errors import TipoffError
from tipoff.leagues import FIRST_SEASON, LEAGUES

VERSION = "p"
MOST_ENTRIES = 200
LONGEST_CODE = 7500  # servers and proxies take addresses of 8,000 characters
MOST_POOL_TEAMS = 4 * MOST_TEAMS  # brackets made on different projections name many
MOST_NAME_BYTES = MOST_ENTRIES * 4 * (LONGEST_NAME + 10)
RAW_DEFLATE = -15


def pool_code(tree: Tree, entries: Sequence[Entry]) -> str:
    writer, brackets = Writer(), [entry.bracket for entry in entries]
    everyone = range(len(entries))
    names = zlib.compress("\n".join(entry.name for entry in entries).encode(), 9, RAW_DEFLATE)
    # In bracket order, the teams that can win one game stand together.
    teams = sorted({team for one in brackets for team in one.wins}, key=lambda id: (tree.positions.get(id, -1), id))
    semifinals = sorted({bracket.semifinal for bracket in brackets if bracket.semifinal})
    for count in (CODE_LEAGUES.index(tree.forecast.league.code), tree.forecast.season - FIRST_SEASON, len(names)):
        writer.count(count)
    writer.put(int.from_bytes(names), 1 << 8 * len(names))
    for count in (len(teams), *teams, len(semifinals)):
        writer.count(count)
    for pair in semifinals:
        writer.count(pair[0])
        writer.count(pair[1])
        writer.subset({entry for entry in everyone if brackets[entry].semifinal == pair}, everyone)
    earlier: dict[int, set[int]] = {team: set() for team in teams}
    for bit in BITS:
        taken: set[int] = set()  # the entries that pick another team in the same game
        for team in teams:
            picking = {entry for entry in everyone if brackets[entry].wins.get(team, 0) >> bit & 1}
            nested, same_game = picking <= earlier[team], not picking & taken
            writer.put(nested, 2)
            writer.put(same_game, 2)
            taken = taken if same_game else set()
            writer.subset(picking, sorted((earlier[team] if nested else set(everyone)) - taken))
            earlier[team] = picking
            taken |= picking
    return VERSION + writer.text()


def read_pool_code(tree: Tree, code: str) -> list[Entry]:
    try:
        if not re.fullmatch(rf"{VERSION}[0-9a-zA-Z]{{4,{LONGEST_CODE}}}", code):
            raise ValueError("not a code")
        entries = _unpacked(Reader(code[1:]))
    except (ValueError, IndexError, zlib.error):
        raise TipoffError("This pool's link is damaged or cut short. Copy the whole link again.") from None
    league, season = entries[0].bracket.league, entries[0].bracket.season
    if (league, season) != (tree.forecast.league.code, tree.forecast.season):
        raise TipoffError(f"This pool is for another tournament: the {season} {LEAGUES[league].short_name.lower()}'s.")
    return distinctly_named(entries, LONGEST_NAME + 10)


def _unpacked(reader: Reader) -> list[Entry]:
    def count(most: int) -> int:
        if (number := reader.count()) > most:
            raise ValueError("too many")
        return number

    league, season, size = CODE_LEAGUES[reader.count()], FIRST_SEASON + count(1000), count(LONGEST_CODE)
    packed = reader.take(1 << 8 * size).to_bytes(size)
    names = zlib.decompressobj(RAW_DEFLATE).decompress(packed, MOST_NAME_BYTES).decode().split("\n")
    if len(names) > MOST_ENTRIES:
        raise ValueError("too many")
    everyone = range(len(names))
    teams = [reader.count() for _ in range(count(MOST_POOL_TEAMS))]
    semifinals: dict[int, tuple[int, int]] = {}
    for _ in range(count(MOST_ENTRIES)):
        pair = reader.count(), reader.count()
        semifinals |= dict.fromkeys(reader.subset(everyone), pair)
    wins: list[dict[int, int]] = [{} for _ in names]
    earlier: dict[int, set[int]] = {team: set() for team in teams}
    for bit in BITS:
        taken: set[int] = set()
        for team in teams:
            among = earlier[team] if reader.take(2) else set(everyone)
            taken = taken if reader.take(2) else set()
            earlier[team] = set(reader.subset(sorted(among - taken)))
            taken |= earlier[team]
            for entry in earlier[team]:
                wins[entry][team] = wins[entry].get(team, 0) | 1 << bit
    return [Entry(names[entry], Named(league, season, wins[entry], semifinals.get(entry))) for entry in everyone]
