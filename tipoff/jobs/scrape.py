"""Bring the store up to date with the release files."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from datetime import date

from tipoff.data.checks import SetAside, sound_player_boxes, sound_team_boxes
from tipoff.data.games import RELEASES
from tipoff.data.merge import Offer, merge
from tipoff.data.plays import PLAYS
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, PLAYER_BOXES, TEAM_BOXES, TEAMS
from tipoff.errors import TipoffError
from tipoff.jobs.report import Report, spans
from tipoff.leagues import DEFAULT_FIRST_SEASON, League, find_league
from tipoff.scraper import releases
from tipoff.scraper.download import Download, Source, Stamp
from tipoff.scraper.releases import PLAY_BY_PLAY, PLAYER_BOX, SCHEDULE, TEAM_BOX, release_path
from tipoff.scraper.schedule import games_and_teams

TABLES = {SCHEDULE: GAMES, TEAM_BOX: TEAM_BOXES, PLAYER_BOX: PLAYER_BOXES, PLAY_BY_PLAY: PLAYS}


def scrape_releases(
    store: Store, seasons: range | None = None, mirror: str | None = None, report: Report | None = None
) -> Report:
    """Store every changed season or, if any file is refused, none."""
    league, source, report = find_league(store.league), Source(mirror or releases.RELEASES_URL), report or Report()
    # The clock only bounds the search: the source decides which season is the latest.
    wanted = seasons or range(DEFAULT_FIRST_SEASON, date.today().year + 2)
    lacking: dict[str, list[int]] = defaultdict(list)
    unchanged = []
    with store.transaction():
        stamps = store.note("downloads")
        for done, season in enumerate(wanted):
            report.progress(f"{league.code} {season}", done, len(wanted))
            paths = {kind: release_path(league, kind, season) for kind in kinds_of_file(league)}
            known = {kind: stamps.get(path) for kind, path in paths.items() if season in store.seasons(TABLES[kind])}
            files = fetch_season(source, paths, known)
            for kind in [kind for kind in paths if kind not in files] if files else [SCHEDULE]:
                lacking[kind].append(season)
            if any(not file.same_as(known.get(kind)) for kind, file in files.items()):
                bodies = whole_bodies(source, paths, files, known)
                report.added.update(merge(store, read_season(league, season, bodies, report.aside)))
            elif files:
                unchanged.append(season)
            stamps |= {paths[kind]: file.stamp for kind, file in files.items()}
        found = set(wanted) - set(lacking[SCHEDULE])
        if not found:
            example = release_path(league, SCHEDULE, wanted[0])
            raise TipoffError(f"{source.base} has no {league.code} schedule for {spans(wanted)}, such as {example}.")
        if stamps != store.note("downloads"):
            store.write_note("downloads", stamps)
    if unchanged:
        report.notes.append(f"Unchanged, so skipped: {spans(unchanged)}.")
    if not seasons:
        lacking[SCHEDULE] = [season for season in lacking[SCHEDULE] if season < max(found)]
    report.notes += [f"The source has no {kind} for {spans(years)}." for kind, years in lacking.items() if years]
    return report


def kinds_of_file(league: League) -> list[str]:
    return [kind for kind in TABLES if kind != PLAY_BY_PLAY or not league.college]


def fetch_season(source: Source, paths: dict[str, str], known: dict[str, Stamp | None]) -> dict[str, Download]:
    """The files that the source has; none without a schedule."""
    schedule = source.fetch(paths[SCHEDULE], known.get(SCHEDULE))
    if not schedule:
        return {}
    others = [kind for kind in paths if kind != SCHEDULE]
    with ThreadPoolExecutor() as threads:
        files = threads.map(lambda kind: source.fetch(paths[kind], known.get(kind)), others)
        return {SCHEDULE: schedule} | {kind: file for kind, file in zip(others, files, strict=True) if file}


def whole_bodies(
    source: Source, paths: dict[str, str], files: dict[str, Download], known: dict[str, Stamp | None]
) -> dict[str, bytes]:
    """A changed file needs the schedule. A changed schedule needs every file, which may have run ahead of it."""
    new_schedule = not files[SCHEDULE].same_as(known.get(SCHEDULE))
    bodies = {}
    for kind, file in files.items():
        if new_schedule or kind == SCHEDULE or not file.same_as(known.get(kind)):
            whole = file if file.body is not None else source.fetch(paths[kind])
            if not whole or whole.body is None:
                raise TipoffError(f"{paths[kind]} went missing while it was read. Try again later.")
            bodies[kind] = whole.body
    return bodies


def read_season(league: League, season: int, bodies: dict[str, bytes], aside: SetAside) -> Offer:
    files = {kind: (release_path(league, kind, season), body) for kind, body in bodies.items()}
    games, teams = games_and_teams(releases.read_schedule(*files[SCHEDULE], league, season), league, season, aside)
    tables = {GAMES: games, TEAMS: teams}
    if TEAM_BOX in files:
        tables[TEAM_BOXES] = sound_team_boxes(releases.read_team_boxes(*files[TEAM_BOX]), games, aside)
    if PLAYER_BOX in files:
        tables[PLAYER_BOXES] = sound_player_boxes(releases.read_player_boxes(*files[PLAYER_BOX]), games, league, aside)
    if PLAY_BY_PLAY in files:
        tables[PLAYS] = releases.read_plays(*files[PLAY_BY_PLAY], season)
    return Offer(RELEASES, season, tables)
