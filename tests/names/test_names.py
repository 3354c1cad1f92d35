from types import SimpleNamespace

import msgspec
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.made_up import made_up_dictionary
from tipoff import load
from tipoff.errors import UnknownNameError
from tipoff.names import PlayerNames, TeamNames

OLE_MISS = {"Mississip": "Ole Miss", "Mississipp": "Ole Miss"}  # whose other name does start so


@pytest.fixture(scope="module")
def leagues(tmp_path_factory):
    return {league: load(league, tmp_path_factory.mktemp("empty")) for league in ("mbb", "wbb", "nba")}


@pytest.mark.parametrize("league", ["mbb", "wbb"])
@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("UNC", "North Carolina"),
        ("Connecticut", "UConn"),
        ("Mississippi", "Ole Miss"),
        ("san diego st.", "San Diego State"),
        ("San Diego", "San Diego"),
        ("St. Mary's", "Saint Mary's"),
        ("St.John’s", "St. John's"),
        ("Hawaii", "Hawai'i"),
        ("san jose st", "San José State"),
        ("N.C. State", "NC State"),
        ("north-carolina-at", "North Carolina A&T"),
        ("University of Miami", "Miami"),
        ("Miami Univ.", "Miami (OH)"),
        ("The Ohio State University", "Ohio State"),
        ("Tar Heels", "North Carolina"),
        ("Kentucky Wildcats", "Kentucky"),
        ("Gonzga", "Gonzaga"),
        ("Duek", "Duke"),
        ("Cincinatti", "Cincinnati"),
        ("Nothern Iowa", "Northern Iowa"),
        ("No. 1 Duke", "Duke"),
        ("#12 Yale (24-6)", "Yale"),
        ("(11a) Miami (OH)", "Miami (OH)"),
        ("Saint Mary's (7) 27-5", "Saint Mary's"),
        ("UConn women’s basketball", "UConn"),
        ("Terps", "Maryland"),
        ("Lady Vols", "Tennessee"),
        ("Tennessee Volunteers", "Tennessee"),
        ("Penn State Nittany Lions", "Penn State"),
        ("Wyoming Cowboys", "Wyoming"),
        ("OSU Beavers", "Oregon State"),
        ("OSU Buckeyes", "Ohio State"),
        ("UW Huskies", "Washington"),
        ("Kentucky Cats", "Kentucky"),
        ("PC Friars", "Providence"),
        ("kstate", "Kansas State"),
        ("Minnesota Golden G", "Minnesota"),
        ("Loyola Ramblers", "Loyola Chicago"),
        ("Fairleigh Dickin…", "Fairleigh Dickinson"),
        ("Maryland Eastern Sho", "Maryland Eastern Shore"),
        (" 150 ", "Duke"),
        ("150.0", "Duke"),
    ],
)
def test_a_team_answers_to_what_people_call_it(leagues, league, typed, name):
    assert leagues[league].team(typed).name == name


@pytest.mark.parametrize(
    ("typed", "team_id"),
    [("Lakers", 13), ("LA Lakers", 13), ("Los Angeles Clippers", 12), ("GSW", 9), ("Sixers", 20), ("New Jersey", 17)],
)
def test_nba_teams_answer_to_cities_nicknames_and_codes(leagues, typed, team_id):
    assert leagues["nba"].team(typed).id == team_id


@pytest.mark.parametrize(
    ("league", "typed", "suggested"),
    [
        ("mbb", "Wildcats", "Kentucky"),
        ("mbb", "MSU Bears", "Morgan State"),
        ("mbb", "UT", "Texas"),
        ("mbb", "Loyola", "Loyola Chicago"),
        ("mbb", "Boston", "Boston College"),
        ("mbb", "Stamford", "Stanford"),
        ("nba", "Los Angeles", "Lakers"),
        ("nba", "LA", "Clippers"),
    ],
)
def test_an_unclear_name_gets_suggestions_that_themselves_resolve(leagues, league, typed, suggested):
    with pytest.raises(UnknownNameError, match=suggested) as refusal:
        leagues[league].team(typed)
    assert len({leagues[league].team(name).id for name in refusal.value.suggestions}) > 1


@pytest.mark.parametrize(
    "school",
    [
        "Western Washington", "West Texas A&M", "Northeastern State", "Southwestern", "DePauw", "Bryan", "Taylor",
        "Washington University", "Georgetown (KY)", "Cornell College", "Hartford", "Kentucky State", "Walsh", "South",
        "Georgetown Tigers", "Michigan Spartans", "Mercy", "University", "Texas A&M International", "Belmont Abbey",
        "No. 1", "", "#",
    ],
)  # fmt: skip
def test_a_school_outside_the_league_is_not_taken_for_a_member(leagues, school):
    assert leagues["mbb"].names.find(school) is None


def test_a_team_left_out_of_a_field_is_not_taken_for_one_in_it(leagues):
    teams = leagues["mbb"].teams
    for part in range(8):
        left_out = teams[part::8]
        names = TeamNames(team for position, team in enumerate(teams) if position % 8 != part)
        spellings = [name for team in left_out for name in (team.name, team.short_name, team.abbreviation)]
        assert [name for name in spellings if names.find(name)] == []


