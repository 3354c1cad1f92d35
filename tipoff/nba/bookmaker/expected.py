"""The lines that Tipoff expects a bookmaker to post for coming games."""

import datetime
from dataclasses import asdict

import numpy as np
import pandas as pd

from tipoff.data.store import Store
from tipoff.data.tables import GAMES, LINES, TEAMS
from tipoff.data.upcoming import known_games
from tipoff.errors import TipoffError
from tipoff.forecast.format import Line
from tipoff.leagues import find_league
from tipoff.model.columns import named
from tipoff.model.training import can_train
from tipoff.nba.bookmaker.inputs import TARGETS, as_moneyline, build_inputs
from tipoff.nba.bookmaker.networks import LineSettings, predict, train

DAILY_NETWORK = "recurrent"
DAILY_GAMES = 6000  # the latest are enough to learn from, and keep the daily update short
FEWEST_TO_TRAIN = 1000  # below this, and without Keras, the running ratings answer alone
VALIDATION_SHARE = 0.2
SETTINGS_NOTE = "lines_settings"
RECENT_GAMES = 20  # a kind of line is forecast only for teams that have had one this lately
MARKETS = ["home_spread", "total", "home_moneyline", "away_moneyline", "second_half_total"]


def saved_settings(store: Store, network: str) -> LineSettings:
    """What `tipoff lines --tune` last chose for the network, else the defaults."""
    return LineSettings(**store.note(SETTINGS_NOTE).get(network, {}))


def save_settings(store: Store, network: str, settings: LineSettings) -> None:
    with store.transaction():
        store.write_note(SETTINGS_NOTE, store.note(SETTINGS_NOTE) | {network: asdict(settings)})


def stored_games(store: Store, as_of: datetime.date | None = None) -> pd.DataFrame:
    """Games played between members since the first stored line, in date order, with their lines."""
    first = min(store.seasons(LINES), default=np.inf)
    seasons = [season for season in store.seasons() if season >= first]
    games = store.read(GAMES, seasons).query("played")
    if as_of:
        games = games[games["date"] <= pd.Timestamp(as_of)]
    members = store.read(TEAMS, seasons).query("member")["team_id"]
    games = games[games["home_id"].isin(members) & games["away_id"].isin(members)]
    games = games.merge(store.read(LINES, seasons).drop(columns="season"), how="left", on="game_id")
    return games.sort_values(["date", "game_id"], ignore_index=True)


def as_table(predicted: np.ndarray, games: pd.DataFrame) -> pd.DataFrame:
    """The networks' targets under the names that the games and lines tables use."""
    home, away = (named(TARGETS, side) for side in predicted.swapaxes(0, 1))
    return games[["game_id", "date", "home_id", "away_id"]].assign(
        home_spread=home["spread"],
        total=home["total"],
        home_moneyline=as_moneyline(home["moneyline"]),
        away_moneyline=as_moneyline(away["moneyline"]),
        second_half_total=home["second_half_total"],
        home_score=home["score"],
        away_score=away["score"],
    )


def forecast_lines(
    store: Store, upcoming: pd.DataFrame, as_of: datetime.date, network: str, settings: LineSettings
) -> pd.DataFrame:
    """A row for each upcoming game whose teams have had lines lately. Nothing after `as_of` is used."""
    past = stored_games(store, as_of).tail(DAILY_GAMES)
    sides = past.melt(MARKETS, ["home_id", "away_id"], value_name="team", ignore_index=False).sort_index()
    posted = sides.groupby("team").tail(RECENT_GAMES).groupby("team")[MARKETS].count() > 0
    home, away = (posted.reindex(upcoming[side], fill_value=False).to_numpy() for side in ("home_id", "away_id"))
    known = pd.DataFrame(home & away, upcoming["game_id"], MARKETS)
    coming = upcoming[known["home_spread"].to_numpy()].sort_values(["date", "game_id"])
    if coming.empty:
        return as_table(np.empty((0, 2, len(TARGETS))), coming)

    games = pd.concat([past, coming.drop(columns=["home_score", "away_score"])], ignore_index=True)
    inputs = build_inputs(games, settings.last_games)
    ahead = inputs[np.arange(len(past), len(games))]
    lined = np.flatnonzero(past["home_spread"].notna())
    predicted = ahead.expected
    if len(lined) >= FEWEST_TO_TRAIN and can_train():
        training, validation = np.split(lined, [int(len(lined) * (1 - VALIDATION_SHARE))])
        predicted = predict(train(network, inputs[training], inputs[validation], settings), ahead)
    table = as_table(predicted, coming).set_index("game_id")
    table[MARKETS] = table[MARKETS].where(known)
    table[["home_score", "away_score"]] = table[["home_score", "away_score"]].where(table["total"].notna(), axis=0)
    return table.reset_index()


def next_lines(store: Store, as_of: datetime.date | None, network: str, settings: LineSettings) -> pd.DataFrame:
    """The next day of play after `as_of`, with the teams' names."""
    games = store.read(GAMES)
    if not (store.seasons(LINES) and games["played"].any()):
        raise TipoffError(f"No lines are stored. Add some with: tipoff import LINES.csv --league {store.league}")
    as_of = as_of or games.query("played")["date"].max().date()
    season = games.loc[games["date"] > pd.Timestamp(as_of), "season"].min()
    upcoming = known_games(find_league(store.league), games[games["season"].isin([season])], as_of)
    if upcoming.empty:
        raise TipoffError(f"No games are stored after {as_of}. Scrape again, or give an earlier --as-of.")
    forecasts = forecast_lines(store, upcoming[upcoming["date"] == upcoming["date"].min()], as_of, network, settings)
    if forecasts.empty:
        raise TipoffError(f"The teams that play next have no stored spread in their last {RECENT_GAMES} games.")
    names = store.read(TEAMS, [int(season)]).set_index("team_id")["short_name"]
    return forecasts.assign(home=forecasts["home_id"].map(names), away=forecasts["away_id"].map(names))


def as_posted(value: float, step: float) -> float | None:
    return None if np.isnan(value) else round(value / step) * step + 0.0


def expected_lines(store: Store, upcoming: pd.DataFrame, as_of: datetime.date) -> dict[int, Line]:
    """By game id, rounded as a bookmaker would post them."""
    if upcoming.empty or not store.seasons(LINES):
        return {}
    forecasts = forecast_lines(store, upcoming, as_of, DAILY_NETWORK, saved_settings(store, DAILY_NETWORK))
    return {
        game["game_id"]: Line(
            home_spread=as_posted(game["home_spread"], 0.5),
            total=as_posted(game["total"], 0.5),
            home_moneyline=as_posted(game["home_moneyline"], 5),
            away_moneyline=as_posted(game["away_moneyline"], 5),
        )
        for game in forecasts.to_dict("records")
    }
