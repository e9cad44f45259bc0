"""The two ways to ask about three cards: by calling `classify`, and by running the program."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from pokergrade.assignments.three_card.conversation import Conversation
from pokergrade.assignments.three_card.reading import (
    SILENT,
    UNCLEAR,
    Said,
    WordUse,
    refusal_in,
    said_in,
)
from pokergrade.checks.exam import Exam
from pokergrade.checks.failures import finding_of, shown, spell, written_at
from pokergrade.checks.hands import UNASKED, AnsweredBatch, Asker
from pokergrade.checks.programs import failed_run, lines_of, screen_of, without_boilerplate
from pokergrade.checks.wording import vocabulary
from pokergrade.poker.cards import Hand
from pokergrade.poker.oracle import Mask, Numbers, Oracle
from pokergrade.poker.three_card import ThreeCard
from pokergrade.poker.tiers import Batch
from pokergrade.result import Finding, Kind, Sentence
from pokergrade.runner.calls import call
from pokergrade.runner.program import Transcript
from pokergrade.runner.replies import Answered, Failure, Overran, Raised, Reply

NO_ANSWER = UNASKED + 1
DRAWS_AGAIN = Said(UNCLEAR, words=frozenset({"again"}))
"""The answer of a program that silently replaces a duplicate card."""
_COST_OF_A_PROCESS = 4
"""How many times as long as a call a run of the program may take."""
_CALLS_AT_ONCE = 4000
_RUNS_AT_ONCE = 2000


class AnswerIndex:
    """Numbers each distinct answer, after `UNASKED` and `NO_ANSWER`."""

    def __init__(self, oracle: Oracle) -> None:
        self._with_royal = oracle.with_royal
        self._numbers = {Said(SILENT): NO_ANSWER}
        self.said = [Said(SILENT), Said(SILENT)]

    def number(self, said: Said) -> int:
        """The number of an answer."""
        if said not in self._numbers:
            self._numbers[said] = len(self.said)
            self.said.append(said)
        return self._numbers[said]

    def meanings(self, answered: Sequence[AnsweredBatch]) -> tuple[Numbers, Mask]:
        """The result that each number stands for, and whether it claims later ones too.

        They are read together, as a person would.
        """
        counts: Counter[tuple[int, int]] = Counter()
        says_royal = np.array([ThreeCard.ROYAL_STRAIGHT_FLUSH in each.named for each in self.said])
        for batch, answers in answered:
            # A program may call its best hand royal, even in a course that does not.
            asked, rights, royal = answers != UNASKED, batch.category.copy(), says_royal[answers]
            rights[royal] = self._with_royal.categorise(batch.hands[royal])
            counts.update(zip(answers[asked].tolist(), rights[asked].tolist(), strict=True))
        results, among_others = zip(
            *map(WordUse(self.said, counts).meaning, self.said), strict=True
        )
        return np.array(results), np.array(among_others)


@dataclass(frozen=True)
class Replay:
    """One hand, asked afresh."""

    finding: Finding
    """The evidence. It has a message only if the call failed."""
    failure: Failure | None = None
    """Why there was no answer."""


class ResultAsker(Asker, Protocol):
    """Gives the number of each hand's answer."""

    by_program: bool
    index: AnswerIndex
    halted: dict[int, Finding]
    """Why the hands of some results were not all asked."""

    def replay(self, hand: Hand, about: str) -> Replay:
        """One hand, in a new process."""


class ClassifyAsker:
    """Calls `classify`, and sets aside a result on whose hands it halts."""

    by_program = False

    def __init__(self, exam: Exam) -> None:
        self._student = exam.student
        self._oracle = exam.rubric.oracle
        self._vocabulary = vocabulary(exam.rubric)
        self._numbers: dict[Reply, int] = {}
        self.index = AnswerIndex(self._oracle)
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

    def hopeless(self, first: AnsweredBatch) -> bool:
        """True when it never returns a result's name."""
        return not any(self.index.said[n].names_something for n in first[1] if n > NO_ANSWER)

    def replay(self, hand: Hand, about: str) -> Replay:
        """One hand, in a new process."""
        self._student.restart()
        run = self._student.run([call("classify", *hand)])
        if run.failure:
            return Replay(finding_of(self._student, run, hand, about), run.failure)
        evidence = Finding(
            message="",
            method="classify",
            call=spell(self._student, run.calls[0]),
            given=shown(run.values[0]),
            frames=written_at(self._student, "classify"),
            output=run.output,
        )
        return Replay(evidence)

    def _waiting(self, batch: Batch, answers: Numbers) -> Numbers:
        waiting = (answers == UNASKED) & ~np.isin(batch.category, list(self.halted))
        return np.flatnonzero(waiting)[:_CALLS_AT_ONCE]

    def _number(self, reply: Reply) -> int:
        if reply not in self._numbers:
            self._numbers[reply] = self._read(reply)
        return self._numbers[reply]

    def _read(self, reply: Reply) -> int:
        match reply:
            case Answered(value):
                return self.index.number(said_in(str(value or "").splitlines(), self._vocabulary))
            case Raised() if refusal := refusal_in(reply, self._vocabulary):
                return self.index.number(refusal)
        return NO_ANSWER

    def _set_aside(self, hand: Hand, overran: bool) -> None:
        student, right = self._student, self._oracle.category_of(hand)
        if overran:
            student.restart()
            run = student.trace([call("classify", *hand)])
            self.halted[right] = finding_of(student, run, hand, right.phrase)
            return
        replay = self.replay(hand, right.phrase)
        name = student.project.name("classify")
        message = Sentence("`{name}` stopped on {about}.", name=name, about=right.phrase)
        halt = replay.finding.model_copy(update={"sentence": message, "kind": Kind.CRASHED})
        self.halted[right] = replay.finding if replay.failure else halt


