"""Takes what a function prints for its answer, where it returns none."""

import io
import sys
from collections.abc import Callable
from typing import Any


def with_output(function: Callable[..., Any], *arguments: Any) -> tuple[Any, str]:
    """What a call returns, and what it prints. That is shown only if the call raises."""
    screen, kept = sys.stdout, io.StringIO()
    sys.stdout = kept
    try:
        return function(*arguments), kept.getvalue()
    except BaseException:
        screen.write(kept.getvalue())
        raise
    finally:
        sys.stdout = screen


def answer_of(function: Callable[..., Any], *arguments: Any) -> Any:
    """What a call returns, or else what it prints."""
    value, printed = with_output(function, *arguments)
    if value is None and printed.strip():
        return printed.strip()
    if printed:
        sys.stdout.write(printed)
    return value
