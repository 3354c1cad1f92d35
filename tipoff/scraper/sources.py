"""A scrape of either source, and whether the source is keeping up."""

from dataclasses import dataclass
from datetime import date, timedelta

import pandas as pd

from tipoff import clock
from tipoff.data.games import ESPN, RELEASES
from tipoff.data.report import Report
from tipoff.data.store import Store
from tipoff.data.surprises import FULL_SWING
from tipoff.data.tables import GAMES
from tipoff.errors import TipoffError
from tipoff.leagues import find_league, selection_sunday
from tipoff.scraper.schedule import season_of
from tipoff.scraper.scrape_espn import SECONDS_APART, scrape_espn, season_days
from tipoff.scraper.scrape_releases import scrape_releases

OVERDUE_DAYS = 2  # a daily file holds a game by the second morning after it
LONGEST_BREAK_DAYS = 8  # the NBA's All-Star break


@dataclass(frozen=True)
class Scrape:
    source: str = RELEASES
    seasons: range | None = None
    mirror: str | None = None
    dates: list[date] | None = None
    delay: float = SECONDS_APART

    def run(self, store: Store, report: Report, as_of: date | None = None) -> None:
        if self.source == ESPN:
            if self.dates and self.seasons:
                raise TipoffError("Give --dates or --seasons, not both.")
            days = season_days(find_league(store.league), self.seasons) if self.seasons else self.dates
            scrape_espn(store, days, self.mirror, report, self.delay, as_of)
        elif self.dates:
            raise TipoffError("--dates is for --source espn. The release files come a season at a time: use --seasons.")
        else:
            scrape_releases(store, self.seasons, self.mirror, report)


def stall_warning(store: Store, today: date | None = None) -> str | None:
    """Results are missing if scheduled games are overdue, or if none has come for too long in mid-season."""
    today = today or clock.today()
    games = store.read(GAMES, store.seasons()[-2:], ["date", "played", "status"])
    if not games["played"].any():
        return None
    last = games.loc[games["played"], "date"].max().date()
    window = games["date"].between(pd.Timestamp(last + timedelta(1)), pd.Timestamp(today - timedelta(OVERDUE_DAYS)))
    overdue = int((window & games["status"].eq("scheduled")).sum())
    season = season_of(today)
    mid_season = date(season - 1, *FULL_SWING) <= today <= selection_sunday(season)
    if not overdue and not (mid_season and (today - last).days > LONGEST_BREAK_DAYS):
        return None
    if mid_season and season not in store.seasons():
        return f"The source has no {season} season yet: its last result is from {last}. --source espn may have more."
    waiting = f", and {overdue:,} scheduled since then {'have' if overdue > 1 else 'has'} none" if overdue else ""
    return f"The source seems to have stalled: its last result is from {last}, {(today - last).days} days ago{waiting}."
