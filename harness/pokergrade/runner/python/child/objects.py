"""Lets an instructor's test use any of the student's objects, which stay here behind numbers."""

import builtins
import operator
import re
from collections.abc import Callable
from enum import Enum
from functools import partial
from typing import Any

import student
from bindings import Binding
from hands import Hands, Unclear, Unfinished, finished
from loader import Loader
from operations import QUESTIONS, failure_of, text_of

_MOST_ITEMS = 20_000
_DEEPEST = 12
_CONTAINERS: dict[str, Any] = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_SUITS = ("CLUBS", "DIAMONDS", "HEARTS", "SPADES")
# The assignment's name for each operation, with its class and the number of its arguments.
_BOUND = {
    "add_card": ("add", "hand", 1),
    "deal_card": ("deal", "deck", 0),
    "shuffle": ("shuffle", "deck", 0),
    "is_empty": ("is_empty", "deck", 0),
    **{f"is_{question}": (question, "hand", 0) for question in QUESTIONS},
}


class HeldObjects:
    """A request is the number of the first object, an action and its operands."""

    def __init__(self, loader: Loader, binding: Binding, hands: Hands) -> None:
        self._loader = loader
        self._binding = binding
        self._hands = hands
        self._held: list[Any] = []
        self._numbers: dict[int, int] = {}
        self._classes: dict[str, type] = {}
        self._first = self._room = 0
        self._actions: dict[str, Callable[..., Any]] = {
            "find": self._find,
            "make": self._do,
            "get": self._get,
            "set": setattr,
            "call": lambda function, given, named: function(*map(finished, given), **named),
            "str": lambda it: text_of(binding, it) if self._is("card", it) else str(_text(it)),
            "len": lambda it: binding["size"](it) if self._is("deck", it) else len(it),
            "eq": lambda a, b: binding["equal"](a, b) if self._is("card", a, b) else a == b,
            "items": lambda it: [item for item, _ in zip(it, range(_MOST_ITEMS), strict=False)],
            **{each.__name__: each for each in (bool, hash, int, float, repr, next)},
            **{each.__name__: each for each in (isinstance, issubclass)},
            "copy": lambda it: __import__("copy").copy(it),
            "deepcopy": lambda it: __import__("copy").deepcopy(it),
        }

    def perform(self, request: list[Any]) -> Any:
        """The reply: a value, or what went wrong."""
        self._first, action, *operands = request
        self._room = _MOST_ITEMS
        try:
            act = self._actions.get(action) or getattr(operator, action)
            given = [*map(self._unpacked, operands)]
            reply = {"value": self._packed(act(*given), 0)}
            return reply | {"after": self._packed(given[1:], 0)} if action == "call" else reply
        except _Gone:
            return {"gone": True}
        except MemoryError:
            return {"overran": []}
        except BaseException as error:
            return {**failure_of(error, self._loader), "lineage": _lineage(type(error))}

    def _find(self, name: str) -> Any:
        if name in self._binding.extras:
            return partial(self._extra, name)
        return getattr(student, name)

    def _extra(self, name: str, *given: Any, **named: Any) -> Any:
        """A card that is a tuple, or a hand that is a list, must still take operations."""
        value = self._binding[name](*given, **named)
        is_card = type(value) is tuple and self._is("card", value)
        is_hand = type(value) in (list, tuple) and len(value) == 5 and self._is("hand", value)
        return _Kept(value, with_value=True) if is_card or is_hand else value

    def _do(self, op: str, *operands: Any) -> Any:
        """A bound operation. A hand that is made all at once takes its placeholder's number."""
        if op == "hand":
            return _Kept(self._hands.new())
        if op == "add" and self._binding.hand_from != "add":
            hand = self._hands.add(*operands)
            number = self._numbers[id(hand)] = self._numbers.pop(id(operands[0]))
            self._held[number - self._first] = hand
            return None
        value = self._binding[op](*map(finished, operands))
        if value is None or op not in ("card", "deal", "deck"):
            return value
        return _Kept(value, with_value=op != "deck")

    def _is(self, kind: str, *things: Any) -> bool:
        """Whether these are of the class that the binding makes."""
        if kind not in self._classes:
            try:
                self._classes[kind] = type(self._sample(kind))
            except (Exception, Unclear):
                self._classes[kind] = student.Absent
        kinds = (self._classes[kind], Unfinished) if kind == "hand" else self._classes[kind]
        return all(isinstance(thing, kinds) for thing in things)

    def _sample(self, kind: str) -> Any:
        if kind == "hand" and self._binding.hand_from != "add":
            return self._hands.numbered(range(5))
        return self._binding[kind](*((1, 0) if kind == "card" else ()))

    def _get(self, thing: Any, name: str) -> Any:
        if name in self._binding.extras:
            extra = self._find(name)
            return extra if isinstance(thing, type) else partial(extra, finished(thing))
        if name == "rank" and self._is("card", thing):
            return self._binding["rank"](thing)
        if name == "suit" and self._is("card", thing):
            suit = self._binding["suit"](thing)
            return self._suit(suit) if suit in range(4) else suit
        if name in _SUITS and isinstance(thing, type) and not hasattr(thing, name):
            return student.constant(thing.__name__, name)
        if name in _BOUND and self._is(_BOUND[name][1], thing):
            return _Method(thing, name, self._method)
        return _member(finished(thing), name)

    def _suit(self, number: int) -> Any:
        try:
            return student.constant(self._classes["card"].__name__, _SUITS[number])
        except student.Absent:
            return number

    def _method(self, thing: Any, name: str, given: list[Any], named: dict[str, Any]) -> Any:
        op, kind, count = _BOUND[name]
        if len(given) == count and not named and self._is(kind, thing):
            return self._do(op, thing, *given)
        return _member(thing, name)(*given, **named)

    def _packed(self, value: Any, depth: int) -> Any:
        if isinstance(value, _Kept):
            held = self._hold(value.thing, depth)
            if value.with_value and type(value.thing) in (int, str, tuple, list, dict):
                held["plain"] = self._packed(value.thing, depth + 1)
            return held
        kind = type(value)
        self._room -= 1
        if value is None or kind in (bool, float) or (kind is int and abs(value) < 10**300):
            return value
        if kind is str:
            return value[:100_000]
        if depth < _DEEPEST and kind in _CONTAINERS.values() and len(value) < self._room:
            return {kind.__name__: [self._packed(item, depth + 1) for item in value]}
        if depth < _DEEPEST and kind is dict and len(value) < self._room:
            return {"dict": [self._packed(pair, depth + 1) for pair in value.items()]}
        if isinstance(value, type) and issubclass(value, Exception):
            return {"exception": _lineage(value)}
        return self._hold(value, depth)

    def _hold(self, value: Any, depth: int) -> dict[str, Any]:
        if id(value) not in self._numbers:
            self._numbers[id(value)] = self._first + len(self._held)
            self._held.append(value)
        held = {"held": self._numbers[id(value)], "kind": type(value).__name__}
        if depth < _DEEPEST and (plain := _plain(value)) is not value:
            held["plain"] = self._packed(plain, depth + 1)
        return held

    def _unpacked(self, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        [(kind, content)] = given.items()
        if kind == "held":
            if not 0 <= content - self._first < len(self._held):
                raise _Gone
            return self._held[content - self._first]
        items = map(self._unpacked, content)
        return dict(items) if kind == "dict" else _CONTAINERS[kind](items)


class _Gone(Exception):
    """The object was an earlier driver's."""


class _Kept:
    """A card, deck or hand. It stays here even if it is a list or a number, to take operations."""

    def __init__(self, thing: Any, *, with_value: bool = False) -> None:
        self.thing, self.with_value = thing, with_value


class _Method:
    """A method that the assignment names, however the student spelt it."""

    def __init__(self, thing: Any, name: str, perform: Callable[..., Any]) -> None:
        self._thing, self._name, self._perform = thing, name, perform

    def __call__(self, *given: Any, **named: Any) -> Any:
        return self._perform(self._thing, self._name, given, named)


def _lineage(kind: type) -> str:
    """The names of an exception's class and its bases, down to one of Python's own."""
    names = [each.__name__ for each in kind.__mro__ if issubclass(each, BaseException)]
    return " ".join(names[: next(at for at, n in enumerate(names) if hasattr(builtins, n)) + 1])


def _member(thing: Any, name: str) -> Any:
    """`best_card` may be spelt `bestCard`, as the assignment's own methods may."""
    for spelling in (name, re.sub(r"(?<=[a-z])_([a-z])", lambda at: at[1].upper(), name)):
        if hasattr(type(thing), spelling) or hasattr(thing, spelling):
            return getattr(thing, spelling)
    owner = thing if isinstance(thing, type) else type(thing)
    raise student.Absent(f"{owner.__name__}.{name}")


def _text(thing: Any) -> Any:
    kind: Any = type(thing)
    if kind.__str__ is object.__str__ and student.has(thing, "toString", "to_string"):
        return student.method(thing, "toString", "to_string")()
    return thing


def _plain(value: Any) -> Any:
    """What an `IntEnum`, a `Counter` or a named tuple is equal to."""
    kind: Any
    for kind in (int, float, str, list, tuple, set, dict):
        if isinstance(value, kind) and type(value) is not kind:
            return value.value if isinstance(value, Enum) else kind(value)
    if type(value).__name__ in ("Fraction", "Decimal"):
        return float(value)
    return value.item() if type(value).__module__ == "numpy" and not value.shape else value
