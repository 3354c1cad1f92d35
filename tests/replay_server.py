"""A loopback server that stands in for GitHub's release downloads and ESPN's API, and fails on request."""

import hashlib
import json
import tarfile
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

NO_GAMES = b'{"events": []}'
FAULTS = ["timeout", 403, 429, 500, "cut"]


@dataclass
class Request:
    path: str
    headers: dict
    time: float
    status: int = 0


@dataclass
class Replay:
    releases: Path | None = None
    scoreboards: dict = field(default_factory=dict)  # (YYYYMMDD, group or None) -> reply
    summaries: dict = field(default_factory=dict)  # event id -> reply
    faults: list = field(default_factory=list)
    requests: list = field(default_factory=list)
    retry_after: str = "0"
    url: str = ""
    closing: threading.Event = field(default_factory=threading.Event)

    def fail(self, part_of_path, fault, times=1000):
        """Answer with a status code, with "cut" for half a body, or with "timeout" for silence."""
        self.faults += [(part_of_path, fault)] * times

    def next_fault(self, path):
        found = next((entry for entry in self.faults if entry[0] in path), None)
        if found:
            self.faults.remove(found)
        return found and found[1]

    def asked(self, part_of_path):
        return [request for request in self.requests if part_of_path in request.path]

    def add_recorded_day(self, shared_data):
        """The men's 18 games of 2 March 2026."""
        folder = shared_data / "espn" / "mbb"
        self.scoreboards["20260302", "50"] = (folder / "scoreboard_20260302_d1_18_finals.json").read_bytes()
        with tarfile.open(folder / "summaries_20260302_all_18_games.tar.gz") as archive:
            self.summaries |= {int(Path(member.name).stem): archive.extractfile(member).read() for member in archive}

    def answer(self, url):
        """The status and body, with the habits of the real sources."""
        path, query = urlsplit(url).path, dict(parse_qsl(urlsplit(url).query))
        if path.endswith("/scoreboard"):
            if len(query.get("dates", "")) != 8 or int(query.get("limit", 0)) > 500:
                return 400, b""
            return 200, self.scoreboards.get((query["dates"], query.get("groups")), NO_GAMES)
        if path.endswith("/summary"):
            return (200, self.summaries[int(query["event"])]) if int(query["event"]) in self.summaries else (404, b"")
        file = self.releases and self.releases / path.removeprefix("/assets").lstrip("/")
        if not file or not file.is_file():
            return 404, b""
        return (200, file.read_bytes()) if path.startswith("/assets") else (302, b"")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        replay = self.server.replay
        request = Request(self.path, dict(self.headers), time.monotonic())
        replay.requests.append(request)
        status, body = replay.answer(self.path)
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        fault = None if status == 302 else replay.next_fault(self.path)
        if fault == "timeout":
            replay.closing.wait()
            return
        tag = f'"{hashlib.md5(body).hexdigest()}"'
        if isinstance(fault, int):
            status, body = fault, b"No."
        elif "Mozilla" in self.headers["User-Agent"]:
            status, body = 403, b"No."
        elif status == 200 and self.headers["If-None-Match"] == tag:
            status, body = 304, b""
        request.status = status
        extra = {200: ("ETag", tag), 302: ("Location", f"/assets{self.path}"), 429: ("Retry-After", replay.retry_after)}
        with suppress(ConnectionError):  # the client may have been killed
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            if status in extra:
                self.send_header(*extra[status])
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    def log_message(self, *_):
        pass


@contextmanager
def replaying(releases=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replay = replay = Replay(releases, url=f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield replay
        finally:
            replay.closing.set()
            server.shutdown()
