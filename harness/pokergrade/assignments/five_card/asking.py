"""Asks about many five-card hands: the nine questions, or one classifier in their place."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import tee

import numpy as np

from pokergrade.assignments.five_card.naming import (
    ANSWER_COLUMNS,
    CLAIM,
    NO_NAME,
    NOT_ASKED,
    as_answers,
    claims_of,
)
from pokergrade.checks.hands import AnsweredBatch, TierReplies
from pokergrade.poker.cards import Hand
from pokergrade.poker.five_card import QUESTIONS, FiveCard
from pokergrade.poker.oracle import Mask, Numbers
from pokergrade.poker.tiers import Batch
from pokergrade.runner.batches import BUILDING, NO, UNASKED, YES, Halt, ask_about, categories
from pokergrade.runner.calls import Call, building, call
from pokergrade.runner.student import Student, in_parallel


@dataclass(frozen=True)
class HaltedStep:
    """A step that was set aside, and the calls that led to it."""

    halt: Halt
    hand: Hand
    calls: Sequence[Call]


def _right_answers(batch: Batch) -> Numbers:
    """The right reply to each question on each hand, down to its category."""
    own = np.eye(len(FiveCard), len(QUESTIONS), dtype=bool)
    return np.where(own, np.uint8(YES), np.uint8(NO)).take(batch.category, axis=0)


def wrong_answers(batch: Batch, answers: Numbers) -> Mask:
    """For each hand and question, whether it was asked and not rightly answered."""
    replies = answers[:, ANSWER_COLUMNS]
    wrong: Mask = (replies != UNASKED) & (replies != _right_answers(batch))
    return wrong


def calls_up_to(hand: Hand, answers: Numbers, column: int) -> list[Call]:
    """The calls that repeat one hand as far as one step, without any that failed on the way."""
    earlier = [q for q in QUESTIONS[: max(column - 1, 0)] if answers[q + 1] in (YES, NO)]
    asked = [] if column == BUILDING else [*earlier, FiveCard(column - 1)]
    return building(hand) + [call(question.id, 0) for question in asked]


class QuestionAsker:
    """Asks in the program's order, and sets aside a method that hangs or ends the process."""

    def __init__(self, student: Student) -> None:
        self._oracle = student.job.rubric.oracle
        self._student = student
        self.halted: dict[int, HaltedStep] = {}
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
            self.halted[halt.column] = HaltedStep(halt, hand, calls)
        return answers

    def ask_in_parallel(
        self, batches: Iterable[Batch], seconds_a_hand: float, cores: int
    ) -> TierReplies:
        """Each batch gets a new driver, so that a small leak does not add up over millions.

        Once a step is set aside, the batches that were begun meanwhile are asked again without it,
        so the answers are the same on any number of cores.
        """
        known = dict(self.halted)

        def ask(student: Student, batch: Batch) -> tuple[Numbers | None, dict[int, HaltedStep]]:
            asker = asker_for(student)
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
            yield from self.ask_in_parallel(waiting, seconds_a_hand, cores)

    def hopeless(self, first: AnsweredBatch) -> bool:
        """Hands that pile up in one list make every method wrong, and ever slower."""
        batch, answers = first
        wrong = wrong_answers(batch, answers)
        if BUILDING in self.halted or not np.isin(answers[:, ANSWER_COLUMNS], (YES, NO)).any():
            return True
        if not self._mostly_wrong(first):
            return False
        rows = np.flatnonzero(wrong.any(axis=1))[-1:]
        self._student.restart()
        alone = Batch.of(self._oracle, batch.hands[rows])
        again = asker_for(self._student).ask(alone, 1, must_finish=False)
        return again is not None and not wrong_answers(alone, again).any()

    def _mostly_wrong(self, first: AnsweredBatch) -> bool:
        return bool(wrong_answers(*first).any(axis=0).all())


class ClassifierAsker(QuestionAsker):
    """Once the classifier halts on a hand, it is given no more of that hand's category."""

    def ask(self, batch: Batch, seconds_a_hand: float, *, must_finish: bool) -> Numbers | None:
        """The rows of `as_answers`."""
        claims = np.full(len(batch.hands), NOT_ASKED, np.uint8)
        while BUILDING not in self.halted:
            aside = np.isin(batch.category + 1, list(self.halted))
            if not len(rows := np.flatnonzero((claims == NOT_ASKED) & ~aside)):
                break
            names, halt = categories(self._student, batch.hands[rows], seconds_a_hand)
            named = rows[: len(names)]
            claims[named] = claims_of(self._student.job.rubric, batch.hands[named], names)
            if halt is None:
                break
            if halt.too_slow and not must_finish:
                return None
            row = rows[halt.row]
            hand, claims[row] = batch.hand(row), NO_NAME
            column = BUILDING if halt.too_slow else int(batch.category[row]) + 1
            self.halted[column] = HaltedStep(halt, hand, [*building(hand), call("category", 0)])
        return as_answers(batch, claims)

    def _mostly_wrong(self, first: AnsweredBatch) -> bool:
        batch, answers = first
        return bool((answers[:, CLAIM] != batch.category).mean() > 0.5)


def asker_for(student: Student) -> QuestionAsker:
    """The one that suits the course's binding."""
    kind = ClassifierAsker if student.job.binding.has_classifier else QuestionAsker
    return kind(student)
