"""What a request can cost: `python -m benchmarks.site_limits [first|memory|bounds|abuse]` (Linux, wrk).

Each part starts its own server on loopback, with the forecasts that `tipoff serve` would use, on the day after theirs.
"""

import datetime
import os
import random
import re
import statistics
import string
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlencode

import tipoff
from benchmarks.site import cpu_seconds, fetch, random_pairs, run_parts, serving, settle, worker_files, wrk
from tests.made_up import publish_into
from tipoff.app.factory import MAX_BODY_BYTES, create_app
from tipoff.forecast.forecast import Forecast
from tipoff.leagues import LEAGUES

LONGEST_ADDRESS = 8100  # the server takes a request line of 8,190 bytes
FRESH_SERVERS, TRIES = 3, 3
ABUSERS, ABUSE_SECONDS, ADDRESSES_ABUSED = 4, 8, 5


class Asked(NamedTuple):
    route: str
    what: str
    address: str
    body: dict | None = None


def timed(url: str, pid: int, body: dict | None = None) -> tuple[int, bytes, float, float]:
    """A reply's status and bytes, and its milliseconds by the clock and of the workers' CPU."""
    began, before = time.perf_counter(), cpu_seconds(pid)
    status, reply = fetch(url, body)
    elapsed = time.perf_counter() - began
    time.sleep(0.01)  # a worker's time is booked when it sleeps
    return status, reply, 1e3 * elapsed, 1e3 * (cpu_seconds(pid) - before)


def peak_megabytes(pid: int) -> float:
    return int(re.findall(r"VmHWM:\s+(\d+)", worker_files(pid, "status")[0])[0]) / 1000


