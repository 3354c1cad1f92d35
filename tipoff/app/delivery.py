"""What every response gets on its way out: security headers, cache headers and compression."""

import gzip
import zlib
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
PAGE_HEADERS = [("Content-Security-Policy", CONTENT_POLICY), ("X-Content-Type-Options", "nosniff")]
API_HEADERS = [("Access-Control-Allow-Origin", "*"), ("X-Content-Type-Options", "nosniff")]
CACHE_BRIEFLY = ("Cache-Control", "public, max-age=60")
NEVER_CACHE = ("Cache-Control", "no-store")
SMALLEST_COMPRESSED = 1400  # bytes; anything less fits in one packet as it is


def deliver(app: WSGIApplication) -> WSGIApplication:
    def delivering(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        started: list[Any] = []
        method = environ["REQUEST_METHOD"]
        if method == "HEAD":  # the headers depend on the body
            environ = {**environ, "REQUEST_METHOD": "GET"}
        chunks = app(environ, lambda *start: started.extend(start))  # type: ignore[arg-type]
        body = b"".join(chunks)
        if hasattr(chunks, "close"):
            chunks.close()
        status, headers = started[0], dict(started[1])
        kind = headers.get("Content-Type", "")
        headers.update(API_HEADERS if "json" in kind else PAGE_HEADERS)
        compressible = len(body) >= SMALLEST_COMPRESSED and not kind.startswith("font/")
        if compressible:
            headers["Vary"] = "Accept-Encoding"
        if method in ("GET", "HEAD") and status.startswith("200"):
            headers.setdefault(*CACHE_BRIEFLY)
            headers["ETag"] = f'W/"{zlib.crc32(body):x}-{len(body):x}"'
            if headers["ETag"][2:] in environ.get("HTTP_IF_NONE_MATCH", ""):
                del headers["Content-Length"]
                start_response("304 Not Modified", list(headers.items()))
                return []
        else:
            headers.setdefault(*NEVER_CACHE)
        if compressible and "gzip" in environ.get("HTTP_ACCEPT_ENCODING", ""):
            body = gzip.compress(body, 4, mtime=0)
            headers.update({"Content-Encoding": "gzip", "Content-Length": str(len(body))})
        start_response(status, list(headers.items()))
        return [] if method == "HEAD" else [body]

    return delivering
