"""Asks a three-card program about hands, one run for each."""

from dataclasses import dataclass

import numpy as np

from pokergrade.assignments.three_card.answers import NO_ANSWER, AnswerBook
from pokergrade.assignments.three_card.dialogue import NAMED, PROBES, Trial, best_dialogue
from pokergrade.assignments.three_card.reading import UNCLEAR, Said, refusal_in, said_in
from pokergrade.checks.exam import Exam
from pokergrade.checks.programs import (
    failed_run,
    find_programs,
    lines_of,
    no_program,
    screen_of,
    without,
)
from pokergrade.checks.survey import Answered
from pokergrade.checks.wording import vocabulary
from pokergrade.poker.cards import Hand
from pokergrade.poker.cases import Batch
from pokergrade.poker.oracle import Numbers
from pokergrade.result import Finding, Verdict
from pokergrade.runner.program import Program
from pokergrade.runner.project import Unbuilt
from pokergrade.runner.replies import Blocked, Raised
from pokergrade.runner.transcript import Transcript

DRAWS_AGAIN = Said(UNCLEAR, words=frozenset({"again"}))
"""The answer of a program that silently replaces a duplicate card."""
_COST_OF_A_PROCESS = 4
"""How many times as long as a call a run of the program may take."""
_AT_ONCE = 2000
_FLAWLESS = (NAMED, True, True)


@dataclass(frozen=True)
class Conversation:
    """A program that takes our cards."""

    program: Program
    trial: Trial


def conversation(exam: Exam) -> Conversation | Verdict:
    """How to talk to the program, or the verdict on all that needs it when there is no way."""
    if not (paths := find_programs(exam)):
        return Verdict(standing="forfeit", findings=(no_program(exam),))
    found = []
    for path in paths:
        found.append(_conversation_with(exam, path))
        if _merit(found[-1]) == _FLAWLESS:
            break
    return max(found, key=_merit)


def _merit(talk: Conversation | Verdict) -> tuple[int, bool, bool]:
    if isinstance(talk, Verdict):
        return -1, False, False
    runs = talk.trial.transcripts
    return talk.trial.agreed, talk.trial.shows_cards, not any(run.trouble for run in runs)


def _conversation_with(exam: Exam, path: str) -> Conversation | Verdict:
    program = Program(exam.student, path)
    try:
        trial = best_dialogue(exam, program)
    except Unbuilt as unbuilt:
        return Verdict(standing="blocked", findings=(unbuilt.cause,))
    first, case = trial.transcripts[0], trial.dialogue.case(PROBES[0])
    if all(isinstance(run.trouble, Blocked) for run in trial.transcripts):
        return Verdict(standing="blocked", findings=(failed_run(exam, program, case, first),))
    if trial.took_cards:
        return Conversation(program, trial)
    if not any(map(first.count, ("typed", "draw", "more", "wants"))):
        [again] = program.run([trial.dialogue.case(PROBES[0], reseed=1)])
        if first.trouble:
            return Verdict(standing="forfeit", findings=(failed_run(exam, program, case, first),))
        if again.screen() == first.screen():
            message = "The program neither reads three cards nor draws them at random."
            return Verdict(
                standing="forfeit",
                findings=(Finding(message=message, output=screen_of(exam, first)),),
            )
    message = (
        "The grader could not tell how this program takes its cards, so a person should run it."
    )
    if first.count("draw") or first.count("more"):
        message += " If it draws them, check that it draws numbers from exactly 0 to 51."
    return Verdict(
        standing="manual", findings=(Finding(message=message, output=screen_of(exam, first)),)
    )


class ProgramAsker:
    """The `ThreeAsker` of a program."""

    by_program = True

    def __init__(self, exam: Exam, talk: Conversation) -> None:
        self._exam = exam
        self._program, self._trial = talk.program, talk.trial
        self._words = vocabulary(exam.rubric)
        self.book = AnswerBook()
        self.failed_late: tuple[Hand, Transcript] | None = None
        """A run that printed its result, and then crashed or hung."""
        self.halted: dict[int, Finding] = {}

    def ask(self, batch: Batch, seconds_a_hand: float, *, must_finish: bool) -> Numbers | None:
        """The number of each hand's answer."""
        numbers: list[int] = []
        pace = None if must_finish else seconds_a_hand * _COST_OF_A_PROCESS
        for start in range(0, len(batch.hands), _AT_ONCE):
            hands = [tuple(hand) for hand in batch.hands[start : start + _AT_ONCE].tolist()]
            runs = self._program.run([self._trial.dialogue.case(hand) for hand in hands], pace)
            if len(runs) < len(hands):
                return None
            numbers += map(self._number, hands, runs)
        return np.array(numbers, np.int32)

    def hopeless(self, first: Answered) -> bool:
        """True when every run fails."""
        return bool((first[1] == NO_ANSWER).all())

    def evidence(self, hand: Hand, about: str) -> Finding:
        """One run."""
        case = self._trial.dialogue.case(hand)
        [run] = self._program.run([case])
        if run.trouble and self._number(hand, run) == NO_ANSWER:
            return failed_run(self._exam, self._program, case, run, hand, about)
        lines = self.reply(run)
        naming = [line for line in lines if self._words.claims(line)] or lines[-1:]
        given = f'"{" / ".join(naming)[:200]}"' if naming else "no result"
        return Finding(message="", given=given, output=screen_of(self._exam, run))

    def reply(self, run: Transcript) -> list[str]:
        """The lines of a run that are about its hand."""
        return without(self._trial.boilerplate, self._trial.dialogue.reply(run, self._words))

    def _number(self, hand: Hand, run: Transcript) -> int:
        said = said_in(self.reply(run), self._words)
        if isinstance(run.trouble, Raised) and (refusal := refusal_in(run.trouble, self._words)):
            return self.book.number(refusal)
        if run.trouble and said.names_something and len(set(hand)) == len(hand):
            self.failed_late = self.failed_late or (hand, run)
        if run.trouble and not said.names_something:
            return NO_ANSWER
        again = len(set(hand)) < len(hand) and not said.names_something and self._wants_another(run)
        return self.book.number(DRAWS_AGAIN if again else said)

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
