"""The optimizer against best-of-100 and all-favorites on the men's fields, its time and memory, and real results.

python -m benchmarks.pool [--sundays FOLDER] [quality] [ceiling] [real] [cost]
"""

import argparse
import os
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.pool_sundays import DEFAULT_FOLDER, LAST_WITH_RESULTS, finished, picks_file, sunday
from benchmarks.timing import Bench, command
from tests.made_up import publish_into
from tests.made_up_fields import made_up_forecast
from tests.made_up_rivals import draw_rivals
from tipoff.app.factory import create_app
from tipoff.bracket.fill import fill_favorites
from tipoff.bracket.link import decode, encode
from tipoff.bracket.odds import simulate
from tipoff.bracket.picks import Picks, no_picks
from tipoff.bracket.pool import climb, search
from tipoff.bracket.pool.advice import advise, build_pool
from tipoff.bracket.pool.request import PoolRequest, StandingsRequest
from tipoff.bracket.pool.sample import Pool, Sample
from tipoff.bracket.pool.shares_file import read_shares
from tipoff.bracket.pool.standings import standings
from tipoff.bracket.tree import Floats, Integers, Tree, build_tree
from tipoff.cli.tables import table
from tipoff.forecast.forecast import Forecast

SEASONS = range(2022, 2027)
SIZES = (2, 10, 100, 1000, 10_000, 100_000)
COMPARED_SIZES = (100, 1000)
CANDIDATES, POOLS, REPEATS = 100, 1000, 30  # best-of-100 is luck, so it is run many times
RIVALS_DRAWN = 20_000
JUDGING_BATCHES, JUDGING_BATCH = 8, 10_000


def asked(forecast: Forecast, size: int) -> tuple[Tree, Pool, Integers]:
    """The field, the pool with that year's real pick shares, and Tipoff's bracket for it."""
    tree = build_tree(forecast)
    request = PoolRequest(size=size, shares=picks_file("mbb", forecast.season).read_text())
    pool = build_pool(tree, request, read_shares(tree, request.shares, "picks").table)
    return tree, pool, np.array(decode(tree, advise(forecast, request).brackets[0].url).slots)


