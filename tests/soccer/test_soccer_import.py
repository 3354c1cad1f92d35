import gzip

import pytest
from flask import Flask
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.soccer.made_up_soccer import CLOSE, OPEN, made_up_matches, saved
from tipoff.data.store import Store
from tipoff.soccer import match_files
from tipoff.soccer.daily import stored_matches
from tipoff.soccer.matches import MATCHES

PORTAL = ",".join(["country,league,h_team,a_team,date,fthg,ftag", *OPEN, *CLOSE])
DATA = "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,PSH,PSD,PSA,AvgH,AvgD,AvgA"


def stored(home):
    return Store(home, "soccer").read(MATCHES)


@pytest.fixture
def bring(run, tmp_path):
    def import_lines(*lines, code=0):
        (tmp_path / "matches.csv").write_text("\n".join(lines), encoding="utf-8")
        return run("soccer", "import", tmp_path / "matches.csv", code=code).output

    return import_lines


def test_pinnacle_is_used_where_present_and_the_average_elsewhere(bring, home):
    said = bring(
        DATA,
        "E0,01/02/25,Ash,Birch,1,0,2,3.5,4,1.9,3.4,3.9",
        "E0,02/02/25,Cedar,Elm,0,0,,,,1.8,3.6,4.2",
        "E0,03/02/25,Fir,Oak,,,,,,,,",
    )
    matches = stored(home)
    assert "Pinnacle 1, Market average 1, none 1" in said
    assert matches["open_source"].tolist() == ["pinnacle", "average", ""]
    assert matches["open_home"].tolist()[:2] == [2, 1.8]
    assert matches["date"].dt.strftime("%m-%d").tolist() == ["02-01", "02-02", "02-03"]


def test_impossible_opening_odds_are_counted_and_left_out_and_closing_ones_only_blanked(bring, home):
    said = bring(
        PORTAL,
        "x,one,A,B,2020-01-01,1,0,10,6,15,1.3,6,12",
        "x,one,C,D,2020-01-01,2,0,1.5,2,2,2,3.5,4",
        "x,one,E,F,2020-01-01,3,0,-4.5,1.5,1.7,2,3.5,4",
        "x,one,G,H,2020-01-01,4,0,0,0,0,2,3.5,4",
        "x,one,I,J,2020-01-01,5,0,3,3,3,9,9,9",
    )
    assert "Left out for impossible odds: 4" in said
    assert "without their impossible closing odds: 1" in said
    assert stored(home)[["home", "close_source"]].to_numpy().tolist() == [["I", ""]]


def test_a_match_under_other_spellings_is_stored_once_and_the_spellings_are_remembered(bring, home):
    bring(
        PORTAL,
        "england,premier-league,AshfordUtd,Birch,2025-02-01,1,0,,,,,,",
        "england,premier-league,Cedar,AshfordUtd,2025-02-08,2,2,2,3.5,4,,,",
    )
    said = bring(
        DATA, "E0,01/02/2025,The Ashes,BIRCH,1,0,2.1,3.4,3.8,,,", "E0,08/02/2025,Woodmen,The Ashes,2,2,2.2,3.3,3.6,,,"
    )
    assert "new 0, already stored 2" in said
    bring(DATA, "E0,15/02/2025,The Ashes,Woodmen,,,2,3.5,4,,,")
    matches = stored(home)
    assert matches["home"].tolist() == ["AshfordUtd", "Cedar", "The Ashes"]
    assert matches["open_home"].tolist() == [2.1, 2, 2]  # a gap was filled, and nothing replaced
    assert matches.iloc[2][["home_club", "away_club"]].tolist() == ["england/ashfordutd", "england/cedar"]


def test_a_lone_match_with_both_names_shortened_is_stored_once(bring, home):
    bring(PORTAL, "x,one,Ashford City,Birchwood Rovers,2025-02-01,,,,,,,,")
    bring(PORTAL, "x,one,Ash City,Birchwood,2025-02-01,1,0,,,,,,")
    assert stored(home)[["home", "home_goals"]].to_numpy().tolist() == [["Ashford City", 1]]


@pytest.mark.parametrize(
    "other",
    [
        "y,one,Ash,Birch,2025-02-01,1,0,,,,,,",  # another country
        "x,two,Ash,Cedar,2025-02-01,1,0,,,,,,",  # a namesake in another league
        "x,one,Ash,Cedar,2025-02-01,,,,,,,,",  # a fixture whose opponent changed
        "x,one,Ash,Elm,2025-02-01,1,0,,,,,,",  # Elm has played Birch, so is not Birch
        "x,one,Fir,Oak,2025-02-01,1,0,,,,,,",
    ],
)
def test_different_matches_of_one_day_stay_apart(bring, home, other):
    bring(PORTAL, "x,one,Elm,Birch,2025-01-01,0,0,,,,,,", "x,one,Ash,Birch,2025-02-01,1,0,,,,,,")
    bring(PORTAL, other)
    assert len(stored(home)) == 3


