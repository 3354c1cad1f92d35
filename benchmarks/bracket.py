"""The bracket's speed: `python -m benchmarks.bracket`. Add `--browser` to time picks in Chromium as well."""

import datetime
import itertools
import logging
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.timing import Bench, command
from tests.made_up import made_up_dictionary, publish_into
from tests.made_up_fields import field_text, made_up_field
from tipoff import load
from tipoff.app.factory import create_app
from tipoff.bracket.field_file import with_field_file
from tipoff.bracket.odds import round_odds, simulate
from tipoff.bracket.projection import project_field
from tipoff.bracket.report import BracketQuery, answer
from tipoff.bracket.tree import build_tree
from tipoff.forecast.forecast import Forecast
from tipoff.leagues import COLLEGE_LEAGUES

TEAMS = 364
SIMULATIONS = 100_000
TIME_A_PICK = """id => new Promise((done, fail) => {
  setTimeout(fail, 30000, "no answer");
  const start = performance.now();
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  }).observe(document.getElementById("announcer"), { childList: true });
  document.getElementById(id).focus();
  document.getElementById(id).click();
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


def time_picks(home: Path) -> list[float]:
    """Milliseconds from a click to the painted answer, for every game of a bracket."""
    from playwright.sync_api import sync_playwright

    from tests.browser import DESKTOP, serving

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with serving(create_app(publish_into(home, dictionary()))) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport=DESKTOP)
        page.goto(f"{address}/wbb/bracket")
        games = [f"g{round_}-{place}a" for round_ in range(1, 7) for place in range(64 >> round_)]
        times = [page.evaluate(TIME_A_PICK, game) for game in games]
        assert page.locator(".line.picked").count() == len(games)
        browser.close()
    return times


def judge_projection(league: str, home: Path) -> str:
    """The projection from the bundled Selection Sunday forecast, against the real field in it."""
    forecast = load(league, home)
    real = {entrant.team_id: entrant.seed for entrant in forecast.dictionary.field.entrants}
    misses = [abs(real[one.team_id] - one.seed) for one in project_field(forecast).entrants if one.team_id in real]
    return (
        f"Projected {forecast.season} {league} field: {len(misses)} of {len(real)} teams, "
        f"{sum(miss <= 1 for miss in misses)} within one seed, mean seed error {statistics.mean(misses):.2f}"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch))
        measure(bench)
        for interface, name, usual, tenfold, grows in bench.rows:
            more = f"{1000 * tenfold:9.2f} ms with ten times the {grows}" if tenfold else ""
            print(f"{interface:8}{name:36}{1000 * usual:9.2f} ms{more}")
        print(*(judge_projection(league, Path(scratch)) for league in COLLEGE_LEAGUES), sep="\n")
        if "--browser" in sys.argv:
            times = time_picks(Path(scratch) / "browser")
            print(f"A pick, from click to paint: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")
