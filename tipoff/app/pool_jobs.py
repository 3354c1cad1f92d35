"""Keeps pool work from holding up look-ups: each job runs in a low-priority process, and only a few may wait."""

import hashlib
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress

import msgspec
from cachetools import LRUCache
from werkzeug.exceptions import ServiceUnavailable, TooManyRequests

from tipoff.app.published import per_forecast
from tipoff.bracket.pool import ONE_THREAD
from tipoff.bracket.pool.advice import advise
from tipoff.bracket.pool.request import PoolRequest, StandingsRequest
from tipoff.bracket.pool.standings import standings
from tipoff.errors import TipoffError
from tipoff.forecast.forecast import Forecast

MOST_ADMITTED = 3  # in each server worker: one runs and the others wait
RETRY_SECONDS = 3
JOB_SECONDS = 45
KEPT_BYTES = 16_000_000  # of answers, for each forecast
NICENESS = 5  # look-ups go first, yet a job still gets a quarter of a core that they keep busy


class Jobs:
    def __init__(self) -> None:
        self.places = threading.BoundedSemaphore(MOST_ADMITTED)
        self.running = threading.Lock()

    def answer(self, forecast: Forecast, request: PoolRequest | StandingsRequest) -> bytes:
        """The reply as JSON. One that was given before is returned at once, however busy the server is."""
        key, kept = hashlib.sha256(msgspec.json.encode(request)).digest(), _kept(forecast)
        if found := kept.get(key):
            return found
        if not self.places.acquire(blocking=False):
            raise TooManyRequests("The optimizer is busy. Try again in a few seconds.", retry_after=RETRY_SECONDS)
        try:
            with self.running:
                if key not in kept:
                    job = advise if isinstance(request, PoolRequest) else standings
                    kept[key] = _run(pickle.dumps((job, _packed(forecast), request)))
                return kept[key]
        finally:
            self.places.release()


@per_forecast
def _kept(forecast: Forecast) -> LRUCache[bytes, bytes]:
    return LRUCache(KEPT_BYTES, getsizeof=len)


@per_forecast
def _packed(forecast: Forecast) -> bytes:
    """The very forecast being served, since its file may be replaced at any moment."""
    return msgspec.msgpack.encode(forecast.dictionary)


def _run(given: bytes) -> bytes:
    command = [sys.executable, "-P", "-m", "tipoff.app.pool_child"]
    environment = {**os.environ, **ONE_THREAD, "PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as child:
        try:
            with suppress(AttributeError, OSError):  # Windows has no such call
                os.setpriority(os.PRIO_PROCESS, child.pid, os.getpriority(os.PRIO_PROCESS, 0) + NICENESS)
            reply, _ = child.communicate(given, timeout=JOB_SECONDS)
        except subprocess.TimeoutExpired:
            raise ServiceUnavailable("The server is too busy to finish this.", retry_after=JOB_SECONDS) from None
        finally:
            child.kill()
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)
    if isinstance(found := pickle.loads(reply), TipoffError):
        raise found
    return found