def test_a_correction_replaces_a_result_and_an_old_fixture_does_not(bring, home):
    for goals, odds in (("1,0", "2,3.5,4,,,"), ("1,1", "2.1,3.4,3.8,,,"), (",", ",,,1.9,3.4,3.9")):
        bring(DATA, f"E0,01/02/2025,Ash,Birch,{goals},{odds}")
    assert stored(home)[["away_goals", "open_home"]].to_numpy().tolist() == [[1, 2.1]]


@settings(max_examples=5)
@given(cut=st.integers(1, 59), seed=st.integers(0, 99))
def test_the_store_is_the_same_however_the_rows_are_split_shuffled_and_repeated(run, tmp_path_factory, cut, seed):
    folder, rows = tmp_path_factory.mktemp("split"), made_up_matches(weeks=3)
    mixed = rows.sample(frac=1, random_state=seed)
    run("--home", folder / "a", "soccer", "import", saved(rows, folder / "all.csv"))
    parts = saved(mixed[:cut], folder / "1.csv"), saved(mixed[cut // 2 :], folder / "2.csv")
    run("--home", folder / "b", "soccer", "import", *parts)
    assert len(stored(folder / "a")) == 60
    assert stored(folder / "a").equals(stored(folder / "b"))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("E0,01/02/2025,Ash,ash,1,0", "line 2: a club cannot play itself"),
        ("E0,01/02/2025,Ash,Birch,1,", "line 2: only one club has a score"),
        ("E0,01/02/2025,Ash,Birch,-1,0", "line 2: goals must be from 0 to 99"),
        ("E0,01/02/2025,Ash,???,1,0", "line 2: '???' is not a name"),
        ("E0,01/02/2025,Ash,Birch,1,0,short,3,4", "'short' is not a number"),
        ("E0,soon,Ash,Birch,1,0", "'soon' is not a date"),
        ("Z9,01/02/2025,Ash,Birch,1,0", "'Z9' is not a known division"),
        ("\n".join(f"E0,01/02/2025,A{n},B{n},1,0" for n in range(201)), "more than 200 matches on 2025-02-01"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_cause_and_nothing_is_stored(run, tmp_path, home, row, cause):
    good = saved(made_up_matches(weeks=1), tmp_path / "good.csv")
    (tmp_path / "bad.csv").write_text(f"{DATA}\n{row}")
    assert cause in run("soccer", "import", good, tmp_path / "bad.csv", code=1).output
    assert stored(home).empty


def test_files_come_by_url_too_except_from_sites_that_bar_robots(run, serve, home, monkeypatch):
    files = Flask("files")
    files.add_url_rule("/a/m.csv.gz", "m", lambda: gzip.compress(made_up_matches(weeks=1).to_csv().encode()))
    site = serve(files)
    run("soccer", "import", f"{site}/a/m.csv.gz?day=1")
    assert len(stored(home)) == 20
    assert "There is no file at" in run("soccer", "import", f"{site}/gone.csv", code=1).output
    monkeypatch.setattr(match_files, "BARRED_SITES", ("127.0.0.1",))
    assert "bar robots" in run("soccer", "import", f"{site}/a/m.csv.gz", code=1).output


def test_a_result_dated_after_today_is_refused_with_the_cause(bring, home, monkeypatch):
    monkeypatch.setenv("TIPOFF_TODAY", "2027-01-03")
    assert "February 1, 2027, which is after today" in bring(DATA, "E0,1/2/2027,Ash,Birch,2,1,,,,2,3.5,4", code=1)
    bring(DATA, "E0,02/01/2027,Ash,Birch,2,1,,,,2,3.5,4", "E0,1/2/2027,Elm,Fir,,,,,,2,3.5,4")
    assert len(stored(home)) == 2


def test_a_result_already_stored_in_the_future_stops_nothing_and_goes_once_corrected(bring, home, monkeypatch):
    monkeypatch.setenv("TIPOFF_TODAY", "2027-03-01")
    bring(DATA, "E0,1/1/2027,Elm,Fir,0,0,,,,2,3.5,4", "E0,1/2/2027,Ash,Birch,2,1,,,,2,3.5,4")
    monkeypatch.setenv("TIPOFF_TODAY", "2027-01-03")
    assert stored_matches(Store(home, "soccer"))["home"].tolist() == ["Elm"]
    bring(DATA, "E0,02/01/2027,Ash,Birch,2,1,,,,2,3.5,4")
    assert stored(home)["date"].dt.strftime("%m-%d").tolist() == ["01-01", "01-02"]


def test_the_shared_misdated_result_is_refused_and_its_correction_stored(shared_data, run, home, monkeypatch):
    monkeypatch.setenv("TIPOFF_TODAY", "2027-01-03")
    cases = shared_data.parent / "cases"
    assert "after today" in run("soccer", "import", cases / "soccer_result_us_date.csv", code=1).output
    run("soccer", "import", cases / "soccer_result_corrected.csv")
    assert stored(home)["date"].astype(str).tolist() == ["2027-01-02"]
