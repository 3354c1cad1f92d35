"""Daily use: keep the network fresh, forecast the fixtures, grade earlier forecasts and publish."""

import datetime
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd

from tipoff.data.store import Store
from tipoff.data.tables import table
from tipoff.errors import TipoffError
from tipoff.evaluate.ledger import append_once
from tipoff.forecast.files import bundled_path, forecast_path, published_path, write_published
from tipoff.soccer.clubs import respelled
from tipoff.soccer.features import build_features
from tipoff.soccer.grading import edges, grade
from tipoff.soccer.matches import CHANCES, CLUBS, GOALS, KEY, MATCHES, OPENING, is_played, is_premature, is_priced
from tipoff.soccer.network import RETRAIN_DAYS, Network, train, training_rows
from tipoff.soccer.published import MIN_EDGE, NAME, OUTCOMES, Match, SoccerForecast, read_soccer

RETRAIN_GROWTH = 1.25  # an import of history makes training due at once
RECENT_MATCHES = 30
# A fixture gains an entry whenever its forecast or odds change. The last before its result arrives is graded.
LEDGER = table(
    "ledger",
    [*KEY, *CHANCES, *OPENING],
    {
        "date": "datetime64[ms]",
        **dict.fromkeys([*CLUBS, "open_source"], "str"),
        **dict.fromkeys([*CHANCES, *OPENING], "float64"),
    },
)


def stored_matches(store: Store) -> pd.DataFrame:
    matches = store.read(MATCHES)
    matches = matches[~is_premature(matches)].reset_index(drop=True)
    if not is_played(matches).any():
        raise TipoffError("No soccer results are stored. Add some with: tipoff soccer import FILE")
    return matches


class Forecaster:
    """The store's matches as of its last result."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.matches = stored_matches(store)
        self.features = build_features(self.matches)
        self.as_of: datetime.date = self.matches.loc[is_played(self.matches), "date"].max().date()
        self.retrained = False

    def retrain(self) -> Network:
        # The last day is left out because it may still have matches to forecast.
        network = train(self.matches, self.features, self.as_of)
        self.store.write_note("network", msgspec.to_builtins(network))
        self.retrained = True
        return network

    def network(self) -> Network:
        """The stored network, or a new one if training is due."""
        try:
            stored = Network.from_note(self.store.note("network"))
        except msgspec.ValidationError:
            return self.retrain()
        fresh = (
            0 <= (self.as_of - stored.trained_before).days < RETRAIN_DAYS
            and training_rows(self.matches, self.as_of).sum() < RETRAIN_GROWTH * stored.matches
            and stored.features == list(self.features.columns)
        )
        return stored if fresh else self.retrain()

    def fixtures(self) -> pd.DataFrame:
        """Unplayed matches with odds. Those dated before the last result were postponed or never reported."""
        matches = self.matches
        return matches[~is_played(matches) & is_priced(matches) & (matches["date"] >= pd.Timestamp(self.as_of))]

    def skipped_fixtures(self) -> int:
        return int((~is_played(self.matches)).sum()) - len(self.fixtures())

    def upcoming(self) -> pd.DataFrame:
        return self.network().forecast(self.fixtures(), self.features)

    def graded(self) -> pd.DataFrame:
        """Played matches that the ledger holds a forecast for, with the odds that it was made at."""
        entries = respelled(self.store.read(LEDGER), self.store.note("spellings")).drop_duplicates(KEY, keep="last")
        played = self.matches[is_played(self.matches)]
        return played.drop(columns=[*OPENING, "open_source"]).merge(entries, on=KEY)

    def update(self) -> SoccerForecast:
        with self.store.locked():
            upcoming = self.upcoming()
            for _, rows in upcoming.groupby(upcoming["date"].dt.year):
                append_once(self.store, LEDGER, rows["date"].iloc[0].year, rows)
            graded = self.graded()
            return publish(
                self.store.home,
                as_of=self.as_of,
                upcoming=listed(upcoming),
                recent=listed(graded.tail(RECENT_MATCHES))[::-1],
                record=None if graded.empty else grade(graded),
            )


def publish(home: Path, **changes: Any) -> SoccerForecast:
    """Replace some parts of the published file. The rest stays, or starts as the bundled file's."""
    try:
        current = read_soccer(forecast_path(home, NAME))
    except TipoffError:  # publishing is how a damaged file is mended
        current = read_soccer(bundled_path(NAME)) if bundled_path(NAME).exists() else SoccerForecast()
    forecast = msgspec.structs.replace(current, **changes)
    write_published(published_path(home, NAME), forecast)
    return forecast


def listed(forecasts: pd.DataFrame) -> list[Match]:
    forecasts = forecasts.sort_values(["date", "country", "league", "home"])
    return [
        Match(
            date=row["date"].date(),
            **{name: row[name] for name in ("country", "league", "home", "away")},
            chances=tuple(row[column] for column in CHANCES),
            odds=tuple(row[column] for column in OPENING),
            odds_source=row["open_source"],
            bet=OUTCOMES[edge.argmax()] if edge.max() > MIN_EDGE else None,
            edge=round(float(edge.max()), 4),
            score=None if pd.isna(row[GOALS[0]]) else (int(row[GOALS[0]]), int(row[GOALS[1]])),
        )
        for row, edge in zip(forecasts.to_dict("records"), edges(forecasts), strict=True)
    ]
