"""What every response gets on its way out: security and cache headers, revalidation and compression.

Flask-CORS, and revalidating or compressing when there is no need, would each cost a look-up over a fifth of its time.
"""

import zlib

from flask import Flask, Response, request
from flask_compress import Compress

CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
PAGE_HEADERS = [("Content-Security-Policy", CONTENT_POLICY), ("X-Content-Type-Options", "nosniff")]
API_HEADERS = [("Access-Control-Allow-Origin", "*"), ("X-Content-Type-Options", "nosniff")]
SMALLEST_COMPRESSED = 1400  # bytes; anything less fits in one packet as it is
ENCODINGS = ["zstd", "gzip"]
COMPRESSION = {
    "COMPRESS_REGISTER": False,
    "COMPRESS_MIMETYPES": ["text/html", "text/css", "text/csv", "text/javascript", "application/json"],
    "COMPRESS_ALGORITHM": ENCODINGS,
    "COMPRESS_ALGORITHM_STREAMING": ENCODINGS,
    "COMPRESS_EVALUATE_CONDITIONAL_REQUEST": False,
    "COMPRESS_LEVEL": 2,
}
# A browser asks before it lets another site post JSON or revalidate, and hides the headers that are not named.
CROSS_ORIGIN = {
    "Access-Control-Allow-Headers": "*",
    "Access-Control-Max-Age": "86400",
    "Access-Control-Expose-Headers": "Retry-After",
}


def install(app: Flask) -> None:
    app.config.update(COMPRESSION)
    compress = Compress(app).after_request

    @app.after_request
    def finish(response: Response) -> Response:
        headers, asked = response.headers, request.environ
        is_api = asked["PATH_INFO"].startswith("/api/")
        headers.extend(API_HEADERS if is_api else PAGE_HEADERS)
        if asked["REQUEST_METHOD"] not in ("GET", "HEAD") or response.status_code not in (200, 206, 304):
            headers.update({"Cache-Control": "no-store", **(CROSS_ORIGIN if is_api else {})})
        elif not response.direct_passthrough:  # a static file has been through this already
            headers.setdefault("Cache-Control", "public, max-age=60")
            response.set_etag(f"{zlib.crc32(response.get_data()):x}", weak=True)
            if "HTTP_IF_NONE_MATCH" in asked:
                response.make_conditional(request)
        if response.status_code != 200 or headers.get("Content-Length", 0, int) < SMALLEST_COMPRESSED:
            return response
        headers.add("Vary", "Accept-Encoding")
        return compress(response) if request.accept_encodings.best_match(ENCODINGS) else response
