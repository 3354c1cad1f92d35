"""One identity for each player, whichever ids the sources use."""

from collections import defaultdict
from itertools import combinations

import pandas as pd
from rapidfuzz.distance import OSA

from tipoff.names.players import name_of

Name = tuple[str, ...]
Roster = dict[int, Name]
IDENTITY = ["team_id", "player_id", "name"]
MOST_SLIPS, SHORTEST_RESPELLED = 2, 9  # letters
REGULAR_MINUTES = 8  # a game


def spelled_alike(one: Name, other: Name) -> bool:
    return bool(one) and "".join(one) == "".join(other)


def called_alike(one: Name, other: Name) -> bool:
    """Chris for Christopher, TJ for Tavaj, or a middle name for a first one."""
    if min(len(one), len(other)) < 2 or one[-1] != other[-1]:
        return False
    return one[0][0] == other[0][0] or one[0] in other or other[0] in one


def respelled(one: Name, other: Name) -> bool:
    """Grünloh for Gruenloh, a slip of the keys, or a name more or less."""
    letters = "".join(one), "".join(other)
    if min(len(one), len(other)) < 2 or min(map(len, letters)) < SHORTEST_RESPELLED:
        return False
    return set(one) <= set(other) or set(other) <= set(one) or OSA.distance(*letters) <= MOST_SLIPS


def one_id_each(boxes: pd.DataFrame, game_order: pd.Series) -> pd.DataFrame:
    """A season's boxes, with the id first seen for each player whom the source has given a second.

    Teammates of one name are one player, unless a game shows them doing different things.
    """
    by_initial = defaultdict(list)
    for team, player, written in boxes.drop_duplicates(["team_id", "player_id"])[IDENTITY].to_numpy().tolist():
        if name := name_of(written):
            by_initial[team, name[0][0]].append((player, name))
    suspects = [
        (team, [one, other], spelled_alike(name, other_name) or name[0] == other_name[0])
        for (team, _), teammates in by_initial.items()
        for (one, name), (other, other_name) in combinations(teammates, 2)
        if spelled_alike(name, other_name) or respelled(name, other_name)
    ]
    if not suspects:
        return boxes
    suspected = boxes["player_id"].isin([player for _, pair, _ in suspects for player in pair])
    lines, order = boxes[suspected].copy(), pd.Index(game_order)
    lines = lines.iloc[order.get_indexer(pd.Index(lines["game_id"])).argsort(kind="stable")]
    for team, pair, same_first_name in suspects:
        rows = lines[(lines["team_id"] == team) & lines["player_id"].isin(pair)]
        distinct = rows.drop_duplicates(["game_id", "minutes", "points", "field_goals_attempted"])
        # Jalen and Jaden may be twins, who from the end of the bench need never have played together.
        would_have_met = rows.groupby("player_id")["minutes"].mean().min() >= REGULAR_MINUTES
        if len(rows) and distinct["game_id"].is_unique and (same_first_name or would_have_met):
            lines = lines.drop(rows.index.difference(distinct.index))
            lines.loc[distinct.index, ["player_id", "name"]] = rows["player_id"].iloc[0], rows["name"].mode().iloc[0]
    return pd.concat([boxes[~suspected], lines]).sort_index()


def link_players(boxes: pd.DataFrame, known: pd.DataFrame, last_season: pd.DataFrame | None = None) -> pd.DataFrame:
    """`boxes`, with the id and name that `known` has for the same player of the same team.

    A nickname links only within a season: a namesake who comes a year later is more likely a younger sibling.
    """
    current = set(known["player_id"].unique())
    if last_season is not None:
        known = pd.concat([last_season, known])
    strangers = ~boxes["player_id"].isin(known["player_id"])
    if known.empty or not strangers.any():
        return boxes
    known = known[known["team_id"].isin(boxes.loc[strangers, "team_id"])]
    known = known.drop_duplicates(["team_id", "player_id"], keep="last")
    names = dict(zip(known["player_id"], known["name"], strict=True))
    rosters: dict[int, Roster] = defaultdict(dict)
    for team, player in known[["team_id", "player_id"]].itertuples(index=False):
        rosters[team][player] = name_of(names[player])
    sides: dict[tuple[int, int], Roster] = defaultdict(dict)
    for row, game, team, name in boxes.loc[strangers, ["game_id", "team_id", "name"]].itertuples():
        sides[game, team][row] = name_of(name)
    present = set(zip(boxes["game_id"], boxes["player_id"], strict=True))
    links: dict[int, int] = {}
    for (game, team), side in sides.items():
        free = {player: name for player, name in rosters[team].items() if (game, player) not in present}
        links |= pair_up(side, free, current)
    boxes = boxes.copy()
    boxes.loc[list(links), "player_id"] = list(links.values())
    boxes.loc[list(links), "name"] = [names[player] for player in links.values()]
    return boxes


def pair_up(strangers: Roster, free: Roster, current: set[int]) -> dict[int, int]:
    """Each stranger's player, where they fit each other and no one else."""
    pairs: dict[int, int] = {}
    for alike, candidates in [(spelled_alike, current), (spelled_alike, set(free)), (called_alike, current)]:
        open_players = (candidates & set(free)) - set(pairs.values())
        fits = [
            (row, player)
            for row, name in strangers.items()
            for player in open_players
            if row not in pairs and alike(name, free[player])
        ]
        rows, players = [row for row, _ in fits], [player for _, player in fits]
        pairs |= {row: player for row, player in fits if rows.count(row) == players.count(player) == 1}
    return pairs
