"""Jobs that turn what a form sent into what an address can hold. Reading a file is too slow for the server itself."""

from urllib.parse import urlencode

from msgspec import Struct, structs

from tipoff.bracket.link import code
from tipoff.bracket.pool import entries, shares_file
from tipoff.bracket.pool.request import PoolRequest, StandingsRequest, pool_tree, tree_for
from tipoff.bracket.pool.roll import call_roll
from tipoff.bracket.pool.standings import LIST_NAME
from tipoff.forecast.forecast import Forecast
from tipoff.sheets import sheet_text
from tipoff.sheets.reading import decode

MOST_UNPACKED_BYTES = 20_000_000


class Gathered(Struct, kw_only=True):
    url: str | None
    listing: str  # the entries as names and codes, with nothing else that their file held
    names: list[str]
    scoring: str
    scorings: dict[str, list[str]]  # who chose each, when the links disagree
    notes: list[str]


def packed_shares(forecast: Forecast, request: PoolRequest, content: bytes) -> tuple[str, str]:
    """A picks file's code, and how the file was read."""
    tree, name = pool_tree(forecast, request), "The picks file"
    shares, note = shares_file.read_shares(tree, decode(content, name, shares_file.COLUMNS, MOST_UNPACKED_BYTES), name)
    return shares_file.shares_code(tree, shares), note


def gathered(forecast: Forecast, request: StandingsRequest, content: bytes | None) -> Gathered:
    """A file takes the place of pasted entries."""
    if content is not None:
        request = structs.replace(request, entries=decode(content, "The file", entries.COLUMNS, MOST_UNPACKED_BYTES))
    roll = call_roll(tree_for(forecast, request), request, LIST_NAME if content is None else "The file")
    rows = ([one.name, "?" + urlencode({"picks": code(one.bracket), "scoring": one.scoring})] for one in roll.entries)
    return Gathered(
        url=roll.url,
        listing=sheet_text(["name", "link"], rows) if roll.scorings or not roll.url else "",
        names=[entry.name for entry in roll.entries],
        scoring=roll.request.scoring,
        scorings=dict(list(roll.scorings.items())[:10]),
        notes=roll.notes,
    )
