"""Tipoff's own submission: a chance for each row of the entrant's sample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tipoff.bracket.field_file import check_shape
from tipoff.bracket.tree import Tree, build_tree, with_field
from tipoff.errors import TipoffError
from tipoff.forecast.field import Entrant, Field
from tipoff.forecast.forecast import Absences, Forecast
from tipoff.forecast.format import Team
from tipoff.forecast.matchup import Site
from tipoff.kaggle.folder import KaggleLeague
from tipoff.kaggle.rows import Pairs, Predictions, Sample
from tipoff.names import PlayerNames


@dataclass(frozen=True)
class Section:
    """One league's rows for one season, with the forecast that answers them."""

    forecast: Forecast
    files: KaggleLeague
    pairs: Pairs

    @cached_property
    def teams(self) -> dict[int, Team]:
        """By Kaggle's id."""
        matched = self.files.match({team for pair in self.pairs.values() for team in pair}, self.forecast.names)
        return {kaggle_id: self.forecast.team(team_id) for kaggle_id, team_id in matched.items()}

    @cached_property
    def tree(self) -> Tree | None:
        """The real bracket: by Kaggle's seeds, else the forecast's own, unless that is only a projection."""
        if field := seeded_field(self.forecast, self.files):
            return build_tree(with_field(self.forecast, field))
        field = self.forecast.dictionary.field
        return build_tree(self.forecast) if field and field.source != "projected" else None

    @cached_property
    def in_field(self) -> dict[str, tuple[int, int]]:
        """The rows between two tournament teams, with their numbers in the tree."""
        positions = self.tree.positions if self.tree else {}
        number = {kaggle_id: positions[team.id] for kaggle_id, team in self.teams.items() if team.id in positions}
        return {row: (number[a], number[b]) for row, (a, b) in self.pairs.items() if a in number and b in number}

    @cached_property
    def sites(self) -> dict[str, Site]:
        """The rows whose teams could meet only on a host's floor."""
        floors = self.tree.floors if self.tree else {}
        return {row: floors[pair] for row, pair in self.in_field.items() if pair in floors}

    def chances(self, out: Absences = (), playing: Absences = ()) -> Predictions:
        """Two tournament teams get the bracket's chance, for the one round and floor on which they can meet."""
        matchup, teams, sites = self.forecast.matchup_without, self.teams, self.sites
        rounds = {row: max(int(self.tree.meeting[pair]), 0) for row, pair in self.in_field.items() if self.tree}
        return {
            row: matchup(teams[a], teams[b], sites.get(row, "neutral"), out, None, playing, rounds.get(row)).p_a
            for row, (a, b) in self.pairs.items()
        }


def sections_of(folder: Path, sample: Sample, forecasts: Mapping[tuple[str, int], Forecast]) -> list[Section]:
    """`forecasts` holds one for each league and season in the sample."""
    files = {league: KaggleLeague(folder, league) for league, _ in sample.pairs}
    return [Section(forecasts[key], files[key[0]], pairs) for key, pairs in sample.pairs.items()]


def find_players(sections: Sequence[Section], names: Sequence[str | int]) -> Absences:
    if names and not any(team.rotation for section in sections for team in section.forecast.teams):
        raise TipoffError("Players can be marked only in the published forecast's season, and with player box scores.")
    players = PlayerNames((team, team.rotation) for section in sections for team in section.forecast.teams)
    return list({id(player): (team, player) for team, player in map(players.resolve, names)}.values())


def make_submission(
    sample: Sample, sections: Sequence[Section], out: Absences = (), playing: Absences = ()
) -> Predictions:
    chances = dict.fromkeys(sample.ids, 0.0)  # in the sample's order
    for section in sections:
        chances |= section.chances(out, playing)
    return chances


def seeded_field(forecast: Forecast, files: KaggleLeague) -> Field | None:
    seeds = files.seeds.get(forecast.season) if files.has("NCAATourneySeeds") else None
    if not seeds:
        return None
    matched = files.match(seeds, forecast.names)
    entrants = [Entrant(seed[0], int(seed[1:3]), matched[kaggle_id]) for kaggle_id, seed in seeds.items()]
    field = Field(regions=sorted({entrant.region for entrant in entrants}), entrants=entrants)
    check_shape(field, f"{files.prefix}NCAATourneySeeds.csv", forecast.league.code, forecast.season)
    return field
