import csv
import shutil
from itertools import combinations

import pytest

from tests.made_up import made_up_dictionary, publish_into, team_name
from tipoff import load
from tipoff.kaggle.folder import KaggleLeague

TEAMS = range(1, 67)
ROWS = [f"2026_{base + a}_{base + b}" for base in (3000, 1000) for a, b in combinations(TEAMS, 2)]


def write(path, header, rows):
    path.write_text("\n".join([header, *rows]) + "\n")


@pytest.fixture
def folder(tmp_path, home):
    """Kaggle's team 1001 or 3001 is Tipoff's 1. Teams 1 to 16 are seeded in that order in region W, and so on."""
    for league, prefix, base in [("mbb", "M", 1000), ("wbb", "W", 3000)]:
        publish_into(home, made_up_dictionary(league, count=len(TEAMS), seed=base))
        write(tmp_path / f"{prefix}Teams.csv", "TeamID,TeamName", [f"{base + n},{team_name(n - 1)}" for n in TEAMS])
        seeds = [f"2026,{'WXYZ'[n // 16]}{n % 16 + 1:02},{base + n + 1}" for n in range(64)]
        write(tmp_path / f"{prefix}NCAATourneySeeds.csv", "Season,Seed,TeamID", seeds)
    write(tmp_path / "SampleSubmissionStage1.csv", "ID,Pred", ["2022_1001_1002,0.5", "2023_1001_1002,0.5"])
    write(tmp_path / "SampleSubmissionStage2.csv", "ID,Pred", [f"{row},0.5" for row in ROWS])
    return tmp_path


@pytest.fixture
def submit(run, folder):
    def submit(*options):
        run("kaggle", folder, "--out", folder / "out.csv", *options)
        header, *rows = csv.reader((folder / "out.csv").read_text().splitlines())
        assert header == ["ID", "Pred"]
        return {row_id: float(chance) for row_id, chance in rows}

    return submit


def test_the_submission_has_the_samples_rows_and_the_matchups_chances(submit):
    chances = submit()
    assert list(chances) == ROWS
    assert chances["2026_1001_1016"] == load("mbb").matchup(1, 16).p_a
    assert chances["2026_3005_3066"] == load("wbb").matchup(5, 66).p_a


def test_womens_top_four_seeds_are_at_home_to_their_own_pod_only(submit):
    chances, women = submit(), load("wbb")

    def neutral(a, b):
        """In each round, since a missing player is likelier to be back in a later one."""
        teams = women.team(a), women.team(b)
        return [women.matchup_without(*teams, "neutral", (), None, (), ahead).p_a for ahead in range(6)]

    hosted = [(a, b) for a, b in combinations(TEAMS, 2) if chances[f"2026_{3000 + a}_{3000 + b}"] not in neutral(a, b)]
    assert len(hosted) == 48
    assert [pair for pair in hosted if pair[0] in (1, 4)] == [(1, 8), (1, 9), (1, 16), (4, 5), (4, 12), (4, 13)]
    assert chances["2026_3001_3016"] == women.matchup(1, 16, "a").p_a


def test_before_the_seeds_are_out_every_game_is_neutral(submit, folder):
    (folder / "WNCAATourneySeeds.csv").unlink()
    assert submit()["2026_3001_3008"] == load("wbb").matchup(1, 8).p_a


def test_a_missing_player_moves_their_own_teams_rows_only(submit, folder):
    write(folder / "men.csv", "ID,Pred", [f"{row},0.5" for row in ROWS if row[5] == "1"])
    before, after = submit(), submit("--sample", folder / "men.csv", "--without", "Alder Bay Player A")
    assert [row for row in after if after[row] != before[row]] == [f"2026_1001_{1000 + b}" for b in TEAMS[1:]]
    assert after["2026_1001_1002"] == load("mbb").matchup(1, 2, without=[100]).p_a


def test_an_unknown_team_is_refused_until_a_spelling_matches_it(run, submit, folder):
    before = submit()
    teams = folder / "MTeams.csv"
    teams.write_text(teams.read_text().replace("Cedar Bay", "Ceder Bay"))
    assert "Ceder Bay (1003) fits no team" in run("kaggle", folder, "--out", folder / "no.csv", code=1).output
    assert not (folder / "no.csv").exists()
    write(folder / "MTeamSpellings.csv", "TeamNameSpelling,TeamID", ["cedar-bay,1003"])
    assert submit() == before


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("SampleSubmissionStage2.csv", "2026_", "2027_", "asks for 2027, and the wbb forecast is for 2026"),
        ("SampleSubmissionStage2.csv", "2026_1001_1002", "2026_1001_3002", "two teams of one league"),
        ("SampleSubmissionStage2.csv", "2026_1001_1002", "2026_1001_1003", "listed twice"),
        ("MTeams.csv", "Cedar Bay", "Alder Bay", "both fit Alder Bay"),
        ("WNCAATourneySeeds.csv", "2026,X07,3023\n", "", "no row for seed 7 in X"),
        ("WNCAATourneySeeds.csv", "X07", "X17", "not a seed"),
    ],
)
def test_a_folder_that_does_not_fit_is_refused_with_the_cause(run, folder, file, old, new, cause):
    (folder / file).write_text((folder / file).read_text().replace(old, new))
    assert cause in run("kaggle", folder, "--out", folder / "out.csv", code=1).output


