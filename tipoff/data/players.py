"""One identity for each player, whichever ids the sources use."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from operator import attrgetter
from statistics import fmean, mode
from typing import Any
from unicodedata import normalize

import pandas as pd
from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from tipoff.names.players import name_of

Name = tuple[str, ...]
Roster = dict[int, Name]
WORTH_A_LOOK = 60  # likeness of two names as written, out of 100; a quick test before the real one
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


def namesakes(boxes: pd.DataFrame) -> Iterator[tuple[int, int, int, bool]]:
    """A team, two of its players' ids that may be one player's, and whether their first names are the same."""
    by_initial, players = defaultdict(list), boxes.drop_duplicates(["team_id", "player_id"])
    for team, player, name in zip(*(players[key].tolist() for key in ("team_id", "player_id", "name")), strict=True):
        by_initial[team, normalize("NFKD", name[:1])[:1].casefold()].append((player, name.casefold()))
    for (team, _), teammates in by_initial.items():
        for (one, written), (other, other_written) in combinations(teammates, 2):
            if fuzz.ratio(written, other_written) >= WORTH_A_LOOK:
                name, other_name = name_of(written), name_of(other_written)
                if (same := spelled_alike(name, other_name)) or respelled(name, other_name):
                    yield team, one, other, same or name[0] == other_name[0]


def one_id_each(boxes: pd.DataFrame, game_order: pd.Series) -> pd.DataFrame:
    """A season's boxes, with the id first seen for each player whom the source has given a second.

    Teammates of one name are one player, unless a game shows them doing different things.
    """
    suspects = list(namesakes(boxes))
    suspected = boxes[boxes["player_id"].isin([player for _, *pair, _ in suspects for player in pair])]
    lines: dict[tuple[int, int], list[Any]] = defaultdict(list)
    for line in suspected.assign(order=pd.Index(game_order).get_indexer(pd.Index(suspected["game_id"]))).itertuples():
        lines[line.team_id, line.player_id].append(line)  # type: ignore[index]
    merged: dict[int, tuple[int, str] | None] = {}  # by row: its id and name, or None for a line listed twice
    for team, one, other, same_first_name in suspects:
        if not (lines[team, one] and lines[team, other]):  # one of three ids, which another pair has taken in
            continue
        both = sorted(lines[team, one] + lines[team, other], key=attrgetter("order", "Index"))
        distinct = {(line.game_id, line.minutes, line.points, line.field_goals_attempted): line for line in both[::-1]}
        # Jalen and Jaden may be twins, who from the end of the bench need never have played together.
        would_have_met = all(
            fmean(line.minutes for line in lines[team, id_]) >= REGULAR_MINUTES for id_ in (one, other)
        )
        if len(distinct) == len({line.game_id for line in both}) and (same_first_name or would_have_met):
            lines[team, one] = lines[team, other] = []
            lines[team, both[0].player_id] = kept = list(distinct.values())
            merged |= dict.fromkeys(line.Index for line in both)
            merged |= dict.fromkeys(
                (line.Index for line in kept), (both[0].player_id, mode(line.name for line in both))
            )
    if not merged:
        return boxes
    identities = {row: identity for row, identity in merged.items() if identity}
    boxes = boxes.drop(list(merged.keys() - identities))
    for column, values in zip(("player_id", "name"), zip(*identities.values(), strict=True), strict=True):
        boxes.loc[list(identities), column] = list(values)
    return boxes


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
