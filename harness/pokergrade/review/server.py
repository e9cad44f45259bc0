"""Serves the review page on loopback, until it is interrupted."""

import os
import secrets
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

from werkzeug.serving import WSGIRequestHandler, make_server

from pokergrade.errors import UsageError
from pokergrade.result import visible
from pokergrade.review.guard import LOOPBACK, guard
from pokergrade.review.routes import review_app


class _Handler(WSGIRequestHandler):
    timeout = 60

    def log(self, type: str, message: str, *args: object) -> None:
        """Say nothing, as every request's first line holds the token."""


def serve(out: Path, port: int, *, browse: bool) -> None:
    """Print the page's address and serve it. Port 0 is any free one."""
    saving = threading.Lock()
    app = review_app(out, saving)
    # Werkzeug would answer a busy port by exiting with a message of its own.
    with _listen(port) as listener:
        port = listener.getsockname()[1]
        server = make_server(
            LOOPBACK, port, app, threaded=True, request_handler=_Handler, fd=listener.fileno()
        )
    token = secrets.token_urlsafe(32)
    guard(app, token, port)
    address = f"http://{LOOPBACK}:{port}/?token={token}"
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


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise UsageError(
            f"Port {port} cannot be used: {os.strerror(error.errno or 0)}. Choose another, or "
            "leave out `--port` for any free one."
        ) from None


def _has_browser() -> bool:
    """With no desktop, Python would start a text browser, which takes over the terminal."""
    named = any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))
    return named or sys.platform in ("darwin", "win32")
