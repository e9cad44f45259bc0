"""Puts the requests of an instructor's tests to the student's code, within a budget."""

import time
from dataclasses import dataclass
from typing import Any

from pokergrade.checks.instructor.examining import Message
from pokergrade.poker.cards import FULL_DECK, Card, parse_card, rank_of, show, suit_of
from pokergrade.runner.objects import Failure, Objects, OutOfReach
from pokergrade.runner.replies import Missing, Raised

CALLS_IN_A_TEST = 60
"""After as long as this many calls at their limit, a test function is left to a person."""
_NEVER_EXPECTED = ("NotImplementedError", "RecursionError")
_ENDS_A_TEST = ("BaseException", "SystemExit", "KeyboardInterrupt", "GeneratorExit")


@dataclass(frozen=True)
class Failed:
    """A request that failed."""

    failure: Failure
    said: str
    name: str


class Relay:
    """Serves one test function at a time."""

    def __init__(self, objects: Objects, call_seconds: float) -> None:
        self._objects = objects
        self._call_seconds = call_seconds
        self._deadline = 0.0
        self.failures: list[Failed] = []
        self.halt: Failed | OutOfReach | TimeoutError | None = None
        """Why the test was stopped. Its later cases are not tried."""

    def begin(self) -> None:
        """Give a new test function its budget."""
        self._deadline = time.monotonic() + CALLS_IN_A_TEST * self._call_seconds
        self.failures, self.halt = [], None

    def answer(self, request: Message) -> Message:
        """The reply to one request."""
        said, name = request["said"], request["name"]
        if time.monotonic() > self._deadline:
            self.halt = self.halt or TimeoutError()
        if self.halt:
            return {}
        try:
            return self._perform(request["ask"], request["operands"])
        except OutOfReach as error:
            self.halt = error
            return {}
        except Failure as failure:
            return self._failed(Failed(failure, said, name))

    def _failed(self, failed: Failed) -> Message:
        reply: Message = {"failure": len(self.failures), "lineage": failed.failure.lineage}
        self.failures.append(failed)
        match failed.failure.trouble:
            case Missing(name):
                return reply | {"lineage": "Missing AttributeError", "text": name}
            case Raised(kind, text) if not (
                kind in _NEVER_EXPECTED or failed.failure.lineage.endswith(_ENDS_A_TEST)
            ):
                return reply | {"text": text}
        self.halt = failed
        return {}

    def _perform(self, action: str, operands: list[Any]) -> Message:
        if action not in ("card", "hand"):
            return self._objects.perform(action, operands)
        try:
            cards = _cards(operands[0])
            if action == "card" and len(cards) != 1:
                raise ValueError("`new_card` takes one card.")
        except ValueError as error:
            return {"mistake": str(error)}
        if action == "card":
            return {"value": self._card(cards[0]), "said": show(cards)}
        hand = self._objects.perform("make", ["hand"])["value"]
        for card in cards:
            self._objects.perform("make", ["add", _passed(hand), _passed(self._card(card))])
        return {"value": hand, "said": f"[{show(cards)}]"}

    def _card(self, card: Card) -> Any:
        return self._objects.perform("make", ["card", rank_of(card), suit_of(card)])["value"]


def _passed(value: Any) -> Any:
    """A value that was returned, as an operand."""
    return {"held": value["held"]} if isinstance(value, dict) and "held" in value else value


def _cards(given: Any) -> list[Card]:
    match given:
        case int() if given in FULL_DECK:
            return [given]
        case str():
            return [parse_card(word) for word in given.replace(",", " ").split()]
        case {"list": items} | {"tuple": items} | {"set": items} | {"frozenset": items}:
            return [card for item in items for card in _cards(item)]
    raise ValueError(f"`{given}` is not a card. Write such as `AS`, or a number from 0 to 51.")
