from benchmarks.absences import EARLY_WEIGHTS, LATER, seasons, shown, through_origin


def test_womens_absences_cost_what_is_shown_at_weights_from_earlier_seasons(run, shared_data, home):
    run("scrape", "--league", "wbb", "--mirror", shared_data / "releases", "--seasons", "2019-2026")
    games = shown(seasons(home, "wbb", LATER["wbb"]), EARLY_WEIGHTS["wbb"])
    assert len(games) > 10_000
    assert 0.85 < through_origin(games)[0] < 1.15
