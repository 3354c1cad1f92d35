"""Merge one source's account of some games with the stored one.

A game is its day and two teams. It keeps the id under which it was first stored and is never deleted, so lines, plays
and recorded forecasts always find it.
"""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from tipoff.data.checks import CALLED_OFF, made_up_id, meetings
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, ORIGINS

RELEASES, ESPN, PAGE, KAGGLE = "releases", "espn", "page", "kaggle"
TRUST = {RELEASES: 3, ESPN: 2, PAGE: 1, KAGGLE: 0}  # between two accounts of a finished game
NO_ORIGIN: dict[str, Any] = {
    "source": RELEASES,
    "releases_id": None,
    "espn_id": None,
    "espn_box": "",
    "espn_line": False,
}
# Ways to recognize a game between the same two teams, the surest first: what must agree, and by how many days it moved.
CLUES = [
    (["date"], 0),
    (["source_id"], 0),
    (["game_id"], 0),
    (["date", "low_score", "high_score"], 1),
    (["date", "low_score", "high_score"], -1),
]


@dataclass
class MergedGames:
    games: pd.DataFrame  # with the columns of ORIGINS too, indexed by stored id
    ids: pd.Series  # the stored id for each of the source's
    turned_stored: pd.Index  # games whose home side changed
    turned_offered: pd.Index  # games whose home side is not the one the source gave


def with_origins(games: pd.DataFrame, origins: pd.DataFrame) -> pd.DataFrame:
    """The games with the columns of ORIGINS, indexed by id."""
    rows, known = games.set_axis(games["game_id"].to_numpy()), origins.set_axis(origins["game_id"].to_numpy())
    return rows.assign(**{name: known[name].reindex(rows.index, fill_value=none) for name, none in NO_ORIGIN.items()})


def merge_games(stored: pd.DataFrame, origins: pd.DataFrame, offered: pd.DataFrame, source: str) -> MergedGames:
    """`stored` comes from `with_origins`."""
    id_column = f"{source}_id"
    source_ids = stored.get(id_column, pd.Series(pd.NA, stored.index, dtype="Int64"))
    # After a damaged games file is deleted, the origins still know the ids that the ledger, boxes and lines go by.
    lost = origins[~origins["game_id"].isin(stored.index)]
    ids = stored_ids(offered, pd.concat([stored, lost]) if len(lost) else stored, id_column)
    now = with_origins(offered.assign(game_id=ids.to_numpy()), ORIGINS.empty()).assign(source=source)
    if id_column in now:
        now[id_column] = ids.index.astype("Int64")
    if stored.empty:
        return MergedGames(now.sort_values(["date", "game_id"]), ids, stored.index, stored.index)
    common = now.index.intersection(stored.index)
    was, offer = stored.loc[common], now.loc[common]
    other_ids = stored[["releases_id", "espn_id"]].drop(columns=id_column, errors="ignore")
    sole = stored["source"].eq(source) & other_ids.isna().all(axis=1)

    wins = offer_wins(was, offer, source, sole[common])
    winner, loser = pd.concat([offer[wins], was[~wins]]).loc[common], pd.concat([was[wins], offer[~wins]]).loc[common]
    turned = was["home_id"].ne(offer["home_id"])
    winner = fill_gaps(winner, loser, ~(sole[common] & (source == RELEASES)), turned)
    bookkeeping = ["releases_id", "espn_id", "espn_box", "espn_line"]
    winner[bookkeeping] = was[bookkeeping]

    # The source now gives this id to another game, or its whole schedule no longer holds this one.
    rest = stored.drop(index=common)
    replaced = source_ids[rest.index].isin(ids.index).astype(bool)
    unlisted = sole[rest.index] & ~rest["played"] & (source == RELEASES)
    withdrawn = unlisted | (replaced & (sole[rest.index] | ~rest["played"]))
    called_off = rest[withdrawn].assign(**CALLED_OFF).astype(rest.dtypes) if withdrawn.any() else None

    games = pd.concat([rest[~withdrawn], called_off, winner, now.drop(index=common)])
    if id_column in games:
        games.loc[replaced.index[replaced], id_column] = pd.NA
        games.loc[ids.to_numpy(), id_column] = ids.index.to_numpy()
    return MergedGames(games.sort_values(["date", "game_id"]), ids, common[turned & wins], common[turned & ~wins])


