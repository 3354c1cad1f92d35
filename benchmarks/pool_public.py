"""Fits the model of the public to the picks files, and measures it on each year left out.

python -m benchmarks.pool_public [--sundays FOLDER] [--save]
"""

import argparse
from pathlib import Path

import msgspec
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.pool_sundays import DEFAULT_FOLDER, SUNDAYS, picks_file, sunday
from tipoff.bracket.odds import by_slot, round_odds
from tipoff.bracket.pool.public import FITTED, Public, predicted_shares, traits
from tipoff.bracket.pool.shares import settled_shares
from tipoff.bracket.pool.shares_file import read_shares
from tipoff.bracket.tree import Floats, Tree, build_tree
from tipoff.cli.tables import table

Year = tuple[Tree, Floats]
SEED_TRAITS = ["seed", "log_seed"]


def year(folder: Path, league: str, season: int) -> Year:
    tree, path = build_tree(sunday(folder, league, season)), picks_file(league, season)
    return tree, settled_shares(tree, read_shares(tree, path.read_bytes(), path.name).table)


def fit(years: list[Year], names: list[str]) -> Public:
    """The least cross-entropy with the real shares, each round counting the same, as it does in ESPN's scoring."""

    def public(values: Floats) -> Public:
        weights, sharpness = values[: len(names)].tolist(), np.exp(values[len(names) : -1]).tolist()
        return Public(dict(zip(names, weights, strict=True)), [1.0, *sharpness], float(expit(values[-1])))

    def loss(values: Floats) -> float:
        model = public(values)
        return sum(-(real / real.sum(axis=0) * np.log(predicted_shares(tree, model))).sum() for tree, real in years)

    start = np.array([-0.5 * (name in SEED_TRAITS) for name in names] + [0] * 5 + [-3])
    return public(minimize(loss, start, method="BFGS", options={"gtol": 1e-4}).x)


def errors(predicted: Floats, real: Floats) -> Floats:
    """The mean absolute error of a share, and the part of the public given the wrong champion, in points."""
    return 100 * np.array([np.abs(predicted - real).mean(), np.abs(predicted - real)[:, -1].sum() / 2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sundays", type=Path, default=DEFAULT_FOLDER)
    parser.add_argument("--save", action="store_true", help="write the fit on all years into the package")
    options = parser.parse_args()
    fits, rows = {}, []
    for league in ("mbb", "wbb"):
        years = {s: year(options.sundays, league, s) for s in SUNDAYS if picks_file(league, s).exists()}
        names = list(traits(years[max(years)][0]))
        found = {}
        for season, (tree, real) in years.items():
            others = [each for other, each in years.items() if other != season]
            guesses = [predicted_shares(tree, fit(others, used)) for used in (names, SEED_TRAITS)]
            guesses.append(by_slot(tree, round_odds(tree)))
            found[str(season)] = np.array([errors(guess, real) for guess in guesses]).T.ravel()
        found["mean"] = np.mean(list(found.values()), axis=0)
        rows += [[f"{league} {season}", *(f"{error:.2f}" for error in row)] for season, row in found.items()]
        fits[league] = fit(list(years.values()), names)
    header = ["Left out", "Share error", "seeds only", "true odds", "Wrong champion", "seeds only", "true odds"]
    print(table(header, rows))
    if options.save:
        rounded = msgspec.json.Decoder(float_hook=lambda text: round(float(text), 4)).decode(msgspec.json.encode(fits))
        FITTED.write_bytes(msgspec.json.format(msgspec.json.encode(rounded)) + b"\n")


if __name__ == "__main__":
    main()
