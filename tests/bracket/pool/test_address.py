"""A pool lives in its link."""

import random
import string

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.bracket.pool.test_standings import CODE, FINAL_TO_COME, POOL, TREE
from tests.made_up import publish_into
from tests.made_up_fields import made_up_forecast
from tipoff.bracket.digits import Writer
from tipoff.bracket.link import decode, encode
from tipoff.bracket.named import Named
from tipoff.bracket.odds import simulate
from tipoff.bracket.picks import Picks
from tipoff.bracket.pool.entry_links import Entry
from tipoff.bracket.pool.pool_code import pool_code, read_pool_code
from tipoff.bracket.pool.request import StandingsRequest
from tipoff.bracket.pool.roll import call_roll
from tipoff.bracket.pool.standings import standings
from tipoff.bracket.tree import build_tree, with_field
from tipoff.errors import TipoffError

SMALL = TREE.forecast
LINK = f"http://127.0.0.1:8000/mbb/bracket?picks={CODE}"
ids = st.integers(1, 12) | st.integers(1, 10**9)
brackets = st.builds(
    Named, st.just("mbb"), st.just(2026), st.dictionaries(ids, st.integers(1, 127)), st.none() | st.tuples(ids, ids)
)


def roll(tree=TREE, **asked):
    return call_roll(tree, StandingsRequest(**asked), "list")


@settings(max_examples=40)
@given(st.lists(brackets, min_size=1, max_size=8))
def test_any_brackets_come_back_from_the_code_as_they_went_in(named):
    entries = [Entry(f"Zoë 🏀, {number}", bracket) for number, bracket in enumerate(named)]
    assert read_pool_code(TREE, pool_code(TREE, entries)) == entries


@pytest.mark.parametrize("letters", [16, 100])
def test_two_hundred_coin_tossers_fit_in_one_link_and_only_very_long_names_are_cut(letters):
    tree, chance = build_tree(made_up_forecast(76)), random.Random(0)
    winners, _ = simulate(tree, 201, np.random.default_rng(0), tree.chances * 0 + 0.5)
    names = ["".join(chance.choices(string.ascii_letters, k=letters)) for _ in winners]
    lines = [
        f"{name} ?picks={encode(tree, Picks(tuple(tree.slot[won].tolist())))}"
        for name, won in zip(names, winners, strict=True)
    ]
    first = roll(tree, entries="\n".join(lines[:200]))
    opened = roll(tree, pool=first.url)
    assert len(first.url) < 8000
    assert [entry.bracket for entry in opened.entries] == [entry.bracket for entry in first.entries]
    assert all(
        name.startswith(entry.name) and len(entry.name) >= 16
        for name, entry in zip(names, opened.entries, strict=False)
    )
    assert ("keeps the first" in " ".join(first.notes)) == (letters == 100)
    full = roll(tree, pool=first.url, entries=lines[200])
    assert (full.url, len(full.entries)) == (None, 201)


def test_the_link_keeps_its_rules_and_follows_the_results():
    url = standings(SMALL, StandingsRequest(entries=POOL, scoring="yahoo,upset=2", payouts=[60, 30.5])).url
    later = standings(made_up_forecast(8, results=FINAL_TO_COME), StandingsRequest(pool=f"https://example.org{url}"))
    assert [(entry.name, entry.points) for entry in later.entries] == [("Bo", 10), ("Ann", 7), ("Di", 7), ("Cy", 0)]
    assert (later.payouts, later.url) == ([60, 30.5], url)


def test_a_link_made_on_a_projection_opens_on_the_real_field_as_each_bracket_would():
    real = build_tree(made_up_forecast(64))
    entrants = [replace(one, team_id={1: 2, 2: 1, 3: 66}.get(one.team_id, one.team_id)) for one in real.field.entrants]
    early = build_tree(with_field(real.forecast, replace(real.field, entrants=entrants, source="projected")))
    drawn = early.slot[simulate(early, 5, np.random.default_rng(0))[0]].tolist()
    links = {f"Al {number}": f"?picks={encode(early, Picks(tuple(slots)))}" for number, slots in enumerate(drawn)}
    january = standings(early.forecast, StandingsRequest(entries="\n".join(map(", ".join, links.items()))))
    march = standings(real.forecast, StandingsRequest(pool=january.url))
    assert "is a projection" in january.guesses[0] and not march.guesses
    assert {one.name: decode(real, one.url) for one in march.entries} == {
        name: decode(real, link) for name, link in links.items()
    }
    assert "Made on an earlier field" in " ".join(march.notes)


def test_entries_are_added_once_and_taken_out(run, home, tmp_path):
    publish_into(home, SMALL.dictionary)
    (more := tmp_path / "more.txt").write_text(f"Ann {LINK}\nEd {LINK}&scoring=cbs\nBo {LINK}")
    text = run("standings", roll(entries=POOL).url, "--add", more, "--remove", "cy").stdout
    assert "Entries added: 2. Already in the pool: 1." in text
    changed = roll(entries=text.split("This pool: ")[1].split()[0])
    assert [entry.name for entry in changed.entries] == ["Ann", "Bo", "Di", "Ed", "Bo (2)"]
    assert changed.request.scoring == "espn"


def test_a_pool_that_is_still_filling_keeps_its_payouts():
    found = standings(SMALL, StandingsRequest(entries=f"Al {LINK}", payouts="70,20,10"))
    assert standings(SMALL, StandingsRequest(pool=found.url, entries=POOL)).payouts == [70, 20, 10]


@pytest.mark.parametrize(
    ("endings", "scoring"),
    [(["&scoring=yahoo", "&scoring=cbs."], "yahoo"), (["&scoring=cbs%2Cseed", "&scoring=cbs,seed"], "cbs,seed")],
)
def test_links_that_agree_set_the_scoring(endings, scoring):
    text = "\n".join([*(f"Al {LINK}{ending}" for ending in endings), f"Bo ?picks={CODE}"])
    assert standings(SMALL, StandingsRequest(entries=text)).scoring == scoring


def test_links_that_disagree_need_an_answer():
    text = f"Al {LINK}&scoring=fibonacci\nBo {LINK}"
    with pytest.raises(TipoffError, match=r"do not agree on the scoring: fibonacci \(Al\); espn \(Bo\)"):
        standings(SMALL, StandingsRequest(entries=text))
    assert standings(SMALL, StandingsRequest(entries=text, scoring="espn")).scoring == "espn"


def test_a_damaged_link_or_another_tournaments_is_refused_with_the_cause():
    url = roll(entries=POOL).url
    with pytest.raises(TipoffError, match="damaged or cut short"):
        roll(pool=url[:-1])
    with pytest.raises(TipoffError, match="another tournament: the 2026 men's"):
        roll(build_tree(made_up_forecast(8, "wbb")), pool=url)


def test_a_forged_code_opens_or_is_refused():
    chance, refused = random.Random(0), 0
    for _ in range(200):
        writer = Writer()
        for count in (0, 24, 3):
            writer.count(count)
        writer.put(int.from_bytes(b"K\x04\x00"), 1 << 24)  # the name "a"
        writer.put(chance.getrandbits(2000), 1 << 2000)
        try:
            assert [entry.name for entry in roll(pool=f"p{writer.text()}").entries] == ["a"]
        except TipoffError:
            refused += 1
    assert 0 < refused < 200
