"""Forecast past matches as the daily update would have: from earlier days only, retraining as time passes."""

import datetime

import pandas as pd

from tipoff.errors import TipoffError
from tipoff.soccer.features import build_features
from tipoff.soccer.matches import is_played, is_priced
from tipoff.soccer.network import FEWEST_MATCHES, RETRAIN_DAYS, SoccerSettings, too_few, train, training_rows

DEFAULT_DAYS = 365


def backtest(
    matches: pd.DataFrame,
    first: datetime.date | None = None,
    last: datetime.date | None = None,
    settings: SoccerSettings | None = None,
) -> pd.DataFrame:
    """The played matches with opening odds from `first` to `last`, with the CHANCES columns.

    By default, the last year's. Days that come before there is enough to train on are skipped.
    """
    last = last or matches.loc[is_played(matches), "date"].max().date()
    first = first or datetime.date.fromordinal(max(last.toordinal() - DEFAULT_DAYS + 1, 1))
    if first > last:
        raise TipoffError(f"The first day, {first}, is after the last, {last}.")
    matches = matches[is_played(matches) & (matches["date"].dt.date <= last)]
    waiting = matches[is_priced(matches) & (matches["date"].dt.date >= first)]
    if waiting.empty:
        raise TipoffError(f"The store has no result with opening odds from {first} to {last}.")
    lessons = matches.loc[training_rows(matches, waiting["date"].max().date()), "date"]
    if len(lessons) < FEWEST_MATCHES:
        raise too_few(len(lessons), last)
    waiting = waiting[waiting["date"] > lessons.iloc[FEWEST_MATCHES - 1]]

    features, parts = build_features(matches), []
    while not waiting.empty:
        start = waiting["date"].iloc[0]
        due = waiting["date"] < start + pd.Timedelta(days=RETRAIN_DAYS)
        parts.append(train(matches, features, start.date(), settings).forecast(waiting[due], features))
        waiting = waiting[~due]
    return pd.concat(parts)
