"""The folder that holds the store and the published forecasts, and safe writes to it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def find_home(given: str | Path | None = None) -> Path:
    """`given`, else `TIPOFF_HOME`, else the platform's user data folder."""
    if chosen := given or os.environ.get("TIPOFF_HOME"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("tipoff", appauthor=False)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once written, so that no reader sees half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
