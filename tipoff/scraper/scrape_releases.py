"""Bring the store up to date with the release files."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import pandas as pd

from tipoff import clock
from tipoff.data.checks import SetAside, sound_player_boxes, sound_team_boxes
from tipoff.data.games import RELEASES
from tipoff.data.merge import Batch, merge
from tipoff.data.plays import PLAYS
from tipoff.data.report import Report, spans
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, ORIGINS, PLAYER_BOXES, TEAM_BOXES, TEAMS, UNDECIDED, Table
from tipoff.errors import TipoffError
from tipoff.leagues import DEFAULT_FIRST_SEASON, League, find_league
from tipoff.scraper import releases
from tipoff.scraper.download import Download, Downloader, Stamp
from tipoff.scraper.releases import PLAY_BY_PLAY, PLAYER_BOX, SCHEDULE, TEAM_BOX, release_path
from tipoff.scraper.schedule import games_and_teams, season_of, undecided_games

TABLES = {SCHEDULE: [GAMES, TEAMS, ORIGINS], TEAM_BOX: [TEAM_BOXES], PLAYER_BOX: [PLAYER_BOXES], PLAY_BY_PLAY: [PLAYS]}
SEASONS_AT_ONCE = 4
READER = "2"  # raise it when files are read differently, and every store reads them again
Files = dict[str, Download]  # by kind


def scrape_releases(
    store: Store, seasons: range | None = None, mirror: str | None = None, report: Report | None = None
) -> Report:
    """Store every changed season or, if a download fails, none.

    A bad file is set aside, and what is stored stays. That is a warning or, in the present season, an error.
    """
    league, host, report = find_league(store.league), Downloader(mirror or releases.RELEASES_URL), report or Report()
    # The clock only bounds the search: the source decides which season is the latest.
    wanted = seasons or range(DEFAULT_FIRST_SEASON, clock.today().year + 2)
    lacking: dict[str, list[int]] = defaultdict(list)
    unchanged, refused = [], []
    with store.transaction():
        stamps, faults = store.note("downloads"), store.note("refused")
        read = stored_files(store, league) | set(faults)
        known = {path: stamp for path, stamp in stamps.items() if path in read and stamp.get("reader") == READER}
        seasons_files = in_turn(lambda season: fetch_season(host, league, season, known), wanted)
        for done, (season, files) in enumerate(zip(wanted, seasons_files, strict=True)):
            report.progress(f"{league.code} {season}", done, len(wanted))
            for kind in [kind for kind in kinds_of_file(league) if kind not in files] if files else [SCHEDULE]:
                lacking[kind].append(season)
            if bodies := {kind: file.body for kind, file in files.items() if file.body is not None}:
                if batch := read_season(league, season, bodies, report.aside, faults):
                    report.added.update(merge(store, batch, report.warnings))
            elif files:
                unchanged.append(season)
            for kind, file in files.items():
                stamps[path := release_path(league, kind, season)] = file.stamp | {"reader": READER}
                refused += [(season, faults[path])] if path in faults else []
        found = set(wanted) - set(lacking[SCHEDULE])
        if not found:
            example = release_path(league, SCHEDULE, wanted[0])
            raise TipoffError(f"{host.base} has no {league.code} schedule for {spans(wanted)}, such as {example}.")
        for name, note in {"downloads": stamps, "refused": faults}.items():
            if note != store.note(name):
                store.write_note(name, note)
    for season, fault in refused:
        told = report.errors if season == min(max(found), season_of(clock.today())) else report.warnings
        told.append(f"{fault} It is set aside, and what was stored is kept.")
    report.warnings += [f"{file} is no season's file, so it is not read. Remove it." for file in store.strays()]
    if unchanged:
        report.notes.append(f"Unchanged, so skipped: {spans(unchanged)}.")
    if not seasons:
        lacking[SCHEDULE] = [season for season in lacking[SCHEDULE] if season < max(found)]
    report.notes += [f"The source has no {kind} for {spans(years)}." for kind, years in lacking.items() if years]
    return report


def stored_files(store: Store, league: League) -> set[str]:
    """The files whose tables are all there. So deleting a damaged table fetches its file again."""
    return {
        release_path(league, kind, season)
        for kind, tables in TABLES.items()
        for season in set.intersection(*(set(store.seasons(table)) for table in tables))
    }


def kinds_of_file(league: League) -> list[str]:
    return [kind for kind in TABLES if kind != PLAY_BY_PLAY or not league.college]


def in_turn(fetch: Callable[[int], Files], seasons: range) -> Iterator[Files]:
    """Each season's files in order, while the next few download."""
    with ThreadPoolExecutor(SEASONS_AT_ONCE) as threads:
        pending = deque(threads.submit(fetch, season) for season in seasons[:SEASONS_AT_ONCE])
        for season in seasons[SEASONS_AT_ONCE:]:
            yield pending.popleft().result()
            pending.append(threads.submit(fetch, season))
        yield from (future.result() for future in pending)


def fetch_season(host: Downloader, league: League, season: int, known: dict[str, Stamp]) -> Files:
    """The files that the source has, and none without a schedule. Those that need no reading have no body."""
    paths = {kind: release_path(league, kind, season) for kind in kinds_of_file(league)}
    files: Files = {}
    for kind, path in paths.items():
        # A changed schedule needs every file again, since they may have run ahead of it.
        stamp = None if files and files[SCHEDULE].body is not None else known.get(path)
        if file := host.fetch(path, stamp):
            files[kind] = file
        elif kind == SCHEDULE:
            return {}
    if files[SCHEDULE].body is None and any(file.body is not None for file in files.values()):
        return fetch_season(host, league, season, {})
    return files


def read_season(
    league: League, season: int, bodies: dict[str, bytes], aside: SetAside, faults: dict[str, str]
) -> Batch | None:
    """The good files' rows; None without a good schedule. `faults` is left with what is wrong with each other file."""
    tables: dict[Table, pd.DataFrame] = {}
    for kind, body in bodies.items():
        faults.pop(path := release_path(league, kind, season), None)
        try:
            if kind == SCHEDULE:
                rows = releases.read_schedule(path, body, league, season)
                games, teams = games_and_teams(rows, league, season, aside)
                tables = {GAMES: games, TEAMS: teams, UNDECIDED: undecided_games(rows, league, season)}
            elif kind == TEAM_BOX:
                tables[TEAM_BOXES] = sound_team_boxes(releases.read_team_boxes(path, body, games), games, aside)
            elif kind == PLAYER_BOX:
                rows = releases.read_player_boxes(path, body, games)
                tables[PLAYER_BOXES] = sound_player_boxes(rows, games, league, aside)
            else:
                tables[PLAYS] = releases.read_plays(path, body, season)
        except TipoffError as error:
            faults[path] = str(error)
            if kind == SCHEDULE:
                return None
    return Batch(RELEASES, season, tables)
