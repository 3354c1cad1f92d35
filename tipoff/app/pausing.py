"""Long work pauses between its steps, since one worker answers every request in turn."""

import time

ONE_POLL = 1e-6  # seconds; any timer lets gevent look at its sockets, which sleep(0) does not


def let_others_go() -> None:
    """Answer whatever has arrived, and then go on. Under gunicorn, `time.sleep` is gevent's."""
    time.sleep(ONE_POLL)
