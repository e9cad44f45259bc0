"""The check of the student's own tests: do they notice a fault that is planted in the classes?"""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from pokergrade.assignments.five_card.card import card_verdict
from pokergrade.assignments.five_card.deck import deck_verdict
from pokergrade.assignments.five_card.questions import question_answers
from pokergrade.checks.exam import Exam, stopped
from pokergrade.checks.programs import failed_run, screen_of
from pokergrade.intake.matching import is_test, stripped_code
from pokergrade.poker.five_card import QUESTIONS
from pokergrade.result import Finding, Group, Kind, Location, Sentence, Verdict, joined
from pokergrade.rubric import Criterion
from pokergrade.runner.program import Case, Program, Transcript
from pokergrade.runner.project import BuildFailed
from pokergrade.runner.replies import Blocked

Fault = tuple[str, int]
"""An operation, and what is done to its answer."""
SAYS_NO, SAYS_YES, SPOILT = 1, 2, 3
_FAULT_HIDING: tuple[tuple[Literal["yes", "no"], int], ...] = (("yes", SAYS_NO), ("no", SAYS_YES))
"""Each answer of a question, with the fault that keeps it from being given."""
_NO_FAULT = ("card", 0)
_ENTERS = ("",) * 200
_MOST_FILES = 5
_OF_CLASSES = {
    "card": ("text", "equal", "rank", "suit"),
    "deck": ("size", "is_empty", "deal", "shuffle"),
}


@dataclass(frozen=True)
class _Goal:
    """Something that tests should show. It is shown if any of its faults is noticed."""

    subject: str
    """A method or a class, as the student's language spells it."""
    faults: Sequence[Fault]
    answer: Literal["yes", "no"] | None = None
    """What a question must be seen to say. None for a class."""
    optional: bool = False
    """True for a class that has lost points already. It counts only if it is shown."""

    @property
    def name(self) -> str:
        """The name of its group."""
        if self.answer:
            return f"`{self.subject}` saying {self.answer}"
        return f"anything about `{self.subject}`"


class _TestFile:
    """One file of tests, and how it runs with no fault planted."""

    def __init__(self, exam: Exam, path: str) -> None:
        self.program = Program(exam.student, path, tests=True)
        self.case = Case(_ENTERS, fault=_NO_FAULT)
        self.plain, again = self.program.run([self.case] * 2)
        self.steady = _outcome(self.plain) == _outcome(again)
        self.used = {piece.text for piece in self.plain.pieces if piece.kind == "enter"}

    def notices(self, fault: Fault) -> bool:
        # Reading an attribute is not a call, so it leaves no mark in the plain run.
        if self.program.exhausted or fault[0] not in {*self.used, "rank", "suit"}:
            return False
        return _outcome(self.program.run([Case(_ENTERS, fault=fault)])[0]) != _outcome(self.plain)


def _outcome(run: Transcript) -> Hashable:
    tests = tuple(piece.text for piece in run.pieces if piece.kind == "test")
    return run.screen(), tests, run.status, run.failure


def check_own_tests(exam: Exam, criterion: Criterion) -> Verdict:
    """A fault is noticed when the outcome or output changes, so any way of testing will do."""
    layout = exam.layout
    paths = [
        each.path
        for each in layout.sources
        if is_test(each.path) and each.path not in layout.untouched
    ]
    paths = [path for path in paths if path in exam.student.project.programs(tests=True)]
    if not paths:
        return stopped("forfeit", _no_tests(exam))
    goals, own_fault = _goals(exam)
    try:
        files = [_TestFile(exam, path) for path in paths[:_MOST_FILES]]
    except BuildFailed as unbuilt:
        return stopped("blocked", unbuilt.cause)
    noticed: set[str] = set()
    for tests in (each for each in files if each.steady):
        noticed |= {
            goal.name
            for goal in goals
            if goal.name not in noticed and any(map(tests.notices, goal.faults))
        }
    groups = tuple(
        Group(name=goal.name, failed=int(goal.name not in noticed))
        for goal in goals
        if goal.name in noticed or not goal.optional
    )
    tried = (
        f"your tests, with {sum(len(goal.faults) for goal in goals)} faults planted one at a time"
    )
    untested = [goal for goal in goals if goal.name not in noticed and not goal.optional]
    notes = () if own_fault else tuple(_failing_checks(files))
    if groups and not untested:
        return Verdict(tried=tried, groups=groups, notes=notes)
    if any(exam.once(each).standing == "blocked" for each in (card_verdict, deck_verdict)):
        # Tests that need a class which cannot be loaded or built are blocked with it.
        causes = [
            each.plain.failure.cause for each in files if isinstance(each.plain.failure, Blocked)
        ]
        if causes:
            return stopped("blocked", causes[0])
    if early := next((each for each in files if _stopped_early(exam, each, own_fault)), None):
        return _unfinished(exam, early, judged=bool(noticed) or (own_fault and bool(early.used)))
    if not groups:
        message = "Tests are judged on methods that work, and none does yet."
        return stopped("blocked", Finding(message=message))
    return Verdict(
        tried=tried,
        groups=groups,
        findings=(_untested(exam, files[0], untested, bool(noticed)),),
        notes=notes,
    )


