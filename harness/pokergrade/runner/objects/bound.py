"""Answers requests about objects with the bound operations alone, under their Python names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pokergrade.poker.cards import SUIT_NAMES
from pokergrade.poker.categories import QUESTIONS
from pokergrade.result import Location
from pokergrade.runner.calls import OPERANDS, call
from pokergrade.runner.objects.outcomes import GONE, Failure, OutOfReach
from pokergrade.runner.replies import Raised, Value
from pokergrade.runner.session import Driver
from pokergrade.runner.student import Student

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
MOST_AT_ONCE = 256
"""The decks, the hands, or the cards of one suit. The next takes the slot of the oldest."""


@dataclass(frozen=True, eq=False)
class _Object:
    kind: str
    slot: int
    session: Driver


@dataclass(frozen=True)
class _Callable:
    """A class, or else a method of `owner`."""

    op: str
    owner: _Object | None = None


class BoundObjects:
    """Keeps each card, deck and hand in a slot of the driver."""

    def __init__(self, student: Student) -> None:
        self._student = student
        self._held: list[_Object | _Callable] = []
        self._slots: dict[tuple[str, int], _Object] = {}
        self._made: Counter[tuple[str, int]] = Counter()
        self._printed = ""

    def perform(self, action: str, operands: Sequence[Any]) -> dict[str, Any]:
        """The reply to a request."""
        self._printed = ""
        return {"value": self._value(action, operands), "printed": self._printed}

    def _value(self, action: str, operands: Sequence[Any]) -> Any:
        if not self._student.project.answers_calls:
            raise OutOfReach("a function of the program")
        match action, *map(self._unpacked, operands):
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
        op = (_CLASSES | _MEMBERS).get(name)
        return self._student.project.definition(op) if op else None

    def _call(self, function: _Callable, given: list[Any]) -> Any:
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

    def _make(
        self,
        kind: str,
        op: str,
        *,
        before: Sequence[_Object] = (),
        after: Sequence[int] = (),
        suit: int = 0,
    ) -> Any:
        # The driver takes a new card's suit from its slot.
        turn = self._made[kind, suit] % MOST_AT_ONCE
        slot = turn // 13 * 52 + suit * 13 + turn % 13 if kind == "card" else turn
        self._made[kind, suit] += 1
        self._slots.pop((kind, slot), None)
        self._ask(op, *before, slot, *after)
        made = self._slots[kind, slot] = _Object(kind, slot, self._student.session())
        return self._hold(made)

    def _ask(self, op: str, *operands: _Object | int) -> Value:
        session = self._student.session()
        for each in (each for each in operands if isinstance(each, _Object)):
            if each.session is not session:
                raise Failure(GONE)
            if self._slots.get((each.kind, each.slot)) is not each:
                raise OutOfReach(f"more than {MOST_AT_ONCE} objects of one kind at once")
        slots = (each.slot if isinstance(each, _Object) else each for each in operands)
        run = self._student.run([call(op, *slots)])
        self._printed += run.output.text if run.output else ""
        if run.trouble:
            kind = run.trouble.kind if isinstance(run.trouble, Raised) else ""
            raise Failure(run.trouble, run.output, _EXCEPTIONS.get(kind, "Exception"))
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


def _takes(name: str, owner: _Object) -> bool:
    return name in _MEMBERS and OPERANDS[_MEMBERS[name]][0] == owner.kind
