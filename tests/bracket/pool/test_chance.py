"""One bracket's chance in a pool that is under way, against pools whose every rival is drawn and scored."""

import json

import numpy as np
import pytest

from tests.made_up import publish_into
from tests.made_up_fields import made_up_forecast
from tests.made_up_rivals import draw_rivals
from tipoff.bracket.fill import fill_favorites
from tipoff.bracket.link import encode
from tipoff.bracket.odds import simulate
from tipoff.bracket.picks import OPEN, Picks, no_picks
from tipoff.bracket.pool.chance import outlook
from tipoff.bracket.pool.public import predicted_shares
from tipoff.bracket.pool.request import ChanceRequest
from tipoff.bracket.tree import build_tree
from tipoff.forecast.field import Outcome

SUNDAY = build_tree(made_up_forecast(64))
CHALK = fill_favorites(SUNDAY, no_picks(SUNDAY))
SIZE, POOLS = 20, 6000


def after(games):
    """The forecast once the first games of one simulated tournament are played."""
    teams = [
        [SUNDAY.teams[team].id for team in side[0, :games]] for side in simulate(SUNDAY, 1, np.random.default_rng(5))
    ]
    return made_up_forecast(64, results=list(map(Outcome, *teams)))


@pytest.mark.parametrize(("games", "unpicked"), [(0, 0), (40, 0), (40, 1), (60, 0), (63, 0)])
def test_the_chance_and_the_place_are_those_of_drawn_pools(games, unpicked):
    tree, random = build_tree(after(games)), np.random.default_rng(0)
    mine = CHALK.slots[: 63 - unpicked] + (OPEN,) * unpicked
    found = outlook(tree.forecast, ChanceRequest(picks=encode(SUNDAY, Picks(mine)), size=SIZE))

    pools = draw_rivals(predicted_shares(SUNDAY), POOLS * SIZE, random).reshape(POOLS, SIZE, 63)
    pools[:, 0] = mine
    won = tree.slot[simulate(tree, POOLS, random)[0]]
    points = (pools == won[:, None]) * np.array([10 << game.round for game in tree.games], np.int16)
    final, now = points.sum(axis=2), points[:, :, :games].sum(axis=2)
    leaders = final == final.max(axis=1, keepdims=True)
    wins = leaders[:, 0] / leaders.sum(axis=1)
    assert found.p_win == pytest.approx(wins.mean(), abs=4 * (wins.std() / POOLS**0.5 + found.p_win_error) + 3e-4)
    assert found.score.points == now[0, 0]
    assert found.place == pytest.approx(1 + (np.sign(now[:, 1:] - now[:, :1]) + 1).sum(axis=1).mean() / 2, abs=0.7)
    for game in found.games:
        assert sum(side.chance * (side.p_win or 0) for side in game.sides) == pytest.approx(
            found.p_win, rel=0.15, abs=1e-3
        )


def test_the_command_answers_for_a_bracket_with_lost_picks(run, home):
    publish_into(home, after(48).dictionary)
    line = ["pool", "--size", 50, "--chance", encode(SUNDAY, CHALK)]
    found = json.loads(run(*line, "--json").stdout)
    assert found["score"]["wrong"] > 0
    assert f"It has {found['score']['points']:.0f} points" in run(*line).stdout
    yahoo = json.loads(run(*line[:-1], f"/mbb/bracket?picks={line[-1]}&scoring=yahoo", "--json").stdout)
    assert 10 * yahoo["score"]["points"] == found["score"]["points"]
    assert "were chosen again" in run("pool", "--size", 50, "--keep", line[-1]).stdout
