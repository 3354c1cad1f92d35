"""What every response gets on its way out: security headers, cache headers and compression."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Response
from isal import isal_zlib  # zlib's formats at several times its speed
from werkzeug.http import parse_accept_header

CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
PAGE_HEADERS = [("Content-Security-Policy", CONTENT_POLICY), ("X-Content-Type-Options", "nosniff")]
API_HEADERS = [("Access-Control-Allow-Origin", "*"), ("X-Content-Type-Options", "nosniff")]
# A browser asks before it lets another site post JSON or revalidate, and hides the headers that are not named.
PREFLIGHT_HEADERS = [*API_HEADERS, ("Access-Control-Allow-Headers", "*"), ("Access-Control-Max-Age", "86400")]
SHOW_RETRY = ("Access-Control-Expose-Headers", "Retry-After")
CACHE_BRIEFLY = ("Cache-Control", "public, max-age=60")
NEVER_CACHE = ("Cache-Control", "no-store")
GZIP_FORMAT = 31
SMALLEST_COMPRESSED = 1400  # bytes; anything less fits in one packet as it is


class Complete(Response):
    """A 200 whose body and headers are final, which spares it Werkzeug's checks for every other kind of response."""

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        start_response(self.status, self.headers.to_wsgi_list())
        return self.iter_encoded()


@lru_cache(maxsize=64)
def takes_gzip(accept_encoding: str | None) -> bool:
    return parse_accept_header(accept_encoding)["gzip"] > 0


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
        headers.update(API_HEADERS if "json" in kind or "csv" in kind else PAGE_HEADERS)
        compressible = len(body) >= SMALLEST_COMPRESSED and not kind.startswith("font/")
        if compressible:
            headers["Vary"] = "Accept-Encoding"
        if method in ("GET", "HEAD") and status.startswith("200"):
            headers.setdefault(*CACHE_BRIEFLY)
            headers["ETag"] = f'W/"{isal_zlib.crc32(body):x}-{len(body):x}"'
            if headers["ETag"][2:] in environ.get("HTTP_IF_NONE_MATCH", ""):
                del headers["Content-Length"]
                start_response("304 Not Modified", list(headers.items()))
                return []
        else:
            headers.setdefault(*NEVER_CACHE)
            if environ["PATH_INFO"].startswith("/api/"):
                headers.update(PREFLIGHT_HEADERS if method == "OPTIONS" else [SHOW_RETRY])
        if compressible and takes_gzip(environ.get("HTTP_ACCEPT_ENCODING")):
            body = isal_zlib.compress(body, 1, GZIP_FORMAT)
            headers.update({"Content-Encoding": "gzip", "Content-Length": str(len(body))})
        start_response(status, list(headers.items()))
        return [] if method == "HEAD" else [body]

    return delivering
