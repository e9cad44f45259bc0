"""Asks `classify` about three-card hands, setting aside a result on whose hands it halts."""

import numpy as np

from pokergrade.checks.survey import Answered
from pokergrade.checks.troubles import finding_of, shown, spell, written_at
from pokergrade.checks.wording import claims, mentions
from pokergrade.poker.cards import Hand
from pokergrade.poker.cases import Batch
from pokergrade.poker.categories import Three
from pokergrade.poker.oracle import Numbers, category_of
from pokergrade.result import Finding
from pokergrade.runner.calls import call
from pokergrade.runner.replies import Answered as Returned
from pokergrade.runner.replies import Overran, Raised, Reply
from pokergrade.runner.student import Student

UNASKED, NO_ANSWER = 0, 1
"""Every other number in a row of answers is a place in `ClassifyAsker.texts`."""
_AT_ONCE = 4000


class ClassifyAsker:
    """The `Asker` of the three-card assignment, for a submission with `classify`."""

    def __init__(self, student: Student) -> None:
        self._student = student
        self._numbers: dict[Reply, int] = {}
        self.texts = ["", ""]
        self.claims: list[tuple[str, ...]] = [(), ()]
        self.halted: dict[int, Finding] = {}
        """By the right result."""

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
            halts = exchange.ended or len(replies) < len(rows)
            if halts and replies and _is_halt(replies[-1]):
                replies.pop()
            answers[rows[: len(replies)]] = [self._number(reply) for reply in replies]
            if len(replies) < len(rows):
                self._set_aside(batch.hand(rows[len(replies)]), isinstance(exchange.ended, Overran))
        return answers

    def hopeless(self, first: Answered) -> bool:
        """True when it never returns a result's name."""
        return not any(self.claims[number] for number in first[1])

    def repeat(self, hand: Hand, about: str) -> Finding:
        """The evidence for one hand, from a new process."""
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
            self._numbers[reply] = self._new_number(reply)
        return self._numbers[reply]

    def _new_number(self, reply: Reply) -> int:
        match reply:
            case Returned(value):
                text, said = shown(value), claims_in(str(value or ""))
            case Raised(kind, text) if kind == "ValueError" and claims_in(text) == (
                "illegal_input",
            ):
                text, said = f"{kind}: {text}", ("illegal_input",)
            case _:
                return NO_ANSWER
        self.texts.append(text)
        self.claims.append(said)
        return len(self.texts) - 1

    def _set_aside(self, hand: Hand, overran: bool) -> None:
        student, right = self._student, category_of(hand)
        about = "a hand with nothing" if right is Three.NOTHING else right.phrase
        student.restart()
        run = student.trace([call("classify", *hand)]) if overran else None
        finding = finding_of(student, run, hand, about) if run else self.repeat(hand, about)
        message = finding.message or f"`{student.project.name('classify')}` stopped on {about}."
        self.halted[right] = finding.model_copy(update={"message": message})


def claims_in(text: str) -> tuple[str, ...]:
    """What some lines claim. Denials and no more, as in "No pair", claim a hand with nothing."""
    lines = text.splitlines()[:50]
    found = tuple(claim for line in lines for claim in claims(line))
    return found or (("nothing",) if any(any(mentions(line)) for line in lines) else ())


def _is_halt(reply: Reply) -> bool:
    return isinstance(reply, Overran) or (
        isinstance(reply, Raised) and reply.kind == "RecursionError"
    )
