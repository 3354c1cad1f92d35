"""10,000 regular seasons from January 15 with sportsdataverse and with Tipoff, in one run; then each whole outlook.

python -m benchmarks.season_peer HOME PYTHON_THAT_HAS_SPORTSDATAVERSE
"""

import datetime
import json
import subprocess
import sys
import time
import timeit
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.season_replays import games_of, replayed
from benchmarks.timing import Job, seconds
from tipoff.data.store import Store
from tipoff.forecast.forecast import Forecast
from tipoff.leagues import LEAGUES
from tipoff.publish.season.draws import Draws
from tipoff.publish.season.outlook import SIMULATIONS, season_outlook
from tipoff.publish.season.regular_season import play_out, title_chances
from tipoff.publish.season.rules import conference_members
from tipoff.publish.season.schedule import Games
from tipoff.publish.season.strength import todays_strength

DAY = datetime.date(2026, 1, 15)
RUNS = 5
# The ratings and games are given to it, so it downloads nothing. Only the simulation is timed.
PEER = """
import json, sys, time, timeit
import polars
from sportsdataverse.mbb.mbb_season_sim import mbb_season_sim
ratings, games, simulations, runs = json.load(sys.stdin)
ratings, games = polars.DataFrame(ratings), polars.DataFrame(games)
job = lambda: mbb_season_sim(ratings, games, n_sims=simulations)
print(json.dumps([min(timeit.repeat(job, timer=time.process_time, number=1, repeat=runs)), list(job()["exp_wins"])]))
"""


def processor_seconds(job: Job) -> float:
    return min(timeit.repeat(job, timer=time.process_time, number=1, repeat=RUNS))


def regular_seasons(forecast: Forecast, left: Games) -> tuple[np.ndarray, np.ndarray]:
    """Mean wins and title chances, as the peer gives. The doubt, drift, résumés and each game's winner come too."""
    strength, teams = todays_strength(forecast), len(forecast.teams)
    credits = np.ones((2, len(left.id)))
    ends = play_out(left, strength.game_leads(left), credits, strength, Draws(0), SIMULATIONS)
    played = left[left.in_conference].by_team(teams).clip(min=1).astype(np.float32)
    titles = title_chances(ends.conference_wins, played, list(conference_members(forecast).values()))
    return ends.wins.mean(axis=1), titles


def peer_run(python: str, forecast: Forecast, left: Games) -> tuple[float, list[float]]:
    ratings = [
        {
            "season": forecast.season,
            "team_id": row,
            "adj_em": team.offence - team.defence,
            "conference": team.conference,
        }
        for row, team in enumerate(forecast.teams)
    ]
    games = {
        "home_team_id": left.home.tolist(),
        "away_team_id": left.away.tolist(),
        "neutral_site": (~left.at_home).tolist(),
    }
    given = json.dumps([ratings, games, SIMULATIONS, RUNS])
    return json.loads(
        subprocess.run([python, "-c", PEER], input=given, text=True, check=True, stdout=subprocess.PIPE).stdout
    )


def main(home: Path, python: str) -> None:
    store = Store(home, "mbb")
    forecast = replayed(store, DAY)
    games = games_of(store, forecast)
    left = games[~games.played]
    theirs, their_wins = peer_run(python, forecast, left)
    ours = processor_seconds(lambda: regular_seasons(forecast, left))
    gap = np.abs(regular_seasons(forecast, left)[0] - their_wins).mean()
    print(f"{len(left.id):,} games: sportsdataverse {theirs:.3f} s, Tipoff {ours:.3f} s, {theirs / ours:.1f}× as fast")
    print(f"Their mean wins are {gap:.2f} apart on average")
    for league in LEAGUES:
        store = Store(home, league)
        for day in (datetime.date(2025, 10, 15), DAY, datetime.date(2026, 3, 1)):
            with threadpool_limits(1, "blas"):  # as `publish` runs it
                whole = partial(season_outlook, store, replayed(store, day))
                clock, cpu = seconds(whole, budget=3), processor_seconds(whole)
            print(f"The whole {league} outlook on {day}: {clock:.2f} s, and {cpu:.2f} s of CPU")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
