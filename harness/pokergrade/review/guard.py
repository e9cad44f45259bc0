"""Keeps other users of the computer, and other pages in the browser, away from the marks."""

import hmac
from typing import Any

from flask import Flask, Response, abort, request

LOOPBACK = "127.0.0.1"
_MOST_BODY_BYTES = 256 * 1024
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # Under `no-referrer`, a browser may send our own requests with an Origin of "null".
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def guard(app: Flask, token: str, port: int) -> None:
    """The token travels in every address, as a cookie would go to every port of this host."""
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}
    app.config["MAX_CONTENT_LENGTH"] = _MOST_BODY_BYTES

    @app.before_request
    def admit() -> None:
        host = request.headers.get("Host")
        if host not in hosts:
            abort(403, f"This page is served only as {LOOPBACK}:{port}.")
        own = f"http://{host}"
        site = request.headers.get("Sec-Fetch-Site", "none")
        if request.headers.get("Origin", own) != own or site not in ("none", "same-origin"):
            abort(403, "Another site may not ask for this page. Paste its address into a new tab.")
        if not hmac.compare_digest(request.args.get("token", "").encode(), token.encode()):
            abort(403, "Open the whole address that `pokergrade review` printed when it started.")

    @app.url_defaults
    def carry_token(endpoint: str, values: dict[str, Any]) -> None:
        values["token"] = token

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response
