"""The overlay: wraps the student's bound methods, to watch them, rig the deck or plant a fault."""

import functools
import os
from collections.abc import Callable
from typing import Any

_write = os.write


def event(text: str) -> None:
    """Put a mark in the program's output. See `runner/transcript.py`."""
    _write(2, b"\x1e%s\x1f" % text.encode(errors="replace"))


class Hooks:
    """Calls that one wrapped method makes to another are left alone."""

    def __init__(self, binding: dict[str, Any]) -> None:
        self._binding = binding
        self.depth = 0
        self.deals: list[int] = []
        self.fault = ("", 0)

    def decorator(self, op: str) -> Callable[[Any], Any]:
        def decorate(method: Any) -> Any:
            @functools.wraps(method)
            def hooked(*arguments: Any, **named: Any) -> Any:
                if not self.depth:
                    return self.inside(op, lambda: self._around(op, method, arguments, named))
                if op == "shuffle":
                    event("shuffled")
                return method(*arguments, **named)

            return hooked

        return decorate

    def inside(self, op: str, work: Callable[[], Any]) -> Any:
        event(f"enter {op}")
        self.depth += 1
        how = "threw"
        try:
            result = work()
            how = "leave"
            return result
        finally:
            self.depth -= 1
            event(how)

    def _around(self, op: str, method: Any, arguments: Any, named: dict[str, Any]) -> Any:
        kind = self.fault[1] if self.fault[0] == op else 0
        if op == "add":
            card = [*arguments[1:], *named.values(), None][0]
            event(f"added {id(arguments[0])} {self._read('rank', card)} {self._read('suit', card)}")
        if op == "shuffle" and kind:
            return None
        result = method(*arguments, **named)
        if op == "deal" and result is not None and (kind or self.deals):
            card = 20 if kind else self.deals.pop(0)
            return self._binding["card"](card % 13 + 1, card // 13)
        if not kind:
            return result
        if op == "text":
            return "?"
        if op == "size":
            return result ^ 1
        # An answer that is already as the fault would have it keeps its own form.
        answer = not result if kind == 3 else kind == 2
        return result if answer == bool(result) else answer

    def _read(self, op: str, card: Any) -> int:
        try:
            return int(self._binding[op](card))
        except Exception:
            return -1
