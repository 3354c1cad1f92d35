"""`tipoff serve`, as a real process."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.app.made_up_site import REGIONS
from tests.hosts import get, serving
from tests.made_up import made_up_dictionary, publish_into, team_name
from tipoff.app.assets import STATIC

WAITRESS = "from tipoff.app import server; server.run = server.run_waitress"
IMPATIENT = "from tipoff.app import server; server.HEADER_SECONDS = server.REQUEST_SECONDS = 1"
UNFINISHED = [
    b"",
    b"GET / HTTP/1.1\r\nHost:",
    b"POST /api/v1/mbb/pool HTTP/1.1\r\nHost: x\r\nContent-Length: 50\r\n\r\n{",
]


def started(*options, first="pass", **settings):
    program = f"{first}; from tipoff.cli import main; main()"
    line = [sys.executable, "-c", program, "serve", "--port", "0", "--workers", "1", *map(str, options)]
    return serving(line, **settings)


def unfinished_requests(stack, port, copies):
    clients = [stack.enter_context(socket.create_connection(("127.0.0.1", port), 30)) for _ in UNFINISHED * copies]
    for client, beginning in zip(clients, UNFINISHED * copies, strict=True):
        client.sendall(beginning)
    return clients


@pytest.mark.parametrize("first", ["pass", WAITRESS], ids=["default", "waitress"])
def test_the_server_uses_the_given_field_and_answers_past_slow_clients(home, tmp_path, first):
    publish_into(home, made_up_dictionary("wbb"))
    rows = [f"{REGIONS[place % 4]},{place // 4 + 1},{team_name(79 - place)}" for place in range(64)]
    (field := tmp_path / "field.csv").write_text("\n".join(["region,seed,team", *rows]))
    with started("--field", field, "--league", "wbb", first=first) as (_, port), ExitStack() as stack:
        unfinished_requests(stack, port, 40)
        assert get(port, "/api/v1/wbb/teams/80")["tournament"]["seed"] == 1
        assert get(port, "/static/fonts/archivo.woff2") == (STATIC / "fonts" / "archivo.woff2").read_bytes()


@pytest.mark.skipif(sys.platform == "win32", reason="these are gunicorn's deadlines")
def test_a_request_that_is_never_finished_is_hung_up_on():
    with started(first=IMPATIENT) as (_, port), ExitStack() as stack:
        assert [client.recv(100) for client in unfinished_requests(stack, port, 1)] == [b""] * len(UNFINISHED)


@pytest.mark.skipif(sys.platform == "win32", reason="it signals a process group")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_server_quietly(stop):
    with started(stderr=subprocess.PIPE, start_new_session=True) as (process, port):
        assert get(port, "/healthz")["status"] == "ok"
        os.killpg(process.pid, stop)
        assert (process.communicate()[1], process.returncode) == ("", 0)


def test_a_faulty_field_file_is_refused_before_the_server_starts(run, home, tmp_path):
    publish_into(home, made_up_dictionary())
    (field := tmp_path / "field.csv").write_text("region,seed,team\nEast,1,Atlantis\n")
    assert "Atlantis" in run("serve", "--port", 0, "--field", field, code=1).output


def test_a_port_in_use_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Cannot listen on 127.0.0.1:{port}" in run("serve", "--port", port, code=1).output
