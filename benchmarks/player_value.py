"""How well last season's value predicts a transfer's new team: python -m benchmarks.player_value HOME

HOME holds both college leagues, scraped from the development data.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from tipoff.data.store import Store
from tipoff.leagues import COLLEGE_LEAGUES, LEAGUES
from tipoff.model.history import History
from tipoff.model.player_value import season_values


def rosters_in_hindsight(home: Path, league: str) -> Iterator[pd.DataFrame]:
    """For each season that follows one with player boxes: its stints beside the same players' season before."""
    history, seasons = History(Store(home, league)), {}
    for year in history.years:
        if len((closing := history.closing(year)).get("season_player_ids", ())):
            one = pd.DataFrame(season_values(closing, LEAGUES[league].minutes))
            one = one.assign(player=closing["season_player_ids"], team=closing["season_team_ids"], year=year)
            one["value"] = one["offense"] + one["defense"]
            one["share"] = 5 * one["minutes"] / one.groupby("team")["minutes"].transform("sum")
            one["rating"] = (one["share"] * one["value"]).groupby(one["team"]).transform("sum")
            one["scoring"] = one["points"] / one["games"]
            seasons[year] = one.sort_values("last_game")
        if year in seasons and year - 1 in seasons:
            before = seasons[year - 1]
            both = seasons[year].merge(
                before.drop_duplicates("player", keep="last"), "left", "player", suffixes=("", "_before")
            )
            yield both.assign(team_rating_before=both["team"].map(before.groupby("team")["rating"].first()))


def transfers(home: Path) -> None:
    """Teams' ratings regressed on last season's, on who stayed, and on what is known of the transfers."""
    frames = [one.assign(league=code) for code in COLLEGE_LEAGUES for one in rosters_in_hindsight(home, code)]
    stints = pd.concat(frames, ignore_index=True).dropna(subset="team_rating_before")
    moved, stayed = (
        stints["team_before"].notna() & (stints["team"] != stints["team_before"]),
        stints["team"] == stints["team_before"],
    )
    parts = {"stayed": stayed, "stayers_value": stayed * stints["value_before"], "moved": moved}
    parts |= {name: moved * stints[f"{name}_before"] for name in ("scoring", "rating", "value")}
    keys = [stints["league"], stints["year"], stints["team"]]
    teams = pd.DataFrame(parts).astype(float).fillna(0).mul(stints["share"], axis=0).groupby(keys).sum()
    teams[["before", "after"]] = stints.groupby(keys)[["team_rating_before", "rating"]].first()
    teams -= teams.groupby(["league", "year"]).transform("mean")
    known = ["before", "stayed", "stayers_value", "moved"]
    for league, years in {"mbb": [2026], "wbb": [2024, 2025, 2026]}.items():
        regular = stints[moved & (stints["league"] == league) & stints["year"].isin(years)]
        regular = regular.query("minutes >= 300 and minutes_before >= 300")
        likeness = regular["value"].corr(regular["value_before"])
        print(f"{league} {years}: {len(regular)} transfers, whose two seasons' values correlate {likeness:.2f}")
        baseline = None  # the squared errors when only the transfers' minutes are known
        for extra in ([], ["scoring"], ["rating"], ["scoring", "rating"], ["value"]):
            errors = []
            for year in years:
                earlier, judged = teams.query(f"year < {year}"), teams.query(f"league == '{league}' and year == {year}")
                weights = np.linalg.lstsq(earlier[known + extra], earlier["after"])[0]
                errors.append(judged["after"] - judged[known + extra] @ weights)
            squared = pd.concat(errors) ** 2
            baseline = baseline if extra else squared
            gain, error = (baseline - squared).mean(), 1.96 * (baseline - squared).sem()
            miss = squared.mean() ** 0.5
            print(f"  {len(squared)} teams, knowing {extra}: RMSE {miss:.2f}, squared {gain:.1f} ± {error:.1f} less")
        judged = teams.query(f"league == '{league}' and year in {years}")
        slopes = np.linalg.lstsq(judged[[*known, "value"]], judged["after"])[0]
        print(f"  a point of value brings {slopes[-1]:.2f} with a transfer, {slopes[2]:.2f} with a player who stays")


if __name__ == "__main__":
    transfers(Path(sys.argv[1]))
