"""Rebuild the season outlook's data from a scraped home: `python -m benchmarks.season_fit HOME`.

It writes the conference tournaments' formats, read from their games, and the committee's weights for each season.
"""

import csv
import json
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit

from benchmarks.season_replays import OUT, games_of, real_seeds, replayed
from tipoff.data.store import Store
from tipoff.forecast.forecast import Forecast
from tipoff.leagues import COLLEGE_LEAGUES, selection_sunday
from tipoff.publish.season.committee import WEIGHTS
from tipoff.publish.season.resume import resumes_so_far
from tipoff.publish.season.rules import FORMATS, Format, conference_members, eligible
from tipoff.publish.season.schedule import Games
from tipoff.publish.season.strength import todays_strength

SEASONS = [season for season in range(2012, 2027) if season != 2020]  # 2020 had no tournament
FIRST_FITTED = 2015
FIRST_FORMAT = 2022
# The committees sorted teams by the RPI until these seasons, so earlier fields get their own weights on these measures.
FIRST_NET_SEASON = {"mbb": 2019, "wbb": 2021}
CHANGED_WITH_NET = {
    "selection": ["rpi", "rating", "wins_above_bubble", "results_rating", "top_50_wins", "plain_quadrant_1_wins"],
    "seeding": ["rpi_rank", "plain_rating_rank", "wins_above_bubble_rank", "results_rating_rank"],
}
UNCHANGED = {
    "selection": [
        "tournament_wins", "away_wins", "record", "schedule", "quality_wins", "quadrant_1_wins", "quadrant_2_wins",
        "bad_losses", "conference_share", "rating_rank", "plain_rating", "conference",
    ],
    "seeding": [
        "tournament_wins", "record_rank", "quality_wins", "plain_quadrant_1_wins", "plain_upper_wins", "rating_rank",
    ],
}  # fmt: skip
SEASON_DECAY, OTHER_LEAGUE, COVID_SEASON, RIDGE = 0.8, 0.4, 0.3, 4.0
NEAR_SEEDS = 4  # pairs further apart than this teach nothing
BUBBLE_SEED, LEFT_OUT = 6, 25  # at-large teams from this seed down are compared with this many that missed


@dataclass
class Preferences:
    """One field's pairs: the measures of the team that the committee preferred, less the other's."""

    league: str
    season: int
    gaps: dict[str, np.ndarray]


def preferences(forecast: Forecast, games: Games) -> Preferences:
    league, seeds = forecast.league.code, real_seeds(forecast)
    measures = resumes_so_far(games, todays_strength(forecast)).measures()
    early = forecast.season < FIRST_NET_SEASON[league]
    selection, seeding = (
        np.column_stack(
            [measures[name] for name in UNCHANGED[kind] + changed] + [measures[name] * early for name in changed]
        )
        for kind, changed in CHANGED_WITH_NET.items()
    )
    knockout = games[games.knockout & games.played]
    at_large = seeds < OUT
    for members in conference_members(forecast).values():
        winners = np.where(knockout.margin > 0, knockout.home, knockout.away)[np.isin(knockout.home, members)]
        if invited := [
            team for team in (*members[np.argsort(measures["rating"][members])], *winners[-1:]) if at_large[team]
        ]:
            at_large[invited[-1]] = False
    out = np.flatnonzero((seeds == OUT) & eligible(forecast))
    out = out[np.argsort(-(measures["wins_above_bubble"] + measures["rating"] / 3)[out])[:LEFT_OUT]]
    chosen = selection[at_large & (seeds >= BUBBLE_SEED)][:, None] - selection[out]
    better, worse = np.nonzero((seeds[:, None] < seeds) & (seeds <= seeds[:, None] + NEAR_SEEDS) & (seeds < OUT))
    gaps = {"selection": chosen.reshape(-1, selection.shape[1]), "seeding": seeding[better] - seeding[worse]}
    return Preferences(league, forecast.season, gaps)


