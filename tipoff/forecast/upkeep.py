"""How a server's own updates have gone. The keeper writes it under the home folder, and the pages read it."""

import datetime
from pathlib import Path
from typing import Literal

import msgspec

from tipoff.home import replacing


class Attempt(msgspec.Struct, frozen=True):
    state: Literal["first", "ok", "failed"]  # `first` until the server's first attempt has ended
    at: datetime.datetime


def read_attempts(home: Path) -> dict[str, Attempt]:
    """The last attempt for each forecast that the server keeps current."""
    try:
        return msgspec.json.decode((home / "upkeep.json").read_bytes(), type=dict[str, Attempt])
    except (OSError, msgspec.DecodeError):
        return {}


def write_attempts(home: Path, attempts: dict[str, Attempt]) -> None:
    with replacing(home / "upkeep.json") as scratch:
        scratch.write_bytes(msgspec.json.encode(attempts))
