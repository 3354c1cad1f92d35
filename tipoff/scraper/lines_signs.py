"""Which way round a file's spreads are: a likelihood-ratio test against what else is known of its games.

Figures are log odds that the spreads are as Tipoff writes them, with a minus on the favorite, and not the reverse.
"""

from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import ndtri

from tipoff import odds
from tipoff.errors import TipoffError
from tipoff.sheets.sheet import on_lines

Sign = Literal["minus", "plus"]  # of a favorite's spread

# How far each witness's margin usually lies from the true line, in points. Misses follow Student's t, whose heavy
# tails keep one bad row from deciding a file.
USUAL_MISS = {"its moneylines": 1.5, "Tipoff's margins": 3.0, "the results": 10.0}
DEGREES_OF_FREEDOM = 4
MARGIN_SD = 11  # turns a moneyline's chance into a margin
CLEAR = 3.0  # 20 to 1
MIXED = 6.0  # 400 to 1 that the rows follow no one rule
UNSIGNED = 0.7  # 2 to 1. A file of one sign is suspect already
VISITOR_FAVORED = 0.4  # odds, before any witness
REVERSED_SHARES = np.array([0.01, 0.99, 0.25, 0.5, 0.75])  # of the rows: as written, reversed, and three mixtures
OWN_HEADING, USUAL_HEADING = 4.0, 2.0  # what a heading such as home_spread, or spread, is worth beforehand
FEWEST_GAMES_TO_RATE = 5
LAST_SEASON_WEIGHT = 0.2
NAME_THEM = "If they are the favorites' spreads, add a column headed favorite that names each."
OPTION = "If you know its rule, import it with --favorite-sign minus or --favorite-sign plus."