def fit(fields: list[Preferences], league: str, season: int, kind: str) -> dict[str, float]:
    """Ridge logistic regression by Newton's method, on the fields before `season`."""
    fields = [field for field in fields if field.season < season]
    says = [
        SEASON_DECAY ** (season - 1 - field.season)
        * (1 if field.league == league else OTHER_LEAGUE)
        * (COVID_SEASON if field.season == 2021 else 1)
        for field in fields
    ]
    gaps, say = (
        np.vstack([field.gaps[kind] for field in fields]),
        np.repeat(says, [len(field.gaps[kind]) for field in fields]),
    )
    ridge = RIDGE * np.diag(gaps.var(axis=0))
    weights = np.zeros(gaps.shape[1])
    for _ in range(12):
        right = expit(gaps @ weights)
        curvature = (gaps.T * (say * right * (1 - right))) @ gaps + ridge
        weights += np.linalg.solve(curvature, gaps.T @ (say * (1 - right)) - ridge @ weights)
    named = dict(zip(UNCHANGED[kind] + CHANGED_WITH_NET[kind], weights, strict=False))
    for name, weight in zip(CHANGED_WITH_NET[kind], weights[len(named) :], strict=True):
        named[name] += weight * (season < FIRST_NET_SEASON[league])
    return {name: round(float(weight), 3) for name, weight in named.items()}


def played_format(games: Games, wins: np.ndarray) -> Format | None:
    """Read backward from the final: how many wins each entrant needed. None unless the games make one whole bracket."""
    needed: dict[int, int] = {}
    hosted: dict[int, list[bool]] = {}
    for home, away, at_home in list(zip(games.home, games.away, games.at_home, strict=True))[::-1]:
        if needed and (home in needed) == (away in needed):
            return None
        needed[home] = needed[away] = needed.get(home, needed.get(away, 0)) + 1
        hosted.setdefault(needed[home], []).append(at_home and wins[home] >= wins[away])
    rounds = sorted(hosted, reverse=True)
    entering = [Counter(needed.values())[round_] for round_ in rounds]
    at_home = [np.mean(hosted[round_]) > 0.5 for round_ in rounds]
    return Format(tuple(np.trim_zeros(entering)), [*at_home, False].index(False)) if needed else None


def main(home: Path) -> None:
    fields, formats = [], {}
    for league in COLLEGE_LEAGUES:
        store = Store(home, league)
        for season in SEASONS:
            forecast = replayed(store, selection_sunday(season))
            games = games_of(store, forecast)
            if (league, season) == ("wbb", 2025):  # the source lacks its last week
                continue
            fields.append(preferences(forecast, games))
            wins = games[games.in_conference].wins(len(forecast.teams))
            for members in conference_members(forecast).values() if season >= FIRST_FORMAT else ():
                changes = formats.setdefault((league, forecast.teams[members[0]].conference), [])
                found = played_format(games[games.knockout & np.isin(games.home, members)], wins)
                if found and 2 * sum(found.entering) >= len(members) and (not changes or changes[-1][1] != found):
                    changes.append((season, found))
    with FORMATS.open("w", newline="") as file:
        rows = [
            [*key, season, " ".join(map(str, found.entering)), found.hosted]
            for key, changes in sorted(formats.items())
            for season, found in changes
        ]
        csv.writer(file, lineterminator="\n").writerows(
            [["league", "conference", "since", "entering", "hosted"], *rows]
        )
    committees = {
        league: {
            season: {kind: fit(fields, league, season, kind) for kind in ("selection", "seeding")}
            for season in range(FIRST_FITTED, SEASONS[-1] + 2)
        }
        for league in COLLEGE_LEAGUES
    }
    WEIGHTS.write_text(json.dumps(committees).replace("}}, ", "}},\n") + "\n")  # a line a season


if __name__ == "__main__":
    main(Path(sys.argv[1]))