def _no_tests(exam: Exam) -> Finding:
    files = (f"`{each.path}`" for each in exam.layout.starter if is_test(each.path))
    place = "a cell" if exam.layout.notebook.styled else next(files, None)
    where = Sentence(" in {place}", place=place) if place else ""
    message = Sentence("There are no tests to run. Write them{where}.", where=where)
    return Finding(message=message, kind=Kind.NOT_DONE)


def _goals(exam: Exam) -> tuple[list[_Goal], bool]:
    """Methods that are wrong already are left out. Also says whether there are any."""
    name, found = exam.student.project.name, exam.once(question_answers)
    asked = {
        each.check for each in exam.rubric.criteria if not each.hidden or each in exam.criteria
    }
    goals = [
        _Goal(name(question.id), [(question.id, fault)], answer)
        for question in found.sound
        for answer, fault in _FAULT_HIDING
    ]
    own_fault = any(each.id in asked and each not in found.sound for each in QUESTIONS)
    for maker, verdict in (("card", card_verdict), ("deck", deck_verdict)):
        faulty = bool(exam.once(verdict).findings)
        faults = [(op, SPOILT) for op in _OF_CLASSES[maker]]
        goals.append(_Goal(name(maker).removesuffix("()"), faults, optional=faulty))
        own_fault |= faulty
    return goals, own_fault


def _failing_checks(files: Sequence[_TestFile]) -> Iterator[Finding]:
    """Lines that fail although the classes are right."""
    for tests in files:
        events = (piece.text for piece in tests.plain.pieces if piece.kind == "test")
        if failed := next(
            filter(None, (re.match(r"failed (\d{1,6}) ?(\w*)", each) for each in events)), None
        ):
            yield Finding(
                message=Sentence(
                    "This line of your tests fails{how}, though we found no fault in your classes.",
                    how=Sentence(" with `{error}`", error=failed[2]) if failed[2] else "",
                ),
                kind=Kind.ADVICE,
                frames=(Location(file=tests.program.path, line=int(failed[1])),),
            )


def _stopped_early(exam: Exam, tests: _TestFile, own_fault: bool) -> bool:
    """A run may also give up quietly at its first failure, before tests that are written."""
    if tests.plain.failure or not tests.steady or tests.program.exhausted:
        return True
    [text] = [
        stripped_code(each) for each in exam.layout.sources if each.path == tests.program.path
    ]
    names = {each.id: exam.student.project.name(each.id).removesuffix("()") for each in QUESTIONS}
    unreached = any(
        op not in tests.used and re.search(rf"\.{re.escape(name)}\b", text)
        for op, name in names.items()
    )
    return own_fault and unreached


def _unfinished(exam: Exam, tests: _TestFile, *, judged: bool) -> Verdict:
    """Tests that fail before they have tried anything earn nothing. Others wait for a person."""
    run = tests.plain
    failure = [failed_run(exam, tests.program, tests.case, run)] if run.failure else []
    if failure and not judged:
        return Verdict(
            standing="blocked" if isinstance(run.failure, Blocked) else "forfeit",
            findings=tuple(failure),
        )
    message = (
        "The tests do not run steadily to their end, so a person should read the rest of them."
    )
    waiting = Finding(
        message=message, kind=Kind.UNCLEAR, output=None if failure else screen_of(exam, run)
    )
    return Verdict(standing="manual", findings=(waiting, *failure))


def _untested(exam: Exam, tests: _TestFile, untested: Sequence[_Goal], some_shown: bool) -> Finding:
    here = (Location(file=tests.program.path, line=1),)
    if not some_shown:
        message = (
            "Your tests notice none of the faults that were planted in your classes. A test must "
            "assert or print what a method returns."
        )
        return Finding(message=message, frames=here, output=screen_of(exam, tests.plain))
    unshown = Counter(goal.subject for goal in untested if goal.answer)
    never = [subject for subject, answers in unshown.items() if answers == len(_FAULT_HIDING)]
    gaps = [goal.name for goal in untested if goal.subject not in never]
    if never:
        gaps.insert(0, "any answer of " + ", ".join(f"`{subject}`" for subject in never))
    advice = "Assert or print what each method returns."
    if unshown:
        advice = (
            "Try each question on a hand where it should say yes, and on one where it should "
            "say no."
        )
    missed = Sentence(
        "Your tests never show {gaps}. A fault there went unnoticed.", gaps=", or ".join(gaps)
    )
    return Finding(message=joined(missed, advice), frames=here)