def _is_halt(reply: Reply) -> bool:
    recursed = isinstance(reply, Raised) and reply.kind == "RecursionError"
    return recursed or isinstance(reply, Overran)


class ProgramAsker:
    """Runs the program once for each hand that it can be dealt, but for results that hang."""

    by_program = True

    def __init__(self, exam: Exam, conversation: Conversation) -> None:
        self._exam = exam
        self._program, self._trial = conversation.program, conversation.trial
        self._deck = conversation.deck
        self._words = vocabulary(exam.rubric)
        self.index = AnswerIndex(exam.rubric.oracle)
        self.failed_late: tuple[Hand, Transcript] | None = None
        """A run that printed its result, and then crashed or hung."""
        self.halted: dict[int, Finding] = {}

    def ask(self, batch: Batch, seconds_a_hand: float, *, must_finish: bool) -> Numbers | None:
        """The number of each hand's answer."""
        numbers: list[int] = []
        pace = None if must_finish else seconds_a_hand * _COST_OF_A_PROCESS
        for start in range(0, len(batch.hands), _RUNS_AT_ONCE):
            hands = [tuple(hand) for hand in batch.hands[start : start + _RUNS_AT_ONCE].tolist()]
            if (runs := self.runs(hands, pace, lingering=must_finish)) is None:
                return None
            numbers += (
                self.number(hand, runs[hand]) if hand in runs else UNASKED for hand in hands
            )
        for result, (hand, run) in self._trial.runs.hung.items():
            if result not in self.halted:
                self.halted[result] = self._failed(hand, run, ThreeCard(result).phrase)
        return np.array(numbers, np.int32)

    def runs(
        self, hands: Sequence[Hand], pace: float | None = None, *, lingering: bool = False
    ) -> dict[Hand, Transcript] | None:
        """See `HandRuns.of`. Hands that the program can never draw are left out too."""
        possible = [hand for hand in hands if min(hand) in self._deck and max(hand) in self._deck]
        return self._trial.runs.of(possible, pace, lingering=lingering)

    def hopeless(self, first: AnsweredBatch) -> bool:
        """True when every run fails."""
        return bool((first[1] <= NO_ANSWER).all())

    def replay(self, hand: Hand, about: str) -> Replay:
        """One run."""
        run = (self.runs([hand], lingering=True) or {}).get(hand)
        if not run:
            return Replay(Finding(message=""))
        if run.failure and self.number(hand, run) == NO_ANSWER:
            return Replay(self._failed(hand, run, about), run.failure)
        lines = self.reply(run)
        naming = [line for line in lines if self._words.claims(line)] or lines[-1:]
        given = f'"{" / ".join(naming)[:200]}"' if naming else "no result"
        return Replay(Finding(message="", given=given, output=screen_of(self._exam, run)))

    def reply(self, run: Transcript) -> list[str]:
        """The lines of a run that are about its hand."""
        return without_boilerplate(
            self._trial.boilerplate, self._trial.dialogue.reply(run, self._words)
        )

    def _failed(self, hand: Hand, run: Transcript, about: str) -> Finding:
        case = self._trial.dialogue.case(hand)
        return failed_run(self._exam, self._program, case, run, hand, about)

    def number(self, hand: Hand, run: Transcript) -> int:
        """The number of the answer in a run."""
        said = said_in(self.reply(run), self._words)
        if isinstance(run.failure, Raised) and (refusal := refusal_in(run.failure, self._words)):
            return self.index.number(refusal)
        if run.failure:
            answered = said.names_something
            if isinstance(run.failure, Overran):
                oracle = self._exam.rubric.oracle
                needs_no_name = oracle.counted_as(oracle.category_of(hand)) is ThreeCard.NOTHING
                answered = (answered or needs_no_name) and self._trial.runs.answered(hand, run)
            if not answered:
                return NO_ANSWER
            if len(set(hand)) == len(hand):
                self.failed_late = self.failed_late or (hand, run)
        again = len(set(hand)) < len(hand) and not said.names_something and self._wants_another(run)
        return self.index.number(DRAWS_AGAIN if again else said)

    def _wants_another(self, run: Transcript) -> bool:
        """Whether it stopped for another card before it had any result."""
        return (
            bool(run.pieces)
            and run.pieces[-1].kind in ("more", "wants")
            and not self._ends_as_usual(run)
        )

    def _ends_as_usual(self, run: Transcript) -> bool:
        """As it does after a legal hand, such as with "Play again?"."""
        usual = self._trial.transcripts[-1]
        last_lines = (lines_of(each.pieces)[-1:] for each in (run, usual))
        return usual.pieces[-1:] == run.pieces[-1:] and next(last_lines) == next(last_lines)
