"""The bracket's speed: `python -m benchmarks.bracket`. Add `--browser` to time picks in Chromium as well."""

import datetime
import itertools
import logging
import shutil
import statistics
import string
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
from flask import request

from benchmarks.timing import Bench, command
from tests.made_up import made_up_dictionary, publish_into
from tests.made_up_fields import field_text, made_up_field
from tipoff import load
from tipoff.app.factory import create_app
from tipoff.bracket.field_file import with_field_file
from tipoff.bracket.link import MOST_TEAMS
from tipoff.bracket.odds import round_odds, simulate
from tipoff.bracket.projection import project_field
from tipoff.bracket.report import MOST_PICKS, BracketQuery, answer
from tipoff.bracket.tree import build_tree
from tipoff.forecast.forecast import MOST_MARKED, Forecast

TEAMS = 364
SIMULATIONS = 100_000
REPLY_DELAY = 1.0  # seconds
# From the click until the frame that shows the pick is done. Null if that frame lacks the pick or has the reply.
TIME_A_PICK = """id => new Promise((done) => {
  const [line, start] = [document.getElementById(id), performance.now()];
  line.focus();
  line.click();
  requestAnimationFrame(() => {
    const shown = line.matches(".waiting .picked");
    setTimeout(() => done(shown ? performance.now() - start : null));
  });
})"""


def dictionary():
    """The largest field, in the league that has hosts."""
    return made_up_dictionary("wbb", TEAMS, datetime.date(2027, 3, 14), made_up_field(76))


def measure(bench: Bench) -> None:
    published = dictionary()
    forecast = Forecast(published)
    tree = build_tree(forecast)
    out = [team.rotation[0].id for team in tree.teams[:10]]
    bench.time("Python", "round odds, 76 teams", lambda: round_odds(build_tree(forecast)))
    bench.time("Python", "round odds, first call", lambda: round_odds(build_tree(Forecast(published))))
    bench.time(
        "Python",
        "round odds, a player out",
        lambda: round_odds(build_tree(forecast, out[:1])),
        lambda: round_odds(build_tree(forecast, out)),
        "players out",
    )
    random = np.random.default_rng(0)
    bench.time("Python", f"{SIMULATIONS:,} simulations, for scale", lambda: simulate(tree, SIMULATIONS, random))
    bench.time("Python", "bracket for most points", lambda: answer(forecast, BracketQuery(fill="points")))
    bench.time("Python", "projected field", lambda: project_field(forecast))

    home = publish_into(bench.scratch / "bracket", published)
    (home / "field.csv").write_text(field_text(made_up_field(76)))
    bench.time("Python", "field file", lambda: with_field_file(forecast, home / "field.csv"))
    client = create_app(home).test_client()

    def get(path: str, players: list[int]):
        query = "".join(f"&without={player}" for player in players)
        draws = itertools.count()

        def job() -> None:
            assert client.get(f"{path}&draw={next(draws)}{query}").status_code == 200

        job()
        return job

    code = answer(forecast, BracketQuery(fill="random"))[1].picks
    for interface, path in [
        ("page", f"/wbb/bracket?picks={code}"),
        ("API", "/api/v1/wbb/bracket?fill=random"),
        ("API", "/api/v1/wbb/bracket/view?fill=random"),
        ("API", "/api/v1/wbb/bracket.csv?"),
    ]:
        bench.time(interface, path.partition("?")[0], get(path, out[:1]), get(path, out), "players out")
    bench.time("command", "bracket", command("--home", home, "bracket", "--league", "wbb"))


def costliest(forecast: Forecast) -> dict[str, list[tuple[str, object]]]:
    """The largest input of each kind that the routes allow."""
    tree = build_tree(forecast)
    players = [player for team in tree.teams for player in team.rotation[:2]]
    draw = Random(0)
    noise = ["".join(draw.choices(string.ascii_lowercase, k=28)) for _ in range(2 * MOST_MARKED)]
    strangers = "".join(f"-{team}_0123456" for team in range(10**17, 10**17 + MOST_TEAMS))
    teams = list(itertools.islice(itertools.cycle(tree.teams), MOST_PICKS - 1))
    return {
        "nothing": [],
        "players out, by name": [("without", player.name) for player in players[:MOST_MARKED]],
        "unknown players": [(("without", "playing")[at % 2], name) for at, name in enumerate(noise)],
        "picks and unpicks, by name": [(verb, team.name) for verb in ("pick", "unpick") for team in teams],
        "unknown teams": [("pick", name) for name in noise[:MOST_PICKS]],
        "a link of unknown teams": [("picks", f"{forecast.league.code}{forecast.season}{strangers}")],
    }


def time_costliest(home: Path) -> Iterator[tuple[str, float]]:
    """The CPU seconds of the slowest route on each, with the bundled men's forecast."""
    client, draws = create_app(home).test_client(), itertools.count()

    def cpu_seconds(path: str, query: list[tuple[str, object]]) -> float:
        start = time.process_time()
        assert client.get(path, query_string=[*query, ("draw", next(draws))]).status_code < 500
        return time.process_time() - start

    paths = ["/mbb/bracket", *(f"/api/v1/mbb/bracket{end}" for end in ("", ".csv", "/view"))]
    for name, query in costliest(load("mbb", home)).items():
        yield name, max(statistics.median(cpu_seconds(path, query) for _ in range(5)) for path in paths)


def time_picks(home: Path, viewport: dict[str, int]) -> list[tuple[float, float]]:
    """Milliseconds from a click to its painted pick, by the clock and in the page's CPU time, for every game of a
    bracket, while each reply is delayed."""
    from playwright.sync_api import sync_playwright

    from tests.browser import serving

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    app = create_app(publish_into(home, dictionary()))
    app.before_request(lambda: time.sleep(REPLY_DELAY) if request.path.endswith("/view") else None)
    with serving(app) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport=viewport)
        page.goto(f"{address}/wbb/bracket")
        session, times = page.context.new_cdp_session(page), []
        session.send("Performance.enable")

        def cpu_milliseconds() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

        for round_ in range(1, 7):
            page.locator(f"#tab-{min(round_, 5)}").dispatch_event("click")
            for place in range(64 >> round_):
                page.wait_for_timeout(300)
                before = cpu_milliseconds()
                times.append((page.evaluate(TIME_A_PICK, f"g{round_}-{place}a"), cpu_milliseconds() - before))
            page.wait_for_selector("#bracket:not(.waiting)")
        assert all(by_clock for by_clock, _ in times)
        assert page.locator(".line.picked").count() == len(times)
        browser.close()
    return times


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch))
        measure(bench)
        for interface, name, usual, tenfold, grows in bench.rows:
            more = f"{1000 * tenfold:9.2f} ms with ten times the {grows}" if tenfold else ""
            print(f"{interface:8}{name:36}{1000 * usual:9.2f} ms{more}")
        for name, taken in time_costliest(Path(scratch) / "bundled"):
            print(f"The slowest route, given {name}: {1000 * taken:.0f} ms of CPU")
        for width in (1440, 390) if "--browser" in sys.argv else ():
            times = time_picks(Path(scratch) / "browser", {"width": width, "height": 900})
            for kind, taken in zip(("clock", "CPU"), zip(*times, strict=True), strict=True):
                spread = f"median {statistics.median(taken):.0f} ms, worst {max(taken):.0f} ms"
                print(f"Click to paint at {width} px, {kind}: {spread}")
