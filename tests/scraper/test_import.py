import datetime
import gzip
import json
import tarfile

import pandas as pd
import pytest

from tests.made_up_espn import summary
from tests.made_up_releases import made_up_season
from tipoff.data.checks import adds_up
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, LINES, PLAYER_BOXES, TEAM_BOXES, TEAMS
from tipoff.scraper import documents
from tipoff.scraper.import_field import stored_field
from tipoff.scraper.releases import PLAYER_BOX, SCHEDULE

ROWS = [
    "##|Player|PTS|FG|3PT|FT|ORB-DRB|A|TO|MIN",
    "4|Player A, {team}|{points}|{made}-40|0-5|0-2|3-9|7|4|39:30",
    "5|New Face|5|2-3|1-1|0-0|0-1|0|1|12",
    "6|On Bench|Did not play",
]
CELLS = "".join(f"<tr><td>{row.replace('|', '</td><td>')}</td></tr>" for row in ROWS)
TABLE = f"<h3>{{team}}</h3><table>{CELLS}</table>"


@pytest.fixture
def page(tmp_path, scrape):
    """Write a page in a style of its own, for a store that runs to 1 March."""
    scrape(made_up_season(teams=16, through=datetime.date(2026, 3, 1)))

    def write(title="Box score, Mar. 3, 2026", away="Alder Bay", home="Birch Bay"):
        tables = TABLE.format(team=away, points=60, made=30) + TABLE.format(team=home, points=50, made=25)
        (tmp_path / "page.html").write_text(f"<html><title>{title}</title>{tables}</html>")
        return tmp_path / "page.html"

    return write


def last_game(store):
    return (
        store.read(GAMES)
        .query("played")
        .iloc[-1][["away_id", "home_id", "away_score", "home_score", "neutral"]]
        .tolist()
    )


def test_a_page_adds_its_game_once_and_knows_its_players(page, run, store, snapshot):
    assert "1 game, 1 result, 2 team boxes, 4 player boxes" in run("import", page()).output
    assert last_game(store) == [1, 2, 65, 55, False]
    line = store.read(PLAYER_BOXES).query("points == 60").iloc[0]
    assert line[["player_id", "minutes", "defensive_rebounds", "field_goals_attempted"]].tolist() == [100, 39.5, 9, 40]
    before = snapshot()
    run("import", page())
    assert snapshot() == before


def test_a_page_may_leave_its_cells_and_rows_open(page, run, store):
    path = page()
    path.write_text(path.read_text().replace("</td>", "").replace("</tr>", ""))
    assert "4 player boxes" in run("import", path).output
    assert last_game(store) == [1, 2, 65, 55, False]


@pytest.mark.parametrize(
    ("markup", "cause"), [("<br>" * 100_000, "100,000 tags"), ("<table><td>" * 300, "200")], ids=["long", "deep"]
)
def test_a_page_past_the_limits_is_refused(markup, cause, run, tmp_path):
    (tmp_path / "page.html").write_text(f"<html>{markup}")
    assert cause in run("import", tmp_path / "page.html", code=1).output


def test_options_supply_what_a_page_lacks(page, run, store):
    path = page("Box score", "Visitors", "Birch Bay")
    assert "--date" in run("import", path, code=1).output
    run("import", path, "--date", "2026-03-03", "--home-team", "Cedar Bay", "--away-team", "Birch Bay", "--neutral")
    assert last_game(store) == [2, 3, 55, 65, True]


def test_a_page_never_guesses_a_team(page, run, store, snapshot):
    before = snapshot()
    output = run("import", page(away="Alder"), code=1).output
    assert "Alder Bay" in output and "--away-team" in output
    busy = store.read(GAMES).iloc[0]
    options = ["--date", busy["date"].date(), "--home-team", busy["home_id"], "--away-team", 999]
    assert "played someone else" in run("import", page(away="", home=""), *options, code=1).output
    assert snapshot() == before


def test_a_release_later_takes_over_a_pages_game_without_doubling_it(page, run, scrape, files, store):
    run("import", page())
    count = len(store.read(GAMES))
    later = made_up_season(teams=16, through=datetime.date(2026, 3, 1))[SCHEDULE]
    game = later[:1].assign(game_id=7, game_date=datetime.date(2026, 3, 3), home_id=2, away_id=1, neutral_site=True)
    scrape({SCHEDULE: pd.concat([later, game.assign(home_score=55, away_score=65)])})
    assert (len(store.read(GAMES)), last_game(store)) == (count, [1, 2, 65, 55, True])
    assert store.read(PLAYER_BOXES)["name"].eq("New Face").sum() == 2


