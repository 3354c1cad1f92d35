"""The rows of a submission file: reading them, and checking them against the sample's."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from pathlib import Path

from tipoff.errors import TipoffError
from tipoff.kaggle.download import Download
from tipoff.kaggle.folder import PREFIXES, KaggleLeague
from tipoff.sheets import Sheet, read_sheet

ROW_ID = re.compile(r"(\d{4})_(([13])\d{3})_(\3\d{3})", re.ASCII)
LEAGUE_OF = {"1": "mbb", "3": "wbb"}  # by the first digit of a team's id
COLUMNS = {"ID": (), "Pred": ("prediction", "probability")}
EXAMPLES = 3

Predictions = dict[str, float]  # by row id: that the first team wins
Pairs = dict[str, tuple[int, int]]  # row id -> Kaggle's two teams


@dataclass(frozen=True)
class Sample:
    name: str
    ids: list[str]
    pairs: dict[tuple[str, int], Pairs]  # by league and season

    @property
    def seasons(self) -> list[int]:
        return sorted({season for _, season in self.pairs})


def row_id(season: int, first: int, second: int) -> str:
    return f"{season}_{first}_{second}"


def chance_of(chances: Predictions, season: int, team: int, opponent: int) -> float | None:
    """The chance that `team` wins, whichever way round the row names the two."""
    if (chance := chances.get(row_id(season, team, opponent))) is not None:
        return chance
    against = chances.get(row_id(season, opponent, team))
    return None if against is None else 1 - against


def sample_of(sheet: Sheet) -> Sample:
    ids = sheet.texts("ID")
    pairs: dict[tuple[str, int], Pairs] = defaultdict(dict)
    for row, text in enumerate(ids):
        found = ROW_ID.fullmatch(text)
        if not found or found[2] == found[4]:
            raise sheet.error(row, f"{text[:40]!r} is not a season and two teams of one league, as in 2026_1101_1102.")
        season, first, digit, second = found.groups()
        same_season = pairs[LEAGUE_OF[digit], int(season)]
        if text in same_season:
            raise sheet.error(row, f"{text} is listed twice.")
        same_season[text] = int(first), int(second)
    return Sample(Path(sheet.name).name, ids, dict(pairs))


def read_sample(folder: Path, path: Path | None = None, stage: int | None = None) -> Sample:
    """The sample at `path`, else the download's for that stage, else for its latest stage."""
    if path:
        return sample_of(read_sheet(path, COLUMNS, required=["ID"]))
    download, wanted = Download(folder), f"SampleSubmissionStage{stage}" if stage else "SampleSubmission"
    samples = download.named(wanted) or ([] if stage else download.named("sample_submission"))
    if not samples:
        raise TipoffError(f"{folder} has no {wanted} file. To write without one, name the seasons: --seasons 2022-2025")
    return sample_of(download.sheet(samples[-1], COLUMNS, required=["ID"]))


def every_pair(folder: Path, seasons: Sequence[int], leagues: Iterable[str] = PREFIXES) -> Sample:
    """The sample that Kaggle would make for these seasons: each pair of the teams that it lists in a conference."""
    pairs = {}
    for league in leagues:
        sheet = KaggleLeague(folder, league).sheet("TeamConferences", "Season", "TeamID")
        listed = set(zip(sheet.integers("Season"), sheet.integers("TeamID"), strict=True))
        for season in seasons:
            if not (teams := sorted(team for year, team in listed if year == season)):
                raise TipoffError(f"{sheet.name} lists no teams for {season}.")
            pairs[league, season] = {row_id(season, *pair): pair for pair in combinations(teams, 2)}
    return Sample("those seasons' pairs", sorted(chain.from_iterable(pairs.values())), pairs)


def chances_in(sheet: Sheet, column: str) -> list[float]:
    chances = sheet.numbers(column)
    if (row := next((row for row, chance in enumerate(chances) if not 0 <= chance <= 1), None)) is not None:
        raise sheet.error(row, f"{column} is {chances[row]:g}. It must be a chance from 0 to 1, or have a % sign.")
    return chances


def submission_in(sheet: Sheet) -> tuple[Sample, Predictions]:
    rows = sample_of(sheet)
    return rows, dict(zip(rows.ids, chances_in(sheet, "Pred"), strict=True))


def read_submission(path: Path) -> tuple[Sample, Predictions]:
    return submission_in(read_sheet(path, COLUMNS))


def such_as(what: str, examples: Sequence[str]) -> str:
    return f"{what}: {len(examples):,}, such as {', '.join(example[:40] for example in examples[:EXAMPLES])}."


def upload_problems(path: Path, sample: Sample) -> list[str]:
    """All that Kaggle would refuse. It reads files strictly, so forms that Tipoff itself can read count too."""
    sheet = read_sheet(path, COLUMNS)
    problems = []
    if sheet.header != list(COLUMNS) or sheet.separator != "," or sheet.lines[0] != 2:
        problems.append("The first line must be exactly ID,Pred, with no title, index column or other separator.")
    if path.suffix.lower() not in (".csv", ".gz"):
        problems.append("Kaggle takes a .csv file.")
    wanted, seen = set(sample.ids), set()
    faults: dict[str, list[str]] = defaultdict(list)
    for line, text, chance in zip(sheet.lines, sheet.texts("ID", True), sheet.texts("Pred", True), strict=True):
        if text in seen:
            faults["Rows listed twice"].append(f"{text} (line {line})")
        elif text not in wanted:
            faults[unwanted(text, wanted, sample.seasons)].append(f"{text or 'a blank'} (line {line})")
        if not is_plain_chance(chance):
            faults["Values that are not a number from 0 to 1"].append(f"{chance or 'a blank'} (line {line})")
        seen.add(text)
    for (league, season), pairs in sample.pairs.items():
        if missing := [text for text in pairs if text not in seen]:
            faults[f"Missing {season} {league} rows"] = missing
    return problems + [such_as(what, examples) for what, examples in faults.items()]


def unwanted(text: str, wanted: set[str], seasons: list[int]) -> str:
    """Why the sample has no such row."""
    if not (found := ROW_ID.fullmatch(text)):
        return "Ids that are not a season and two teams of one league"
    if int(found[1]) not in seasons:
        return f"Rows for {found[1]}, which the sample does not ask for"
    if f"{found[1]}_{found[4]}_{found[2]}" in wanted:
        return "Rows with the higher team id first"
    return "Pairs that the sample does not have"


def is_plain_chance(text: str) -> bool:
    try:
        return 0 <= float(text) <= 1
    except ValueError:
        return False
