"""The ledger: what Tipoff said before each game. Entries are added, and never changed.

A game gains an entry from each forecast published while it is coming up. The last one made before its day is graded.
"""

import pandas as pd

from tipoff.data.store import Store
from tipoff.data.tables import Table, table
from tipoff.evaluate.grading import FORECAST
from tipoff.forecast.forecast import Forecast

LEDGER = table(
    "ledger",
    ["game_id", "as_of"],
    {"game_id": "int64", "as_of": "datetime64[ms]", "home_id": "int64", **dict.fromkeys(FORECAST, "float64")},
)


def append_once(store: Store, ledger: Table, season: int, rows: pd.DataFrame) -> None:
    """Add the rows whose key the table does not have yet."""
    with store.transaction():
        kept = store.read(ledger, [season])
        entries = pd.concat([kept, ledger.typed(rows)]).drop_duplicates(ledger.key)
        if len(entries) > len(kept):
            store.write(season, [(ledger, ledger.typed(entries))])


def record_forecasts(store: Store, forecast: Forecast) -> None:
    """Enter a forecast's upcoming games."""
    upcoming = [game for game in forecast.dictionary.games if game.date > forecast.as_of]
    with store.transaction():
        kept = store.read(LEDGER, [forecast.season])
        entered, reached = set(kept["game_id"].tolist()), kept["as_of"].max()
        rows = []
        for game in upcoming:
            # Publishing an earlier day again must not give a game that has been graded a second try.
            if not (game.id in entered and game.date <= reached.date()):
                said = forecast.game_matchup(game)
                numbers = said.margin, said.total, said.margin_sd, said.total_sd, said.p_a
                rows.append((game.id, pd.Timestamp(forecast.as_of), game.home_id, *numbers))
        append_once(store, LEDGER, forecast.season, pd.DataFrame(rows, columns=list(LEDGER.empty())))


def with_entries(store: Store, played: pd.DataFrame) -> pd.DataFrame:
    """Played games with `as_of` and the FORECAST columns of the entry that counts; missing where there is none."""
    entries = store.read(LEDGER, played["season"].unique().tolist()).rename(columns={"home_id": "forecast_for"})
    entries = entries.merge(played[["game_id", "date", "home_id"]], on="game_id")
    entries = entries[entries["as_of"] < entries["date"]].sort_values("as_of").drop_duplicates("game_id", keep="last")
    turned = entries["forecast_for"] != entries["home_id"]  # sources can swap a neutral game's teams
    entries.loc[turned, "margin"] = -entries["margin"]
    entries.loc[turned, "p_home"] = 1 - entries["p_home"]
    return played.merge(entries[["game_id", "as_of", *FORECAST]], "left", "game_id")
