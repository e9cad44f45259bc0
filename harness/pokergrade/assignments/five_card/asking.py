"""Asks about five-card hands in the program's order, setting aside a method that halts."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import tee

import numpy as np

from pokergrade.checks.survey import Answered, Asking
from pokergrade.poker.cards import Hand
from pokergrade.poker.cases import Batch
from pokergrade.poker.categories import QUESTIONS, Five
from pokergrade.poker.oracle import Mask, Numbers
from pokergrade.runner.calls import Call, building, call
from pokergrade.runner.parallel import in_parallel
from pokergrade.runner.questions import BUILDING, NO, UNASKED, YES, Halt, ask_about
from pokergrade.runner.student import Student


@dataclass(frozen=True)
class Halted:
    """A step that was set aside, and the calls that led to it."""

    halt: Halt
    hand: Hand
    calls: Sequence[Call]


def right_answers(batch: Batch) -> Numbers:
    """The right reply to each question on each hand, down to its category."""
    own = np.eye(len(Five), len(QUESTIONS), dtype=bool)
    return np.where(own, np.uint8(YES), np.uint8(NO)).take(batch.category, axis=0)


def wrong_answers(batch: Batch, answers: Numbers) -> Mask:
    """For each hand and question, whether it was asked and not rightly answered."""
    wrong: Mask = (answers[:, 1:] != UNASKED) & (answers[:, 1:] != right_answers(batch))
    return wrong


def calls_up_to(hand: Hand, answers: Numbers, column: int) -> list[Call]:
    """The calls that repeat one hand as far as one step, without any that failed on the way."""
    earlier = [q for q in QUESTIONS[: max(column - 1, 0)] if answers[q + 1] in (YES, NO)]
    asked = [] if column == BUILDING else [*earlier, Five(column - 1)]
    return building(hand) + [call(question.id, 0) for question in asked]


class FiveAsker:
    """The `Asker` of the five-card assignment."""

    by_program = False

    def __init__(self, student: Student) -> None:
        self._student = student
        self.halted: dict[int, Halted] = {}
        """By column."""

    def ask(self, batch: Batch, seconds_a_hand: float, *, must_finish: bool) -> Numbers | None:
        """A row for each hand: how building it went, then each question's reply."""
        answers = np.zeros((len(batch.hands), len(QUESTIONS) + 1), np.uint8)
        depths = np.minimum(batch.category + 1, len(QUESTIONS))
        start = 0
        while start < len(answers) and BUILDING not in self.halted:
            answers[start:], halt = ask_about(
                self._student, batch.hands[start:], depths[start:], set(self.halted), seconds_a_hand
            )
            if halt is None:
                break
            if halt.too_slow and not must_finish:
                return None
            start += halt.row
            hand = batch.hand(start)
            calls = calls_up_to(hand, answers[start], halt.column)
            self.halted[halt.column] = Halted(halt, hand, calls)
        return answers

    def ask_apart(self, batches: Iterable[Batch], seconds_a_hand: float, cores: int) -> Asking:
        """Each batch gets a new driver, so that a small leak does not add up over millions.

        Once a step is set aside, the batches that were begun meanwhile are asked again without it,
        so the answers are the same on any number of cores.
        """
        known = dict(self.halted)

        def ask(twin: Student, batch: Batch) -> tuple[Numbers | None, dict[int, Halted]]:
            asker = FiveAsker(twin)
            asker.halted |= known
            return asker.ask(batch, seconds_a_hand, must_finish=False), asker.halted

        begun, waiting = tee(batches)
        with closing(in_parallel(self._student, ask, begun, cores)) as outcomes:
            for answers, halted in outcomes:
                self.halted |= halted
                yield next(waiting), answers
                if len(halted) > len(known):
                    break
        if len(self.halted) > len(known):
            yield from self.ask_apart(waiting, seconds_a_hand, cores)

    def hopeless(self, first: Answered) -> bool:
        """Hands that pile up in one list make every method wrong, and ever slower."""
        batch, answers = first
        wrong = wrong_answers(batch, answers)
        if BUILDING in self.halted or not np.isin(answers[:, 1:], (YES, NO)).any():
            return True
        if not wrong.any(axis=0).all():
            return False
        rows = np.flatnonzero(wrong.any(axis=1))[-1:]
        self._student.restart()
        alone = Batch.of(batch.hands[rows])
        again = FiveAsker(self._student).ask(alone, 1, must_finish=False)
        return again is not None and not wrong_answers(alone, again).any()
