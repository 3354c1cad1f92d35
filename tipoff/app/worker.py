"""Gunicorn's gevent worker, in which a waiting client costs a socket and no thread, with deadlines and fair turns."""

import gc
import resource
from contextlib import suppress
from typing import Any

import gevent
from gunicorn.workers.ggevent import GeventWorker

from tipoff.app.server import MOST_CONNECTIONS, REQUEST_SECONDS


class Worker(GeventWorker):
    def run(self) -> None:
        allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):  # the usual 1,024 open files would run out long before the connections
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, min(2 * MOST_CONNECTIONS, ceiling)), ceiling))
        gc.freeze()  # collections then pass over the imported code, and pause for less
        super().run()

    def handle_request(self, *request: Any) -> Any:
        # Gunicorn takes StopIteration to mean that the connection is finished with.
        with gevent.Timeout(REQUEST_SECONDS, StopIteration):
            handled = super().handle_request(*request)
        gevent.sleep(0)  # or a client that always has its next request ready would keep the worker to itself
        return handled
