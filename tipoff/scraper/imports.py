"""Add the files that a user brings, each by what it holds."""

from collections.abc import Sequence
from pathlib import Path

from tipoff.bracket import field_file
from tipoff.data.merge import add_lines
from tipoff.data.report import Report, spans
from tipoff.data.store import Store
from tipoff.data.tables import LINES
from tipoff.errors import TipoffError
from tipoff.kaggle.download import is_kaggle_download
from tipoff.kaggle.folder import KaggleLeague
from tipoff.leagues import find_league
from tipoff.scraper import espn, lines_layouts
from tipoff.scraper.documents import documents_in, files_in, is_page, is_sheet, unpacking
from tipoff.scraper.import_field import import_field, import_kaggle_fields
from tipoff.scraper.import_page import PageFacts, import_page
from tipoff.scraper.kaggle_results import import_results
from tipoff.scraper.lines_file import MARKETS, lines_in
from tipoff.scraper.lines_signs import Sign
from tipoff.scraper.scrape_espn import store_events
from tipoff.sheets import read_sheet


def import_paths(
    store: Store, paths: Sequence[Path], facts: PageFacts, report: Report, sign: Sign | None = None
) -> None:
    """Store everything or, if any file is refused, nothing. Games go in before the lines and fields that name them."""
    kaggle = [path for path in paths if is_kaggle_download(path)]
    files = [file for path in paths if path not in kaggle for file in files_in(path)]
    events, pages, sheets = [], [], []
    for done, file in enumerate(files):
        report.progress(file.name, done, len(files))
        with unpacking(file):
            if is_sheet(file):
                sheets.append(file)
                continue
            for name, body in documents_in(file):
                if is_page(body):
                    pages.append((name, body))
                else:
                    events += read_espn(store, name, body, report)
    if len(pages) > 1 and (facts.home_team or facts.away_team):
        raise TipoffError("--home-team and --away-team describe one game, so import one page with them.")
    with store.transaction():
        store_events(store, events, report)
        for name, body in pages:
            import_page(store, name, body, facts, report)
        for folder in kaggle:
            import_kaggle(store, folder, report)
        for sheet in sheets:
            import_sheet(store, sheet, facts.season, sign, report)


def read_espn(store: Store, name: str, body: bytes, report: Report) -> list[espn.Event]:
    league, reply = find_league(store.league), espn.parse_reply(name, body)
    if "sports" in reply:
        report.notes.append(f"{name} lists teams, not games. It is not used: that list omits real members.")
        return []
    if "header" in reply or "boxscore" in reply:
        return [espn.read_summary(name, reply, league)]
    events = espn.read_scoreboard(name, reply, league)
    if espn.featured_only(reply, league):
        report.warnings.append(f"{name} was saved without groups=50, so it holds only that day's featured games.")
    return events


def import_kaggle(store: Store, folder: Path, report: Report) -> None:
    files = KaggleLeague(folder, store.league)
    import_results(store, files, report)
    if not files.has("NCAATourneySeeds"):
        return
    fields = import_kaggle_fields(store, folder)
    report.notes.append(f"Stored the tournament fields of {spans(fields.seasons) or 'no season'}.")
    if fields.skipped:
        report.notes.append(
            f"Skipped {spans(fields.skipped)}: those seasons are not stored, and some teams are unknown."
        )


def import_sheet(store: Store, path: Path, season: int | None, sign: Sign | None, report: Report) -> None:
    sheet = read_sheet(path, field_file.COLUMNS | lines_layouts.COLUMNS, required=())
    if not lines_layouts.is_lines(sheet) and (sheet.has("region") or sheet.has("seed")):
        report.notes += import_field(store, path, season)
        return
    if not (lines_layouts.is_lines(sheet) or any(map(sheet.has, lines_layouts.KEYS))):
        raise TipoffError(
            f"{path} is not a file that Tipoff can import: ESPN's JSON, an HTML box score, betting lines "
            "(game_id, home_spread, total) or a field (region, seed, team)."
        )
    found = lines_in(sheet, store, season, sign)
    new = found.lines.set_index("game_id")[MARKETS]
    old = store.read(LINES, found.lines["season"].unique().tolist()).set_index("game_id")[MARKETS].reindex(new.index)
    added, changed = (int((new.notna() & cells).to_numpy().sum()) for cells in (old.isna(), old.notna() & old.ne(new)))
    if games := add_lines(store, found.lines):
        report.added["betting lines"] += games
    report.notes += [
        f"{path} gave lines for {len(new):,} game{'s' * (len(new) != 1)}. Values added: {added:,}. Stored values "
        f"changed: {changed:,}. Already stored: {new.count().sum() - added - changed:,}.",
        *found.notes,
    ]
