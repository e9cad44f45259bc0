"""What the two ways of asking about three cards have in common."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from pokergrade.assignments.three_card.reading import SILENT, Said, meanings_of
from pokergrade.checks.survey import Answered, Asker
from pokergrade.poker.cards import Hand
from pokergrade.poker.oracle import Numbers
from pokergrade.result import Finding

UNASKED, NO_ANSWER = 0, 1


class AnswerBook:
    """Numbers each distinct answer, after `UNASKED` and `NO_ANSWER`."""

    def __init__(self) -> None:
        self._numbers = {Said(SILENT): NO_ANSWER}
        self.said = [Said(SILENT), Said(SILENT)]

    def number(self, said: Said) -> int:
        """The number of an answer."""
        if said not in self._numbers:
            self._numbers[said] = len(self.said)
            self.said.append(said)
        return self._numbers[said]

    def meanings(self, answered: Sequence[Answered]) -> Numbers:
        """The result that each number stands for, read together as a person would."""
        counts: Counter[tuple[int, int]] = Counter()
        for batch, answers in answered:
            counts.update(zip(answers.tolist(), batch.category.tolist(), strict=True))
        return np.array(meanings_of(self.said, counts))


class ThreeAsker(Asker, Protocol):
    """Gives the number of each hand's answer."""

    book: AnswerBook
    halted: dict[int, Finding]
    """Why the hands of some results were not all asked."""

    def evidence(self, hand: Hand, about: str) -> Finding:
        """One hand asked afresh. The finding has a message only if there was no answer."""
