"""Keeps pool work from holding up look-ups: each job runs in a low-priority process, and only a few may wait."""

import atexit
import hashlib
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress

import msgspec
from cachetools import LRUCache
from werkzeug.exceptions import ServiceUnavailable, TooManyRequests

from tipoff.bracket.pool import ONE_THREAD
from tipoff.errors import TipoffError
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.remembered import per_forecast

MOST_ADMITTED = 3  # different jobs in each server worker: one runs and the others wait
RETRY_SECONDS = 3
JOB_SECONDS = 45  # waiting included
FINISH_SECONDS = 3  # for the running job once the server is told to stop
KEPT_BYTES = 16_000_000  # of answers, for each forecast
NICENESS = 5  # look-ups go first, yet a job still gets a quarter of a core that they keep busy

_children: set[subprocess.Popen[bytes]] = set()
_stopping = threading.Event()


class Jobs:
    def __init__(self) -> None:
        self.admitted: dict[tuple[Forecast, bytes], Future[bytes]] = {}
        self.admitting = threading.Lock()
        self.running = threading.Lock()

    def answer(self, forecast: Forecast, job: Callable[..., object], *given: object) -> bytes:
        """`job(forecast, *given)` as JSON. Identical requests share one job, and later ones its answer."""
        key = hashlib.sha256(msgspec.msgpack.encode([job.__name__, given])).digest()
        with self.admitting:
            kept = _kept(forecast)
            if found := kept.get(key):
                return found
            if not (shared := self.admitted.get((forecast, key))):
                if len(self.admitted) >= MOST_ADMITTED:
                    raise TooManyRequests(
                        "The optimizer is busy. Try again in a few seconds.", retry_after=RETRY_SECONDS
                    )
                outcome = self.admitted[forecast, key] = Future()
        if shared:
            return shared.result()
        deadline = time.monotonic() + JOB_SECONDS
        try:
            with self.running:
                reply = _run(pickle.dumps((job, _packed(forecast), given)), deadline)
            if isinstance(reply, TipoffError):
                raise reply  # not in `_run`, where its traceback would keep the 5 MB job until the next collection
            outcome.set_result(reply)
        except Exception as error:
            outcome.set_exception(error)
        finally:
            with self.admitting:
                del self.admitted[forecast, key]
                if not outcome.done():  # this request was cut off, and others may be waiting on it
                    outcome.set_exception(_unfinished())
                elif not outcome.exception():
                    kept[key] = outcome.result()
        return outcome.result()


def stop() -> None:
    """Refuse the jobs that wait, and the running one too unless it finishes in a moment."""
    _stopping.set()
    time.sleep(FINISH_SECONDS)
    _kill_children()


@atexit.register
def _kill_children() -> None:
    for child in list(_children):
        child.kill()


@per_forecast
def _kept(forecast: Forecast) -> LRUCache[bytes, bytes]:
    return LRUCache(KEPT_BYTES, getsizeof=len)


@per_forecast
def _packed(forecast: Forecast) -> bytes:
    """The very forecast being served, since its file may be replaced at any moment."""
    return msgspec.msgpack.encode(forecast.dictionary)


def _unfinished() -> ServiceUnavailable:
    cause = "is restarting" if _stopping.is_set() else "is too busy to finish this"
    return ServiceUnavailable(f"The server {cause}. Try again in a few seconds.", retry_after=RETRY_SECONDS)


def _run(given: bytes, deadline: float) -> bytes | TipoffError:
    if _stopping.is_set():
        raise _unfinished()
    command = [sys.executable, "-P", "-m", "tipoff.app.pool_child"]
    environment = {**os.environ, **ONE_THREAD, "PYTHONPATH": os.pathsep.join(sys.path)}
    pipes = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipes, stdout=pipes, env=environment) as child:
        try:
            _children.add(child)
            with suppress(AttributeError, OSError):  # Windows has no such call
                os.setpriority(os.PRIO_PROCESS, child.pid, os.getpriority(os.PRIO_PROCESS, 0) + NICENESS)
            reply, _ = child.communicate(given, timeout=max(0.001, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            raise _unfinished() from None
        finally:
            child.kill()
            _children.discard(child)
    if child.returncode:
        raise _unfinished() if child.returncode < 0 else subprocess.CalledProcessError(child.returncode, command)
    return pickle.loads(reply)