def offer_wins(was: pd.DataFrame, offer: pd.DataFrame, source: str, sole: pd.Series) -> pd.Series:
    """A result beats a listing, however old. Only the source that gave a result can take it back."""
    trusted = was["source"].map(TRUST).le(TRUST[source])
    taken_back = sole & offer["status"].eq("off") & (source == RELEASES)
    behind_espn = was["source"].eq(ESPN) & offer["status"].eq("scheduled") & (source == RELEASES)
    return (was["played"] & ((offer["played"] & trusted) | taken_back)) | (~was["played"] & ~behind_espn)


def fill_gaps(winner: pd.DataFrame, loser: pd.DataFrame, shared: pd.Series, turned: pd.Series) -> pd.DataFrame:
    for column in ("headline", "city", "state", "broadcast"):
        winner[column] = winner[column].mask(shared & winner[column].eq(""), loser[column])
    for column in ("tip_time", "conference_game"):
        winner[column] = winner[column].fillna(loser[column].where(shared & loser["date"].eq(winner["date"])))
    for column in ("postseason", "tournament", "event"):
        winner[column] |= shared & loser[column]
    for seed, opposite in [("home_seed", "away_seed"), ("away_seed", "home_seed")]:
        winner[seed] = winner[seed].fillna(loser[seed].mask(turned, loser[opposite]).where(shared))
    return winner


def clues_of(games: pd.DataFrame, source_ids: pd.Series) -> pd.DataFrame:
    home_is_low = games["home_id"] < games["away_id"]
    return meetings(games).assign(
        game_id=games["game_id"],
        source_id=source_ids.astype("Int64"),
        low_score=games["home_score"].where(home_is_low, games["away_score"]),
        high_score=games["away_score"].where(home_is_low, games["home_score"]),
    )


def stored_ids(offered: pd.DataFrame, stored: pd.DataFrame, id_column: str) -> pd.Series:
    """For each offered id, that of the same stored game. A new game keeps its own, unless another game has it."""
    own = offered["game_id"].tolist()
    if stored.empty:
        return pd.Series(own, own, dtype="int64")
    new = clues_of(offered, offered["game_id"]).assign(offered_id=offered["game_id"])
    stored = stored.reset_index(drop=True)
    old = clues_of(stored, stored.reindex(columns=[id_column])[id_column]).assign(stored_id=stored["game_id"])
    teamless = old[old["low"].eq(0)].dropna(subset="source_id")  # origins from before they held the teams
    found: dict[int, int] = dict(zip(teamless["source_id"], teamless["stored_id"], strict=True))
    new = new[~new["offered_id"].isin(found)]
    for clue, days in CLUES:
        if new.empty or old.empty:
            break
        keys = ["low", "high", *clue]
        moved = new.assign(date=new["date"] + pd.Timedelta(days=days)).dropna(subset=keys)
        pairs = moved.merge(old.dropna(subset=keys), on=keys).drop_duplicates("offered_id").drop_duplicates("stored_id")
        found.update(zip(pairs["offered_id"], pairs["stored_id"], strict=True))
        new, old = new[~new["offered_id"].isin(found)], old[~old["stored_id"].isin(pairs["stored_id"])]
    for game in new[new["game_id"].isin(stored["game_id"])].to_dict("records"):
        found[game["game_id"]] = made_up_id(game["game_id"], game["date"], game["low"], game["high"])
    return pd.Series([found.get(game_id, game_id) for game_id in own], own, dtype="int64")


def ids_in_any_source(store: Store) -> pd.Series:
    """The stored id for every id that a game has had in any source."""
    origins, games = store.read(ORIGINS), store.read(GAMES)
    others = origins.melt("game_id", ["releases_id", "espn_id"], value_name="given").dropna()
    ids = pd.concat([games[["game_id"]].assign(given=games["game_id"]), others])
    return ids.astype({"given": "int64"}).drop_duplicates("given", keep="last").set_index("given")["game_id"]
