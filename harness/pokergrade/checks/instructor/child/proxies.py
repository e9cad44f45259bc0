"""What an instructor's test holds in place of the student's objects, which stay in the sandbox."""

import builtins
import json
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

_CONTAINERS: dict[str, Any] = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_SIGNS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "add": "+", "sub": "-"}
_MIRRORED = {"add", "sub"}
_ABSENT = object()
_LONGEST = 300


class Aborted(BaseException):
    """The test cannot go on. Neither `except Exception` nor Hypothesis catches this."""


class Connection:
    """The conversation with the grader, on this process's original input and output."""

    def __init__(self, on_reply: Callable[[], None]) -> None:
        self._in = open(os.dup(0), "rb")  # noqa: SIM115
        self._out = open(os.dup(1), "wb")  # noqa: SIM115
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._on_reply = on_reply
        self._exceptions: dict[str, Any] = {}
        self._proxies: WeakValueDictionary[int, StandIn] = WeakValueDictionary()
        self.steps: list[list[str]] = []
        """Each call of the example under way: how it is written, its name, and its value."""

    def say(self, **message: Any) -> None:
        """Tell the grader something that needs no reply."""
        self._out.write(json.dumps(message).encode() + b"\n")
        self._out.flush()

    def ask(self, said: str, name: str, action: str, *operands: Any) -> Any:
        """Make a request. `said` is how it is written, and `name` is what it calls."""
        said = _clipped(said)
        self.say(ask=action, operands=[*map(_packed, operands)], said=said, name=name)
        if not (line := self._in.readline()):
            os._exit(1)
        self._on_reply()
        match reply := json.loads(line):
            case {"value": packed}:
                value = self._unpacked(packed, reply.get("said", said), name)
                print(reply.get("printed", ""), end="")
                if reply.get("after"):
                    given, named = self._unpacked(reply["after"], "argument", name)
                    own = [*operands[1], *operands[2].values()]
                    for pair in zip(own, [*given, *named.values()], strict=True):
                        _copy_back(*pair)
            case {"mistake": text}:
                raise NameError(text)
            case {"failure": number, "lineage": lineage, "text": text}:
                error = self._exception(lineage)(text)
                error.failure = number
                raise error
            case _:
                raise Aborted
        made = isinstance(value, StandIn) and action in ("find", "get", "card", "hand", "make")
        if not made:
            self.steps.append([said, name, "" if repr(value) == said else _clipped(repr(value))])
        return value

    def _exception(self, lineage: str) -> Any:
        if lineage not in self._exceptions:
            name, _, bases = lineage.partition(" ")
            made: Any = Exception
            # The names come from the student's process, and some classes need special arguments.
            with suppress(Exception):
                known = type(name, (self._exception(bases),), {}) if bases else vars(builtins)[name]
                made = known if issubclass(known, Exception) and known("") else made
            self._exceptions[lineage] = made
        return self._exceptions[lineage]

    def _unpacked(self, packed: Any, said: str, name: str) -> Any:
        if not isinstance(packed, dict):
            return packed
        if "held" in packed:
            plain = self._unpacked(packed["plain"], said, name) if "plain" in packed else _ABSENT
            new = StandIn(self, number := int(packed["held"]), said, name, plain)
            (known := self._proxies.setdefault(number, new))._plain = plain
            return known
        if "exception" in packed:
            return self._exception(str(packed["exception"])[:500])
        [(kind, content)] = packed.items()
        items = (self._unpacked(item, f"{said}[{at}]", name) for at, item in enumerate(content))
        return dict(items) if kind == "dict" else _CONTAINERS[kind](items)


