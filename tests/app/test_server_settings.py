"""What the real server's settings are for: whole static files, and stopping while pool requests wait."""

import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from urllib.error import HTTPError

import pytest

from tests.app.test_server import started
from tests.hosts import descendants, eventually, get
from tests.made_up import publish_into
from tests.made_up_fields import made_up_forecast


def test_a_file_that_is_not_compressed_comes_after_its_headers():
    with started() as (_, port):
        assert b"<svg" in get(port, "/static/icon.svg")[:200]


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_on_sigterm_every_pool_request_is_answered_and_no_child_is_left(home):
    publish_into(home, made_up_forecast(68).dictionary)
    with started() as (server, port), ThreadPoolExecutor(4) as threads:

        def ask(size):
            try:
                return get(port, f"/api/v1/mbb/pool?size={size}&entries=25&scoring=espn,seed") and 200
            except HTTPError as error:
                return error.code

        replies = as_completed([threads.submit(ask, 1000 + number) for number in range(4)])
        assert next(replies).result() == 429  # so the other three have been admitted
        processes = eventually(lambda: (found := descendants(server.pid))[1:] and found)
        server.terminate()
        answers = sorted(reply.result() for reply in replies)
        assert server.wait(60) == 0
    assert answers in ([503] * 3, [200, 503, 503])
    assert not [pid for pid in processes if Path(f"/proc/{pid}").exists()]
