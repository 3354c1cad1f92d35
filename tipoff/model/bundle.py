"""Rebuild the bundled network weights from a home with every league scraped: python -m tipoff.model.bundle [HOME]"""

import sys

from tipoff.data.store import Store
from tipoff.home import find_home
from tipoff.leagues import LEAGUES
from tipoff.model.fitting import fit_network
from tipoff.model.history import History
from tipoff.model.weights import bundle_network

THROUGH = 2021  # later seasons stay unseen, so that recent backtests are clean without Keras too

if __name__ == "__main__":
    for league in LEAGUES:
        history = History(Store(find_home(*sys.argv[1:]), league))
        stack, seasons = history.model(THROUGH + 1, network=False), history.played(*history.before(THROUGH + 1))
        bundle_network(league, fit_network(stack, seasons, history.settings))
