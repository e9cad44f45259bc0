"""Asks `classify` about three-card hands, setting aside a result on whose hands it halts."""

import numpy as np

from pokergrade.assignments.three_card.answers import NO_ANSWER, UNASKED, AnswerBook
from pokergrade.assignments.three_card.reading import refusal_in, said_in
from pokergrade.checks.exam import Exam
from pokergrade.checks.failures import finding_of, shown, spell, written_at
from pokergrade.checks.survey import Answered
from pokergrade.checks.wording import vocabulary
from pokergrade.poker.cards import Hand
from pokergrade.poker.cases import Batch
from pokergrade.poker.oracle import Numbers, category_of
from pokergrade.result import Finding
from pokergrade.runner.calls import call
from pokergrade.runner.replies import Answered as Returned
from pokergrade.runner.replies import Overran, Raised, Reply

_AT_ONCE = 4000


class ClassifyAsker:
    """The `ThreeAsker` of a submission with `classify`."""

    by_program = False

    def __init__(self, exam: Exam) -> None:
        self._student = exam.student
        self._vocabulary = vocabulary(exam.rubric)
        self._numbers: dict[Reply, int] = {}
        self.book = AnswerBook()
        self.halted: dict[int, Finding] = {}

    def ask(self, batch: Batch, seconds_a_hand: float, *, must_finish: bool) -> Numbers | None:
        """The number of each hand's answer."""
        answers = np.zeros(len(batch.hands), np.int32)
        slack = 2 * self._student.limits.call_seconds

        def keeps_up(replies: bytes, seconds: float) -> bool:
            return seconds <= slack + replies.count(b"\n") * seconds_a_hand

        while len(rows := self._waiting(batch, answers)):
            calls = [call("classify", *hand) for hand in batch.hands[rows].tolist()]
            replies, exchange = self._student.each(calls, keeps_up)
            if exchange.too_slow and not must_finish:
                return None
            if replies and _is_halt(replies[-1]):
                replies.pop()
            answers[rows[: len(replies)]] = [self._number(reply) for reply in replies]
            if len(replies) < len(rows):
                self._set_aside(batch.hand(rows[len(replies)]), isinstance(exchange.ended, Overran))
        return answers

    def hopeless(self, first: Answered) -> bool:
        """True when it never returns a result's name."""
        return not any(self.book.said[n].names_something for n in first[1] if n > NO_ANSWER)

    def evidence(self, hand: Hand, about: str) -> Finding:
        """One hand, in a new process."""
        self._student.restart()
        run = self._student.run([call("classify", *hand)])
        if run.trouble:
            return finding_of(self._student, run, hand, about)
        return Finding(
            message="",
            call=spell(self._student, run.calls[0]),
            given=shown(run.values[0]),
            frames=written_at(self._student, "classify"),
            output=run.output,
        )

    def _waiting(self, batch: Batch, answers: Numbers) -> Numbers:
        waiting = (answers == UNASKED) & ~np.isin(batch.category, list(self.halted))
        return np.flatnonzero(waiting)[:_AT_ONCE]

    def _number(self, reply: Reply) -> int:
        if reply not in self._numbers:
            self._numbers[reply] = self._read(reply)
        return self._numbers[reply]

    def _read(self, reply: Reply) -> int:
        match reply:
            case Returned(value):
                return self.book.number(said_in(str(value or "").splitlines(), self._vocabulary))
            case Raised() if refusal := refusal_in(reply, self._vocabulary):
                return self.book.number(refusal)
        return NO_ANSWER

    def _set_aside(self, hand: Hand, overran: bool) -> None:
        student, right = self._student, category_of(hand)
        student.restart()
        run = student.trace([call("classify", *hand)]) if overran else None
        finding = (
            finding_of(student, run, hand, right.phrase)
            if run
            else self.evidence(hand, right.phrase)
        )
        message = (
            finding.message or f"`{student.project.name('classify')}` stopped on {right.phrase}."
        )
        self.halted[right] = finding.model_copy(update={"sentence": message})


def _is_halt(reply: Reply) -> bool:
    recursed = isinstance(reply, Raised) and reply.kind == "RecursionError"
    return recursed or isinstance(reply, Overran)
