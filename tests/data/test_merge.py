import datetime

import pandas as pd
import pytest

from tests.made_up_espn import ID_SHIFT, add_days, scoreboard
from tests.made_up_releases import made_up_season
from tipoff.data.games import ids_in_any_source
from tipoff.data.players import link_players
from tipoff.data.tables import GAMES, LINES, PLAYER_BOXES, TEAMS
from tipoff.scraper.releases import PLAYER_BOX, SCHEDULE

DAY = datetime.date(2026, 2, 2)
ONE_DAY = datetime.timedelta(1)


def until(day):
    return made_up_season(teams=16, through=day)


def swapped(games):
    other = {"home": "away", "away": "home"}
    return games.rename(columns=lambda name: other.get(name[:4], name[:4]) + name[4:])


@pytest.mark.parametrize("order", ["espn whole", "whole espn", "stale espn staler", "espn stale", "stale espn whole"])
def test_sources_in_any_order_give_one_row_a_game_and_one_id_a_player(order, files, scrape, replay, scrape_espn, store):
    add_days(replay, files, DAY)
    releases = {"whole": files, "stale": until(DAY - ONE_DAY), "staler": until(DAY - 2 * ONE_DAY)}
    for step in order.split():
        scrape_espn(DAY) if step == "espn" else scrape(releases[step])
    expected = files if "whole" in order else until(DAY)
    games, lines = store.read(GAMES), store.read(PLAYER_BOXES)
    assert len(games) == len(expected[SCHEDULE])
    assert games["home_score"].sum() == expected[SCHEDULE]["home_score"].sum()
    assert sorted(lines["player_id"]) == sorted(expected[PLAYER_BOX]["athlete_id"])
    assert set(games.set_index("game_id").loc[store.read(LINES)["game_id"], "date"].dt.date) == {DAY}


def test_a_game_keeps_its_id_and_its_line_when_a_release_renumbers_redates_and_turns_it(
    files, scrape, replay, scrape_espn, store
):
    ids = (add_days(replay, files, DAY)["game_id"] + ID_SHIFT).tolist()
    scrape_espn(DAY)
    games = files[SCHEDULE][files[SCHEDULE]["game_date"].eq(DAY)]
    scrape({SCHEDULE: swapped(games).assign(game_date=DAY + ONE_DAY)})
    stored, lines = store.read(GAMES), store.read(LINES)
    assert stored["game_id"].tolist() == lines["game_id"].tolist() == ids
    assert ids_in_any_source(store)[[*games["game_id"], *ids]].tolist() == ids + ids
    assert stored["home_id"].tolist() == games["away_id"].tolist()
    assert lines[["home_spread", "away_moneyline"]].to_numpy().tolist() == [[3.5, -160]] * 2


def test_a_moved_game_moves_and_one_that_is_dropped_or_changes_teams_is_called_off(scrape, store):
    schedule = until(DAY)[SCHEDULE]
    scrape({SCHEDULE: schedule})
    moved, dropped, changed = schedule.index[-3:]
    later = schedule.drop(index=dropped)
    later.loc[moved, "game_date"] = datetime.date(2026, 3, 1)
    later.loc[changed, "away_id"] = 999
    for _ in range(2):
        scrape({SCHEDULE: later[::-1] if _ else later})
        games = store.read(GAMES).set_index("game_id")
        assert games.loc[schedule["game_id"][-3:], "status"].tolist() == ["scheduled", "off", "off"]
        assert games.loc[schedule.loc[moved, "game_id"], "date"] == pd.Timestamp("2026-03-01")
        assert games.loc[games["away_id"].eq(999), "status"].tolist() == ["scheduled"]


def test_a_release_can_take_back_its_own_result_but_not_espns(files, scrape, replay, scrape_espn, store):
    scrape(until(DAY - ONE_DAY))
    add_days(replay, files, DAY)
    scrape_espn(DAY)
    schedule = until(DAY)[SCHEDULE]
    schedule.loc[schedule["game_date"].isin([DAY, DAY - ONE_DAY]), "status_type_name"] = "STATUS_POSTPONED"
    scrape({SCHEDULE: schedule})
    games = store.read(GAMES).set_index("date")
    assert games.loc[str(DAY), "played"].all()
    assert not games.loc[str(DAY - ONE_DAY), "played"].any()
    assert set(store.read(PLAYER_BOXES)["game_id"]) == set(games.loc[games["played"], "game_id"])


def test_espns_line_moves_but_never_replaces_the_users(scrape, replay, scrape_espn, run, store, tmp_path):
    schedule = until(DAY - ONE_DAY)[SCHEDULE]
    scrape({SCHEDULE: schedule})
    games = schedule[schedule["game_date"].eq(DAY)]
    (tmp_path / "lines.csv").write_text(f"game_id,home_spread\n{games['game_id'].iloc[0]},-9\n")
    for spread in (-1, -2):
        replay.scoreboards[f"{DAY:%Y%m%d}", "50"] = scoreboard(games, spread)
        scrape_espn(DAY)
        if spread == -1:
            run("import", tmp_path / "lines.csv")
    assert store.read(LINES)[["home_spread", "total"]].to_numpy().tolist() == [[-9, 140.5], [-2, 140.5]]


def test_a_season_begun_from_espn_borrows_last_seasons_members_until_its_schedule_comes(
    scrape, replay, scrape_espn, store
):
    scrape({SCHEDULE: made_up_season(season=2025, teams=16)[SCHEDULE]}, season=2025)
    smaller, opening = made_up_season(teams=12), datetime.date(2025, 11, 5)
    add_days(replay, smaller, opening)
    scrape_espn(opening)
    assert store.read(TEAMS, [2026])["member"].sum() == 16
    scrape({SCHEDULE: smaller[SCHEDULE]})
    assert store.read(TEAMS, [2026])["member"].sum() == 12


@pytest.mark.parametrize(
    ("known", "listed", "expected"),
    [
        (["José O'Neal Jr."], ["JOSE ONEAL"], [1]),
        (["Christopher Park", "Devon Kobi Pear"], ["Kobi Pear", "Chris Park"], [2, 1]),
        (["Cameron Boo", "Cayden Boo"], ["Cayden Boo", "Cam Boo"], [2, 1]),
        (["Cameron Boo", "Cayden Boo"], ["C. Boo"], [101]),
        (["Cameron Boo"], ["Cayden Boo", "Cameron Boo"], [101, 1]),
        (["Ann Lee", "Ann Lee"], ["Ann Lee"], [101]),
        (["Ann Lee"], ["Bea Lee"], [101]),
    ],
)
def test_a_player_is_linked_only_where_one_teammate_fits(known, listed, expected):
    def lines(names, first_id, team=1):
        return pd.DataFrame(
            {"game_id": 1, "team_id": team, "player_id": range(first_id, first_id + len(names)), "name": names}
        )

    everyone = pd.concat([lines(known, 1), lines(listed, 51, team=2)])
    assert link_players(lines(listed, 101), everyone)["player_id"].tolist() == expected
