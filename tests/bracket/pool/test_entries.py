"""A pool's brackets as organizers really have them."""

import random

import pytest

from tests.bracket.pool.test_standings import CHALK, CODE, POOL, TREE
from tests.made_up_fields import made_up_forecast
from tipoff import load
from tipoff.bracket.fill import fill_favorites
from tipoff.bracket.named import place
from tipoff.bracket.picks import no_picks, winners_by_round
from tipoff.bracket.pool.entries import MOST_BRACKETS, distinctly_named, read_entries
from tipoff.bracket.pool.request import StandingsRequest
from tipoff.bracket.pool.standings import standings
from tipoff.bracket.tree import build_tree, with_regions
from tipoff.errors import TipoffError


def read(text, tree=TREE):
    entries = distinctly_named(read_entries(tree, text, "pool.csv")[0])
    return {entry.name: place(tree, entry.bracket).picks for entry in entries}


@pytest.mark.parametrize(
    "text",
    [
        f"Ann Lee, http://127.0.0.1:8000/mbb/bracket?picks={CODE}&scoring=yahoo,seed",
        f"\n\nAnn Lee: <https://example.org/mbb/bracket?scoring=cbs&picks={CODE}>\r\n",
        f"/mbb/bracket?picks={CODE}\tAnn Lee",
        f"/mbb/bracket?picks={CODE},Ann Lee",
        f"Office pool\rWho, Their bracket\r```\rAnn Lee (/mbb/bracket?picks={CODE}#odds)\r```",
        f"Our pool\nEntry;URL\nAnn Lee;{CODE}",
        'Name,Round 1,Round 2,Round 3,Tiebreaker\nAnn Lee,"Alder Bay, Dogwood Bay, T02, T03",T01;T02,Alder Bay,140',
        "name,game1,game2,game3,game4,game5,game6,game7\nAnn Lee,1,4,2,3,1,2,1",
        "name,team,round\nAnn Lee,1,3\nAnn Lee,2,2\nAnn Lee,3,1\nAnn Lee,4,1",
        "name,team,round\nAnn Lee,1,Round 3\nAnn Lee,2,R2\nAnn Lee,3,1\nAnn Lee,4,1",
        "Name,Elite Eight,Final Four,Championship\nAnn Lee,(1) Alder Bay;4;2;3,1;2,1",
        "Name,F4,Final,Champion\nAnn Lee,1;4;2;3,1;2,1",
        "First name,Last name,E8,F4,NCG\nAnn,Lee,1;4;2;3,1;2,1",
        f"Our pool\n\nAnn Lee\n/?picks={CODE}",
        f"/?picks={CODE}\nAnn Lee",
        f"1. Ann Lee <ann@example.com> - /?picks={CODE}",
        f"[3/17/26, 10:02:11 AM] Ann Lee: /?picks={CODE}",
        f"3/17/2026 10:00:11\tann@example.com\tAnn Lee\t555-123-4567\t/?picks={CODE}",
        f"Timestamp,Username,What's your name?,Paste it here,Paid?\n3/17/2026,a@b.org,Ann Lee,Mine: /?picks={CODE},Yes",
        f"ID,Start time,Email,Name,Name2,Bracket\n1,3/17/26 10:00,anonymous,,Ann Lee,/?picks={CODE}",
    ],
)
def test_a_bracket_reads_the_same_however_it_is_written(text):
    assert read(text) == {"Ann Lee": CHALK}


