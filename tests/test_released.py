"""What version 0.1.0 left on its users' disks, and in their links, opens whole. See released/make_home.py."""

import json
import tarfile

import pandas as pd
import pytest

from tests.released.make_home import ARCHIVE, DAYS, write_mirror
from tipoff.app.factory import create_app
from tipoff.data.tables import GAMES, LINES, ORIGINS, PLAYER_BOXES, TEAM_BOXES, TEAMS
from tipoff.evaluate.ledger import LEDGER


@pytest.fixture
def answers(home, monkeypatch):
    monkeypatch.setenv("TIPOFF_TODAY", "2026-03-16")
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(home, filter="data")
    return json.loads((home / "answers.json").read_text())


def check_link(client, made):
    opened = client.get("/api/v1/mbb/bracket", query_string={"picks": made["picks"]}).json
    assert opened["rounds"] == made["rounds"] and len(made["rounds"][0]) == 32


def test_its_dictionary_serves_every_page_with_the_same_numbers_and_opens_its_link(answers, home, run):
    client = create_app(home).test_client()
    for page in ["", "games", "teams", "teams/1", "matchup?a=1&b=2", "bracket", "pool", "record", "season", "players"]:
        assert client.get(f"/mbb/{page}", follow_redirects=True).status_code == 200, page
    now = json.loads(run("predict", 1, 2, "--json").output)
    for number in ("margin", "total", "p_a"):
        assert now[number] == pytest.approx(answers["predict"][number], abs=1e-3)
    check_link(client, answers["bracket"])


def test_its_store_loses_no_row_and_its_record_and_link_outlast_an_update(answers, home, store, run, mirror):
    tables = [GAMES, TEAMS, TEAM_BOXES, PLAYER_BOXES, LINES, ORIGINS, LEDGER]
    released = {table: pd.read_parquet(store.folder / table.name / "2026.parquet") for table in tables}
    record = create_app(home).test_client().get("/api/v1/mbb/record").json["live"]
    assert len(released[LINES]) and record["overall"]["games"]
    update = ["update", "--league", "mbb", "--mirror", write_mirror(mirror, DAYS[-1]), "--as-of", DAYS[-1]]
    for command in (["export", "games", "--out", home / "games.csv"], update):
        run(*command)
        for table, rows in released.items():
            assert len(store.read(table, [2026]).merge(rows)) == len(rows), table.name
    client = create_app(home).test_client()
    after = client.get("/api/v1/mbb/record").json["live"]
    assert after["overall"] == pytest.approx(record["overall"])
    check_link(client, answers["bracket"])
