"""Plants a fault in a classifier: it calls the hands of one kind by the name of another."""

import re
import sys
from collections.abc import Callable
from typing import Any

from bindings import Binding
from hands import Hands
from printing import answer_of, with_output

# A hand of each kind, from the royal flush down to the high card.
_SAMPLES = (
    *((0, 9, 10, 11, 12), (4, 5, 6, 7, 8), (4, 17, 30, 43, 8), (4, 17, 30, 8, 21)),
    *((1, 3, 5, 7, 10), (4, 18, 6, 7, 8), (4, 17, 30, 7, 10), (4, 17, 7, 20, 10)),
    *((4, 17, 1, 7, 10), (1, 16, 5, 7, 10)),
)
_DETAILS = re.compile(r" of (?!a\b)|[,(]| with ", re.I)
Outcome = tuple[Any, str]
"""What the classifier returned, and what it printed."""


class Miscalling:
    """The classifier's answers may be of any type. Only the binding can say what one means.

    So the binding is asked about a sample hand, while the classifier is made to repeat an answer.
    """

    def __init__(self, binding: Binding, hands: Hands) -> None:
        self._binding, self._hands = binding, hands
        self._samples: tuple[Any, str, Outcome] | None = None
        self._heard: Outcome | None = None
        self.asking = False
        """Whether it is the binding that calls the classifier, and so `overheard` must."""

    def answer(self, kind: int, classify: Callable[[], Any]) -> Any:
        """The classifier's answer, or a wrong one if it names this kind, counted from 1."""
        outcome = with_output(classify)
        try:
            hand, name, wrong = self._samples = self._samples or self._sample(kind)
            if self._name(hand, outcome) == name:
                outcome = wrong
        except Exception:
            pass  # A classifier that fails on the samples has a fault already.
        return _given(outcome)

    def overheard(self, classify: Callable[[], Any]) -> Any:
        """The answer that is to be repeated, or else the real one, which is kept."""
        self.asking = False
        try:
            self._heard = self._heard or with_output(classify)
        finally:
            self.asking = True
        return _given(self._heard)

    def _sample(self, kind: int) -> tuple[Any, str, Outcome]:
        hand = with_output(self._hands.numbered, _SAMPLES[kind - 1])[0]
        name = self._name(hand, None)
        other = _SAMPLES[-2 if kind == len(_SAMPLES) else -1]
        self._name(with_output(self._hands.numbered, other)[0], None)
        return hand, name, self._heard or (None, "")

    def _name(self, hand: Any, outcome: Outcome | None) -> str:
        """A pair of kings is of one kind with a pair of fives."""
        self._heard, self.asking = outcome, True
        try:
            name = with_output(answer_of, self._binding["category"], hand)[0]
        finally:
            self.asking = False
        return _DETAILS.split(str(name))[0]


def _given(outcome: Outcome) -> Any:
    sys.stdout.write(outcome[1])
    return outcome[0]
