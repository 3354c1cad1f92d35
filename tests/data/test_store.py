import itertools
import os
import shutil
import threading
from pathlib import Path

import pandas as pd
import pytest

from tipoff.data import store as store_module
from tipoff.data.store import Store
from tipoff.data.tables import table
from tipoff.errors import TipoffError

TABLES = [table(name, ["number"], {"number": "int64"}) for name in ("left", "right")]


def write(store, number):
    with store.transaction():
        for season in (2025, 2026):
            store.write(season, [(one, pd.DataFrame({"number": [number]})) for one in TABLES])


def numbers(store):
    return [number for one in TABLES for number in store.read(one)["number"]]


def test_a_crash_at_any_step_of_a_write_leaves_all_of_it_or_none(store, tmp_path, monkeypatch):
    write(store, 1)
    crashes, names = [], itertools.count()

    def copying_first(move):
        def step(*paths):
            crashes.append(shutil.copytree(store.home, tmp_path / str(next(names))))
            return move(*paths)

        return step

    with monkeypatch.context() as patch:
        patch.setattr(os, "rename", copying_first(os.rename))
        patch.setattr(os, "replace", copying_first(os.replace))
        write(store, 2)
    assert {tuple(numbers(Store(Path(home), "mbb"))) for home in crashes} == {(1, 1, 1, 1), (2, 2, 2, 2)}
    for home in crashes:
        write(Store(home, "mbb"), 3)
        assert numbers(Store(home, "mbb")) == [3, 3, 3, 3]


def test_a_transaction_sees_its_own_writes_and_keeps_none_if_it_fails(store, home):
    write(store, 1)
    with pytest.raises(ZeroDivisionError), store.transaction():
        write(store, 2)
        assert (numbers(store), numbers(Store(home, "mbb"))) == ([2] * 4, [1] * 4)
        raise ZeroDivisionError
    assert numbers(store) == [1] * 4


def test_writers_take_turns(store, home):
    def count_up():
        own = Store(home, "mbb")
        for _ in range(3):
            with own.transaction():
                write(own, numbers(own)[0] + 1)

    write(store, 0)
    writers = [threading.Thread(target=count_up) for _ in range(3)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert numbers(store) == [9] * 4


def test_a_writer_that_waits_too_long_says_why(store, run, tmp_path, monkeypatch):
    monkeypatch.setattr(store_module, "LOCK_WAIT_SECONDS", 0.01)
    results = []
    with store.locked():
        other = threading.Thread(target=lambda: results.append(run("scrape", "--mirror", tmp_path, code=1)))
        other.start()
        other.join()
    assert "Another Tipoff command is still writing" in results[0].output


def test_a_store_from_a_later_release_is_refused(store, home):
    write(store, 1)
    assert store.note("format") == {"format": 1}
    store.write_note("format", {"format": 2})
    with pytest.raises(TipoffError, match="Upgrade Tipoff"):
        Store(home, "mbb")
