"""The student's objects, as an instructor's test uses them.

A request is an action with its operands, such as `get`, an object and a name. Plain values
travel as JSON. A container is `{"list": [...]}`, and any other object stays in the sandbox behind
`{"held": number}`.
"""

import json
import struct
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol

from pokergrade.intake import Layout, plain_name
from pokergrade.poker.cards import SUIT_NAMES
from pokergrade.poker.five_card import QUESTIONS
from pokergrade.result import Location, Output
from pokergrade.runner.calls import MAKERS, OPERANDS, call
from pokergrade.runner.python.outline import definitions
from pokergrade.runner.replies import (
    GARBLED,
    UNDEALT,
    Answered,
    Crashed,
    Failure,
    Overran,
    Raised,
    Value,
    parse_line,
    read_reply,
)
from pokergrade.runner.session import REQUEST_BYTES, Driver
from pokergrade.runner.student import Student

GONE = Crashed("needs an object that was lost when an earlier call crashed")
_NUMBERS_IN_A_DRIVER = 10**9
_CLASSES = {"Card": "card", "Deck": "deck", "PokerHand": "hand"}
_MEMBERS = {
    "rank": "rank",
    "suit": "suit",
    "shuffle": "shuffle",
    "deal_card": "deal",
    "is_empty": "is_empty",
    "add_card": "add",
    **{f"is_{question.id}": question.id for question in QUESTIONS},
}
_SUITS = [name.upper() for name in SUIT_NAMES]
_EXCEPTIONS = {
    "std::invalid_argument": "ValueError",
    "std::domain_error": "ValueError",
    "std::length_error": "ValueError",
    "std::out_of_range": "IndexError",
    "std::runtime_error": "RuntimeError",
    "std::logic_error": "RuntimeError",
}
_KINDS = ("card", "deck", "hand", "number", "fraction", "text")
"""The kinds of an extra's arguments, as `extras.h` numbers them."""
_LONGEST_TEXT = 10_000
MOST_AT_ONCE = 256
"""The decks, the hands, or the cards of one suit. The next takes the slot of the oldest."""


class RequestFailed(Exception):
    """The student's code failed."""

    def __init__(self, failure: Failure, output: Output | None = None, lineage: str = "") -> None:
        self.failure = failure
        self.output = output
        self.lineage = lineage
        """The names of the exception's class and its bases, down to one of Python's own."""


class OutOfReach(Exception):
    """The request cannot be put to this submission. The message names what it asks for."""


class Objects(Protocol):
    """The objects of one submission, in one language."""

    def perform(self, action: str, operands: Sequence[Any]) -> dict[str, Any]:
        """The `value`, what was `printed`, and perhaps a call's arguments `after` it.

        It may raise `RequestFailed` or `OutOfReach`.
        """

    def definition(self, name: str) -> Location | None:
        """Where the student wrote the method, class or function that a test calls so."""


def objects_of(student: Student, layout: Layout) -> Objects:
    """Python's can be asked anything. Those of C++ have only the bound operations."""
    return PythonObjects(student, layout) if layout.language == "python" else BoundObjects(student)


class PythonObjects:
    """Passes requests to the Python driver, whose `objects.py` performs them.

    Each new driver numbers its objects apart from the last, so none is taken for another.
    """

    def __init__(self, student: Student, layout: Layout) -> None:
        self._student = student
        self._layout = layout
        self._session: Driver | None = None
        self._first = 0

    def perform(self, action: str, operands: Sequence[Any]) -> dict[str, Any]:
        """The reply to a request."""
        student = self._student
        if student.session() is not self._session:
            self._session, self._first = student.session(), self._first + _NUMBERS_IN_A_DRIVER
        request = f"objects\n{json.dumps([self._first, action, *operands])}".encode()
        if len(request) >= REQUEST_BYTES:
            raise OutOfReach("an argument of more than a megabyte")
        exchange = student.exchange(request)
        printed = student.text(exchange.output)
        match reply := parse_line(student.text(exchange.replies).encode(errors="replace")):
            case {"value": value}:
                return {"value": value, "after": reply.get("after"), "printed": printed}
            case {"gone": True}:
                raise RequestFailed(GONE)
        failure = read_reply(reply, student.project.causes)
        if isinstance(failure, Answered) or failure == GARBLED:
            failure = exchange.ended or GARBLED
        if isinstance(failure, Crashed):
            failure, printed = student.project.explain(failure, printed)
        if isinstance(failure, Crashed | Overran):
            student.restart()
            # How much an endless loop printed depends on the machine.
            raise RequestFailed(
                failure, student.output(printed if isinstance(failure, Crashed) else "")
            )
        raise RequestFailed(failure, student.output(printed), str(reply.get("lineage"))[:500])

    def definition(self, name: str) -> Location | None:
        """The first definition of this name, in either of its spellings."""
        for source in self._layout.sources:
            for each in definitions(source):
                if plain_name(each.node.name) == plain_name(name):
                    return Location(file=each.file, line=each.node.lineno, function=each.node.name)
        return None


