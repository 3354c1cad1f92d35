from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tipoff.leagues import LEAGUES
from tipoff.model.players import CREDITS
from tipoff.model.rosters import Rosters
from tipoff.model.season import Season
from tipoff.model.settings import MEN


def after_one_game(minutes, points):
    """One team's stints after a game of 100 possessions against an average opponent."""
    boxes = pd.DataFrame(dict.fromkeys(CREDITS, 0) | {"minutes": minutes, "points": points, "game_id": 1, "team_id": 7})
    games = pd.DataFrame({"game_id": [1], "home": [0], "postseason": False})
    season = Season(
        LEAGUES["mbb"], 2026, pd.DataFrame({"team_id": [7]}), games, None, boxes.assign(player_id=boxes.index)
    )
    statistics = {"length": np.ones(1), "possessions": np.full(1, 100.0)}
    rosters = Rosters(season, statistics, {}, None, replace(MEN, career_games=0.5))
    rosters.play(slice(0, 1), np.zeros((1, 2)), np.zeros((1, 2)))
    return rosters.today()[2]


def test_a_players_worth_is_their_production_less_the_stand_ins_over_their_minutes():
    # Ten play half the game each. The average scores 5, so the star is 9 above it and the other nine are 1 below.
    stints = after_one_game([20] * 10, [14] + [4] * 9)
    production, _, _, shares = stints["worth"][0]
    # Half a game of 9 in place of -1 is 5, less the little that the star would add by covering for the others.
    assert production == pytest.approx(5, abs=0.2)
    assert shares == pytest.approx(0.5)


def test_a_player_just_like_the_stand_ins_adds_no_production():
    assert after_one_game([20] * 10, [5] * 10)["worth"][:, 0] == pytest.approx(0)
