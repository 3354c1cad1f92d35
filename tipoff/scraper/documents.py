"""Saved replies and pages on disk: plain, gzipped, in a folder or in a tar archive."""

import gzip
import re
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath

from tipoff.errors import TipoffError

LARGEST_DOCUMENT_BYTES = 25_000_000  # the busiest day's scoreboard is about 6 MB
LARGEST_ARCHIVE_BYTES = 10_000_000_000  # unpacked; a season of summaries is about 4 GB
DOCUMENT_SUFFIXES = {".json", ".html", ".htm"}
SUFFIXES = DOCUMENT_SUFFIXES | {".csv", ".tsv", ".tar", ".tgz", ".gz"}
DOCUMENT_START = re.compile(rb"(\xef\xbb\xbf)?\s*(?:(?P<json>{|\[\s*[][{])|<)")
Document = tuple[str, bytes]  # the name and body of a JSON reply or an HTML page


@contextmanager
def unpacking(file: Path) -> Iterator[None]:
    try:
        yield
    except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise TipoffError(f"{file} is cut off or damaged ({error}).") from error


def is_wanted(path: PurePath, suffixes: set[str]) -> bool:
    return path.suffix.lower() in suffixes and not path.name.startswith(".")


def files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.iterdir() if file.is_file() and is_wanted(file, SUFFIXES))
    if not files:
        raise TipoffError(f"{path} holds no JSON, HTML, CSV or tar file. Folders inside it are not searched.")
    return files


def is_sheet(file: Path) -> bool:
    named = file.suffix.lower() in DOCUMENT_SUFFIXES
    return not (named or tarfile.is_tarfile(file) or DOCUMENT_START.match(first_bytes(file, 1000)))


def is_page(body: bytes) -> bool:
    start = DOCUMENT_START.match(body)
    return not start["json"] if start else b"<table" in body.lower()


def first_bytes(file: Path, count: int) -> bytes:
    with gzip.open(file) if file.suffix.lower() == ".gz" else file.open("rb") as opened:
        return opened.read(count)


def read_document(file: Path) -> bytes:
    with unpacking(file):
        body = first_bytes(file, LARGEST_DOCUMENT_BYTES + 1)
    check_size(str(file), len(body), LARGEST_DOCUMENT_BYTES)
    return body


def documents_in(file: Path) -> Iterator[Document]:
    """The file itself, or an archive's members, which are read in memory and never unpacked to disk."""
    if not tarfile.is_tarfile(file):
        yield str(file), read_document(file)
        return
    found = False
    with tarfile.open(file) as archive:
        for member in archive:
            check_size(str(file), member.offset + member.size, LARGEST_ARCHIVE_BYTES)
            if member.isfile() and is_wanted(PurePath(member.name), DOCUMENT_SUFFIXES):
                check_size(name := f"{member.name} in {file}", member.size, LARGEST_DOCUMENT_BYTES)
                if opened := archive.extractfile(member):
                    found = True
                    yield name, opened.read()
    if not found:
        raise TipoffError(f"{file} holds no JSON or HTML file.")


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise TipoffError(f"{name} is larger than the limit of {limit // 10**6:,} MB.")