def test_all_of_the_real_folders_teams_are_matched_rightly(run, shared_data, tmp_path):
    with (shared_data / "reference/kaggle_espn_ids.csv").open() as file:
        right = {int(row["TeamID"]): int(row["espn_id"]) for row in csv.DictReader(file)}
    run("kaggle", shared_data / "kaggle", "--out", tmp_path / "out.csv")
    ids = [line.split(",")[0] for line in (tmp_path / "out.csv").read_text().splitlines()]
    sample = (shared_data / "kaggle/SampleSubmissionStage2.csv").read_text().splitlines()
    assert ids == [line.split(",")[0] for line in sample]
    teams = {int(team) for row in ids[1:] for team in row.split("_")[1:]}
    matched = {}
    for league, digit in [("mbb", 1), ("wbb", 3)]:
        files = KaggleLeague(shared_data / "kaggle", league)
        matched |= files.match([team for team in teams if team // 1000 == digit], load(league).names)
    assert len(matched) == 728 and matched.items() <= right.items()


def test_the_zip_and_a_folder_that_wraps_it_give_the_same_file(run, submit, folder, tmp_path_factory):
    submit()
    downloads = tmp_path_factory.mktemp("Downloads")
    for place in (shutil.make_archive(downloads / "mania", "zip", folder), downloads):
        run("kaggle", place, "--out", folder / "again.csv")
        assert (folder / "again.csv").read_text() == (folder / "out.csv").read_text()


def test_a_blend_is_the_weighted_mean_and_tipoff_takes_the_weight_that_is_left(submit, folder):
    ours = submit()
    for name, chance in (("high.csv", 1), ("low.csv", 0)):
        write(folder / name, "ID,Pred", [f"{row},{chance}" for row in reversed(ROWS)])
    blended = submit("--blend", f"{folder / 'high.csv'}=30%", "--blend", folder / "low.csv")
    assert blended == pytest.approx({row: 0.35 * chance + 0.3 for row, chance in ours.items()})


def test_overrides_set_a_game_or_a_run_and_nothing_else(submit):
    ours = submit()
    wanted = [f"men:{team_name(8)} over {team_name(7)}=0.8", f"wbb:{team_name(15)}=sweet-16", "2026_1020_1021=0"]
    theirs = submit(*(word for text in wanted for word in ("--override", text)))
    changed = {row: chance for row, chance in theirs.items() if chance != ours[row]}
    run_to_the_16 = {"2026_3001_3016": 0, "2026_3008_3016": 0, "2026_3009_3016": 0}
    assert changed == pytest.approx({"2026_1008_1009": 0.2, "2026_1020_1021": 0, **run_to_the_16})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--override", "Alder Bay over Cedar Bay"], "which of the sample's leagues"),
        (["--override", "mbb:Alder Bay over Cedar Bay=80"], "a chance from 0 to 1"),
        (["--override", "mbb:Alder Bay", "--override", "mbb:Cedar Bay"], "disagree on the game 2026_1001_1003"),
        (["--blend", "a.csv=0.7", "--blend", "b.csv=0.7"], "add up to 1.4"),
        (["--blend", "SampleSubmissionStage1.csv"], "lacks some of the sample's rows"),
    ],
)
def test_an_unclear_change_is_refused_with_the_cause(run, folder, monkeypatch, options, cause):
    monkeypatch.chdir(folder)
    assert cause in run("kaggle", folder, *options, code=1).output
    assert not (folder / "submission.csv").exists()


def test_a_check_names_all_that_kaggle_would_refuse(run, submit, folder):
    submit()
    assert "has all 4,290 rows" in run("kaggle", "check", folder, folder / "out.csv").output
    rows = [f"{row},0.5" for row in ROWS[3:]] + [
        f"{ROWS[0]},55%",
        "2026_3003_3001,0.5",
        f"{ROWS[9]},0.5",
        "2025_1001_1002,",
    ]
    write(folder / "bad.csv", "id,pred", rows)
    output = run("kaggle", "check", folder, folder / "bad.csv", code=1).output
    for fault in (
        "exactly ID,Pred",
        "from 0 to 1: 2",
        "higher team id first: 1",
        "twice: 1",
        "for 2025",
        "wbb rows: 2",
    ):
        assert fault in output
