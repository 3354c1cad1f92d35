from itertools import combinations

import numpy as np

import tipoff


def test_the_top_25s_rating_gaps_are_their_neutral_margins(run, shared_data):
    # The women's are the harder case: their top 25 span twice as many points as the men's.
    run("scrape", "--league", "wbb", "--mirror", shared_data / "releases", "--seasons", "2023-2026")
    run("publish", "--league", "wbb", "--as-of", "2026-01-20")
    forecast = tipoff.load("wbb")
    pairs = list(combinations(sorted(forecast.teams, key=lambda team: team.rank)[:25], 2))
    gaps = np.array([a.rating - b.rating for a, b in pairs])
    margins = np.array([forecast.matchup(a.id, b.id, site="neutral").margin for a, b in pairs])
    assert np.sqrt(np.mean((gaps - margins) ** 2)) < 0.5
    assert (margins[gaps > 0.5] > 0).all()