def played_out(tree: Tree, pool: Pool, brackets: Integers, pools: int, random: np.random.Generator) -> Floats:
    """Each bracket's share of first place over plain tournaments, each with its own rivals, drawn and scored."""
    contest = pool.contest
    public, own = contest.table(draw_rivals(pool.shares, RIVALS_DRAWN, random)), contest.table(brackets)
    wins = np.zeros(len(brackets))
    for _ in range(pools // POOLS):
        earnings = contest.earnings(*simulate(tree, POOLS, random)).T
        rivals = np.take_along_axis(earnings @ public.T, random.integers(RIVALS_DRAWN, size=(POOLS, pool.rivals)), 1)
        best, scores = rivals.max(axis=1, keepdims=True), earnings @ own.T
        wins += ((scores > best) + (scores == best) / (1 + (rivals == best).sum(axis=1, keepdims=True))).sum(axis=0)
    return wins / pools


def best_of_100(tree: Tree, pool: Pool, random: np.random.Generator) -> Integers:
    candidates = tree.slot[simulate(tree, CANDIDATES, random)[0]]
    return candidates[played_out(tree, pool, candidates, POOLS, random).argmax()]


def judged(pool: Pool, brackets: Integers, random: np.random.Generator) -> Floats:
    """Each bracket's chance, entered alone, on the same fresh tournaments."""
    tilts, total = pool.tilts(brackets), np.zeros(len(brackets))
    for _ in range(JUDGING_BATCHES):
        sample = Sample(pool, tilts, JUDGING_BATCH, random)
        total += sample.added(sample.scored(brackets[:0]), sample.scored(brackets)).sum(axis=0, dtype=float)
    return total / JUDGING_BATCHES


def by_seed(tree: Tree) -> Integers:
    """The better seed in every game, and the forecast's favorite between equals."""
    seeded = replace(tree, margins=tree.margins + 100 * np.sign(tree.seeds - tree.seeds[:, None]))
    return np.array(fill_favorites(seeded, no_picks(tree)).slots)


def quality(folder: Path) -> None:
    random, rows, ratios, least = np.random.default_rng(7), [], [], []
    for season in SEASONS:
        forecast = sunday(folder, "mbb", season)
        for size in SIZES:
            tree, pool, ours = asked(forecast, size)
            brackets = np.array([ours, fill_favorites(tree, no_picks(tree)).slots, by_seed(tree)])
            if size in COMPARED_SIZES:
                brackets = np.vstack([brackets, *(best_of_100(tree, pool, random) for _ in range(REPEATS))])
            chances = judged(pool, brackets, random)
            least.append(chances[0] / chances[1:3])
            row = [f"{season}", f"{size:,}", tree.slot_name(ours[-1]), *(f"{100 * p:.4g}%" for p in chances[:3])]
            if size in COMPARED_SIZES:
                plain = played_out(tree, pool, brackets, 50 * POOLS, random)
                ratios.append([chances[0] / chances[3:].mean(), plain[0] / plain[3:].mean()])
                row += [f"{100 * chances[3:].mean():.3g}%", *(f"{ratio:.2f}" for ratio in ratios[-1])]
            rows.append(row + [""] * (9 - len(row)))
    header = ["Field", "Size", "Champion", "Tipoff", "Favorites", "By seed", "Best of 100", "Ratio", "played out"]
    print(table(header, rows, left=(0, 2)))
    means = np.exp(np.log(ratios).reshape(len(SEASONS), -1, 2).mean(axis=0))
    for size, (ratio, plain) in zip([*COMPARED_SIZES, "both"], [*means, np.sqrt(means.prod(axis=0))], strict=True):
        print(f"Geometric mean over best-of-100, {size}: {ratio:.2f} (with rivals played out: {plain:.2f})")
    print("Least ratio to all-favorites: {:.3f}; to the better seeds: {:.3f}".format(*np.min(least, axis=0)))


def ceiling(folder: Path) -> None:
    """How much a far longer search adds: ten times the tournaments, more climbers, and every move tried."""
    heats = (search.Heat(100, 16, 80_000), search.Heat(16, 6, 80_000), search.Heat(3, 3, 100_000))
    random, gains = np.random.default_rng(9), []
    for season, size in product(SEASONS, COMPARED_SIZES):
        _, pool, ours = asked(sunday(folder, "mbb", season), size)
        with (
            patch.multiple(search, HEATS=heats, SCREENING_TOURNAMENTS=100_000),
            patch.multiple(climb, MOVES_TRIED=1000, SWEEPS=20),
        ):
            longer = search.search(pool, ours, random)
        usual, best = judged(pool, np.vstack([ours, longer]), random)
        gains.append(best / usual - 1)
    print(f"A far longer search gains {np.mean(gains):.2%} on average, and {max(gains):.2%} at most")


def real(folder: Path) -> None:
    random, rows = np.random.default_rng(8), []
    for season in range(SEASONS[0], LAST_WITH_RESULTS + 1):
        forecast = sunday(folder, "mbb", season)
        happened = simulate(finished(forecast), 1, random)
        for size in (10, 100, 1000):
            tree, pool, ours = asked(forecast, size)
            brackets = np.array([ours, fill_favorites(tree, no_picks(tree)).slots])
            earned = 10 * pool.contest.earnings(*happened)[:, 0]
            public = pool.contest.table(draw_rivals(pool.shares, 100_000, random)) @ earned
            row = [f"{season}", f"{size:,}", tree.slot_name(ours[-1]), tree.teams[happened[0][0, -1]].name]
            for score in pool.contest.table(brackets) @ earned:
                below, level = (public < score).mean(), max((public == score).mean(), 1e-9)
                wins = ((below + level) ** size - below**size) / (size * level)
                row += [f"{score:.0f}", f"{100 * (below + level / 2):.1f}", f"{wins:.1%}"]
            rows.append([*row, f"{public.mean():.0f}"])
    header = ["Year", "Size", "Picked", "Champion", "Points", "Percentile", "Pools won"]
    print(table([*header, "Favorites", "Percentile", "Pools won", "Public"], rows, left=(0, 2, 3)))


def cost(folder: Path) -> None:
    """The whole command, from start to exit."""
    sunday(folder, "mbb", SEASONS[-1])
    cases = [f"--size {size}" for size in SIZES] + [f"--size {size} --entries 25" for size in (100, 100_000)]
    cases += [f"--size 100000 --scoring {rule}" for rule in ("espn,seed", "yahoo,times-seed")]
    cases += ["--size 100000 --entries 25 --scoring espn,seed --payouts " + ",".join(map(str, range(100, 0, -1)))]
    rows = []
    for case in cases:
        line = [sys.executable, "-m", "tipoff", "--home", str(folder / str(SEASONS[-1])), "pool", *case.split()]
        start = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(line, stdout=subprocess.DEVNULL).pid, 0)
        assert status == 0, line
        figures = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
        rows.append([case[:70], *(f"{each:.2f}" for each in figures), f"{usage.ru_maxrss / 1024:.0f}"])
    print(table(["tipoff pool", "Seconds", "CPU seconds", "Peak MB"], rows))


