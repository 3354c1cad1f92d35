"""The players' pages, search and marks. For real pages' weight and first request: python -m benchmarks.players HOME"""

import gc
import gzip
import sys
import time
import tracemalloc
from pathlib import Path

import msgspec
from msgspec.structs import replace

import tipoff
from benchmarks.timing import Bench, command
from tests.made_up import made_up_dictionary, publish_into
from tests.made_up_fields import made_up_field
from tipoff.app.factory import create_app
from tipoff.app.warming import first_addresses
from tipoff.forecast.careers import Career, Careers, Stint
from tipoff.forecast.player_table import percentiles
from tipoff.leagues import LEAGUES

TEAMS, PLAYERS = 360, 5_000
GZIP = {"Accept-Encoding": "gzip"}


def names(mark: str, texts: list) -> str:
    return "&".join(f"{mark}={text}" for text in texts).replace(" ", "+")


def with_players(folder: Path, count: int) -> Path:
    def career(number: int) -> Career:
        counts = [1 + (number * prime) % 97 for prime in (3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43)]
        stint = Stint(2026, 1 + number % TEAMS, -number / count, 0, 0.2, 1000, 30, 600, *counts)
        return Career(number, f"Given{number % 700} Family{number}", [stint, replace(stint, season=2025)])

    players = list(map(career, range(count)))
    table = Careers(season=2026, players=players, former_teams={}, percentiles=percentiles(players))
    return publish_into(folder, replace(made_up_dictionary(count=TEAMS, field=made_up_field()), players=table))


def measure(bench: Bench) -> None:
    homes = [with_players(bench.scratch / str(count), count) for count in (PLAYERS, 10 * PLAYERS)]
    clients = [create_app(home).test_client() for home in homes]

    def get(client, address):
        client.get(address)  # the first request of a kind does work that the rest share
        return lambda: client.get(address)

    for address in ("players", "players?sort=three_point&minutes=10", "players/7"):
        bench.time("page", address, *(get(client, f"/mbb/{address}") for client in clients), "players")
    for address in ("players", "players.csv", "search?q=family1"):
        bench.time("API", address, *(get(client, f"/api/v1/mbb/{address}") for client in clients), "players")
    known = [player.id for team in tipoff.load("mbb", homes[0]).teams[:60] for player in team.rotation[:2]]
    for title, texts in {"known": known, "unknown": [f"{n} unknown player of some length" for n in range(100)]}.items():
        jobs = (get(clients[0], f"/mbb/bracket?{names('without', texts[:count])}") for count in (10, 100))
        bench.time("page", f"bracket, {title} players out", *jobs, "names")
    bench.time(
        "command", "out", *(command("--home", homes[0], "out", "--clear", *known[:n]) for n in (10, 100)), "names"
    )


def pages(home: Path) -> None:
    """CPU time in a worker that has started as the server's do, for each address's first and second request."""
    app, forecast = create_app(home), tipoff.load("wbb", home)
    for address in first_addresses(forecast):
        app.test_client().get(address)
    gc.freeze()
    field = [forecast.team(entrant.team_id) for entrant in forecast.dictionary.field.entrants]
    known = [player.id for team in field for player in team.rotation[:3]]
    long, typos = ([f"{number} {'unknown player ' * words}" for number in range(100)] for words in (13, 2))
    for title, address in {
        "ranking": "/wbb/players?page=2",
        "sorted and filtered": "/wbb/players?view=shooting&sort=three_point&conference=SEC",
        "a player": f"/wbb/players/{forecast.careers[3].id}",
        "search": "/api/v1/wbb/search?q=bet",
        "every player as JSON": "/api/v1/wbb/players",
        "every player as CSV": "/api/v1/wbb/players.csv",
        "bracket, nobody marked": "/wbb/bracket?scoring=cbs",
        "bracket, 100 long unknown names": f"/wbb/bracket?{names('without', long)}",
        "bracket, 200 short unknown names": f"/wbb/bracket?{names('without', typos)}&{names('playing', typos[::-1])}",
        "bracket, 200 players": f"/wbb/bracket?{names('without', known[:200:2])}&{names('playing', known[1:200:2])}",
        "matchup, 80 unknown names": f"/wbb/matchup?{names('without', typos[:40])}&{names('playing', typos[60:])}",
    }.items():
        times = []
        for _ in range(2):
            start = time.process_time()
            reply = app.test_client().get(address, headers=GZIP)
            times.append(1000 * (time.process_time() - start))
        size = len(reply.data) / 1000
        print(f"{title}: {reply.status_code}, {size:.0f} KB, first {times[0]:.1f} ms, then {times[1]:.1f} ms")
    for league in LEAGUES:
        text = msgspec.json.encode(tipoff.load(league, home).dictionary.players)
        tracemalloc.start()
        held = msgspec.json.decode(text, type=Careers)
        megabytes = tracemalloc.get_traced_memory()[0] / 1e6
        tracemalloc.stop()
        stored = len(gzip.compress(text)) / 1e6
        print(f"{league}: {len(held.players):,} players, {stored:.2f} MB stored, {megabytes:.1f} MB held")


if __name__ == "__main__":
    pages(Path(sys.argv[1]))
