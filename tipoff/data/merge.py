"""Add what a source offers to the store. A second source fills gaps, and never duplicates a game or a player."""

from collections import Counter
from dataclasses import dataclass, field

import pandas as pd

from tipoff.data import surprises
from tipoff.data.checks import adds_up, with_scores
from tipoff.data.games import RELEASES, MergedGames, clues_of, merge_games, with_origins
from tipoff.data.players import link_players
from tipoff.data.plays import PLAYS
from tipoff.data.seasons import has_settled
from tipoff.data.stand_ins import real_ids, with_real_ids
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, LINES, ORIGINS, PLAYER_BOXES, TEAM_BOXES, TEAMS, UNDECIDED, Table
from tipoff.leagues import find_league

BY_GAME = (TEAM_BOXES, PLAYER_BOXES, LINES)
SIDE = ["game_id", "team_id"]


@dataclass
class Batch:
    """One source's rows for one season, under that source's game ids. It always holds games and teams."""

    source: str
    season: int
    tables: dict[Table, pd.DataFrame]
    box_verdicts: dict[int, str] = field(default_factory=dict)  # for ORIGINS' espn_box


def merge(store: Store, batch: Batch, warnings: list[str] | None = None) -> Counter[str]:
    """Returns how many games, results, boxes and lines are new, and adds what is surprising to `warnings`."""
    season = batch.season
    with store.transaction():
        stored = {table: store.read(table, [season]) for table in (GAMES, ORIGINS, TEAMS, UNDECIDED, *BY_GAME)}
        old = with_real_ids(stored, real_ids(stored[GAMES], batch.tables[GAMES]))
        before = with_origins(old[GAMES], old[ORIGINS])
        merged = merge_games(before, old[ORIGINS], batch.tables[GAMES], batch.source)
        games = merged.games
        verdicts = {merged.ids[game_id]: verdict for game_id, verdict in batch.box_verdicts.items()}
        games.loc[list(verdicts), "espn_box"] = list(verdicts.values())

        offered = {table: under_stored_ids(batch, table, merged) for table in BY_GAME}
        new = {
            GAMES: games,
            ORIGINS: games,
            UNDECIDED: merge_undecided(old[UNDECIDED], batch, games),
            TEAMS: merge_teams(store, old[TEAMS], batch, games),
            TEAM_BOXES: pd.concat(choose_boxes(old[TEAM_BOXES], offered[TEAM_BOXES], games, batch.source)),
            PLAYER_BOXES: merge_players(store, old[PLAYER_BOXES], offered[PLAYER_BOXES], games, batch),
            LINES: merge_espn_lines(turn_lines(old[LINES], merged.turned_stored), offered[LINES], merged, batch),
        }
        if PLAYS in batch.tables or len(merged.turned_stored):
            old[PLAYS] = stored[PLAYS] = store.read(PLAYS, [season])
            new[PLAYS] = merge_plays(old[PLAYS], under_stored_ids(batch, PLAYS, merged), merged, batch.source)
        write_changes(store, season, stored, new)
    corrected = corrected_scores(before, games)
    if warnings is not None:
        warnings += surprises.changed_winners(before, games, new[TEAMS]) if corrected else []
        if batch.source == RELEASES:
            warnings += surprises.shrinkage(before, merged.ids, season)
            warnings += surprises.new_gaps(find_league(store.league), season, old, new)
    return Counter(
        {
            "games": len(games) - len(before),
            "results": int(games["played"].sum() - before["played"].sum()),
            "corrected scores": corrected,
            "team boxes": len(new[TEAM_BOXES]) - len(old[TEAM_BOXES]),
            "player boxes": len(new[PLAYER_BOXES]) - len(old[PLAYER_BOXES]),
            "betting lines": len(new[LINES]) - len(old[LINES]),
        }
    )


def corrected_scores(before: pd.DataFrame, games: pd.DataFrame) -> int:
    if before.empty:
        return 0
    was, now = (clues_of(rows.loc[before.index], before["game_id"]) for rows in (before, games))
    return int((was["low_score"].ne(now["low_score"]) | was["high_score"].ne(now["high_score"])).sum())


def write_changes(store: Store, season: int, old: dict[Table, pd.DataFrame], new: dict[Table, pd.DataFrame]) -> None:
    for table, rows in new.items():
        if len(rows) or len(old[table]):
            rows = table.typed(rows if table in (GAMES, ORIGINS) else rows.sort_values(table.key))
            if not rows.equals(old[table]):
                store.write(season, [(table, rows)])


def under_stored_ids(batch: Batch, table: Table, merged: MergedGames) -> pd.DataFrame:
    if table not in batch.tables:
        return table.empty()
    rows = batch.tables[table]
    if not (listed := rows["game_id"].isin(merged.ids.index)).all():
        rows = rows[listed]
    return rows.assign(game_id=rows["game_id"].map(merged.ids))


def merge_undecided(old: pd.DataFrame, batch: Batch, games: pd.DataFrame) -> pd.DataFrame:
    """A listing stays until its game has both teams, or its team has another game on that day or a later result."""
    offered = batch.tables.get(UNDECIDED, old)
    if offered.empty and old.empty:
        return old
    rows = pd.concat([offered, old]).drop_duplicates("game_id")
    sides = games[games["status"].ne("off")].melt(["date", "played"], ["home_id", "away_id"], value_name="team_id")
    taken = sides.merge(rows, on="team_id", suffixes=("", "_listed"))
    taken = taken[taken["date"].eq(taken["date_listed"]) | (taken["played"] & taken["date"].gt(taken["date_listed"]))]
    known = pd.concat([games["game_id"], games["releases_id"], games["espn_id"], taken["game_id"]])
    return rows[~rows["game_id"].isin(known.dropna())]


