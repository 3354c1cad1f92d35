"""What differs between leagues, as data."""

from dataclasses import dataclass
from datetime import date, timedelta

from tipoff.errors import TipoffError

FIRST_SEASON = 2002  # the release files begin here
DEFAULT_FIRST_SEASON = 2008


@dataclass(frozen=True)
class League:
    code: str
    name: str
    short_name: str
    espn_path: str
    college: bool
    periods: int
    minutes: int
    hosting_since: int | None = None

    def host_seeds(self, season: int) -> int:
        """Seeds up to this one play their first two tournament games at home."""
        # The whole 2021 tournament was played around one city.
        return 4 if self.hosting_since and season >= self.hosting_since and season != 2021 else 0


LEAGUES = {
    league.code: league
    for league in (
        League("mbb", "Men's college basketball", "Men", "mens-college-basketball", True, 2, 40),
        League("wbb", "Women's college basketball", "Women", "womens-college-basketball", True, 4, 40, 2015),
        League("nba", "NBA", "NBA", "nba", False, 4, 48),
    )
}
COLLEGE_LEAGUES = [code for code, league in LEAGUES.items() if league.college]


def find_league(code: str) -> League:
    if code.lower() not in LEAGUES:
        raise TipoffError(f"There is no league {code!r}. The leagues are {', '.join(LEAGUES)}.")
    return LEAGUES[code.lower()]


def selection_sunday(season: int) -> date:
    """The day the fields are announced: 22 days before the men's final, which falls on 2 to 8 April."""
    earliest = date(season, 3, 10 if season == 2002 else 11)
    return earliest + timedelta(days=(6 - earliest.weekday()) % 7)
