"""The overlay: wraps the student's bound methods, to watch them, rig the deck or plant a fault."""

import functools
import io
import os
import sys
from collections.abc import Callable
from typing import Any

_write = os.write


def event(text: str) -> None:
    """Put a mark in the program's output. See `runner/transcript.py`."""
    _write(2, b"\x1e%s\x1f" % text.encode(errors="replace"))


class Hooks:
    """Calls that one wrapped method makes to another are left alone."""

    def __init__(self, binding: dict[str, Any], methods: dict[str, dict[str, str]]) -> None:
        self._binding = binding
        self._methods = methods
        self._wrapped: dict[type, list[int]] = {}
        self._hooks: dict[int, Any] = {}
        self._told: set[str] = set()
        self._lengths: dict[bool, int] = {}
        self.depth = 0
        self.deals: list[int] = []
        self.fault = ("", 0)
        """Set only while tests are run."""
        self.tests_file = ""

    def wrap_classes(self, namespace: dict[str, Any]) -> None:
        """Wrap each bound method, whether written, inherited, generated or attached later."""
        for name, methods in self._methods.items():
            kind = namespace.get(name)
            if isinstance(kind, type) and self._wrapped.get(kind) != _members(kind):
                self._wrap(kind, methods)
                self._wrapped[kind] = _members(kind)

    def _wrap(self, kind: type, methods: dict[str, str]) -> None:
        for method, op in methods.items():
            found = next((vars(k)[method] for k in kind.__mro__ if method in vars(k)), None)
            if isinstance(found, functools.partialmethod | functools.singledispatchmethod):
                found = _as_function(found)
            if (
                callable(found)
                and not isinstance(found, staticmethod)
                and id(found) not in self._hooks
            ):
                hook = self._hooked(op, found)
                self._hooks[id(hook)] = hook
                setattr(kind, method, hook)
        if kind not in self._wrapped and self.fault[0] in {"rank", "suit"} & set(methods.values()):
            self._spoil_attributes(kind, {n for n, op in methods.items() if op == self.fault[0]})

    def inside(self, op: str, work: Callable[[], Any]) -> Any:
        # Tests may make millions of calls, so only the first of each kind is told.
        tell = not self.fault[0] or op == "import" or op not in self._told
        self._told.add(op)
        if tell:
            event(f"enter {op}")
        self.depth += 1
        how = "threw"
        try:
            result = work()
            how = "leave"
            return result
        finally:
            self.depth -= 1
            if tell:
                event(how)

    def _hooked(self, op: str, method: Any) -> Any:
        @functools.wraps(method)
        def hooked(*arguments: Any, **named: Any) -> Any:
            if not self.depth:
                return self.inside(op, lambda: self._around(op, method, arguments, named))
            if op == "shuffle" and not self.fault[0]:
                event("shuffled")
            return method(*arguments, **named)

        return hooked

    def _spoil_attributes(self, kind: Any, names: set[str]) -> None:
        """As the tests read them, and not as the classes do."""
        read = kind.__getattribute__

        def spoilt(card: Any, asked: str) -> Any:
            value = read(card, asked)
            by_tests = asked in names and sys._getframe(1).f_code.co_filename.startswith(
                (self.tests_file, "<doctest")
            )
            return _spoilt(value) if by_tests and not callable(value) else value

        kind.__getattribute__ = spoilt

    def _around(self, op: str, method: Any, arguments: Any, named: dict[str, Any]) -> Any:
        kind = self.fault[1] if self.fault[0] == op else 0
        if op == "add" and not self.fault[0]:
            card = [*arguments[1:], *named.values(), None][0]
            event(f"added {id(arguments[0])} {self._read('rank', card)} {self._read('suit', card)}")
        if op == "shuffle" and kind:
            return None
        if op == "deal" and kind:
            return self._binding["card"](8, 1)  # Always one card, and none is taken from the deck.
        before = _printed() if kind else 0
        result = method(*arguments, **named)
        if op == "deal" and result is not None and self.deals:
            card = self.deals.pop(0)
            return self._binding["card"](card % 13 + 1, card // 13)
        if not kind:
            return result
        if op in ("text", "rank", "suit", "size"):
            return _spoilt(result)
        # An answer that is already as the fault would have it keeps its own form.
        answer = not result if kind == 3 else kind == 2
        # A method that prints its answer would print the wrong one.
        self._lengths.setdefault(bool(result), _printed() - before)
        if len(set(self._lengths.values())) > 1:
            event("test printed")
        return result if answer == bool(result) else answer

    def _read(self, op: str, card: Any) -> int:
        try:
            return int(self._binding[op](card))
        except Exception:
            return -1


def _as_function(method: Any) -> Callable[..., Any]:
    """Some methods can be called only once they are bound."""
    return lambda it, *arguments, **named: method.__get__(it, type(it))(*arguments, **named)


def _members(kind: type) -> list[int]:
    return list(map(id, vars(kind).values()))


def _printed() -> int:
    """How much has been printed, also into a stream that a test has put in place."""
    captured = sys.stdout.tell() if isinstance(sys.stdout, io.StringIO) else 0
    return os.fstat(1).st_size + captured


def _spoilt(value: Any) -> Any:
    return value ^ 1 if isinstance(value, int) else "?"