def merge_teams(store: Store, old: pd.DataFrame, batch: Batch, games: pd.DataFrame) -> pd.DataFrame:
    """The release schedule has the last word on a team. A season that has barely begun keeps the last one's members."""
    released = bool(games["releases_id"].notna().any())
    ranked = [old, batch.tables[TEAMS]] if released and batch.source != RELEASES else [batch.tables[TEAMS], old]
    teams = pd.concat(ranked).drop_duplicates("team_id")
    last = store.read(TEAMS, [batch.season - 1]).loc[lambda teams: teams["member"]].assign(season=batch.season)
    if has_settled(games, teams, last, released):
        return teams[teams["team_id"].isin(pd.concat([games["home_id"], games["away_id"]]))]
    return pd.concat([teams[teams["member"]], last, teams]).drop_duplicates("team_id")


def choose_boxes(
    old: pd.DataFrame, offered: pd.DataFrame, games: pd.DataFrame, source: str
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The stored rows to keep, and the offered ones to take. Rows that add up to the score beat others."""
    if offered.empty or (old.empty and source == RELEASES):
        return (with_scores(old, games)[old.columns] if len(old) else old), offered
    stored_right, offered_right = adds_up(old, games), adds_up(offered, games)
    already_right = stored_right.reindex(offered_right.index, fill_value=False)
    better = offered_right | ~already_right if source == RELEASES else offered_right & ~already_right
    taken = better.index[better]
    kept = stored_right.index.difference(taken)
    return old[old.set_index(SIDE).index.isin(kept)], offered[offered.set_index(SIDE).index.isin(taken)]


def merge_players(
    store: Store, old: pd.DataFrame, offered: pd.DataFrame, games: pd.DataFrame, batch: Batch
) -> pd.DataFrame:
    kept, taken = choose_boxes(old, offered, games, batch.source)
    if batch.source == RELEASES:
        if kept.empty:
            return taken
        kept = link_players(kept, offered)
    elif len(taken):
        taken = link_players(taken, old, store.read(PLAYER_BOXES, [batch.season - 1]))
    return pd.concat([taken, kept]).drop_duplicates(PLAYER_BOXES.key)


def swap_sides(rows: pd.DataFrame, game_ids: pd.Index, signed: str, pair: list[str]) -> pd.DataFrame:
    if game_ids.empty:
        return rows
    turned, (home, away) = rows["game_id"].isin(game_ids), pair
    opposites = {signed: 0 - rows[signed], home: rows[away], away: rows[home]}
    return rows.assign(**{column: rows[column].mask(turned, opposite) for column, opposite in opposites.items()})


def turn_lines(lines: pd.DataFrame, game_ids: pd.Index) -> pd.DataFrame:
    return swap_sides(lines, game_ids, "home_spread", ["home_moneyline", "away_moneyline"])


def merge_plays(old: pd.DataFrame, offered: pd.DataFrame, merged: MergedGames, source: str) -> pd.DataFrame:
    old = swap_sides(old, merged.turned_stored, "side", ["home_score", "away_score"])
    offered = swap_sides(offered, merged.turned_offered, "side", ["home_score", "away_score"])
    first, second = (offered, old) if source == RELEASES else (old, offered)
    plays = pd.concat([first, second[~second["game_id"].isin(first["game_id"])]])
    return plays[plays["game_id"].isin(merged.games.index[merged.games["played"]])]


def overlay(*layers: pd.DataFrame) -> pd.DataFrame:
    """For each game, each column's first known value."""
    return pd.concat(layers).groupby("game_id", as_index=False).first()


def merge_espn_lines(old: pd.DataFrame, offered: pd.DataFrame, merged: MergedGames, batch: Batch) -> pd.DataFrame:
    """ESPN's line moves until the game is over, and only fills the gaps in a line that the user imported."""
    if offered.empty:
        return old
    games, listed = merged.games, batch.tables[GAMES]
    offered = turn_lines(offered, merged.turned_offered)
    games.loc[offered.loc[~offered["game_id"].isin(old["game_id"]), "game_id"], "espn_line"] = True
    closing = games.index.isin(merged.ids[listed.loc[listed["played"], "game_id"]])
    moving = games.index[games["espn_line"] & (closing | ~games["played"])]
    return overlay(offered[offered["game_id"].isin(moving)], old, offered)


def add_lines(store: Store, lines: pd.DataFrame) -> int:
    """Store a user's lines, which carry stored ids, over any others. Returns how many games had none."""
    added = 0
    with store.transaction():
        for season in lines["season"].unique().tolist():
            old = {table: store.read(table, [season]) for table in (LINES, ORIGINS)}
            merged = overlay(LINES.typed(lines[lines["season"].eq(season)]), old[LINES])
            still_espn = old[ORIGINS]["espn_line"] & ~old[ORIGINS]["game_id"].isin(lines["game_id"])
            write_changes(store, season, old, {LINES: merged, ORIGINS: old[ORIGINS].assign(espn_line=still_espn)})
            added += len(merged) - len(old[LINES])
    return added
