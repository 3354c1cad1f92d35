"""Damaged pages are stored or refused, and never end in a traceback. PAGE_FUZZ_ROUNDS=5000 searches for longer."""

import datetime
import os
import random
import re
from contextlib import suppress

import pytest

from tests.made_up_releases import made_up_season
from tests.scraper.test_import import TABLE
from tipoff.data.report import Report
from tipoff.errors import TipoffError
from tipoff.scraper.import_page import PageFacts, import_page
from tipoff.scraper.pages import read_page
from tipoff.scraper.releases import SCHEDULE

ROUNDS = int(os.environ.get("PAGE_FUZZ_ROUNDS", 30))
PAGE = "<html><title>Box score, Mar. 3, 2026</title>{}{}</html>".format(
    TABLE.format(team="Alder Bay", points=60, made=30), TABLE.format(team="Birch Bay", points=50, made=25)
)
PIECES = [
    "0", "999", "9:99", "1-999", "²", "٣", "-1", "1e9", "nan", "Totals", "TEAM", "PTS", "FG", "FT", "REB", "MIN", "Jr",
    ",", "#", "&#0;", "&#xD800;", "&#27;", "<!--", "-->", "<tr>", "<td>", "", " ", "\0", "\x1b[2J", "<table>",
    "</table>", "<h3>", "<caption>", '<td colspan="99">', '<td colspan="0">', "<![CDATA[", "<![x]>", "<!--<table>-->",
    '<meta charset="utf-16">', '<meta charset="idna">', '<?xml encoding="hex"?>', "Feb 30, 2026", "1/1/0000",
    "9999-12-31", "1/1/1000", "Mayor 1, 2026", "neutral site", "Alder Bay", "x" * 5000,
]  # fmt: skip


def damaged(seed):
    draw, parts = random.Random(seed), re.split(r"(<[^>]*>)", PAGE)
    texts = [place for place, part in enumerate(parts) if part and not part.startswith("<")]
    for _ in range(draw.choice([1, 2, 5, 20])):
        place = draw.choice(texts if draw.random() < 0.7 else range(len(parts)))
        parts[place] = draw.choice([draw.choice(PIECES), parts[place] + draw.choice(PIECES), draw.choice(parts)])
    body = "".join(parts).encode(draw.choice(["utf-8"] * 5 + ["utf-16", "cp1252"]), "replace")
    return body[: draw.randrange(len(body))] if draw.random() < 0.05 else body


def test_a_damaged_page_is_read_or_refused():
    read = 0
    for seed in range(10 * ROUNDS):
        with suppress(TipoffError):
            read += len(read_page("page", damaged(seed)).sides) == 2
    assert ROUNDS < read < 10 * ROUNDS


def test_a_damaged_page_is_stored_or_refused(scrape, store):
    scrape({SCHEDULE: made_up_season(teams=16, through=datetime.date(2026, 3, 1))[SCHEDULE]})
    report = Report()
    for seed in range(ROUNDS):
        with suppress(TipoffError), store.transaction():
            import_page(store, f"page {seed}", damaged(seed), PageFacts(), report)
            raise TipoffError("Undo it, so that each page meets the same store.")
    assert report.added["games"] > ROUNDS / 10


# Each of these took minutes, or wrote a library's warning. What is left of them gives the page's usual reading.
FINDS = {
    "endless heading": PAGE.replace("<h3>Alder Bay", "<h3>" + "(1-1" * 100_000),
    "wide cell": PAGE.replace("<td>On Bench", "<td colspan=99>" + "a b " * 100_000),
    "nested titles": PAGE + "<h1>a" * 5000,
    "XML": '<?xml version="1.0"?>' + PAGE.removeprefix("<html>"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("find", FINDS)
def test_only_so_much_of_a_heading_or_a_row_is_read(find):
    page = read_page("page", FINDS[find].encode())
    assert [side.total("points") for side in page.sides] == [65, 55]
    assert len(page.title) < 4000 and all(len(side.label) <= 300 for side in page.sides)


@pytest.mark.parametrize("table", ["<table></table>", "<!--<table>-->"])
def test_a_page_of_countless_tables_is_refused(table):
    with pytest.raises(TipoffError, match="more than 500 tables"):
        read_page("page", (PAGE + table * 600).encode())
