"""The `pokergrade` command. Each subcommand imports what it needs only when it runs."""

import errno
import gc
import io
import os
import signal
import sys
from types import FrameType
from typing import Annotated, NoReturn

import typer

from pokergrade.cli import authoring, check, export, grade, marking
from pokergrade.errors import GraderError, UsageError

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""Imports make many objects and no garbage, and by default every 700 start a collection."""

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(check.check)
app.command()(check.pack)
app.command()(grade.grade)
app.command(context_settings={"ignore_unknown_options": True})(marking.adjust)
app.command()(marking.review)
app.command()(marking.similar)
app.command()(authoring.release)
app.command()(export.export)
app.add_typer(authoring.rubric_app, name="rubric")
app.command()(check.doctor)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"pokergrade {version('pokergrade')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Grade the five-card and three-card poker assignments."""


def main() -> None:
    """Exit with 2 for a mistake in the input, and with 3 for a fault of the grader."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    _handle_signals()
    try:
        app(prog_name="pokergrade")
    except UsageError as error:
        _fail(str(error), 2)
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            _fail(f"A disk is full ({error}). Free some space, and try again.", 2)
        if os.environ.get("POKERGRADE_DEBUG"):
            raise
        cause = str(error) if isinstance(error, GraderError) else f"{type(error).__name__}: {error}"
        _fail(f"The grader itself failed. {cause}\nSet POKERGRADE_DEBUG=1 for a traceback.", 3)


def _handle_signals() -> None:
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is signal.SIG_DFL:
            signal.signal(getattr(signal, name), _leave_tidily)


def _leave_tidily(number: int, frame: FrameType | None) -> NoReturn:
    """Unwinding ends every child and removes every temporary folder."""
    raise SystemExit(128 + number)


def _fail(message: str, status: int) -> NoReturn:
    from pokergrade.result import visible

    print(f"Error: {visible(message)}", file=sys.stderr)
    sys.exit(status)
