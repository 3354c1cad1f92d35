"""One league's files in Kaggle's download, and which of Tipoff's teams its teams are."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from tipoff.errors import TipoffError
from tipoff.kaggle.download import Download, is_kaggle_download
from tipoff.names import TeamNames
from tipoff.sheets import Sheet

PREFIXES = {"mbb": "M", "wbb": "W"}


class KaggleLeague:
    """The men's or the women's files."""

    def __init__(self, folder: Path, league: str) -> None:
        if league not in PREFIXES:
            raise TipoffError(f"Kaggle's files cover {' and '.join(PREFIXES)}, not {league}.")
        self.download = Download(folder)
        self.prefix = PREFIXES[league]

    def has(self, name: str) -> bool:
        return bool(self.download.named(f"{self.prefix}{name}."))

    def sheet(self, name: str, *columns: str) -> Sheet:
        """One of the league's files, named without its prefix: `sheet("NCAATourneySlots", "Season", "Slot")`."""
        files = self.download.named(f"{self.prefix}{name}.")
        if not files:
            raise TipoffError(f"{self.download.path} has no {self.prefix}{name}.csv. It comes with Kaggle's download.")
        return self.download.sheet(files[0], dict.fromkeys(columns, ()))

    @cached_property
    def names(self) -> dict[int, str]:
        teams = self.sheet("Teams", "TeamID", "TeamName")
        return dict(zip(teams.integers("TeamID"), teams.texts("TeamName"), strict=True))

    @cached_property
    def spellings(self) -> dict[int, list[str]]:
        spellings = defaultdict(list)
        if self.has("TeamSpellings"):
            sheet = self.sheet("TeamSpellings", "TeamNameSpelling", "TeamID")
            for spelling, kaggle_id in zip(sheet.texts("TeamNameSpelling"), sheet.integers("TeamID"), strict=True):
                spellings[kaggle_id].append(spelling)
        return spellings

    @cached_property
    def seeds(self) -> dict[int, dict[int, str]]:
        """Season -> Kaggle id -> seed, such as W01 or Y16a."""
        seeds: dict[int, dict[int, str]] = defaultdict(dict)
        sheet = self.sheet("NCAATourneySeeds", "Season", "Seed", "TeamID")
        rows = zip(sheet.integers("Season"), sheet.integers("TeamID"), sheet.convert("Seed", checked_seed), strict=True)
        for row, (season, kaggle_id, seed) in enumerate(rows):
            if seeds[season].setdefault(kaggle_id, seed) != seed:
                raise sheet.error(row, f"team {kaggle_id} has two seeds in {season}.")
        return dict(seeds)

    def match(self, kaggle_ids: Iterable[int], teams: TeamNames) -> dict[int, int]:
        """Tipoff's id for each of Kaggle's. Every team must match, and no two the same."""
        matched: dict[int, int] = {}
        owners: dict[int, int] = {}
        problems = []
        for kaggle_id in sorted(set(kaggle_ids)):
            if kaggle_id not in self.names:
                problems.append(f"{kaggle_id} is not in {self.prefix}Teams.csv")
                continue
            fits = self.fits(kaggle_id, teams)
            label = f"{self.names[kaggle_id]} ({kaggle_id})"
            if len(fits) != 1:
                problems.append(f"{label} fits {' and '.join(sorted(map(teams.label, fits))) or 'no team'}")
            elif (owner := owners.setdefault(team_id := fits.pop(), kaggle_id)) != kaggle_id:
                problems.append(f"{label} and {self.names[owner]} ({owner}) both fit {teams.label(team_id)}")
            else:
                matched[kaggle_id] = team_id
        if problems:
            more = f"; and {len(problems) - 10} more" if len(problems) > 10 else ""
            raise TipoffError(
                f"Cannot match Kaggle's teams to Tipoff's: {'; '.join(problems[:10])}{more}. "
                f"To match a team, add its ESPN name and its Kaggle id to {self.prefix}TeamSpellings.csv."
            )
        return matched

    def fits(self, kaggle_id: int, teams: TeamNames) -> set[int]:
        """Kaggle's own name decides. Where it is unknown, the other spellings must agree."""
        if (team_id := teams.find(self.names[kaggle_id], typos=False)) is not None:
            return {team_id}
        found = (teams.find(spelling, typos=False) for spelling in self.spellings.get(kaggle_id, ()))
        return {team_id for team_id in found if team_id is not None}


def leagues_downloaded(paths: Sequence[Path]) -> list[str]:
    """The leagues that all of these paths hold, if each is a Kaggle download."""
    if not (paths and all(map(is_kaggle_download, paths))):
        return []
    return [league for league in PREFIXES if all(KaggleLeague(path, league).has("Teams") for path in paths)]


def checked_seed(text: str) -> str:
    found = re.fullmatch(r"([w-z])0?([1-9]|1[0-6])([ab]?)", text.lower())
    if not found:
        raise TipoffError(f"{text[:20]!r} is not a seed such as W01 or Y16a.")
    return f"{found[1].upper()}{int(found[2]):02}{found[3]}"