class StandIn:
    """A proxy for one of the student's objects. Python's own errors show its name to instructors.

    To all but the test, its `repr` is how it was come by.
    """

    __slots__ = ("__weakref__", "_connection", "_name", "_number", "_plain", "_said")

    def __init__(
        self, connection: Connection, number: int, said: str, name: str, plain: Any
    ) -> None:
        self._connection, self._number, self._plain = connection, number, plain
        self._said, self._name = said, name

    def __repr__(self) -> str:
        if "@pytest_ar" in sys._getframe(1).f_globals:  # The test itself is asking.
            return str(self._apply("repr"))
        return self._said if self._plain is _ABSENT else repr(self._plain)

    def __getattr__(self, name: str) -> Any:
        # pytest and Hypothesis probe for such names on whatever they are shown.
        if name.startswith(("__", "_repr_", "_pytest", "_hypothesis", "_fields")):
            raise AttributeError(name)
        return self._connection.ask(f"{self._said}.{name}", name, "get", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.__slots__:
            object.__setattr__(self, name, value)
        else:
            self._connection.ask(f"{self._said}.{name} = {value!r}", name, "set", self, name, value)

    def __call__(self, *given: Any, **named: Any) -> Any:
        written = [*map(repr, given), *(f"{key}={value!r}" for key, value in named.items())]
        said = f"{self._said}({', '.join(written)})"
        return self._connection.ask(said, self._name, "call", self, list(given), named)

    def __eq__(self, other: object) -> Any:
        # An expected value never goes to the student's code, which could agree with anything.
        if not isinstance(other, StandIn):
            return self._plain is not _ABSENT and self._plain == other
        return self._connection.ask(f"{self!r} == {other!r}", "__eq__", "eq", self, other)

    def __hash__(self) -> int:
        return int(self._apply("hash")) if self._plain is _ABSENT else hash(self._plain)

    def __iter__(self) -> Any:
        return iter(self._connection.ask(f"list({self!r})", "__iter__", "items", self))

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return list(self)[key]
        return self._connection.ask(f"{self!r}[{key!r}]", "__getitem__", "getitem", self, key)

    def __contains__(self, item: Any) -> Any:
        return self._connection.ask(f"{item!r} in {self!r}", "__contains__", "contains", self, item)

    def __instancecheck__(self, thing: Any) -> Any:
        return self._connection.ask(
            f"isinstance({thing!r}, {self!r})", "", "isinstance", thing, self
        )

    def __subclasscheck__(self, kind: Any) -> Any:
        return self._connection.ask(f"issubclass({kind!r}, {self!r})", "", "issubclass", kind, self)

    def __copy__(self) -> Any:
        return self._apply("copy")

    def __deepcopy__(self, memo: Any) -> Any:
        return self._apply("deepcopy")

    def __getattribute__(self, name: str) -> Any:
        if name in ("__doc__", "__name__") and "@pytest_ar" in sys._getframe(1).f_globals:
            return self._connection.ask(f"{self!r}.{name}", self._name, "get", self, name)
        return object.__getattribute__(self, name)

    def _apply(self, function: str) -> Any:
        return self._connection.ask(f"{function}({self!r})", f"__{function}__", function, self)

    def _combine(self, op: str, left: Any, right: Any) -> Any:
        return self._connection.ask(
            f"{left!r} {_SIGNS[op]} {right!r}", f"__{op}__", op, left, right
        )


def _add_operators() -> None:
    for name in ("str", "len", "bool", "int", "float", "next"):
        setattr(StandIn, f"__{name}__", lambda it, name=name: it._apply(name))
    for op in _SIGNS.keys() - {"eq"}:
        setattr(StandIn, f"__{op}__", lambda it, other, op=op: it._combine(op, it, other))
    for op in _MIRRORED:
        setattr(StandIn, f"__r{op}__", lambda it, other, op=op: it._combine(op, other, it))


_add_operators()


class StudentProxy:
    """`student.Card` is the student's class, in whichever file it is."""

    def __init__(self, connection: Connection) -> None:
        self.__connection = connection

    def __repr__(self) -> str:
        return "student"

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self.__connection.ask(name, name, "find", name)


def _packed(value: Any) -> Any:
    if isinstance(value, StandIn):
        return {"held": value._number}
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, dict):
        return {"dict": [_packed(pair) for pair in value.items()]}
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        kind = next((name for name, kind in _CONTAINERS.items() if isinstance(value, kind)), "list")
        return {kind: [_packed(item) for item in value]}
    raise NameError(f"a `{type(value).__name__}` cannot be passed to the student's code")


def _copy_back(own: Any, after: Any) -> None:
    """Make a list, set or dict that was passed look as the student's code left it."""
    if isinstance(own, list) and isinstance(after, list):
        own[:] = after
    elif isinstance(own, set | dict) and isinstance(after, set if isinstance(own, set) else dict):
        own.clear()
        own.update(after)


def _clipped(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}..."
