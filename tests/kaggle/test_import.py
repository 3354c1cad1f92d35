"""Kaggle's results as a source for the store."""

import datetime
import shutil
from collections import Counter

import pandas as pd

import tipoff
from tests.made_up_releases import made_up_season
from tipoff.data.store import Store
from tipoff.data.tables import BOX_COUNTS, GAMES, TEAM_BOXES, TEAMS


def accounts(home, league="mbb"):
    """Each team's line in each played game, with no id in it."""
    past = tipoff.history(league, home)
    games = past.games().query("played")
    sides = pd.concat(
        games[["game_id", "date", "neutral", "tournament", side, f"{side}_score"]]
        .set_axis(["game_id", "date", "neutral", "tournament", "team", "score"], axis=1)
        .assign(hosts=~games["neutral"] & (side == "home"))
        for side in ("home", "away")
    )
    lines = sides.merge(past.boxes()[["game_id", "team", *BOX_COUNTS]], "left").drop(columns="game_id")
    lines.loc[lines["tournament"], BOX_COUNTS] = None  # the made-up download has no tournament boxes
    return lines.sort_values(["date", "team"], ignore_index=True)


def test_the_zip_alone_gives_both_leagues_the_games_and_boxes_that_a_scrape_does(
    run, download, two_leagues, home, tmp_path
):
    run("import", shutil.make_archive(tmp_path / "wrapped", "zip", download.parent, download.name))
    for league in ("mbb", "wbb"):
        pd.testing.assert_frame_equal(accounts(home, league), accounts(two_leagues, league))
    run("publish", "--league", "wbb")
    assert (tipoff.load("wbb").season, len(tipoff.load("wbb").teams)) == (2025, 64)


def test_over_a_scraped_store_it_changes_no_game_even_of_a_team_whose_name_is_unknown(
    run, download, both_scraped, store, tmp_path
):
    folder = shutil.copytree(download, tmp_path / "wrapper" / "download")
    (folder / "MTeams.csv").write_text((folder / "MTeams.csv").read_text().replace("Cedar Bay", "CBU Tech"))
    (folder / "MNCAATourneySeeds.csv").unlink()
    before = [store.read(table) for table in (GAMES, TEAMS, TEAM_BOXES)]
    assert "No new games" in run("import", folder.parent, "--league", "mbb").output
    for table, rows in zip((GAMES, TEAMS, TEAM_BOXES), before, strict=True):
        pd.testing.assert_frame_equal(store.read(table), rows)


def test_it_fills_in_for_a_stalled_source_which_then_takes_over_again(run, scrape, download, store):
    whole = made_up_season(season=2025)
    scrape(made_up_season(season=2025, through=datetime.date(2025, 2, 1)), season=2025)
    ids = set(store.read(GAMES)["game_id"])
    run("import", download, "--league", "mbb")
    filled = store.read(GAMES, [2025])
    assert filled["played"].all() and len(filled) == len(whole["schedule"]) and ids <= set(filled["game_id"])
    scrape(whole, season=2025)
    assert set(store.read(GAMES, [2025])["game_id"]) == set(filled["game_id"])


def test_a_later_scrape_recognizes_teams_that_kaggle_alone_could_not_name(run, scrape, download, store):
    run("import", download, "--league", "mbb")
    games = len(store.read(GAMES))
    for season in (2023, 2024, 2025):
        scrape(made_up_season(season=season), season=season)
    assert len(store.read(GAMES)) == games
    assert set(store.read(TEAMS)["team_id"]) == set(store.read(TEAM_BOXES)["team_id"]) == set(range(1, 65))


def test_a_broken_download_is_refused_and_stores_nothing(run, download, tmp_path, home):
    archive = tmp_path / "cut.zip"
    shutil.make_archive(tmp_path / "cut", "zip", download)
    archive.write_bytes(archive.read_bytes()[:200])
    assert "not a whole zip" in run("import", archive, code=1).output
    assert not list(home.rglob("*.parquet"))


def test_the_real_folder_adds_no_game_twice_and_keeps_teams_that_have_left(run, shared_data, home, tmp_path):
    folder = shutil.copytree(shared_data / "kaggle", tmp_path / "kaggle", copy_function=shutil.copyfile)
    results = pd.read_csv(folder / "WRegularSeasonCompactResults.csv").query("Season >= 2022")
    results.to_csv(folder / "WRegularSeasonCompactResults.csv", index=False)
    run("scrape", "--league", "wbb", "--mirror", shared_data / "releases", "--seasons", "2024-2026")
    women = Store(home, "wbb")
    scraped = women.read(GAMES).query("played")
    run("import", folder, "--league", "wbb")
    games = women.read(GAMES).query("played").assign(added=lambda games: ~games["game_id"].isin(scraped["game_id"]))
    sides = games.melt(["date", "added"], ["home_id", "away_id"], value_name="team")
    assert not (sides.duplicated(["date", "team"], keep=False) & sides["added"]).any()
    espn_id = pd.read_csv(shared_data / "reference/kaggle_espn_ids.csv").set_index("TeamID")["espn_id"]
    listed = results.query("Season == 2025")[["WTeamID", "LTeamID"]].map(espn_id.get)
    stored = games.query("season == 2025 and not postseason")[["home_id", "away_id"]]
    in_kaggle, in_store = (Counter(map(frozenset, rows.to_numpy().tolist())) for rows in (listed, stored))
    assert {pair: in_store[pair] for pair in in_kaggle} == in_kaggle
    assert games.loc[games["date"].between("2025-03-11", "2025-03-16"), "added"].mean() == 1  # the source lacks them
    assert "Hartford" in set(women.read(TEAMS, [2022]).query("member")["name"])