PAGES = {
    "2016-04-02-north-carolina_pre_redesign": ("mbb", "Syracuse", 66, "North Carolina", 83, 0),
    "2024-02-07-23-california_ot": ("mbb", "USC", 77, "California", 83, 1),
    "2024-12-09-19-columbia_non_d1": ("mbb", "Sarah Lawrence", 46, "Columbia", 92, 0),
    "2025-12-22-03-saint-marys-ca": ("mbb", "Northern Iowa", 58, "Saint Mary's", 63, 0),
    "2026-02-25-22-california": ("mbb", "SMU", 69, "California", 73, 0),
    "2026-02-15-03-stanford_w": ("wbb", "Virginia", 75, "Stanford", 69, 0),
}


@pytest.mark.parametrize("league", ["mbb", "wbb"])
def test_the_real_pages_are_read_right(league, shared_data, run, home):
    run("scrape", "--league", league, "--mirror", shared_data / "releases", "--seasons", 2020)
    pages = {name: facts[1:] for name, facts in PAGES.items() if facts[0] == league}
    paths = [shared_data / "pages" / f"box_{name}.html" for name in pages]
    run("import", *paths, "--league", league)
    store = Store(home, league)
    names = store.read(TEAMS).drop_duplicates("team_id").set_index("team_id")["name"]
    games = store.read(GAMES).query("season != 2020")
    for game, (name, expected) in zip(games.itertuples(), pages.items(), strict=True):
        assert (names[game.away_id], game.away_score, names[game.home_id], game.home_score, game.overtimes) == expected
        assert (str(game.date.date()), game.neutral) == (name[:10], name.startswith("2016"))
    assert (
        adds_up(store.read(PLAYER_BOXES), games).sum() == adds_up(store.read(TEAM_BOXES), games).sum() == 2 * len(pages)
    )
    assert "Set --league" in run("import", paths[-1], "--league", "wbb" if league == "mbb" else "mbb", code=1).output


def test_files_are_known_by_what_they_hold_and_games_go_in_first(files, run, store, tmp_path):
    first, second = (summary(game, files[PLAYER_BOX]) for game in files[SCHEDULE][:2].to_dict("records"))
    (tmp_path / "saved.gz").write_bytes(gzip.compress(json.dumps(first).encode()))
    (tmp_path / "second.json").write_text(json.dumps(second))
    with tarfile.open(tmp_path / "day.tgz", "w:gz") as archive:
        archive.add(tmp_path / "second.json", "day/second.json")
    (tmp_path / "mine.txt").write_text(f"My lines\nGame ID;Spread\n{second['header']['id']};-7,5\n")
    run("import", tmp_path / "mine.txt", tmp_path / "saved.gz", tmp_path / "day.tgz")
    assert len(store.read(PLAYER_BOXES)) == 32
    assert store.read(LINES)["home_spread"].tolist() == [-7.5]


def test_a_field_goes_to_the_latest_season(scrape, run, store, tmp_path):
    scrape({SCHEDULE: made_up_season()[SCHEDULE]})
    rows = [f"{'NESW'[team % 4]},{team // 4 + 1},{team + 1}\n" for team in range(64)]
    (tmp_path / "field.csv").write_text("Region,Seed,Team\n" + "".join(rows))
    assert "the 2026 field of 64 teams" in run("import", tmp_path / "field.csv").output
    assert len(stored_field(store, 2026).entrants) == 64


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.json", b'{"events": [', "cut off"),
        ("other.json", b'{"weather": "fine"}', "not an ESPN scoreboard"),
        ("women.json", b'{"leagues": [{"slug": "womens-college-basketball"}], "events": []}', "--league wbb"),
        ("deep.json", b"[" * 90_000, "not JSON"),
        ("huge.json", b"{" + b" " * 100_000, "larger than the limit"),
        ("news.html", b"<p>No tables here</p>", "box-score tables"),
        ("cut.tar.gz", gzip.compress(b"{" + bytes(range(256)) * 40)[:-40], "cut off or damaged"),
        ("list.csv", b"milk,eggs\n1,2\n", "not a file that Tipoff can import"),
        ("empty.csv", b"", "is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name_and_nothing_is_stored(
    name, content, cause, files, run, tmp_path, store, monkeypatch
):
    monkeypatch.setattr(documents, "LARGEST_DOCUMENT_BYTES", 100_000)
    (tmp_path / "good.json").write_text(json.dumps(summary(files[SCHEDULE].to_dict("records")[0], files[PLAYER_BOX])))
    (tmp_path / name).write_bytes(content)
    output = run("import", tmp_path / "good.json", tmp_path / name, code=1).output
    assert name in output and cause in output
    assert store.read(GAMES).empty
