"""Keeps pool work from holding up look-ups: each job runs in a low-priority process, and only a few may wait."""

import hashlib
import os
import subprocess
import sys
import threading
from contextlib import suppress

import msgspec
from werkzeug.exceptions import ServiceUnavailable, TooManyRequests

from tipoff.app import pool_child
from tipoff.app.published import per_forecast
from tipoff.bracket.pool import ONE_THREAD
from tipoff.bracket.pool.request import PoolRequest, StandingsRequest
from tipoff.errors import UnknownNameError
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
        asked, kept = msgspec.json.encode(request), _kept(forecast)
        key = hashlib.sha256(asked).digest()
        if found := kept.get(key):
            return found
        if not self.places.acquire(blocking=False):
            raise TooManyRequests("The optimizer is busy. Try again in a few seconds.", retry_after=RETRY_SECONDS)
        try:
            with self.running:
                if key not in kept:
                    found = _run(type(request).__name__, asked + b"\n" + _packed(forecast))
                    while kept and sum(map(len, kept.values())) + len(found) > KEPT_BYTES:
                        del kept[next(iter(kept))]
                    kept[key] = found
                return kept[key]
        finally:
            self.places.release()


@per_forecast
def _kept(forecast: Forecast) -> dict[bytes, bytes]:
    return {}


@per_forecast
def _packed(forecast: Forecast) -> bytes:
    """The very forecast being served, since its file may be replaced at any moment."""
    return msgspec.msgpack.encode(forecast.dictionary)


def _run(kind: str, given: bytes) -> bytes:
    command = [sys.executable, "-P", "-m", pool_child.__name__, kind]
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
    if child.returncode == pool_child.REFUSED:
        raise UnknownNameError(*msgspec.json.decode(reply))
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)
    return reply
