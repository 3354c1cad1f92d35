from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tipoff.leagues import LEAGUES
from tipoff.model.players import COUNTED, CREDITS
from tipoff.model.ratings import PAST, Preseason
from tipoff.model.rosters import Rosters
from tipoff.model.season import Season
from tipoff.model.settings import MEN, NBA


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


def season_of(year, players, games=1):
    """Team 7's five players each play the whole of every game."""
    ids = np.arange(games)
    boxes = pd.DataFrame({"game_id": ids.repeat(5), "player_id": np.resize(players, 5 * games), "team_id": 7})
    boxes = boxes.assign(**dict.fromkeys(COUNTED, 1) | {"minutes": 48}, name="")
    played = pd.DataFrame({"game_id": ids, "home": 0, "postseason": ids >= 82})
    teams = pd.DataFrame({"team_id": [7], "conference_id": [1]})
    statistics = {"length": np.ones(games), "possessions": np.full(games, 100.0)}
    return Season(LEAGUES["nba"], year, teams, played, None, boxes), statistics


def play(rosters, games):
    for game in games:
        rosters.play(slice(game, game + 1), np.zeros((1, 2)), np.zeros((1, 2)))


def test_newcomers_are_wholly_unfamiliar_transfers_half_and_returning_starters_not_at_all():
    before = Rosters(*season_of(2025, [1, 2, 3, 4, 5], 10), {}, None, NBA)
    play(before, range(10))
    zeros = np.zeros((2, 1))
    last = before.closing() | {"team_ids": np.array([7, 8]), "edge_last_season": zeros, "level_last_season": zeros}
    last["season_team_ids"] = np.array([7, 7, 8, 8, 8])
    rosters = Rosters(*season_of(2026, [1, 2, 3, 11, 12]), last, Preseason(dict.fromkeys(PAST, zeros[:1]), zeros), NBA)
    assert rosters.unfamiliar(np.array([0]), slice(0, 1)) == pytest.approx((0.5 + 1 + 1) / 5)
    assert np.isnan(before.unfamiliar(np.array([0]), slice(0, 1)))


@pytest.mark.parametrize(("games", "rested"), [(60, False), (82, True), (85, False)])
def test_only_absences_from_the_nbas_last_regular_season_games_are_taken_for_rest(games, rested):
    lineups = [1, 2, 3, 4, 5] * (games - 2) + [6, 2, 3, 4, 5] * 2
    rosters = Rosters(*season_of(2026, lineups, games), {}, None, NBA)
    play(rosters, range(games))
    assert rosters.today()[2]["chance"][0] == pytest.approx(0.98 if rested else 0.47 / 2**0.85, abs=0.01)
