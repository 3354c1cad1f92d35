"""Fit the model on everything up to a day, and predict every pair of teams into the dictionary."""

import datetime

import numpy as np
import pandas as pd
from msgspec.structs import replace
from threadpoolctl import threadpool_limits

from tipoff import clock
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, TEAMS
from tipoff.errors import TipoffError
from tipoff.evaluate.ledger import record_forecasts
from tipoff.forecast.files import published_path, read_dictionary, write_published
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import FORMAT, Dictionary, Venue
from tipoff.forecast.margins import SHAPES
from tipoff.forecast.out_list import with_out_list
from tipoff.leagues import selection_sunday
from tipoff.model.history import History
from tipoff.publish.careers import careers
from tipoff.publish.field import choose_field
from tipoff.publish.games import upcoming_games
from tipoff.publish.history import rating_history
from tipoff.publish.market import with_market
from tipoff.publish.pairs import every_pair, fitted, home_total
from tipoff.publish.record import track_record
from tipoff.publish.season.outlook import season_outlook
from tipoff.publish.teams import team_profiles

SUMMER = pd.Timedelta(days=30)  # after a season's last game, the next one's forecast takes over
LAST_WEEK = pd.Timedelta(days=7)  # before Selection Sunday; with only older results, the source has stalled


def refuse_future(as_of: datetime.date | None) -> None:
    if as_of and as_of > clock.today():
        raise TipoffError(f"--as-of {as_of} is after today, {clock.today()}. Leave it out to use every game so far.")


def day_and_season(store: Store, as_of: datetime.date | None) -> tuple[datetime.date, int]:
    refuse_future(as_of)
    games = store.read(GAMES, columns=["season", "date", "played", "tournament"])
    played = games[games["played"] & games["date"].le(pd.Timestamp(clock.today()))]
    if played.empty:
        raise TipoffError(f"The store has no played {store.league} games. Run: tipoff scrape --league {store.league}")
    day = pd.Timestamp(as_of) if as_of else played["date"].max()
    if day < played["date"].min():
        raise TipoffError(f"The first stored {store.league} game is on {played['date'].min().date()}, after {as_of}.")
    season = int(played.loc[played["date"] <= day, "season"].max())
    coming = games[games["season"] == games.loc[games["season"] > season, "season"].min()]
    last_day = games.loc[games["season"] == season, "date"].max()
    if len(coming) and (day > last_day + SUMMER if as_of else last_day < pd.Timestamp(clock.today())):
        season = int(coming["season"].iloc[0])
    sunday = pd.Timestamp(selection_sunday(season))
    announced = sunday.date() <= clock.today() and games.loc[games["season"] == season, "tournament"].any()
    if announced and not as_of and sunday - LAST_WEEK <= day < sunday:
        day = sunday  # the field is that day's news, even if no game was played on it
    if day > games["date"].max() + SUMMER:
        raise TipoffError(
            f"The stored {store.league} schedule ends on {games['date'].max().date()}, long before {as_of}. "
            "Scrape the newer games, or leave out --as-of."
        )
    return day.date(), season


@threadpool_limits.wrap(1, "blas")  # the matrices are small, and on a busy host more threads double the time
def publish(
    store: Store, as_of: datetime.date | None = None, refit_days: int | None = None, market: bool = False
) -> Dictionary:
    """Write the league's dictionary under the store's home, and enter its upcoming games in the ledger."""
    with store.locked():
        return finished(store, modeled(store, as_of, refit_days, market), replay=bool(as_of))


def modeled(store: Store, as_of: datetime.date | None, refit_days: int | None, market: bool) -> Dictionary:
    """All that needs the model, whose memory is then free for the simulations."""
    as_of, year = day_and_season(store, as_of)
    if (all_teams := store.read(TEAMS, [year]))["member"].sum() < 2:
        raise TipoffError(f"The stored {year} schedule names too few {store.league} teams to forecast.")
    history = History(store)
    timeline = history.timeline(year, as_of)
    profiles = fitted(history, timeline, as_of, refit_days)
    model, teams = profiles.model, team_profiles(profiles, all_teams)
    dictionary = Dictionary(
        format=FORMAT,
        league=store.league,
        season=year,
        as_of=as_of,
        teams=teams,
        pairs=every_pair(profiles),
        total_sd=round(model.total_sd, 1),
        venue=Venue(
            home_edge=round(float(np.mean([team.home_edge for team in teams])), 2),
            home_total=home_total(profiles),
        ),
        games=upcoming_games(store, timeline, model, as_of),
        field=None,
        history=rating_history(profiles),
        players=careers(history, timeline),
        shape=SHAPES[store.league],
        record=track_record(store, as_of, year),
    )
    return with_market(store, dictionary, profiles.played_forecasts) if market else dictionary


def finished(store: Store, dictionary: Dictionary, replay: bool) -> Dictionary:
    """Add the outlook and the field, and write. Readers apply the host's list of who is out to all but those two."""
    outlook = season_outlook(store, with_out_list(Forecast(dictionary), store.home))
    dictionary = replace(dictionary, outlook=outlook)
    dictionary = replace(dictionary, field=choose_field(store, Forecast(dictionary), replay))
    record_forecasts(store, Forecast(dictionary))
    write_published(published_path(store.home, store.league), dictionary)
    return dictionary


def take_in_out_list(store: Store) -> bool:
    """Bring the outlook and the ledger into line with a changed list. False if this store did not make the forecast."""
    path = published_path(store.home, store.league)
    if not (path.exists() and read_dictionary(path).season in store.seasons()):
        return False
    with store.locked():
        dictionary = read_dictionary(path)
        projected = dictionary.field is None or dictionary.field.source == "projected"
        finished(store, replace(dictionary, outlook=None, field=None), replay=projected)
    return True
