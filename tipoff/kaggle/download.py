"""The competition's download: the zip as it came, the unzipped folder, or a folder that wraps either."""

import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path

from tipoff.errors import TipoffError
from tipoff.sheets import Sheet, parse_sheet
from tipoff.sheets.reading import MAX_BYTES, Columns

File = Path | zipfile.Path
LANDMARKS = ("mteams.csv", "wteams.csv", "samplesubmission", "sample_submission")  # how these files' names begin
WRAPPERS = 2  # folders or zips around the files


def downloads_in(place: File, wrappers: int = WRAPPERS) -> list[list[File]]:
    """The CSV files of each download that lies here or, failing that, further in."""
    if isinstance(place, Path) and place.is_file() and place.suffix.lower() == ".zip":
        try:
            place = zipfile.Path(place)
        except zipfile.BadZipFile as error:
            raise TipoffError(f"{place} is not a whole zip file. Download it again.") from error
    if not place.is_dir():
        return []
    inside: list[File] = [file for file in place.iterdir() if not file.name.startswith((".", "__MACOSX"))]
    if any(file.name.lower().startswith(LANDMARKS) for file in inside):
        return [[file for file in inside if file.name.lower().endswith((".csv", ".csv.gz"))]]
    # A zip beside the folder that was unzipped from it is the same download.
    unzipped = {f"{file.name}.zip" for file in inside if file.is_dir()}
    deeper = [file for file in inside if wrappers and file.name not in unzipped]
    return [files for file in deeper for files in downloads_in(file, wrappers - 1)]


def is_kaggle_download(path: Path) -> bool:
    return bool(downloads_in(path))


class Download:
    def __init__(self, path: Path) -> None:
        found = downloads_in(path)
        if not found:
            raise TipoffError(f"{path} has no MTeams.csv or WTeams.csv. Give Kaggle's zip, or the unzipped folder.")
        if len(found) > 1:
            places = " and ".join(sorted(str(files[0].parent) for files in found if files))
            raise TipoffError(f"{path} holds more than one Kaggle download: {places}. Give one of them.")
        self.path = path
        self.files = sorted(found[0], key=lambda file: file.name.lower())

    def named(self, start: str) -> list[File]:
        """The files whose names start so, in any letter case."""
        return [file for file in self.files if file.name.lower().startswith(start.lower())]

    def sheet(self, file: File, columns: Columns, required: Collection[str] | None = None) -> Sheet:
        try:
            with file.open("rb") as opened:
                content = opened.read(MAX_BYTES + 1)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise TipoffError(f"Cannot unzip {file} ({error}). Download it again.") from error
        return parse_sheet(content, str(file), columns, required)