@dataclass(frozen=True, eq=False)
class _Object:
    kind: str
    slot: int
    session: Driver


@dataclass(frozen=True)
class _Callable:
    """A class or an extra, or else a method of `owner`."""

    op: str
    owner: _Object | None = None


class BoundObjects:
    """Answers with the bound operations, under their Python names, and the binding's extras.

    It keeps each card, deck and hand in a slot of the driver.
    """

    def __init__(self, student: Student) -> None:
        self._student = student
        self._held: list[_Object | _Callable] = []
        self._slots: dict[tuple[str, int], _Object] = {}
        self._made: Counter[tuple[str, int]] = Counter()
        self._extras = student.job.binding.extras
        self._printed = ""

    def perform(self, action: str, operands: Sequence[Any]) -> dict[str, Any]:
        """The reply to a request."""
        self._printed = ""
        return {"value": self._value(action, operands), "printed": self._printed}

    def _value(self, action: str, operands: Sequence[Any]) -> Any:
        if not self._student.project.answers_calls:
            raise OutOfReach("a function of the program")
        match action, *map(self._unpacked, operands):
            case "find", str(name) if name in self._extras:
                return self._hold(_Callable(name))
            case "get", _Object() as owner, str(name) if name in self._extras:
                return self._hold(_Callable(name, owner))
            case "find", str(name) if name in _CLASSES:
                return self._hold(_Callable(_CLASSES[name]))
            case "make", "add", _Object(kind="hand") as hand, _Object(kind="card") as card:
                return self._ask("add", hand, card)
            case "make", str(op), *given:
                return self._call(_Callable(op), given)
            case "call", _Callable() as function, list(given), {} as named if not named:
                return self._call(function, given)
            case "get", _Callable("card", None), str(name) if name in _SUITS:
                return _SUITS.index(name)
            case "get", _Object(kind="card") as card, "rank" | "suit" as op:
                return self._ask(op, card)
            case "get", _Object() as owner, str(name) if _takes(name, owner):
                return self._hold(_Callable(_MEMBERS[name], owner))
            case "str", _Object(kind="card") as card:
                return self._ask("text", card)
            case "len", _Object(kind="deck") as deck:
                return self._ask("size", deck)
            case "eq", _Object(kind="card") as card, _Object(kind="card") as other:
                return self._ask("equal", card, other)
            case "eq", one, other:
                return one is other
            case "bool", _Object(kind="deck") as deck:
                return self._ask("size", deck) != 0
            case "bool", _:
                return True
            case "isinstance", _Object(kind=kind), _Callable(op, None):
                return kind == op
            case "find" | "get", *_, str(name):
                raise OutOfReach(f"`{name}`")
        raise OutOfReach(f"`{action}` on an object")

    def definition(self, name: str) -> Location | None:
        """Where the student wrote a bound operation."""
        op = name if name in self._extras else (_CLASSES | _MEMBERS).get(name)
        return self._student.project.definition(op) if op else None

    def _call(self, function: _Callable, given: list[Any]) -> Any:
        if function.op in self._extras:
            return self._extra(function.op, [function.owner, *given] if function.owner else given)
        match function.op, function.owner, *given:
            case "card", None:
                return self._make("card", "default_card")
            case "card", None, int(rank), int(suit) if 0 <= rank < 1000 and suit in range(4):
                return self._make("card", "card", after=(rank + 1,), suit=suit)
            case "deck" | "hand" as kind, None:
                return self._make(kind, kind)
            case "deal", _Object() as deck:
                return self._make("card", "deal", before=(deck,))
            case "add", _Object() as hand, _Object(kind="card") as card:
                return self._ask("add", hand, card)
            case _, _Object() as owner if len(OPERANDS[function.op]) == 1:
                return self._ask(function.op, owner)
        raise OutOfReach(f"`{self._student.project.name(function.op)}` with other arguments")

    def _extra(self, name: str, given: list[Any]) -> Any:
        """See `extras.h`."""
        slots = [self._next_slot(kind) for kind in MAKERS]
        operands = [each for value in given for each in _encoded(value)]
        reply = str(self._ask(str(self._extras.index(name)), *slots, len(given), *operands))
        with suppress(ValueError):
            match reply[:1], reply[1:]:
                case "n", _:
                    return None
                case "b" | "i" | "f" | "s" as kind, text:
                    return {"b": bool, "i": int, "f": float, "s": str}[kind](text)
                case "o", "0" | "1" | "2" as number:
                    return self._keep(MAKERS[int(number)], slots[int(number)])
        raise OutOfReach(f"`{name}` with other types than the binding gives it")

    def _next_slot(self, kind: str, suit: int = 0) -> int:
        # The driver takes a new card's suit from its slot.
        turn = self._made[kind, suit] % MOST_AT_ONCE
        return turn // 13 * 52 + suit * 13 + turn % 13 if kind == "card" else turn

    def _keep(self, kind: str, slot: int, suit: int = 0) -> Any:
        self._made[kind, suit] += 1
        made = self._slots[kind, slot] = _Object(kind, slot, self._student.session())
        return self._hold(made)

    def _make(
        self,
        kind: str,
        op: str,
        *,
        before: Sequence[_Object] = (),
        after: Sequence[int] = (),
        suit: int = 0,
    ) -> Any:
        slot = self._next_slot(kind, suit)
        self._slots.pop((kind, slot), None)
        self._ask(op, *before, slot, *after)
        return self._keep(kind, slot, suit)

    def _ask(self, op: str, *operands: _Object | int) -> Value:
        session = self._student.session()
        for each in (each for each in operands if isinstance(each, _Object)):
            if each.session is not session:
                raise RequestFailed(GONE)
            if self._slots.get((each.kind, each.slot)) is not each:
                raise OutOfReach(f"more than {MOST_AT_ONCE} objects of one kind at once")
        slots = (each.slot if isinstance(each, _Object) else each for each in operands)
        run = self._student.run([call(op, *slots)])
        self._printed += run.output.text if run.output else ""
        if run.failure == UNDEALT:
            raise OutOfReach("a hand that the grader cannot fill with five cards")
        if run.failure:
            kind = run.failure.kind if isinstance(run.failure, Raised) else ""
            raise RequestFailed(run.failure, run.output, _EXCEPTIONS.get(kind, "Exception"))
        return run.values[0]

    def _hold(self, thing: _Object | _Callable) -> dict[str, Any]:
        self._held.append(thing)
        return {"held": len(self._held) - 1, "kind": getattr(thing, "kind", "function")}

    def _unpacked(self, given: Any) -> Any:
        match given:
            case {"held": int(number)}:
                return self._held[number]
            case {"list": list(items)}:
                return [self._unpacked(item) for item in items]
            case {"dict": []}:
                return {}
        return given


def _encoded(value: Any) -> list[_Object | int]:
    """An argument of an extra, as operands."""
    match value:
        case _Object():
            return [_KINDS.index(value.kind), value]
        case int() if abs(value) < 2**63:
            return [_KINDS.index("number"), int(value)]
        case float():
            return [_KINDS.index("fraction"), *struct.unpack("q", struct.pack("d", value))]
        case str() if len(value) <= _LONGEST_TEXT:
            text = value.encode(errors="replace")
            return [_KINDS.index("text"), len(text), *text]
    raise OutOfReach("an argument that is no card, deck, hand, number or short text")


def _takes(name: str, owner: _Object) -> bool:
    return name in _MEMBERS and OPERANDS[_MEMBERS[name]][0] == owner.kind
