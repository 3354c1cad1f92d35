"""What rides on each coming game: both teams' chance of a bid in the simulations where they won it, and lost it."""

import numpy as np

from tipoff.forecast.season import Stakes
from tipoff.publish.season.schedule import UNLISTED, Games

# An upset that few simulations saw says little, so a game's swing is shrunk toward that of the team's other games, as
# if this many more simulations had shown that.
PRIOR_SIMULATIONS = 50


def game_stakes(games: Games, home_won: np.ndarray, bid: np.ndarray) -> dict[int, Stakes]:
    """`home_won` is [game, simulation], packed eight to a byte, and `bid` is [team, simulation]."""
    simulations = bid.shape[1]
    team = np.r_[games.home, games.away]
    bids, packed_bids = bid.sum(axis=1)[team], np.packbits(bid, axis=1)

    def count(bits: np.ndarray) -> np.ndarray:
        return np.bitwise_count(bits).sum(axis=1, dtype=np.int32)

    home_wins = count(home_won)
    p_win, p_bid = np.r_[home_wins, simulations - home_wins] / simulations, bids / simulations
    both = np.r_[count(home_won & packed_bids[games.home]), count(~home_won & packed_bids[games.away])]
    # The swing is the slope of a bid on a win: their covariance over the win's variance.
    covariance, variance = both - p_win * bids, simulations * p_win * (1 - p_win)
    usual = np.bincount(team, covariance) / (np.bincount(team, variance) + 1)
    swing = (covariance + PRIOR_SIMULATIONS * usual[team]) / (variance + PRIOR_SIMULATIONS)
    widest = np.minimum((1 - p_bid) / (1 - p_win + 1e-9), p_bid / (p_win + 1e-9))
    swing = swing.clip(0, widest)
    chances = np.column_stack([p_bid + (1 - p_win) * swing, p_bid - p_win * swing]).clip(0, 1)
    rows = np.hstack(np.split(chances, 2)).round(3).tolist()
    return {game: Stakes(*row) for game, row in zip(games.id.tolist(), rows, strict=True) if game != UNLISTED}
