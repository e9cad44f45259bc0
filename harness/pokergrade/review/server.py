"""Serves the review page on loopback, to whoever has its token, until it is interrupted."""

import hmac
import os
import secrets
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.serving import WSGIRequestHandler, make_server

from pokergrade.errors import UsageError
from pokergrade.result import visible
from pokergrade.review.routes import review_app

_LOOPBACK = "127.0.0.1"
_MOST_BODY_BYTES = 1024 * 1024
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


class _QuietHandler(WSGIRequestHandler):
    timeout = 60

    def log(self, type: str, message: str, *args: object) -> None:
        """Say nothing, as every request's first line holds the token."""


def serve(
    out: Path, port: int, *, browse: bool, section: str | None = None, marker: str = ""
) -> None:
    """Print the page's address and serve it. Port 0 is any free one."""
    saving = threading.Lock()
    app = review_app(out, saving, section, marker)
    # Werkzeug would answer a busy port by exiting with a message of its own.
    with _listen(port) as listener:
        port = listener.getsockname()[1]
        server = make_server(
            _LOOPBACK, port, app, threaded=True, request_handler=_QuietHandler, fd=listener.fileno()
        )
    token = secrets.token_urlsafe(32)
    _restrict_access(app, token, port)
    address = f"http://{_LOOPBACK}:{port}/?token={token}"
    try:
        with suppress(KeyboardInterrupt):
            print(f"Reviewing {visible(str(out))} at {address}", flush=True)
            print("Keep the address to yourself. Press Ctrl-C to stop.", flush=True)
            if browse and _has_browser():
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
            server.serve_forever()
    finally:
        # A save that has begun is finished, and no other begins.
        saving.acquire()
    print("\nStopped.")


def _restrict_access(app: Flask, token: str, port: int) -> None:
    """Keep other users of the computer, and other pages in the browser, away from the marks.

    The token travels in every address, as a cookie would go to every port of this host.
    """
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (_LOOPBACK, "localhost")}
    app.config["MAX_CONTENT_LENGTH"] = _MOST_BODY_BYTES

    @app.before_request
    def check_request() -> None:
        host = request.headers.get("Host")
        if host not in hosts:
            abort(403, f"This page is served only as {_LOOPBACK}:{port}.")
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
    def add_headers(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise UsageError(
            f"Port {port} cannot be used: {os.strerror(error.errno or 0)}. Choose another, or "
            "leave out `--port` for any free one."
        ) from None


def _has_browser() -> bool:
    """With no desktop, Python would start a text browser, which takes over the terminal."""
    named = any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))
    return named or sys.platform in ("darwin", "win32")
