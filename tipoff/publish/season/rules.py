"""Who plays for what: the conferences, their tournaments' formats, and the teams barred from the postseason."""

import csv
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from tipoff.data.store import Store
from tipoff.data.tables import TEAMS
from tipoff.forecast.forecast import Forecast

FORMATS = Path(__file__).with_name("conference_formats.csv")
INELIGIBLE = Path(__file__).with_name("ineligible_teams.csv")
LISTED_THROUGH = 2026  # the last season whose new members that table has
SEASONS_MOVING_UP = 3  # from Division II, in which a school is barred
SMALLEST_CONFERENCE = 5
NOT_CONFERENCES = ("Independent", "Great West")  # groups of teams with no automatic bid
SKIP_THE_RUNNER_UP = ("ASUN",)  # an ineligible champion's bid goes to the regular season's best


@dataclass(frozen=True)
class Format:
    """A seeded bracket in which the best seed left meets the worst."""

    entering: tuple[int, ...]  # how many teams enter in each round, the worst seeds first
    hosted: int = 0  # rounds, from the first, that the better seed plays at home

    def games(self) -> list[tuple[int, int, bool]]:
        """In order: the better seed, the worse (both from 0) and whether it is hosted. A winner takes the better."""
        games: list[tuple[int, int, int]] = []
        best = worst = sum(self.entering)
        while worst > 1:
            round_ = games[-1][0] + 1 if games else 0
            best -= sum(self.entering[round_ : round_ + 1])
            half = (worst - best) // 2
            games += [(round_, best + step, worst - 1 - step) for step in range(half)]
            worst -= half
        return [(better, worse, round_ < self.hosted) for round_, better, worse in games]


@cache
def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def tournament_format(forecast: Forecast, members: np.ndarray) -> Format:
    """The latest format on record by this season. Without one, everyone plays and the best seeds get the byes."""
    key = (forecast.league.code, forecast.teams[members[0]].conference)
    rows = [row for row in _rows(FORMATS) if (row["league"], row["conference"]) == key]
    if not rows:
        whole_rounds = 1 << (len(members) - 1).bit_length() - 1
        extra = len(members) - whole_rounds
        return Format((2 * extra, whole_rounds - extra))
    row = [rows[0], *(row for row in rows if int(row["since"]) <= forecast.season)][-1]
    return Format(tuple(map(int, row["entering"].split())), int(row["hosted"]))


def newcomers(store: Store, season: int) -> set[int]:
    """The schools that have joined since the table was written, and are still moving up."""
    teams = store.read(TEAMS, [year for year in store.seasons(TEAMS) if year <= season]).query("member")
    joined = teams.groupby("team_id")["season"].min()
    recent = joined > max(LISTED_THROUGH, season - SEASONS_MOVING_UP)
    return set(joined.index[recent & (joined - 1).isin(teams["season"])].tolist())


def eligible(forecast: Forecast, new: Collection[int] = ()) -> np.ndarray:
    barred = {*new} | {
        int(row["team_id"])
        for row in _rows(INELIGIBLE)
        if forecast.league.code in row["leagues"].split() and int(row["first"]) <= forecast.season <= int(row["last"])
    }
    return np.array([team.id not in barred for team in forecast.teams])


def conference_members(forecast: Forecast) -> dict[int, np.ndarray]:
    """Conference id -> its teams' positions, for the conferences that crown a champion."""
    members = defaultdict(list)
    for position, team in enumerate(forecast.teams):
        if team.conference_id is not None and team.conference not in NOT_CONFERENCES:
            members[team.conference_id].append(position)
    return {key: np.array(teams) for key, teams in sorted(members.items()) if len(teams) >= SMALLEST_CONFERENCE}