@pytest.mark.parametrize("league", ["mbb", "wbb", "nba"])
def test_every_team_answers_to_its_label_and_its_full_name(leagues, league):
    names = leagues[league].names
    for team in leagues[league].teams:
        full_name = f"{team.name.removesuffix(team.mascot)} {team.mascot}"
        assert names.resolve(names.label(team.id)) == names.resolve(full_name) == team.id


def test_type_ahead_starts_with_the_teams_whose_names_start_so(leagues):
    forecast = leagues["mbb"]
    assert [forecast.team(found).name for found in forecast.names.suggest("kans", 3)] == [
        "Kansas", "Kansas State", "Kansas City",
    ]  # fmt: skip
    assert forecast.team(forecast.names.suggest("blue dem")[0]).name == "DePaul"
    assert forecast.names.suggest("  ") == []


def test_the_likeliest_teams_are_suggested_first(leagues):
    forecast = leagues["mbb"]
    assert {"Arizona", "Kentucky", "Villanova"} <= {forecast.team(id).name for id in forecast.names.suggest("Wildcats")}
    assert forecast.team(forecast.names.suggest("Vols")[0]).name == "Tennessee"


@pytest.mark.parametrize("league", ["mbb", "wbb", "nba"])
def test_a_name_cut_off_at_any_letter_is_never_a_team_whose_name_starts_otherwise(leagues, league):
    forecast, names = leagues[league], leagues[league].names
    cuts = {team.name[:end] for team in forecast.teams for end in range(8, len(team.name))}
    found = {cut: forecast.team(cut).name for cut in cuts if names.find(cut, typos=False) is None and names.find(cut)}
    assert len(found) > len(forecast.teams)
    assert {cut: name for cut, name in found.items() if not name.startswith(cut)} in ({}, OLE_MISS)


def test_womens_teams_answer_to_the_mens_full_names(leagues):
    women = {team.id for team in leagues["wbb"].teams}
    for team in leagues["mbb"].teams:
        assert team.id not in women or leagues["wbb"].names.resolve(f"{team.name} {team.mascot}") == team.id


@pytest.mark.parametrize("league", ["mbb", "wbb"])
def test_the_names_that_fans_typed_resolve(leagues, league, shared_data):
    typed = pd.read_csv(shared_data.parent / "cases/names_refused.csv")
    assert [leagues[league].team(name).name for name in typed["typed"]] == typed["team"].tolist()


@given(st.text(max_size=300) | st.integers())
def test_any_text_is_a_team_or_a_clear_refusal(text):
    names = TeamNames([SimpleNamespace(id=7, name="Alder Bay", mascot="", short_name="", abbreviation="")])
    try:
        assert names.resolve(text) == 7
    except UnknownNameError as error:
        assert 0 < len(str(error)) < 1000


def test_nine_in_ten_of_kaggles_spellings_resolve_and_none_wrongly(leagues, shared_data):
    right = pd.read_csv(shared_data / "reference/kaggle_espn_ids.csv").set_index("TeamID")["espn_id"]
    spellings = pd.read_csv(shared_data / "kaggle/MTeamSpellings.csv")
    wanted, found = spellings["TeamID"].map(right), spellings["TeamNameSpelling"].map(leagues["mbb"].names.find)
    assert found.dropna().eq(wanted[found.notna()]).all()
    assert found[wanted.isin([team.id for team in leagues["mbb"].teams])].notna().mean() > 0.95


@pytest.fixture(scope="module")
def players():
    rosters = [["Cameron Oak", "Cayden Oak", "Zoë D'Elm Jr."], ["Cameron Oak", "Pat Fir"]]
    teams = []
    for team, names in zip(made_up_dictionary(count=4).teams, rosters, strict=False):
        rotation = [msgspec.structs.replace(team.rotation[slot], name=name) for slot, name in enumerate(names)]
        teams.append(msgspec.structs.replace(team, rotation=rotation))
    return PlayerNames((team, team.rotation) for team in teams)


@pytest.mark.parametrize(
    ("typed", "player_id"),
    [("cayden oak", 101), ("Zoe Delm", 102), ("Fir", 201), ("P. Fir", 201), ("Fir, Pat", 201), ("201", 201)],
)
def test_a_player_answers_to_any_name_that_fits_no_other(players, typed, player_id):
    assert players.resolve(typed)[1].id == player_id


def test_players_who_share_a_name_are_told_apart_by_the_suggestions(players):
    with pytest.raises(UnknownNameError, match="fits 2 players") as refusal:
        players.resolve("Cameron Oak")
    assert [players.resolve(name)[1].id for name in refusal.value.suggestions] == [100, 200]


def test_a_misspelled_player_is_suggested_and_not_assumed(players):
    with pytest.raises(UnknownNameError, match="Did you mean Cayden Oak"):
        players.resolve("Kayden Oak")
