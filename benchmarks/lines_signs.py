"""How often short files of real men's spreads are read the right way round, refused, or misread.

python -m benchmarks.lines_signs --home HOME, where HOME has the men's games of 2019 to 2024.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import SHARED_DATA
from tipoff.data.store import Store
from tipoff.data.tables import GAMES
from tipoff.errors import TipoffError
from tipoff.home import find_home
from tipoff.scraper.lines_file import has_one_sign
from tipoff.scraper.lines_signs import OWN_HEADING, USUAL_HEADING, settle_signs, witnesses

FILES, SIZES = 100, (1, 3, 10, 30)
HEADINGS = {"home_spread": OWN_HEADING, "spread": USUAL_HEADING, "line": 0}
WRITTEN = {"right": lambda spreads: spreads, "reversed": lambda spreads: -spreads, "unsigned": lambda s: -s.abs()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path)
    games = Store(find_home(parser.parse_args().home), "mbb").read(GAMES).set_index("game_id")
    lines = pd.read_csv(SHARED_DATA / "lines" / "mbb_lines.csv", index_col="game_id").dropna(subset="home_spread")
    lines = lines[games["season"].reindex(lines.index).eq(2024)].assign(line=2)  # a season with no moneylines
    seen, random = witnesses(lines, games), np.random.default_rng(0)
    print(f"Right / refused / misread, of {FILES} files\n\n| Heading | Signs | {' | '.join(map(str, SIZES))} |")
    for heading, prior in HEADINGS.items():
        for way, written in WRITTEN.items():
            cells = []
            for size in SIZES:
                counts: Counter[str] = Counter()
                for _ in range(FILES):
                    file = lines.iloc[random.choice(len(lines), size, replace=False)]
                    try:
                        given = file.assign(home_spread=written(file["home_spread"]))
                        read, _ = settle_signs(given, seen.loc[file.index], prior, None, has_one_sign(given))
                        counts["right" if read.eq(file["home_spread"]).all() else "misread"] += 1
                    except TipoffError:
                        counts["refused"] += 1
                cells.append(" / ".join(str(counts[outcome]) for outcome in ("right", "refused", "misread")))
            print(f"| `{heading}` | {way} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
