"""`make bench`: every command, page, route and Python call, at the usual size and at ten times it."""

import pkgutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.timing import Bench, command
from tipoff.cli.tables import table


def shown(seconds: float | None) -> str:
    if seconds is None:
        return ""
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:.3g} {unit}"


with tempfile.TemporaryDirectory() as scratch:
    bench = Bench(Path(scratch))
    bench.time("command", "--help", command("--help"))
    areas = sys.argv[1:] or [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    for area in areas:
        if not area.startswith("_") and (measure := getattr(import_module(f"benchmarks.{area}"), "measure", None)):
            print(f"Timing {area}", file=sys.stderr)
            bench.scratch = Path(scratch, area)
            bench.scratch.mkdir()
            measure(bench)
rows = [
    [interface, name, shown(usual), shown(tenfold), f"{tenfold / usual:.1f}×" if tenfold else "", grows]
    for interface, name, usual, tenfold, grows in sorted(bench.rows, key=lambda row: row[0].lower())
]
print(table(["Interface", "Job", "Usual", "Tenfold", "Growth", "Of"], rows, left=(0, 1, 5)))
