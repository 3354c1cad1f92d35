"""Polite, patient downloads, from a URL or from a folder that mirrors one."""

import hashlib
import time
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

import requests
import urllib3

from tipoff.errors import TipoffError

ATTEMPTS = 5
FIRST_WAIT_SECONDS = 0.5  # doubles with each attempt
LONGEST_WAIT_SECONDS = 300  # a source that asks for more is left until the next run
TIMEOUT_SECONDS = 20
LARGEST_REPLY_BYTES = 500_000_000  # a season of NBA plays is about 25 MB
NETWORK_FAULTS = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)
VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
Stamp = dict[str, str]  # what tells one version of a file from the next


class PassingError(Exception):
    """A failure that may be gone on the next attempt."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


@dataclass(frozen=True)
class Download:
    body: bytes | None  # None when the file has not changed
    stamp: Stamp


class Downloader:
    """Files under one base URL or folder."""

    def __init__(self, base: str, seconds_apart: float = 0, largest: int = LARGEST_REPLY_BYTES) -> None:
        self.base = base.rstrip("/")
        self.folder = None if base.lower().startswith(("http://", "https://")) else Path(base).expanduser()
        if self.folder and not self.folder.is_dir():
            raise TipoffError(f"The mirror {base} is neither a folder nor an http(s) URL.")
        self.seconds_apart = seconds_apart
        self.largest = largest
        self.next_request = 0.0
        self.session = requests.Session()  # with the library's own User-Agent: ESPN refuses a made-up one

    def fetch(self, path: str, known: Stamp | None = None) -> Download | None:
        """The file, or None if the source lacks it. With an earlier download's stamp, it has a body only if changed."""
        if self.folder:
            return read_file(self.folder / path, known or {})
        url = f"{self.base}/{path}"
        for attempt in range(1, ATTEMPTS + 1):
            try:
                return self.request(url, known or {})
            except (PassingError, requests.RequestException) as error:
                cause = error
                if attempt == ATTEMPTS or not isinstance(error, PassingError) or error.wait > LONGEST_WAIT_SECONDS:
                    break
                time.sleep(max(error.wait, FIRST_WAIT_SECONDS * 2 ** (attempt - 1)))
        raise TipoffError(f"Could not download {url}: {cause}. Nothing is lost; try again later.") from cause

    def request(self, url: str, known: Stamp) -> Download | None:
        time.sleep(max(0, self.next_request - time.monotonic()))
        self.next_request = time.monotonic() + self.seconds_apart
        validators = known if known.get("url") == url else {}  # another server's mean nothing here
        conditions = {condition: validators[name] for name, condition in VALIDATORS.items() if name in validators}
        try:
            with self.session.get(url, headers=conditions, timeout=TIMEOUT_SECONDS, stream=True) as reply:
                return read_reply(url, reply, known, self.largest)
        except NETWORK_FAULTS as error:
            raise PassingError(describe_fault(error)) from error


def read_file(file: Path, known: Stamp) -> Download | None:
    if not file.is_file():
        return None
    status = file.stat()
    version = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return (
        Download(None, known) if version == known.get("file") else stamped(file.read_bytes(), {"file": version}, known)
    )


def read_reply(url: str, reply: requests.Response, known: Stamp, largest: int) -> Download | None:
    status = reply.status_code
    answer = f"the server answered {status} {reply.reason}"
    if status == HTTPStatus.NOT_FOUND:
        return None
    if status == HTTPStatus.NOT_MODIFIED and known:
        return Download(None, known)
    if status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS) or status >= 500:
        wait = seconds_asked(reply)
        raise PassingError(f"{answer} and asked for a wait of {wait:.0f} s" if wait else answer, wait)
    if status != HTTPStatus.OK:
        raise TipoffError(f"Could not download {url}: {answer}.")
    body = bytearray()
    for chunk in reply.iter_content(2**20):
        body += chunk
        if len(body) > largest:
            raise TipoffError(f"{url} is larger than the limit of {largest // 10**6} MB.")
    validators = {name: reply.headers[name] for name in VALIDATORS if name in reply.headers}
    return stamped(bytes(body), {"url": url, **validators}, known)


def stamped(body: bytes, validators: Stamp, known: Stamp) -> Download:
    digest = hashlib.sha256(body).hexdigest()
    return Download(None if digest == known.get("sha256") else body, {"sha256": digest, **validators})


def seconds_asked(reply: requests.Response) -> float:
    try:
        return urllib3.Retry().parse_retry_after(reply.headers.get("Retry-After", "0"))
    except urllib3.exceptions.InvalidHeader:
        return 0


def describe_fault(error: Exception) -> str:
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the reply was cut off"
    return "the request timed out" if "timed out" in str(error) else "the connection failed"
