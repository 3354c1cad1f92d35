import gzip
import io
import math
import random
import zipfile
from datetime import date, datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tipoff.errors import TipoffError
from tipoff.sheets import parse_sheet, read_sheet, reading, sheet_text, write_sheet

COLUMNS = {"team": ["school"], "day": [], "spread": []}
CLEAN = "team,day,spread\nSan José,2026-03-14,-3.5\nDuke,2026-03-02,1100\n"


def workbook(active=0, **tabs):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        for row in rows:
            tab.append(row)
    book.active = active
    book.save(saved)
    return saved.getvalue()


def column(*cells, separator=","):
    return parse_sheet("\n".join(f'"{cell}"{separator}a' for cell in ("x", *cells)), "f.csv", {"x": []})


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        f"My team, my lines\n\n{CLEAN}\n,,\n# the end\n",
        f"```csv\n{CLEAN}```\n",
        f"{CLEAN}team,day,spread\nTotal,,1096.5\n",
        "sep=;\nSPREAD;School;Day;notes\n−3,5;San José;14.03.2026\n1.100;Duke;02.03.2026;\n",
        ',Team,Day,Spread,\n,San José,3/14/26,-3½,\n,Duke,3/2/26,"+1,100",\n',
        "team|day|spread\nSan José|14/03/2026 19:00|(3.5)\nDuke|02/03/2026 7:00 PM|1 100\n",
        'team,day,spread\nSan José,"Sat, March 14th, 2026",-3.50\nDuke,2-Mar-26,1.1e3\n',
        pytest.param(
            workbook(
                Notes=[["Read me"]],
                Lines=[
                    ["My lines"],
                    [],
                    ["Team", "Day", "Spread"],
                    ["San José", datetime(2026, 3, 14, 19), -3.5, None, "a note beside the table"],
                    ["Duke", date(2026, 3, 2), 1100.0],
                ],
            ),
            id="xlsx",
        ),
        "team,day,spread\nSan José,46095,-3.5\nDuke,20260302,1100.0\n",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    sheet = parse_sheet(saved, "f.csv", COLUMNS)
    assert sheet.texts("team") == ["San José", "Duke"]
    assert sheet.dates("day") == [date(2026, 3, 14), date(2026, 3, 2)]
    assert sheet.numbers("spread") == [-3.5, 1100]


def test_a_gzipped_file_is_read_and_a_cut_one_refused(tmp_path):
    path, whole = tmp_path / "f.csv.gz", gzip.compress(CLEAN.encode())
    path.write_bytes(whole)
    assert len(read_sheet(path, COLUMNS)) == 2
    path.write_bytes(whole[:-12])
    with pytest.raises(TipoffError, match="not a whole gzip file"):
        read_sheet(path, COLUMNS)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("team,day,spread\n", "no rows"),
        ("team,day\nDuke,2026-03-02\n", "no column 'spread'"),
        ("team,day,spread\n\nDuke,2026-03-02,-3,5\n", "line 3: 4 cells under 3 headings"),
        ("team,day,spread\nDuke,2026-03-02,soon\n", "line 2: spread 'soon' is not a number"),
        ("team,day,spread\nDuke,2026-03-02,inf\n", "'inf' is not a number"),
        ("team,day,spread\nDuke,2026-03-02,\n", "line 2: spread is empty"),
        ("team;day;spread\nDuke;2026-03-02;1.100\n", "could be 1.1 or 1100"),
        ("team,day,spread\nDuke,01/02/2026,1\n", "could be 2026-01-02 or 2026-02-01"),
        ("team,day,spread\nDuke,13/02/2026,1\nDuke,02/13/2026,1\n", "unlike the column's other dates"),
        ("team,day,spread\nDuke,2026-02-30,1\n", "is not a date"),
        ("team,day,spread,spread\nDuke,2026-03-02,1,2\n", "2 columns for 'spread'"),
        ('day,spread,team\n2026-03-02,1,"Duke\n2026-03-02,1,Elon\n', "quote left open"),
        (b"PK\x03\x04\x00\x00team", "not a whole .xlsx workbook"),
        (b"\xd0\xcf\x11\xe0\x00\x00team", "not a text file"),
        ("team,day,spread\nDuke,March 2026,1\n", "is not a date"),
    ],
)
def test_a_fault_or_an_ambiguity_is_named(text, cause):
    with pytest.raises(TipoffError, match=cause):
        sheet = parse_sheet(text, "f.csv", COLUMNS)
        sheet.dates("day")
        sheet.numbers("spread")


def test_the_caller_may_say_which_way_round_dates_are():
    assert column("01/02/2026").dates("x", day_first=True) == [date(2026, 2, 1)]


