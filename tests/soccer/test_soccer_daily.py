import json

import pytest

from tests.browser import PHONE, accessibility_faults, overflows
from tests.soccer.made_up_soccer import OPEN, as_fixtures, made_up_matches, saved
from tipoff.app.factory import create_app

MARKUP = "=<b>Town</b> 000"
ROWS = made_up_matches().replace("Town 000", MARKUP)


def weeks(first, end):
    return ROWS[20 * first : 20 * end]


def published(home):
    return create_app(home).test_client().get("/api/v1/soccer").json


@pytest.fixture
def update(run, tmp_path):
    return lambda *files: (
        run("soccer", "update", *(saved(rows, tmp_path / f"{n}.csv") for n, rows in enumerate(files))).output
    )


def test_update_forecasts_then_grades_what_it_said_and_retrains_only_when_due(update, run, home, tmp_path):
    assert "Retrained" in update(weeks(0, 53), as_fixtures(weeks(53, 54)))
    first = published(home)
    assert (first["as_of"], len(first["upcoming"]), first["record"]) == ("2021-01-02", 20, None)
    predicted = json.loads(run("soccer", "predict", "--json", "--out", tmp_path / "out.csv").stdout)
    assert predicted["upcoming"] == first["upcoming"]
    assert f"'{MARKUP}" in (tmp_path / "out.csv").read_text()
    assert "Retrained" not in update()
    assert published(home) == first
    (home / "forecasts" / "soccer.json.gz").write_bytes(b"ruined")
    assert "fixtures 0" in update(weeks(0, 0))
    assert published(home) == first

    # The results come with other odds, one match is postponed, and the network is replaced.
    said = update(weeks(53, 54)[1:].assign(**dict.fromkeys(OPEN, 2.9)), weeks(54, 55))
    assert "0 upcoming, 19 graded" in said
    assert "before the last result (2021-01-16): 1" in said
    assert "Retrained" not in said
    assert "Retrained" in update(weeks(55, 68))
    later = published(home)
    assert later["record"]["overall"]["matches"] == len(later["recent"]) == 19
    assert all({**match, "score": None} in first["upcoming"] for match in later["recent"])
    assert later["backtest"] == first["backtest"]


def test_train_stores_a_network_and_importing_history_makes_training_due_again(update, run, tmp_path):
    run("soccer", "import", saved(weeks(30, 50), tmp_path / "late.csv"))
    assert "Trained on 200 matches before 2020-12-12" in run("soccer", "train").output
    assert "Retrained" not in update()
    assert "Retrained" in update(weeks(0, 30))


def test_with_no_data_the_page_shows_the_bundled_backtest_and_how_to_start(home, serve, page):
    page.goto(f"{serve(create_app(home))}/soccer")
    assert "17,594" in page.inner_text("#backtest")
    assert "Pinnacle" in page.inner_text("#backtest")
    assert page.locator("#backtest polyline").count() >= 3
    assert "tipoff soccer import" in page.inner_text("#start")
    assert page.locator("#upcoming").count() == 0


def test_the_page_shows_fixtures_the_record_and_a_backtest_with_no_profit(update, run, home, serve, page):
    update(weeks(0, 50), as_fixtures(weeks(50, 51)))
    update(weeks(50, 51), as_fixtures(weeks(51, 52)))
    said = run("soccer", "backtest", "--from", "2020-12-01", "--min-chance", 1, "--min-edge", 1, "--publish").output
    assert "No profit" in said
    page.set_viewport_size(PHONE)
    page.goto(f"{serve(create_app(home))}/soccer")
    assert page.locator("#upcoming tbody tr").count() == 20
    assert MARKUP in page.inner_text("#upcoming")
    assert page.locator("#record .fixtures tbody tr").count() == 20
    assert "No profit" in page.inner_text("#backtest .notice")
    assert page.locator("#start").count() == 0
    assert not overflows(page)
    assert accessibility_faults(page) == []
