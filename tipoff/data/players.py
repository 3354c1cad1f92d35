"""One identity for each player, whichever ids the sources use."""

from collections import defaultdict

import pandas as pd

from tipoff.names.spelling import words_of

SUFFIXES = frozenset(["jr", "sr", "ii", "iii", "iv", "v"])
Name = tuple[str, ...]
Roster = dict[int, Name]


def name_of(text: str) -> Name:
    return tuple(word for word in words_of(text) if word not in SUFFIXES)


def spelled_alike(one: Name, other: Name) -> bool:
    return bool(one) and "".join(one) == "".join(other)


def called_alike(one: Name, other: Name) -> bool:
    """Chris for Christopher, TJ for Tavaj, or a middle name for a first one."""
    if min(len(one), len(other)) < 2 or one[-1] != other[-1]:
        return False
    return one[0][0] == other[0][0] or one[0] in other or other[0] in one


def link_players(lines: pd.DataFrame, known: pd.DataFrame, last_season: pd.DataFrame | None = None) -> pd.DataFrame:
    """`lines`, with the id and name that `known` has for the same player of the same team.

    A nickname links only within a season: a namesake who comes a year later is more likely a younger sibling.
    """
    current = set(known["player_id"].unique())
    if last_season is not None:
        known = pd.concat([last_season, known])
    strangers = ~lines["player_id"].isin(known["player_id"])
    if known.empty or not strangers.any():
        return lines
    known = known[known["team_id"].isin(lines.loc[strangers, "team_id"])]
    known = known.drop_duplicates(["team_id", "player_id"], keep="last")
    names = dict(zip(known["player_id"], known["name"], strict=True))
    rosters: dict[int, Roster] = defaultdict(dict)
    for team, player in zip(known["team_id"], known["player_id"], strict=True):
        rosters[team][player] = name_of(names[player])
    sides: dict[tuple[int, int], Roster] = defaultdict(dict)
    for row, game, team, name in lines.loc[strangers, ["game_id", "team_id", "name"]].itertuples():
        sides[game, team][row] = name_of(name)
    present = set(zip(lines["game_id"], lines["player_id"], strict=True))
    links: dict[int, int] = {}
    for (game, team), side in sides.items():
        free = {player: name for player, name in rosters[team].items() if (game, player) not in present}
        links |= pair_up(side, free, current)
    lines = lines.copy()
    lines.loc[list(links), "player_id"] = list(links.values())
    lines.loc[list(links), "name"] = [names[player] for player in links.values()]
    return lines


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
