"""Shows what a check is doing, once it has taken long enough for a person to wonder."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rich.console import Console
from rich.live import Live
from rich.text import Text

from pokergrade.result import visible

QUIET_SECONDS = 1.5
"""With the imports before it, a person has then waited about two seconds."""
_LOOK_SECONDS = 0.25


@contextmanager
def showing_progress() -> Iterator[Callable[[str], None]]:
    """A function to tell each step to. A terminal gets one line, which goes away afterwards.

    A log gets a line every few seconds, if the step has changed.
    """
    console, started, over = Console(stderr=True), time.monotonic(), threading.Event()
    step = "Reading the files"

    def begin(next_step: str) -> None:
        nonlocal step
        step = " ".join(visible(next_step).split())

    def on_a_terminal() -> None:
        line = Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False)
        with line:
            while not over.is_set():
                seconds = time.monotonic() - started
                line.update(Text(f"{step}... {seconds:.0f} s", "dim"), refresh=True)
                over.wait(_LOOK_SECONDS)

    def in_a_log() -> None:
        shown = None
        while not over.is_set():
            if step != shown:
                console.print(Text(f"{(shown := step)}..."), soft_wrap=True)
            over.wait(QUIET_SECONDS)

    def show() -> None:
        if not over.wait(QUIET_SECONDS):
            with suppress(OSError):
                (on_a_terminal if console.is_interactive else in_a_log)()

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield begin
    finally:
        over.set()
        thread.join()
