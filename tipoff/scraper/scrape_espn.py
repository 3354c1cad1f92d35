"""Collect ESPN's games day by day. Each day is stored as it ends, so a run that stops loses nothing."""

from collections import Counter
from datetime import date, timedelta

import pandas as pd

from tipoff import clock
from tipoff.data.games import RELEASES, with_origins
from tipoff.data.merge import merge
from tipoff.data.report import Report
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, ORIGINS
from tipoff.errors import TipoffError
from tipoff.home import replacing
from tipoff.leagues import League, find_league, selection_sunday
from tipoff.scraper import espn
from tipoff.scraper.batches import SOUND, espn_batches
from tipoff.scraper.download import Downloader
from tipoff.scraper.schedule import SEASON_TURNS_IN_MONTH

SECONDS_APART = 1.0
DAYS_AHEAD = 3  # of schedules and lines
FIRST_ROUND = timedelta(6)  # after Selection Sunday, the last day of it
SUMMER_MONTHS = {True: range(5, 11), False: range(7, 10)}  # without games, in college and in the NBA


def scrape_espn(
    store: Store,
    days: list[date] | None = None,
    mirror: str | None = None,
    report: Report | None = None,
    delay: float = SECONDS_APART,
    today: date | None = None,
) -> Report:
    """Without `days`, from where the store ends until just after today."""
    league, host, report = find_league(store.league), Downloader(mirror or espn.ESPN_URL, delay), report or Report()
    if host.folder:
        raise TipoffError("With --source espn the mirror must be a URL. For saved replies, use `tipoff import`.")
    with store.locked():
        resuming = days is None
        if days is None:
            days = playing_days(league, resume_day(store), horizon(today or clock.today()))
        for done, day in enumerate(days):
            report.progress(f"{league.code} {day}", done, len(days))
            if scrape_day(store, host, day, report) and resuming:
                store.write_note("espn", {"through": day.isoformat()})
    return report


def horizon(today: date) -> date:
    """The last day to ask for. Once the field is announced, its whole first round is needed to read it."""
    sunday, usual = selection_sunday(today.year), today + timedelta(DAYS_AHEAD)
    return max(usual, sunday + FIRST_ROUND) if today >= sunday else usual


def playing_days(league: League, first: date, last: date) -> list[date]:
    return [day for day in pd.date_range(first, last).date if day.month not in SUMMER_MONTHS[league.college]]


def season_days(league: League, seasons: range) -> list[date]:
    first, last = (date(year, SEASON_TURNS_IN_MONTH, 1) for year in (seasons[0] - 1, seasons[-1]))
    return playing_days(league, first, min(last, horizon(clock.today())))


def resume_day(store: Store) -> date:
    """The last day known to be whole. An imported game may lie beyond a gap, so it is a last resort."""
    games = with_origins(store.read(GAMES), store.read(ORIGINS))
    played = games[games["played"]]
    released = played.loc[played["source"].eq(RELEASES), "date"]
    ends = [released.max().date()] if len(released) else []
    if through := store.note("espn").get("through"):
        ends.append(date.fromisoformat(through))
    if not ends and played.empty:
        raise TipoffError(f"No {store.league} games are stored to go on from. Scrape the releases, or give --dates.")
    return max(ends) if ends else played["date"].max().date()


def scrape_day(store: Store, host: Downloader, day: date, report: Report) -> bool:
    """Returns whether any game of the day has finished."""
    league = find_league(store.league)
    events = fetch_scoreboard(host, league, day, report)
    finished = {event.id for event in events if event.final}
    origins = store.read(ORIGINS, {event.row["season"] for event in events})
    unread = finished - set(origins.loc[origins["espn_box"].ne(""), "espn_id"].dropna())
    # All-Star and preseason games are never stored, so their summaries would be asked for on every run.
    wanted = {game for batch in espn_batches(events, league, Counter()) for game in batch.tables[GAMES]["game_id"]}
    try:
        for event_id in sorted(unread & wanted):
            events += fetch_summary(store, host, event_id, report)
    finally:
        store_events(store, events, report)
    for event_id in finished:
        (store.folder / "spool" / f"{event_id}.json").unlink(missing_ok=True)
    return bool(finished)


def fetch_scoreboard(host: Downloader, league: League, day: date, report: Report) -> list[espn.Event]:
    events = []
    for number, path in enumerate(espn.scoreboard_paths(league, day)):
        url, found = f"{host.base}/{path}", host.fetch(path)
        if found and found.body is not None:
            reply = espn.parse_reply(url, found.body)
            events += espn.read_scoreboard(url, reply, league)
            if number == 0 and espn.featured_only(reply, league):
                report.warnings.append(f"{url} ignored its group, so it may hold only the featured games of {day}.")
        elif number == 0:
            raise TipoffError(f"Could not download {url}: the server answered 404 Not Found.")
        else:
            report.warnings.append(f"{url} was not found, so tournament games of {day} may be missing.")
    return events


def fetch_summary(store: Store, host: Downloader, event_id: int, report: Report) -> list[espn.Event]:
    """A finished game's reply waits in the spool until its day is stored, so not even a kill fetches it twice."""
    league, spooled = find_league(store.league), store.folder / "spool" / f"{event_id}.json"
    path = espn.summary_path(league, event_id)
    url = f"{host.base}/{path}"
    body = spooled.read_bytes() if spooled.exists() else getattr(host.fetch(path), "body", None)
    if body is None:
        report.warnings.append(f"ESPN has no summary of game {event_id}. Its score is kept.")
        return []
    event = espn.read_summary(url, espn.parse_reply(url, body), league)
    if event.id != event_id:
        raise TipoffError(f"{url} answered with another game, {event.id}.")
    if event.final:
        with replacing(spooled) as scratch:
            scratch.write_bytes(body)
    return [event]


def store_events(store: Store, events: list[espn.Event], report: Report) -> None:
    for batch in espn_batches(events, find_league(store.league), report.aside):
        report.added.update(merge(store, batch, report.warnings))
        report.warnings += [
            f"The box score of game {game_id} is set aside: {verdict}. Its score is kept."
            for game_id, verdict in batch.box_verdicts.items()
            if verdict != SOUND
        ]
