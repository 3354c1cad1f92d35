"""Gunicorn's gevent worker, in which a waiting client costs a socket and no thread, with deadlines and fair turns."""

import gc
import resource
from contextlib import suppress
from typing import Any

import gevent
from gevent.server import StreamServer
from gunicorn.workers.ggevent import GeventWorker

from tipoff.app.server import MOST_CONNECTIONS, REQUEST_SECONDS

ACCEPTS_A_TURN = 8  # few enough that a burst is still shared between the workers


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
        gc.freeze()  # collections then pass over the imported code, and pause for less
        super().run()

    def handle_quit(self, signal: int, frame: Any) -> None:
        if self.alive:  # Ctrl+C arrives twice, from the terminal and from the master, and a second exit is noisy
            self.alive = False
            super().handle_quit(signal, frame)

    def handle_request(self, listener: Any, request: Any, client: Any, address: Any) -> None:
        with gevent.Timeout(REQUEST_SECONDS, False):
            outgoing = OneSend(client)
            try:
                super().handle_request(listener, request, outgoing, address)
            finally:
                outgoing.flush()
            gevent.sleep(0)  # or a client that always has its next request ready would keep the worker to itself
            return
        raise StopIteration  # out of time: this is how gunicorn is told to close a connection
