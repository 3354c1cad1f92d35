"""A Kaggle March Mania submission: a chance for each row of the entrant's sample."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

import msgspec

from tipoff.bracket.field_file import check_shape
from tipoff.bracket.tree import build_tree
from tipoff.errors import TipoffError
from tipoff.forecast.field import Entrant, Field
from tipoff.forecast.forecast import Absences, Forecast
from tipoff.forecast.matchup import Site
from tipoff.kaggle.folder import KaggleLeague, find_files
from tipoff.leagues import selection_sunday
from tipoff.names import PlayerNames
from tipoff.sheets import read_sheet

ROW_ID = re.compile(r"(\d{4})_(([13])\d{3})_(\3\d{3})", re.ASCII)
LEAGUE_OF = {"1": "mbb", "3": "wbb"}  # by the first digit of a team's id


@dataclass(frozen=True)
class Sample:
    path: Path
    ids: list[str]
    seasons: set[int]
    pairs: dict[str, dict[str, tuple[int, int]]]  # league -> row id -> Kaggle's two teams


@dataclass(frozen=True)
class Submission:
    chances: dict[str, float]  # by row id, in the sample's order
    hosted: dict[str, int]  # for each league that has hosts, the pairs played on a home floor
    absences: Absences


def find_sample(folder: Path) -> Path:
    """The latest stage's sample: the first stage replays past seasons."""
    samples = find_files(folder, "SampleSubmission") or find_files(folder, "sample_submission")
    if not samples:
        raise TipoffError(f"{folder} has no SampleSubmission file. Give the folder of Kaggle's unzipped download.")
    return samples[-1]


def read_sample(path: Path) -> Sample:
    sheet = read_sheet(path, {"ID": (), "Pred": ()}, required=["ID"])
    ids = sheet.texts("ID")
    seasons = set()
    pairs: dict[str, dict[str, tuple[int, int]]] = {}
    for row, row_id in enumerate(ids):
        found = ROW_ID.fullmatch(row_id)
        if not found or found[2] == found[4]:
            raise sheet.error(
                row, f"{row_id[:40]!r} is not a season and two teams of one league, as in 2026_1101_1102."
            )
        season, first, digit, second = found.groups()
        league_pairs = pairs.setdefault(LEAGUE_OF[digit], {})
        if row_id in league_pairs:
            raise sheet.error(row, f"{row_id} is listed twice.")
        league_pairs[row_id] = int(first), int(second)
        seasons.add(season)
    return Sample(path, ids, set(map(int, seasons)), pairs)


def make_submission(
    folder: Path, sample: Sample, forecasts: Mapping[str, Forecast], without: Iterable[str | int] = ()
) -> Submission:
    """`forecasts` holds one for each league in the sample."""
    for forecast in forecasts.values():
        check_season(sample, forecast)
    players = PlayerNames((team, team.rotation) for forecast in forecasts.values() for team in forecast.teams)
    absences = list({id(player): (team, player) for team, player in map(players.resolve, without)}.values())
    chances, hosted = dict.fromkeys(sample.ids, 0.0), {}
    for league, pairs in sample.pairs.items():
        forecast, files = forecasts[league], KaggleLeague(folder, league)
        matched = files.match({team for pair in pairs.values() for team in pair}, forecast.names)
        teams = {kaggle_id: forecast.team(team_id) for kaggle_id, team_id in matched.items()}
        sites: dict[tuple[int, int], Site] = {}
        if forecast.league.host_seeds(forecast.season):
            sites = hosted_games(forecast, files)
            hosted[league] = sum((matched[a], matched[b]) in sites for a, b in pairs.values())
        for row_id, (first, second) in pairs.items():
            a, b = teams[first], teams[second]
            chances[row_id] = forecast.matchup_without(a, b, sites.get((a.id, b.id), "neutral"), absences).p_a
    return Submission(chances, hosted, absences)


def check_season(sample: Sample, forecast: Forecast) -> None:
    if sample.seasons == {forecast.season}:
        return
    code, asked = forecast.league.code, ", ".join(map(str, sorted(sample.seasons)))
    if len(sample.seasons) > 1:
        advice = "That is the first stage's sample. Download the second stage's, which has one season."
    elif min(sample.seasons) > forecast.season:
        advice = f"Run: tipoff update --league {code}"
    else:
        advice = f"Run: tipoff update --league {code} --as-of {selection_sunday(min(sample.seasons))}"
    raise TipoffError(
        f"{sample.path.name} asks for {asked}, and the {code} forecast is for {forecast.season}. {advice}"
    )


def hosted_games(forecast: Forecast, files: KaggleLeague) -> dict[tuple[int, int], Site]:
    """The site of each ordered pair that could meet only on a host's floor."""
    field = seeded_field(forecast, files) or forecast.dictionary.field
    if field is None or field.source == "projected":
        return {}
    tree = build_tree(Forecast(msgspec.structs.replace(forecast.dictionary, field=field)))
    pairs = permutations(range(len(tree.teams)), 2)
    return {(tree.teams[a].id, tree.teams[b].id): site for a, b in pairs if (site := tree.site(a, b)) != "neutral"}


def seeded_field(forecast: Forecast, files: KaggleLeague) -> Field | None:
    seeds = files.seeds.get(forecast.season) if files.has("NCAATourneySeeds") else None
    if not seeds:
        return None
    matched = files.match(seeds, forecast.names)
    entrants = [Entrant(seed[0], int(seed[1:3]), matched[kaggle_id]) for kaggle_id, seed in seeds.items()]
    field = Field(regions=sorted({entrant.region for entrant in entrants}), entrants=entrants)
    check_shape(field, f"{files.prefix}NCAATourneySeeds.csv", forecast.league.code, forecast.season)
    return field