def witnesses(lines: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """The home margin that each witness gives for each game of `lines`, where it has one."""
    own = games.loc[lines.index]
    home, away = (1 / odds.decimal_from_american(lines[f"{side}_moneyline"]) for side in ("home", "away"))
    priced = MARGIN_SD * ndtri((home / (home + away)).fillna(home).fillna(1 - away))
    margins = [priced.where(priced.abs() > USUAL_MISS["its moneylines"]), _rated(own, games), _margins(own)]
    return pd.DataFrame(dict(zip(USUAL_MISS, margins, strict=True)))


def settle_signs(
    lines: pd.DataFrame, seen: pd.DataFrame, prior: float, given: Sign | None, one_sign: bool
) -> tuple[pd.Series, str]:
    """The home spreads, the right way round, and a note on how that is known. `lines` has each game's `line` number.

    With `one_sign`, the file writes every spread with the same sign and names no team for it.
    """
    spreads = lines["home_spread"]
    if not spreads.abs().gt(0).any():
        _check_moneylines(seen)
        return spreads, ""
    evidence = _evidence(spreads, seen)
    by_witness = evidence.apply(lambda column: np.subtract(*_fits(column)[:2]))
    as_written, as_reversed, *mixtures = _fits(evidence.sum(axis="columns"))
    belief = prior + as_written - as_reversed
    if given:
        doubt = f" Check that: {_named(by_witness, -belief)} say otherwise." if _side(belief) == -_sign(given) else ""
        return spreads * _sign(given) + 0.0, f"Read a {given} spread as the favorite's, as asked.{doubt}"
    if by_witness.max() > MIXED and by_witness.min() < -MIXED:
        raise TipoffError(
            f"{_named(by_witness, 1)} say that a minus marks the favorite, and {_named(by_witness, -1)} that a plus "
            f"does. Are the teams or the moneylines in each other's columns? {OPTION}"
        )
    if max(mixtures) - max(as_written, as_reversed) > MIXED:
        against = lines.loc[evidence.sum(axis="columns") * np.sign(belief) < -CLEAR / 2, "line"]
        raise TipoffError(
            f"its spreads follow no one rule of signs: see {on_lines(sorted(against))}. {NAME_THEM} {OPTION}"
        )
    # The likelihood ratio for a file that only gives each favorite's margin, whichever team that is.
    doubts = np.log1p(VISITOR_FAVORED * np.exp(-evidence.sum(axis="columns") * np.sign(belief)))[spreads.ne(0)]
    if one_sign and doubts.sum() > UNSIGNED:
        raise TipoffError(
            f"its spreads all have one sign, yet the other team may be the favorite on "
            f"{on_lines(sorted(lines.loc[doubts.nlargest(3).index, 'line']))}. {NAME_THEM} {OPTION}"
        )
    if not _side(belief):
        raise TipoffError(
            f"its moneylines, the results and Tipoff's margins do not show whether a minus or a plus marks the "
            f"favorite. {OPTION}"
        )
    basis = _named(by_witness, belief) or "its heading alone"
    turned = ", so every sign was reversed" if belief < 0 else ""
    note = f"A {'minus' if belief > 0 else 'plus'} marks the favorite, going by {basis}{turned}."
    if len(odd := lines.loc[evidence["its moneylines"] * _side(belief) < -CLEAR, "line"]):
        note += f" The spread and the moneylines favor different teams on {on_lines(sorted(odd))}."
    return spreads * _side(belief) + 0.0, note


def _check_moneylines(seen: pd.DataFrame) -> None:
    """With no spreads for them to contradict, the moneylines are tested as if they were the spreads."""
    others = _evidence(-seen["its moneylines"], seen).drop(columns="its moneylines")
    if USUAL_HEADING + np.subtract(*_fits(others.sum(axis="columns"))[:2]) <= -CLEAR:
        raise TipoffError(
            "its moneylines favor the teams that Tipoff's margins and the results do not. Are the teams or the "
            "moneylines in each other's columns?"
        )


def _sign(given: Sign) -> int:
    return 1 if given == "minus" else -1


def _side(belief: float) -> int:
    return int(belief >= CLEAR) - int(belief <= -CLEAR)


def _named(by_witness: pd.Series, direction: float) -> str:
    *others, last = by_witness.index[by_witness * np.sign(direction) > 0.5].tolist() or [""]
    return f"{', '.join(others)} and {last}" if others else last


def _evidence(spreads: pd.Series, seen: pd.DataFrame) -> pd.DataFrame:
    """[game, witness]"""
    as_written, as_reversed = (
        np.log1p((seen.add(sign * spreads, axis="index") / pd.Series(USUAL_MISS)) ** 2 / DEGREES_OF_FREEDOM)
        for sign in (1, -1)
    )
    return pd.DataFrame((as_reversed - as_written) * (DEGREES_OF_FREEDOM + 1) / 2).fillna(0)


def _fits(evidence: pd.Series) -> np.ndarray:
    """The log likelihood of each of REVERSED_SHARES."""
    return np.log(np.exp(evidence.to_numpy())[:, None] * (1 - REVERSED_SHARES) + REVERSED_SHARES).sum(axis=0)


def _margins(games: pd.DataFrame) -> pd.Series:
    return (games["home_score"] - games["away_score"]).astype(float)


def _rated(wanted: pd.DataFrame, games: pd.DataFrame) -> pd.Series:
    """Margins by least-squares ratings of the file's last season and the one before, which need no fitted model."""
    season = wanted["season"].max()
    played = games[games["season"].between(season - 1, season) & _margins(games).notna()]
    counts = pd.concat([played["home_id"], played["away_id"]]).value_counts()
    teams = counts.index[counts >= FEWEST_GAMES_TO_RATE]

    def design(rows: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
        """The games between rated teams, with the columns and signs of their teams and the home court."""
        rows = rows[rows["home_id"].isin(teams) & rows["away_id"].isin(teams)]
        sides = [teams.get_indexer(pd.Index(rows[side])) for side in ("home_id", "away_id")]
        ones = np.ones(len(rows))
        return rows, np.column_stack([*sides, np.full(len(rows), -1)]), np.column_stack([ones, -ones, ~rows["neutral"]])

    rows, columns, signs = design(played)
    weighted = signs * np.where(rows["season"] == season, 1, LAST_SEASON_WEIGHT)[:, None]
    normal, target = np.eye(len(teams) + 1) / 10, np.zeros(len(teams) + 1)  # a light ridge fixes the ratings' level
    np.add.at(normal, (columns[:, :, None], columns[:, None]), weighted[:, :, None] * signs[:, None])
    np.add.at(target, columns, weighted * _margins(rows).to_numpy()[:, None])
    rows, columns, signs = design(wanted[wanted["season"] == season])
    return pd.Series((np.linalg.solve(normal, target)[columns] * signs).sum(axis=1), rows.index).reindex(wanted.index)
