"""Seeded damage: each reader gives a value or a clear refusal, and never crashes."""

import random
from contextlib import suppress

import pytest

from tipoff import odds
from tipoff.errors import TipoffError
from tipoff.sheets import parse_sheet

ROWS = [["date", "team", "spread"], ["2026-01-14", "Alder Bay", -7.5], ["1/15/26", "Birch Bay", "1,100"]]
PIECES = [*'",;\t\n\r\0½−²٣%()/+-.e019', "", "1e999", "nan", "9" * 400, "0001-01-01", "T25:61", "\ufeff", "Total", "<"]


def damaged(text, chance):
    for _ in range(chance.choice([1, 2, 8])):
        at = chance.randrange(len(text) + 1)
        text = text[:at] + chance.choice(PIECES) + text[at + chance.choice([0, 1, 5]) :]
    return text


@pytest.mark.parametrize("seed", range(3))
def test_a_damaged_sheet_is_read_or_refused_by_name(seed):
    chance, text, read = random.Random(seed), "\n".join(";".join(map(str, row)) for row in ROWS), 0
    files = [damaged(text, chance).encode(chance.choice(["utf-8", "utf-16"])) for _ in range(200)]
    for content in files:
        try:
            sheet = parse_sheet(content, "f.csv", {"date": [], "spread": []})
            assert len(sheet.dates("date")) == len(sheet.numbers("spread", blank=True)) == len(sheet)
            read += 1
        except TipoffError as error:
            assert "f.csv" in str(error)
    assert 0 < read < len(files)


def test_damaged_odds_are_refused_or_are_a_price_that_converts_back():
    chance, prices = random.Random(0), []
    for text in chance.choices(["-110", "+1,500", "1.91", "10/11", "evens"], k=5000):
        with suppress(TipoffError):
            prices.append(odds.parse_odds(damaged(text, chance)))
    assert min(prices) > 1
    assert [odds.decimal_from_american(odds.american_from_decimal(price)) for price in prices] == pytest.approx(prices)
