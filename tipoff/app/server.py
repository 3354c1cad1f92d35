"""The production server: gunicorn, or waitress on Windows. Neither lets a slow client hold up the others."""

import os
import socket
import sys
from collections.abc import Callable
from wsgiref.types import WSGIApplication

MOST_DEFAULT_WORKERS = 4
MOST_CONNECTIONS = 10_000  # for each worker
HEADER_SECONDS = 5  # to send a request's headers, or to begin the next request
STOP_SECONDS = 8  # before a worker is killed. Container hosts allow 10
REQUEST_SECONDS = 60  # to send the body and take the reply


def default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_DEFAULT_WORKERS)


def listen(host: str, port: int) -> socket.socket:
    return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048)


def run(build: Callable[[], WSGIApplication], listener: socket.socket, workers: int) -> None:
    """Serve until stopped. Each worker process calls `build`."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small, and the cores are for the workers
    (run_waitress if sys.platform == "win32" else run_gunicorn)(build, listener, workers)


def run_waitress(build: Callable[[], WSGIApplication], listener: socket.socket, workers: int) -> None:
    import waitress

    from tipoff.app.factory import MAX_BODY_BYTES

    waitress.serve(
        build(),
        sockets=[listener],
        threads=4 * workers + 4,
        connection_limit=500,  # Windows can wait on 512 sockets
        channel_timeout=REQUEST_SECONDS,
        max_request_body_size=2 * MAX_BODY_BYTES,  # it buffers a body before the app can refuse it
    )


def run_gunicorn(build: Callable[[], WSGIApplication], listener: socket.socket, workers: int) -> None:
    from gunicorn.app.base import BaseApplication

    settings = {
        "bind": f"fd://{listener.detach()}",
        "workers": workers,
        "worker_class": "tipoff.app.worker.Worker",
        "worker_connections": MOST_CONNECTIONS,
        "keepalive": HEADER_SECONDS,
        "graceful_timeout": STOP_SECONDS,
        "limit_request_line": 8190,
        "sendfile": False,  # it would send a file ahead of the headers that the worker holds back
        "control_socket_disable": True,
        "loglevel": "warning",
    }

    class Application(BaseApplication):
        def load_config(self) -> None:
            for name, value in settings.items():
                self.cfg.set(name, value)

        def load(self) -> WSGIApplication:
            return build()

    Application().run()