def test_percentages_blanks_and_words_are_numbers():
    share, blank, word = column("45.5%", "n/a", "PK").numbers("x", blank=True, words={"pk": 0})
    assert (share, word) == (0.455, 0) and math.isnan(blank)


def test_ids_survive_thousands_separators_but_not_rounding():
    assert column("1.101", "1.102", separator=";").integers("x") == [1101, 1102]
    assert column("2.026E+03").integers("x") == [2026]
    with pytest.raises(TipoffError, match="rounded by a spreadsheet"):
        column("4.01E+08").integers("x")


def test_files_past_the_limits_are_refused(monkeypatch):
    with pytest.raises(TipoffError, match="more than 1 rows"):
        parse_sheet(CLEAN, "f.csv", COLUMNS, max_rows=1)
    with pytest.raises(TipoffError, match="columns"):
        parse_sheet("x," * 5000 + "\n1", "f.csv", {"x": []})
    monkeypatch.setattr(reading, "MAX_BYTES", 1_000_000)
    with pytest.raises(TipoffError, match="larger than 1 MB"):
        parse_sheet(gzip.compress(b"x\n" * 600_000), "f.csv.gz", {})


def test_a_formula_is_written_as_text_and_a_negative_number_as_a_number(tmp_path):
    write_sheet(tmp_path / "f.csv", ["name", "points"], [["=1+1", -3.5], ["@x", math.nan]])
    assert (tmp_path / "f.csv").read_text() == "name,points\n'=1+1,-3.5\n'@x,\n"


@given(st.lists(st.text('=+-@",;\n ab', min_size=1).map(str.strip).filter(bool), min_size=1))
def test_what_is_written_is_read_back(names):
    assert (
        parse_sheet(sheet_text(["name", "n"], [[name, 1] for name in names]), "f", {"name": []}).texts("name") == names
    )


@given(st.text('x,;"\r\n\t1.-/%e( ', max_size=40))
def test_any_text_is_read_or_clearly_refused(text):
    for read in ("numbers", "dates", "integers"):
        try:
            sheet = parse_sheet(f"x\n{text}", "f.csv", {"x": []})
            assert len(getattr(sheet, read)("x")) == len(sheet)
        except TipoffError as error:
            assert "f.csv" in str(error)


def test_all_of_a_files_faults_come_in_one_message_with_their_lines():
    sheet = parse_sheet("team,day,spread\nA,soon,x\nB,2026-03-02,1,2\n,2026-03-02,x\nD,2026-03-02,99\n", "f", COLUMNS)
    with pytest.raises(TipoffError) as caught, sheet.all_faults():
        sheet.texts("team"), sheet.dates("day")
        sheet.fault(sheet.numbers("spread").index(99), "too wide.")
    assert str(caught.value).split("\n  ") == [
        "f has 5 faults:",
        "line 2: day 'soon' is not a date.",
        "lines 2, 4: spread 'x' is not a number.",
        "line 3: 4 cells under 3 headings. Put quotes around any value that contains ','.",
        "line 4: team is empty.",
        "line 5: too wide.",
    ]


def test_a_sheet_says_what_it_read_and_what_it_passed_over():
    rows = [["School", "Odds"], ["Duke", 1.125]]
    sheet = parse_sheet(workbook(1, Old=rows, New=rows), "f.xlsx", COLUMNS, ["team"])
    sheet.texts("team")
    assert sheet.reading_note() == "Read 'School' as team, on the tab 'New' and not 'Old'. Passed over 'Odds'."
    assert sheet.numbers("odds", whole=False) == [1.125]


def test_a_small_workbook_that_unpacks_to_a_huge_one_is_refused():
    with pytest.raises(TipoffError, match="larger than 1 MB when it is unpacked"):
        reading.decode(workbook(Tab=[["x" * 30_000]] * 50), "f.xlsx", most_bytes=1_000_000)


@pytest.mark.parametrize("seed", range(3))
def test_a_damaged_workbook_is_read_or_clearly_refused(seed):
    chance = random.Random(seed)
    whole = zipfile.ZipFile(io.BytesIO(workbook(Tab=[["x"], [1.5], [date(2026, 3, 2)], ["a"]])))
    for _ in range(10):
        damaged, victim = io.BytesIO(), chance.choice(whole.namelist())
        with zipfile.ZipFile(damaged, "w") as parts:
            for name in whole.namelist():
                body = bytearray(whole.read(name))
                if name == victim:
                    body[chance.randrange(len(body))] = chance.choice(b'09"<>AZ')
                parts.writestr(name, body)
        try:
            assert parse_sheet(damaged.getvalue(), "f.xlsx", {"x": []}).texts("x")
        except TipoffError as error:
            assert "f.xlsx" in str(error)
