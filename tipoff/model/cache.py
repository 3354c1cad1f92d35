"""Arrays kept on disk beside a fingerprint of what they were made from. Deleting them costs only time."""

import hashlib
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from tipoff.home import replacing
from tipoff.model.season import Arrays

Groups = dict[str, Arrays]


@cache
def _model_source() -> bytes:
    return b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))


def fingerprint(*parts: object) -> str:
    """Changes with any part, and with the model's own code."""
    digest = hashlib.sha256(_model_source())
    for part in parts:
        if isinstance(part, pd.DataFrame):
            digest.update(pd.util.hash_pandas_object(part, index=False).to_numpy().tobytes())
        else:
            digest.update(repr(part).encode())
    return digest.hexdigest()


def save(path: Path, made_from: str, groups: Groups) -> None:
    flat = {f"{group}.{name}": values for group, arrays in groups.items() for name, values in arrays.items()}
    with replacing(path) as scratch:
        np.savez(scratch, made_from, allow_pickle=False, **flat)


def load(path: Path, made_from: str) -> Groups | None:
    """None where the file is missing, damaged or made from something else."""
    groups: Groups = {}
    try:
        with path.open("rb") as file, np.load(file) as stored:
            if stored["arr_0"] != made_from:
                return None
            for key in [key for key in stored.files if "." in key]:
                group, name = key.split(".")
                groups.setdefault(group, {})[name] = stored[key]
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        return None
    return groups
