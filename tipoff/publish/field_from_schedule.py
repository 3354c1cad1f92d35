"""As much of the real bracket as the schedule's tournament games settle. Whatever is guessed is marked so."""

import re
from collections import Counter
from dataclasses import dataclass, field

import pandas as pd

from tipoff.bracket.projection import semifinal_order
from tipoff.forecast.field import REGIONS, SEEDS, Entrant, Field, seed_order

REGIONAL_ROUNDS = 4
FEWEST_TEAMS = 48  # with less of the bracket than this, a projection is the more honest picture
UNNAMED = [f"Region {letter}" for letter in "ABCD"]
# "... - Regional 2 in Albany - 1st Round", "... - East Region - Sweet 16", "SPOKANE REGIONAL - ELITE 8"
NUMBERED_REGION = re.compile(r"regional (\d) in (.+)", re.IGNORECASE)
NAMED_REGION = re.compile(r"(.+?) region(?:al)?( \d)?|(east|west|south|midwest)", re.IGNORECASE)


@dataclass(eq=False)
class Cluster:
    """Teams that the games so far tie to one region."""

    seeds: dict[int, int] = field(default_factory=dict)  # by team id
    name: str | None = None

    def clashes(self, other: "Cluster") -> bool:
        return not set(self.seeds.values()).isdisjoint(other.seeds.values())


def field_from_schedule(games: pd.DataFrame, ranked: list[int]) -> Field | None:
    """`games` are the tournament's known games, and `ranked` all teams' ids, best first, to fill unsettled slots."""
    games = games[games["home_id"].isin(ranked) & games["away_id"].isin(ranked)]
    clusters, semifinals = _clusters(games.sort_values(["date", "game_id"]))
    if sum(len(cluster.seeds) for cluster in clusters) < FEWEST_TEAMS:
        return None
    rank = {team: place for place, team in enumerate(ranked)}
    regions = _regions(clusters, rank)
    if regions is None:
        return None
    names = [region.name or name for region, name in zip(regions, UNNAMED, strict=True)]
    region_of = {team: name for name, region in zip(names, regions, strict=True) for team in region.seeds}
    entrants = [Entrant(region_of[team], seed, team) for region in regions for team, seed in region.seeds.items()]
    taken = Counter((entrant.region, entrant.seed) for entrant in entrants)
    empty = [(name, seed) for seed in range(1, SEEDS + 1) for name in names if not taken[name, seed]]
    stand_ins = [team for team in ranked if team not in region_of]
    if max(taken.values()) > 2 or len(stand_ins) < len(empty):
        return None
    entrants += [Entrant(name, seed, team, guessed=True) for (name, seed), team in zip(empty, stand_ins, strict=False)]

    # The women's regionals are numbered in the order of their top seeds.
    top_seeds = {entrant.region: rank[entrant.team_id] for entrant in entrants if entrant.seed == 1}
    order = semifinal_order(sorted(names, key=lambda name: (re.findall(r"\d$", name), top_seeds[name])))
    met = {region_of.get(team) for team in semifinals[0]} & set(names) if semifinals else set()
    if len(met) == 2:
        order = sorted(order, key=lambda name: (name in met) != (order[0] in met))
    return Field(
        regions=order,
        entrants=sorted(entrants, key=lambda entrant: (order.index(entrant.region), entrant.seed, entrant.team_id)),
        source="schedule",
        regions_guessed=len(clusters) > REGIONS,
        semifinals_guessed=len(met) != 2,
    )


def region_name(headline: str) -> str | None:
    for part in re.split(r"\s+[-–]\s+", headline.strip()):
        if found := NUMBERED_REGION.fullmatch(part):
            return f"{found[2].title()} {found[1]}"
        if found := NAMED_REGION.fullmatch(part):
            return "".join(filter(None, found.groups())).title()
    return None


def _clusters(games: pd.DataFrame) -> tuple[list[Cluster], list[tuple[int, int]]]:
    """Join the teams that have met within a region or share a region's name, and list the games between regions."""
    clusters: list[Cluster] = []
    semifinals = []
    rounds_played: Counter[int] = Counter()
    seeded = games[games["home_seed"].between(1, SEEDS) & games["away_seed"].between(1, SEEDS)]
    seeded = seeded.drop_duplicates(["home_id", "away_id"])  # a postponed game is listed twice
    columns = ["home_id", "away_id", "home_seed", "away_seed", "headline"]
    for home, away, home_seed, away_seed, headline in zip(*(seeded[name].tolist() for name in columns), strict=True):
        round_ = max(rounds_played[home], rounds_played[away])
        if round_ >= REGIONAL_ROUNDS:
            semifinals.append((home, away))
            continue
        opening = home_seed == away_seed
        if opening and round_:
            continue  # equal seeds from different regions, in a schedule that lacks their earlier games
        rounds_played[home] = rounds_played[away] = round_ + (not opening)
        joined = Cluster({home: home_seed, away: away_seed}, region_name(headline))
        for cluster in list(clusters):
            if home in cluster.seeds or away in cluster.seeds or (joined.name and cluster.name == joined.name):
                joined = Cluster(joined.seeds | cluster.seeds, joined.name or cluster.name)
                clusters.remove(cluster)
        clusters.append(joined)
    return clusters, semifinals


def _regions(clusters: list[Cluster], rank: dict[int, int]) -> list[Cluster] | None:
    """The clusters packed into four regions, or None when their seeds fit no bracket."""
    place = {seed: position for position, seed in enumerate(seed_order())}

    def turn(cluster: Cluster) -> tuple[bool, int, int]:
        positions = [place[seed] for seed in cluster.seeds.values()]
        # Widest first: a narrower branch of the tree then always finds room.
        width = (min(positions) ^ max(positions)).bit_length()
        return cluster.name is None, -width, min(map(rank.__getitem__, cluster.seeds))

    regions = [Cluster() for _ in range(REGIONS)]
    for cluster in sorted(clusters, key=turn):
        free = [region for region in regions if not (region.clashes(cluster) or (region.name and cluster.name))]
        if not free:
            return None
        region = min(free, key=lambda region: len(region.seeds))
        region.seeds |= cluster.seeds
        region.name = region.name or cluster.name
    return regions
