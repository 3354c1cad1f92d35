"""Where published files live, and reading and writing them as gzipped JSON."""

import gzip
import zlib
from pathlib import Path
from typing import TypeVar

import msgspec

from tipoff.errors import TipoffError
from tipoff.forecast.format import FORMAT, Dictionary
from tipoff.home import replacing
from tipoff.leagues import LEAGUES

BUNDLED = Path(__file__).with_name("bundled")
SERVED = [*LEAGUES, "live", "soccer"]  # the published files that the server answers from
COMPRESSION = 2  # the default, 9, is a fifth smaller and takes a quarter of a daily update
PRESENT_OPENING = b'{"format":%d,' % FORMAT  # of a file that need not be parsed twice
Content = TypeVar("Content")


class Versioned(msgspec.Struct):
    format: int


def published_path(home: Path, name: str) -> Path:
    return home / "forecasts" / f"{name}.json.gz"


def bundled_path(name: str) -> Path:
    return BUNDLED / f"{name}.json.gz"


def forecast_path(home: Path, name: str) -> Path:
    """The file published under `home` if there is one, else the bundled one."""
    published = published_path(home, name)
    return published if published.exists() else bundled_path(name)


def read_published(path: Path, shape: type[Content]) -> Content:
    """Read any published file whose top level has a `format`."""
    try:
        text = gzip.decompress(path.read_bytes())
        version = FORMAT if text.startswith(PRESENT_OPENING) else msgspec.json.decode(text, type=Versioned).format
        if version != FORMAT:
            raise TipoffError(f"{path} has format {version}, and this Tipoff reads format {FORMAT}. Upgrade Tipoff.")
        return msgspec.json.decode(text, type=shape)
    except (gzip.BadGzipFile, EOFError, zlib.error, msgspec.DecodeError) as error:
        raise TipoffError(f"{path} is damaged ({error}). Publish it again, or delete it.") from error


def read_dictionary(path: Path) -> Dictionary:
    return read_published(path, Dictionary)


def write_published(path: Path, content: msgspec.Struct) -> None:
    with replacing(path) as scratch:
        # No timestamp, so that the same forecast is the same bytes.
        scratch.write_bytes(gzip.compress(msgspec.json.encode(content), COMPRESSION, mtime=0))
