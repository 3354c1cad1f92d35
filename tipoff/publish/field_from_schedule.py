"""As much of the real bracket as the schedule's tournament games settle. Whatever is guessed is marked so."""

import re
from collections import Counter
from dataclasses import dataclass, field

import pandas as pd

from tipoff.bracket.projection import semifinal_order
from tipoff.forecast.field import REGIONS, SEEDS, Entrant, Field, regions_meeting, seed_order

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


@dataclass(frozen=True)
class ScheduledField:
    """What the tournament's games say of its field."""

    clusters: list[Cluster]
    semifinals: list[tuple[int, int]]
    ranked: list[int]  # all teams' ids, best first, to fill unsettled slots

    def misplaced(self, other: Field) -> int | None:
        """A team that another account of the field lacks, or has at the wrong seed or in the wrong region."""
        entrants = {entrant.team_id: entrant for entrant in other.entrants}
        for cluster in self.clusters:
            region = Counter(entrants[team].region for team in cluster.seeds if team in entrants).most_common(1)
            for team, seed in cluster.seeds.items():
                if team not in entrants or (entrants[team].region, entrants[team].seed) != (region[0][0], seed):
                    return team
        return None

    def field(self) -> Field | None:
        """None when the games show too little of a bracket, or fit none."""
        regions = _regions(self.clusters)
        if regions is None or sum(len(region.seeds) for region in regions) < FEWEST_TEAMS:
            return None
        names = [region.name or name for region, name in zip(regions, UNNAMED, strict=True)]
        region_of = {team: name for name, region in zip(names, regions, strict=True) for team in region.seeds}
        entrants = [Entrant(region_of[team], seed, team) for region in regions for team, seed in region.seeds.items()]
        taken = Counter((entrant.region, entrant.seed) for entrant in entrants)
        empty = [(name, seed) for seed in range(1, SEEDS + 1) for name in names if not taken[name, seed]]
        stand_ins = [team for team in self.ranked if team not in region_of]
        if max(taken.values()) > 2 or len(stand_ins) < len(empty):
            return None
        entrants += [Entrant(*slot, team, guessed=True) for slot, team in zip(empty, stand_ins, strict=False)]

        # The best top seed's region meets the worst's, and the women's regionals are numbered in that order.
        top_seeds = {entrant.region: self.ranked.index(entrant.team_id) for entrant in entrants if entrant.seed == 1}
        order = semifinal_order(sorted(names, key=lambda name: (re.findall(r"\d$", name), top_seeds[name])))
        met = {region_of.get(team) for team in self.semifinals[0]} & set(names) if self.semifinals else set()
        if len(met) == 2:
            order = regions_meeting(order, met)
        return Field(
            regions=order,
            entrants=sorted(entrants, key=lambda entrant: (order.index(entrant.region), entrant.seed, entrant.team_id)),
            source="schedule",
            regions_guessed=len(self.clusters) > REGIONS,
            semifinals_guessed=len(met) != 2,
        )


def read_schedule(
    known: pd.DataFrame, stored: pd.DataFrame, undecided: pd.DataFrame, ranked: list[int]
) -> ScheduledField:
    """`known` are the tournament games whose teams were known on the day, and `stored` all of them.

    A team that waits for an opening-round winner is in no known game. On the day, its row is among the `undecided`;
    afterward it is a stored game. Only its own seed and region are taken from either, and those were announced.
    """
    known = known[known["home_id"].isin(ranked) & known["away_id"].isin(ranked)]
    clusters, semifinals = _clusters(known.sort_values(["date", "game_id"]))
    sides = [stored.assign(team_id=stored[f"{side}_id"], seed=stored[f"{side}_seed"]) for side in ("home", "away")]
    columns = ["team_id", "seed", "headline"]
    listed = pd.concat([rows[["date", *columns]] for rows in (*sides, undecided)]).sort_values(["date", "team_id"])
    placed = [team for cluster in clusters for team in cluster.seeds]
    waiting = listed[listed["seed"].between(1, SEEDS) & listed["team_id"].isin(set(ranked) - set(placed))]
    waiting = waiting.drop_duplicates("team_id")
    for team, seed, headline in zip(*(waiting[name].tolist() for name in columns), strict=True):
        _join(clusters, Cluster({team: seed}, region_name(headline)))
    return ScheduledField(clusters, semifinals, ranked)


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
        _join(clusters, Cluster({home: home_seed, away: away_seed}, region_name(headline)))
    return clusters, semifinals


def _join(clusters: list[Cluster], joined: Cluster) -> None:
    """Add a cluster, merged with those that share a team or a name with it."""
    for cluster in list(clusters):
        if cluster.seeds.keys() & joined.seeds.keys() or (joined.name and cluster.name == joined.name):
            joined = Cluster(joined.seeds | cluster.seeds, joined.name or cluster.name)
            clusters.remove(cluster)
    clusters.append(joined)


def _regions(clusters: list[Cluster]) -> list[Cluster] | None:
    """The clusters packed into four regions, or None when their seeds fit no bracket."""
    place = {seed: position for position, seed in enumerate(seed_order())}

    def turn(cluster: Cluster) -> tuple[bool, int, int]:
        positions = [place[seed] for seed in cluster.seeds.values()]
        # Widest first: a narrower branch of the tree then always finds room. Ties go by id and not by rating, so
        # that the guess changes only when the schedule does.
        width = (min(positions) ^ max(positions)).bit_length()
        return cluster.name is None, -width, min(cluster.seeds)

    regions = [Cluster() for _ in range(REGIONS)]
    for cluster in sorted(clusters, key=turn):
        free = [region for region in regions if not (region.clashes(cluster) or (region.name and cluster.name))]
        if not free:
            return None
        region = min(free, key=lambda region: len(region.seeds))
        region.seeds |= cluster.seeds
        region.name = region.name or cluster.name
    return regions