def pages(forecast: Forecast) -> list[str]:
    dictionary, team = forecast.dictionary, forecast.teams[len(forecast.teams) // 2]
    games = {"coming": dictionary.games, "played": dictionary.record.recent}
    paths = ["", "games", "season", "teams", "teams?view=factors", "players", "players?sort=usage&view=shooting"]
    paths += [f"teams?as_of={forecast.as_of - datetime.timedelta(30)}", f"teams/{team.id}", "search?q=john", "record"]
    paths += [f"conferences/{quote(team.conference)}", *(f"players/{each.id}" for each in forecast.careers[99:100])]
    for listed in filter(None, games.values()):
        paths += [f"games?date={Counter(game.date for game in listed).most_common(1)[0][0]}", f"games/{listed[-1].id}"]
    paths += ["matchup", *(["bracket", "pool"] if forecast.league.college else ["live"])]
    return [f"/{forecast.league.code}/{path}" for path in paths]


def first(home: Path) -> None:
    """Each page's first request to a new server."""
    paths = [path for league in LEAGUES for path in pages(tipoff.load(league, home))]
    found: dict[str, list] = {path: [] for path in [*paths, "/soccer", "/api"]}
    for _ in range(FRESH_SERVERS):
        with serving(home, 1) as (url, pid):
            settle(url, pid)
            for path, replies in found.items():
                replies.append(timed(url + path, pid))
    print(f"{'Page':52}   KB   ms  CPU ms")
    for path, replies in found.items():
        statuses, bodies, clock, cpu = zip(*replies, strict=True)
        assert set(statuses) == {200}, (path, statuses)
        print(f"{path:52} {len(bodies[0]) / 1000:4.0f} {statistics.median(clock):4.1f} {statistics.median(cpu):5.1f}")


def memory(home: Path) -> None:
    """One worker's peak: through every page and the largest downloads, then the same through four updates."""
    forecasts = [tipoff.load(league, home) for league in LEAGUES]
    paths = [path for forecast in forecasts for path in pages(forecast)]
    paths += [f"/api/v1/{league}/{name}" for league in LEAGUES for name in ("players", "players.csv", "season.csv")]
    with serving(home, 1) as (url, pid):
        for updates in range(5):
            settle(url, pid)
            assert {fetch(url + path)[0] for path in paths} == {200}
            print(f"After {updates} updates of every league: peak {peak_megabytes(pid):.0f} MB")
            for forecast in forecasts:
                publish_into(home, forecast.dictionary)


def nonsense(chance: random.Random, length: int) -> str:
    """Words that are long enough to be searched for as typos."""
    return " ".join("".join(chance.choices(string.ascii_lowercase, k=11)) for _ in range(length // 12 + 1))[:length]


def misspelled(chance: random.Random, name: str) -> str:
    at = chance.randrange(1, len(name) - 1)
    return name[:at] + name[at + 1] + name[at] + name[at + 2 :]


def largest_values(name: str, schema: dict, forecast: Forecast, chance: random.Random, room: int) -> Iterator[tuple]:
    """For one parameter: the values at its limits, each with a few words on it."""
    if schema.get("type") == "array":
        most = schema.get("maxItems", 400)
        length = min(schema["items"].get("maxLength", room), room // most - len(name) - 2)
        yield f"{most} unknown", [nonsense(chance, length) for _ in range(most)]
        best = sorted(forecast.teams, key=lambda team: team.rank)
        players = [player.name for team in best for player in team.rotation]
        names = players if name in ("without", "playing") else [f"{team.name}  " for team in best]
        suffix = ":1" if "pick" in name else ""
        yield f"{most} misspelled", [misspelled(chance, each) + suffix for each in names[:most]]
        yield f"{min(most, len(names))} real", [each.strip() + suffix for each in names[:most]]
    elif "enum" in schema:
        yield from ((str(value), value) for value in schema["enum"])
    elif schema.get("format") == "date":
        yield "a month back", forecast.as_of - datetime.timedelta(chance.randrange(28, 35))
        yield from (
            ("the busiest day", day) for day, _ in Counter(g.date for g in forecast.dictionary.games).most_common(1)
        )
    elif schema.get("type") == "string":
        length = min(schema.get("maxLength", room), room)
        yield f"{length:,} letters", nonsense(chance, length)
        yield "one letter", "s"
    elif "maximum" in schema:
        yield str(schema["maximum"]), schema["maximum"]


@cache
def routes(home: Path) -> tuple[dict, list[str]]:
    app = create_app(home)
    return app.test_client().get("/api/v1/openapi.json").json, [rule.rule for rule in app.url_map.iter_rules()]


def requests(home: Path, forecast: Forecast, seed: int) -> Iterator[Asked]:
    """Every route: plain, and with each of its parameters in turn at its limits. A page takes its twin's."""
    (document, rules), chance = routes(home), random.Random(seed)
    a, b = sorted(forecast.teams, key=lambda team: team.rank)[:2]
    needed = {"a": a.id, "b": b.id, "size": 100, "picks": "x", "entries": "name,round,team\nAl,1,Duke"}
    usual = {"team": a.id, "conference": a.conference, "player": "john", "name": "mbb", "filename": "site.js"}
    usual |= {"league": "mbb", "game_id": next(iter(forecast.dictionary.games or forecast.dictionary.record.recent)).id}
    for rule in dict.fromkeys(rules):
        route = re.sub(r"<(?:[^>]*:)?(\w+)>", r"{\1}", rule)
        path = quote(route.format(**usual))
        if "{" in route.replace("{league}", "").replace("{game_id}", ""):
            for length in (100, LONGEST_ADDRESS * 3 // 4):
                named = dict.fromkeys(usual, nonsense(chance, length)) | {"league": "mbb"}
                yield Asked(route, f"{length:,} letters in the path", quote(route.format(**named)))
        methods = document["paths"].get(route) or document["paths"].get(f"/api/v1{route}", {})
        queries = [each for each in methods.get("get", {}).get("parameters", ()) if each["in"] == "query"]
        base = {each["name"]: needed[each["name"]] for each in queries if each["required"]}
        if "size" not in base:  # a pool is optimized in a process of its own, which benchmarks/pool.py times
            yield Asked(route, "plain", f"{path}?{urlencode(base)}")
        else:
            base["size"] = 1  # refused, once the rest has been read
        for each in queries:
            for what, value in largest_values(each["name"], each["schema"], forecast, chance, LONGEST_ADDRESS - 200):
                if each["name"] != "size":
                    query = urlencode(base | {each["name"]: value}, doseq=True)
                    yield Asked(route, f"{each['name']}: {what}", f"{path}?{query}")
        if "post" in methods and route.startswith("/api/"):
            text = "shares" if "get" in methods else "entries"
            body = {text: nonsense(chance, 200_000 if text == "shares" else MAX_BODY_BYTES - 100)}
            yield Asked(route, f"{text}: the longest body", path, body | ({"size": 100} if text == "shares" else {}))


@cache
def costs(home: Path) -> list[tuple[float, int, Asked]]:
    """Each request's median milliseconds of a worker's CPU and its status, the costliest first."""
    forecast, found = tipoff.load("mbb", home), []
    with serving(home, 1) as (url, pid):
        settle(url, pid)
        for tries in zip(*(requests(home, forecast, seed) for seed in range(TRIES)), strict=True):
            replies = [timed(url + asked.address, pid, asked.body) for asked in tries]
            assert all(status < 500 and status != 414 for status, *_ in replies), (tries[0][:2], replies[0][0])
            found.append((statistics.median(cpu for *_, cpu in replies), replies[0][0], tries[0]))
        peak = peak_megabytes(pid)
    print(f"{len(found)} kinds of request; the worker's peak memory after them all: {peak:.0f} MB")
    return sorted(found, key=lambda row: -row[0])


def costliest_of_each_route(home: Path) -> list[tuple[float, int, Asked]]:
    worst: dict[str, tuple[float, int, Asked]] = {}
    for row in costs(home):
        worst.setdefault(row[2].route, row)
    return list(worst.values())


def bounds(home: Path) -> None:
    rows = costliest_of_each_route(home)
    print(f"{'Route':44} CPU ms Status  Its costliest input")
    for cost, status, asked in rows:
        print(f"{asked.route:44} {cost:6.1f} {status:6}  {asked.what}")


def abuse(home: Path) -> None:
    """Look-ups on two workers, while four clients send a costly address as fast as they are answered."""
    forecast, lookups = tipoff.load("mbb", home), random_pairs("/api/v1/mbb/matchup", home)
    worst = [asked[:2] for *_, asked in costliest_of_each_route(home) if not asked.body][:ADDRESSES_ABUSED]
    kinds = [*worst, ("/{league}/bracket", "without: 100 unknown")]
    varied = [asked for seed in range(30) for asked in requests(home, forecast, seed) if asked[:2] in kinds]
    with serving(home, 2) as (url, pid), ThreadPoolExecutor() as threads:
        settle(url, pid)
        print(f"Undisturbed: p99 {wrk(url, lookups, ABUSE_SECONDS)['p99_ms']:.1f} ms")
        for kind in dict.fromkeys(kinds):
            addresses = [asked.address for asked in varied if asked[:2] == kind]
            abusers = threads.submit(wrk, url, addresses, ABUSE_SECONDS, connections=ABUSERS)
            found = wrk(url, lookups, ABUSE_SECONDS)
            print(
                f"{' '.join(kind)}, {abusers.result()['rate']:.0f} a second: {found['rate']:,.0f} look-ups a second, "
                f"p99 {found['p99_ms']:.1f} ms, {found['failed']} failed"
            )


if __name__ == "__main__":
    os.environ.setdefault("TIPOFF_TODAY", str(tipoff.load("mbb").as_of + datetime.timedelta(1)))
    run_parts({"first": first, "memory": memory, "bounds": bounds, "abuse": abuse}, sys.argv[1:])