def test_entries_with_one_name_are_both_kept_and_names_cannot_drive_a_terminal():
    assert list(read(f"Al\x1b /?picks={CODE}\nAl /?picks={CODE}")) == ["Al", "Al (2)"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "no brackets yet"),
        (f"Al /?picks={CODE}\nBo /?picks={CODE[:-1]}", "line 2: This bracket link is damaged"),
        (f"Al http://127.0.0.1:8000/mbb/bracket\nBo /?picks={CODE}", "line 1: this line has no bracket links"),
        (f"Al /?picks={CODE}\nBo", "line 2: this line has no bracket links"),
        (f"Al /?picks={CODE} Bo /?picks={CODE}", "has 2 bracket links"),
        ("name,round1,round2,round3\nAl,8,1,1", "line 2: .* cannot both win"),
        ("name,round1,round2,round3\nAl,Nowhere,,", "line 2: No team is called"),
        ("name,team,round\nAl,1,9", "from 1 to 3"),
        ("name,team,round\nAl,1,Final Four", "a round won or a round reached"),
        (
            "name,round1,round2,round3\nAl,Nowhere,,\nBo,1,,\nCy,12,,",
            "(?s)2 faults.*line 2.*line 4: .* not in the 2026",
        ),
        ("name,round1,round2,round3\nAl,11;12;13;14,,", "another year's or another league's tournament"),
        (f"Al /?picks={CODE}x\nBo /?picks={CODE}\nCy https://example.org", "(?s)2 faults.*line 1.*line 3"),
        ("name,age\nAl,40", "no columns of picks"),
        pytest.param(f"/?picks={CODE}\n" * (MOST_BRACKETS + 1), "more than 5,000", id="too many"),
    ],
)
def test_a_list_that_cannot_be_read_names_the_line_and_the_cause(text, cause):
    with pytest.raises(TipoffError, match=cause):
        read(text)


def test_lines_above_a_lists_first_link_are_passed_over_and_named():
    text = f"Office pool\nCy,\nAl (work), /?picks={CODE}\nBo, /?picks={CODE}"
    found = standings(TREE.forecast, StandingsRequest(entries=text))
    assert {entry.name for entry in found.entries} == {"Al (work)", "Bo"}
    assert "'Office pool', 'Cy'" in found.notes[-1]


def test_an_email_address_is_never_a_name_nor_quoted_in_an_error():
    assert list(read(f"Timestamp,Email,Link\n3/17/2026,al@example.com,/?picks={CODE}")) == ["Entry 1"]
    assert list(read(f"al@example.com /?picks={CODE}")) == ["Entry 1"]
    with pytest.raises(TipoffError, match="no columns") as refusal:
        read("Al,al@example.com\nBo,bo@example.com")
    assert "@" not in str(refusal.value)


def test_brackets_in_teams_names_show_which_regions_meet_while_that_is_a_guess():
    guessed = build_tree(made_up_forecast(64, semifinals_guessed=True))
    real = with_regions(guessed, ["East", "Midwest", "South", "West"])
    rounds = winners_by_round(real, fill_favorites(real, no_picks(real)))
    text = "name,R64,R32,S16,E8,F4,NCG\nAl," + ",".join(";".join(map(str, teams)) for teams in rounds)
    found = standings(guessed.forecast, StandingsRequest(entries=text))
    assert found.entries[0].picked == 63
    assert "East against Midwest" in found.guesses[0]


@pytest.mark.parametrize("seed", range(3))
def test_a_mangled_list_is_read_or_clearly_refused(seed):
    chance = random.Random(seed)
    texts = [POOL, f"Timestamp,Email,Your name,Link\n1/2/26,a@b.co,Al,/?picks={CODE}\n", f"Al\n/?picks={CODE}\n" * 2]
    for text in chance.choices(texts, k=60):
        for _ in range(3):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice([*',;"\n/@ 0', "name", CODE, ""]) + text[at + chance.randrange(4) :]
        try:
            assert all(name.isprintable() for name in read(text))
        except TipoffError as error:
            assert "pool.csv" in str(error)


def test_the_recorded_lists_all_hold_the_same_pool(shared_data):
    tree = build_tree(load("mbb"))
    pools = [read(path.read_text(), tree) for path in sorted((shared_data.parent / "cases").glob("standings_*"))]
    slots = [{name: picks.slots for name, picks in pool.items()} for pool in pools]
    assert slots == [slots[0]] * 3
    assert list(slots[0]) == ["Ann", "Bob Jones", "Carla", "Dev"]
