"""The forecast behind each league and season of a Kaggle entry. None has seen the games that Kaggle scores."""

import datetime
from collections.abc import Collection
from pathlib import Path

from tipoff import load
from tipoff.errors import TipoffError
from tipoff.forecast.forecast import Forecast
from tipoff.leagues import selection_sunday

UNTIL_THE_FIRST_ROUND = datetime.timedelta(days=3)  # from Selection Sunday; Kaggle does not score the opening round

Key = tuple[str, int]  # a league and a season


def fair_for(forecast: Forecast, season: int) -> bool:
    return forecast.season == season and forecast.as_of <= selection_sunday(season) + UNTIL_THE_FIRST_ROUND


def entry_forecasts(home: Path, wanted: Collection[Key], folder: Path) -> dict[Key, Forecast]:
    """The published forecast if it is for the one season asked for, else each season's on its Selection Sunday."""
    forecasts: dict[Key, Forecast] = {}
    for league in dict.fromkeys(league for league, _ in wanted):
        live, seasons = load(league, home), sorted(season for code, season in wanted if code == league)
        if len(seasons) == 1 and fair_for(live, seasons[0]):
            forecasts[league, seasons[0]] = live
            continue
        from tipoff.publish.entry.frozen import FrozenSeasons  # pandas, which the usual entry does without

        frozen = FrozenSeasons(home, league)
        if lacking := [season for season in seasons if season not in frozen]:
            if lacking[-1] > live.season:
                raise TipoffError(
                    f"The sample asks for {lacking[-1]}, and the {league} forecast is for {live.season}. "
                    f"Run: tipoff update. Or, from Kaggle's files alone: tipoff import {folder}, then tipoff publish"
                )
            raise TipoffError(
                f"To forecast {lacking[0]} as of its Selection Sunday, the {league} store needs that season and an "
                f"earlier one. Run: tipoff scrape, or tipoff import {folder}"
            )
        forecasts |= {(league, season): frozen.forecast(season) for season in seasons}
    return forecasts
