import json

import pytest


@pytest.fixture
def backtest(run, shared_data):
    def scrape_and_backtest(league, seasons, *options):
        run("scrape", "--league", league, "--mirror", shared_data / "releases", "--seasons", f"2014-{seasons[-4:]}")
        return json.loads(run("backtest", "--league", league, "--seasons", seasons, "--json", *options).stdout)

    return scrape_and_backtest


def test_mens_margins_come_close_to_the_betting_line(backtest, shared_data):
    line = backtest("mbb", "2023-2024", "--lines", shared_data / "lines/mbb_lines.csv")["comparisons"][0]
    assert line["ours"]["games"] > 10_000
    assert 1 < line["ours"]["mae"] / line["theirs"]["mae"] < 1.012


def test_womens_margins_are_close_and_the_chances_are_calibrated(backtest):
    summary = backtest("wbb", "2023-2025")
    assert summary["overall"]["mae"] < 9.45
    assert all(abs(decile["forecast"] - decile["happened"]) < 0.03 for decile in summary["calibration"])
