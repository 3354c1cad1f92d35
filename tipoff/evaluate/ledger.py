"""The ledger: what Tipoff said before each game. Entries are added, and never changed.

A game gains an entry whenever a forecast published before its tip-off says something new. The last one is graded.
"""

import datetime

import pandas as pd

from tipoff import clock
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, Table, table
from tipoff.evaluate.grading import FORECAST
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.out_list import with_out_list

HORIZON = pd.Timedelta(days=7)  # from the next day of play; a game farther off will be entered by a later forecast
EARLIEST_TIP = pd.Timedelta(hours=11)  # US Eastern, for a game whose time is not known
UNCHECKED = 0  # the serial of entries made without a look at the clock, as the first release's were
SET_ASIDE = "ledger_set_aside"
SAID = ["game_id", "as_of", "home_id", *FORECAST]

LEDGER = table(
    "ledger",
    ["game_id", "as_of", "serial"],
    {
        "game_id": "int64",
        "as_of": "datetime64[ms]",
        "home_id": "int64",
        **dict.fromkeys(FORECAST, "float64"),
        "serial": "int64",  # counts the season's publications, since a later one may have an earlier `as_of`
        "model": "str",
    },
    serial=UNCHECKED,
    model="default",
)


def append_once(store: Store, ledger: Table, season: int, rows: pd.DataFrame) -> None:
    """Add the rows whose key the table does not have yet."""
    with store.transaction():
        kept = store.read(ledger, [season])
        entries = pd.concat([kept, ledger.typed(rows)]).drop_duplicates(ledger.key)
        if len(entries) > len(kept):
            store.write(season, [(ledger, ledger.typed(entries))])


def not_begun(store: Store, season: int) -> pd.DataFrame:
    """The season's games that have no stored result and have not tipped off."""
    games = store.read(GAMES, [season], ["game_id", "date", "played", "tip_time"])
    assumed = (games["date"] + EARLIEST_TIP).dt.tz_localize(clock.EASTERN).dt.tz_convert("UTC")
    return games[~games["played"] & games["tip_time"].fillna(assumed).gt(clock.now())]


def record_forecasts(store: Store, forecast: Forecast) -> None:
    """Enter the forecast for the next week of play, and for any other coming game that has an entry."""
    forecast = with_out_list(forecast, store.home)  # as the site will show it
    listed = {game.id: game for game in forecast.dictionary.games}
    with store.transaction():
        kept, coming = store.read(LEDGER, [forecast.season]), not_begun(store, forecast.season)
        coming = coming[coming["game_id"].isin(list(listed))]
        due = coming["date"].lt(coming["date"].min() + HORIZON) | coming["game_id"].isin(kept["game_id"])
        checked = last_entries(kept[kept["serial"] != UNCHECKED])
        standing = set(checked[SAID].itertuples(index=False, name=None))
        rows = []
        for game in map(listed.__getitem__, coming.loc[due, "game_id"]):
            said = forecast.game_matchup(game)
            numbers = said.margin, said.total, said.margin_sd, said.total_sd, said.p_a
            if (entry := (game.id, pd.Timestamp(forecast.as_of), game.home_id, *numbers)) not in standing:
                rows.append(entry)
        if rows:
            entries = pd.DataFrame(rows, columns=SAID)
            serial = max(kept["serial"].tolist(), default=UNCHECKED) + 1
            append_once(store, LEDGER, forecast.season, entries.assign(serial=serial, model=forecast.dictionary.model))


def last_entries(entries: pd.DataFrame) -> pd.DataFrame:
    return entries.sort_values(["serial", "as_of"]).drop_duplicates("game_id", keep="last")


def days_set_aside(store: Store) -> set[datetime.date]:
    return set(map(datetime.date.fromisoformat, store.note(SET_ASIDE).get("days", [])))


def set_aside(store: Store, days: set[datetime.date]) -> None:
    """Leave out the unchecked entries with these `as_of` days, and no others. Checked entries always count."""
    store.write_note(SET_ASIDE, {"days": sorted(map(str, days))})


def is_set_aside(store: Store, entries: pd.DataFrame) -> pd.Series:
    return entries["serial"].eq(UNCHECKED) & entries["as_of"].isin(pd.to_datetime(list(days_set_aside(store))))


def with_entries(store: Store, played: pd.DataFrame) -> pd.DataFrame:
    """Played games with `as_of`, `model` and the FORECAST columns of the entry that counts, if there is one."""
    entries = store.read(LEDGER, played["season"].unique().tolist()).rename(columns={"home_id": "forecast_for"})
    entries = entries[~is_set_aside(store, entries)].merge(played[["game_id", "date", "home_id"]], on="game_id")
    # After an early final, a forecast as of the game's own day can still come before its tip-off.
    same_day = entries["as_of"].eq(entries["date"]) & entries["serial"].ne(UNCHECKED)
    entries = last_entries(entries[entries["as_of"].lt(entries["date"]) | same_day])
    turned = entries["forecast_for"] != entries["home_id"]  # sources can swap a neutral game's teams
    entries.loc[turned, "margin"] = -entries["margin"]
    entries.loc[turned, "p_home"] = 1 - entries["p_home"]
    return played.merge(entries[["game_id", "as_of", "model", *FORECAST]], "left", "game_id")
