"""Arrays kept on disk beside a fingerprint of what they were made from. Deleting them costs only time."""

import hashlib
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from tipoff.home import replacing
from tipoff.model.season import Arrays

Groups = dict[str, Arrays]


@cache
def _model_source() -> bytes:
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))).digest()


def fingerprint(*parts: object) -> str:
    """Changes with any part, and with the model's own code."""
    return hashlib.sha256(_model_source() + repr(parts).encode()).hexdigest()


def save(path: Path, made_from: str, groups: Groups) -> None:
    flat = {f"{group}.{name}": values for group, arrays in groups.items() for name, values in arrays.items()}
    with replacing(path) as scratch:
        np.savez(scratch, made_from, allow_pickle=False, **flat)


def load(path: Path, made_from: str, *wanted: str) -> Groups | None:
    """The `wanted` groups. None where the file is missing, damaged or made from something else."""
    groups: Groups = {}
    try:
        with path.open("rb") as file, np.load(file) as stored:
            if stored["arr_0"] != made_from:
                return None
            for key in stored.files:
                group, _, name = key.partition(".")
                if group in wanted:
                    groups.setdefault(group, {})[name] = stored[key]
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        return None
    return groups
