"""Gunicorn's gevent worker, in which a waiting client costs a socket and no thread, with deadlines and fair turns."""

import gc
import resource
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import gevent
from gevent.lock import Semaphore
from gevent.server import StreamServer
from gunicorn.workers.ggevent import GeventWorker

from tipoff.app import pool_jobs
from tipoff.app.pausing import let_others_go
from tipoff.app.server import MOST_CONNECTIONS, REQUEST_SECONDS
from tipoff.app.warming import keep_warm

ACCEPTS_A_TURN = 8  # few enough that a burst is still shared between the workers
COSTLY_SECONDS = 0.004  # a look-up takes a twentieth of this
LATEST_WEIGHT, MOST_COUNTED = 1 / 8, 0.02  # so one look-up that the kernel held up does not make the next one costly
MOST_KINDS = 2_000


class OneSend:
    """A socket that sends a reply's headers and body together, which serves an eighth more look-ups a second."""

    def __init__(self, client: Any) -> None:
        self.client = client
        self.waiting: list[bytes] = []
        self.sendall = self.waiting.append

    def flush(self) -> None:
        if self.waiting:
            self.client.sendall(b"".join(self.waiting))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.client, name)


class Turns:
    """Costly requests run one at a time, and whatever else has arrived goes between them.

    So a look-up waits for one costly request, however many clients are sending them.
    """

    def __init__(self) -> None:
        self.seconds: dict[tuple[str, int], float] = {}  # a running mean, by path and rough length of query
        self.queue = Semaphore()

    def run(self, request: Any, answer: Callable[[], object]) -> None:
        kind = request.path, len(request.query).bit_length()
        if (usual := self.seconds.get(kind, 0.0)) > COSTLY_SECONDS:
            with self.queue:  # not held while answering, or a slow client could keep it
                let_others_go()
        began = time.perf_counter()  # reading the CPU clock is a system call, which invites a busy kernel to switch
        try:
            answer()
        finally:
            if len(self.seconds) >= MOST_KINDS:
                self.seconds.clear()
            self.seconds[kind] = usual + LATEST_WEIGHT * (min(time.perf_counter() - began, MOST_COUNTED) - usual)


class Worker(GeventWorker):
    alive: bool

    def run(self) -> None:
        allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):  # the usual 1,024 open files would run out long before the connections
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, min(2 * MOST_CONNECTIONS, ceiling)), ceiling))
        # With several workers gunicorn takes one new connection a turn, so that a crowd waits seconds behind the
        # open ones. This process's own copy of the settings is told that it is alone.
        self.cfg.set("workers", 1)
        StreamServer.max_accept = ACCEPTS_A_TURN
        self.turns = Turns()
        gevent.spawn(keep_warm, self.wsgi)
        try:
            super().run()
        finally:
            gc.unfreeze()  # or what `keep_warm` froze would outlast gevent, and its finalizers would print errors

    def handle_exit(self, signal: int, frame: Any) -> None:
        super().handle_exit(signal, frame)
        gevent.spawn(pool_jobs.stop)

    def handle_quit(self, signal: int, frame: Any) -> None:
        if self.alive:  # Ctrl+C arrives twice, from the terminal and from the master, and a second exit is noisy
            self.alive = False
            super().handle_quit(signal, frame)

    def handle_request(self, listener: Any, request: Any, client: Any, address: Any) -> None:
        with gevent.Timeout(REQUEST_SECONDS, False):
            outgoing = OneSend(client)
            try:
                self.turns.run(request, partial(super().handle_request, listener, request, outgoing, address))
            finally:
                outgoing.flush()
            gevent.sleep(0)  # or a client that always has its next request ready would keep the worker to itself
            return
        raise StopIteration  # out of time: this is how gunicorn is told to close a connection