def measure(bench: Bench) -> None:
    forecast = made_up_forecast(68)
    tree, home = build_tree(forecast), publish_into(bench.scratch / "pool", forecast.dictionary)
    drawn = tree.slot[simulate(tree, 1000, np.random.default_rng(0))[0]].tolist()
    lines = [f"Entry {number}, {encode(tree, Picks(tuple(slots)))}" for number, slots in enumerate(drawn)]
    lists = ["\n".join(lines[:count]) for count in (100, 1000)]
    files = [home / f"{len(text)}.txt" for text in lists]
    for path, text in zip(files, lists, strict=True):
        path.write_text(text)

    def uncached(method: str, path: str, **given: object) -> None:
        assert (
            create_app(home).test_client().open(path, method=method, follow_redirects=True, **given).status_code == 200
        )

    by_size = {
        ("Python", "advise"): lambda size: advise(forecast, PoolRequest(size=size)),
        ("command", "pool"): lambda size: command("--home", home, "pool", "--size", size)(),
        ("API", "/api/v1/L/pool"): lambda size: uncached("POST", "/api/v1/mbb/pool", json={"size": size}),
        ("page", "/L/pool"): lambda size: uncached("GET", f"/mbb/pool?size={size}"),
    }
    by_list = {
        ("Python", "standings"): lambda at: standings(forecast, StandingsRequest(entries=lists[at])),
        ("command", "standings"): lambda at: command("--home", home, "standings", files[at])(),
        ("API", "/api/v1/L/pool/standings"): lambda at: uncached(
            "POST", "/api/v1/mbb/pool/standings", json={"entries": lists[at]}
        ),
        ("page", "/L/pool/standings"): lambda at: uncached("POST", "/mbb/pool/standings", data={"entries": lists[at]}),
    }
    for jobs, amounts in ((by_size, (100, 1000)), (by_list, (0, 1))):
        for (interface, name), job in jobs.items():
            bench.time(interface, name, partial(job, amounts[0]), partial(job, amounts[1]), "pool size")


def main() -> None:
    parts = {"quality": quality, "ceiling": ceiling, "real": real, "cost": cost}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sundays", type=Path, default=DEFAULT_FOLDER, help="forecasts to reuse; any missing are made")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default all")
    options = parser.parse_args()
    for name in options.parts or parts:
        parts[name](options.sundays)
        print()


if __name__ == "__main__":
    main()
