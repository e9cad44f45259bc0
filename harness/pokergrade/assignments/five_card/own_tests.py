"""The check of the student's own tests: do they notice a fault that is planted in the classes?"""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from pokergrade.assignments.five_card.card import card_verdict
from pokergrade.assignments.five_card.categories import five_card_answers
from pokergrade.assignments.five_card.deck import deck_verdict
from pokergrade.checks.exam import Exam
from pokergrade.checks.programs import failed_run, screen_of
from pokergrade.intake.bare import bare
from pokergrade.intake.matching import is_test
from pokergrade.poker.categories import QUESTIONS
from pokergrade.result import Finding, Group, Location, Verdict
from pokergrade.rubric import Criterion
from pokergrade.runner.program import Case, Program
from pokergrade.runner.project import Unbuilt
from pokergrade.runner.replies import Blocked
from pokergrade.runner.transcript import Transcript

Fault = tuple[str, int]
"""An operation, and what is done to its answer."""
SAYS_NO, SAYS_YES, SPOILT = 1, 2, 3
_NO_FAULT = ("card", 0)
_ENTERS = ("",) * 200
_MOST_FILES = 5
_OF_CLASSES = {
    "card": ("text", "equal", "rank", "suit"),
    "deck": ("size", "is_empty", "deal", "shuffle"),
}


@dataclass(frozen=True)
class _Aim:
    """Something that tests should show. It is shown if any of its faults is noticed."""

    name: str
    faults: Sequence[Fault]
    optional: bool = False
    """True for a class that has lost points already. It counts only if it is shown."""


class _Suite:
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
    return run.screen(), tests, run.status, run.trouble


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
        expected = next((f" in `{each.path}`" for each in layout.starter if is_test(each.path)), "")
        expected = " in a cell" if layout.notebook.styled else expected
        return Verdict(
            standing="forfeit",
            findings=(Finding(message=f"There are no tests to run. Write them{expected}."),),
        )
    aims, own_fault = _aims(exam)
    try:
        suites = [_Suite(exam, path) for path in paths[:_MOST_FILES]]
    except Unbuilt as unbuilt:
        return Verdict(standing="blocked", findings=(unbuilt.cause,))
    shown: set[str] = set()
    for suite in (each for each in suites if each.steady):
        shown |= {
            aim.name
            for aim in aims
            if aim.name not in shown and any(map(suite.notices, aim.faults))
        }
    groups = tuple(
        Group(name=aim.name, failed=int(aim.name not in shown))
        for aim in aims
        if aim.name in shown or not aim.optional
    )
    tried = f"your tests, with {sum(len(aim.faults) for aim in aims)} faults planted one at a time"
    untested = [group.name for group in groups if group.failed]
    notes = () if own_fault else tuple(_failing_checks(suites))
    if groups and not untested:
        return Verdict(tried=tried, groups=groups, notes=notes)
    if any(exam.once(each).standing == "blocked" for each in (card_verdict, deck_verdict)):
        # Tests that need a class which cannot be loaded or built are blocked with it.
        causes = [
            each.plain.trouble.cause for each in suites if isinstance(each.plain.trouble, Blocked)
        ]
        if causes:
            return Verdict(standing="blocked", findings=tuple(causes[:1]))
    if stopped := next((each for each in suites if _stopped_early(exam, each, own_fault)), None):
        return _unfinished(exam, stopped, judged=bool(shown) or (own_fault and bool(stopped.used)))
    if not groups:
        return Verdict(
            standing="blocked",
            findings=(
                Finding(message="Tests are judged on methods that work, and none does yet."),
            ),
        )
    return Verdict(
        tried=tried,
        groups=groups,
        findings=(_untested(exam, suites[0], untested, bool(shown)),),
        notes=notes,
    )


def _aims(exam: Exam) -> tuple[list[_Aim], bool]:
    """Methods that are wrong already are left out. Also says whether there are any."""
    name, found = exam.student.project.name, exam.once(five_card_answers)
    asked = {
        each.check for each in exam.rubric.criteria if not each.hidden or each in exam.criteria
    }
    aims = [
        _Aim(f"`{name(question.id)}` saying {word}", [(question.id, kind)])
        for question in found.sound
        for word, kind in (("yes", SAYS_NO), ("no", SAYS_YES))
    ]
    own_fault = any(each.id in asked and each not in found.sound for each in QUESTIONS)
    for maker, verdict in (("card", card_verdict), ("deck", deck_verdict)):
        faulty = bool(exam.once(verdict).findings)
        faults = [(op, SPOILT) for op in _OF_CLASSES[maker]]
        aims.append(
            _Aim(f"anything about `{name(maker).removesuffix('()')}`", faults, optional=faulty)
        )
        own_fault |= faulty
    return aims, own_fault


def _failing_checks(suites: Sequence[_Suite]) -> Iterator[Finding]:
    """Lines that fail although the classes are right."""
    for suite in suites:
        events = (piece.text for piece in suite.plain.pieces if piece.kind == "test")
        if failed := next(
            filter(None, (re.match(r"failed (\d{1,6}) ?(\w*)", each) for each in events)), None
        ):
            how = f" with `{failed[2]}`" if failed[2] else ""
            yield Finding(
                message=(
                    f"This line of your tests fails{how}, though we found no fault in your classes."
                ),
                frames=(Location(file=suite.program.path, line=int(failed[1])),),
            )


def _stopped_early(exam: Exam, suite: _Suite, own_fault: bool) -> bool:
    """A run may also give up quietly at its first failure, before tests that are written."""
    if suite.plain.trouble or not suite.steady or suite.program.exhausted:
        return True
    [text] = [bare(each) for each in exam.layout.sources if each.path == suite.program.path]
    names = {each.id: exam.student.project.name(each.id).removesuffix("()") for each in QUESTIONS}
    unreached = any(
        op not in suite.used and re.search(rf"\.{re.escape(name)}\b", text)
        for op, name in names.items()
    )
    return own_fault and unreached


def _unfinished(exam: Exam, suite: _Suite, *, judged: bool) -> Verdict:
    """Tests that fail before they have tried anything earn nothing. Others wait for a person."""
    run = suite.plain
    failure = [failed_run(exam, suite.program, suite.case, run)] if run.trouble else []
    if failure and not judged:
        return Verdict(
            standing="blocked" if isinstance(run.trouble, Blocked) else "forfeit",
            findings=tuple(failure),
        )
    message = (
        "The tests do not run steadily to their end, so a person should read the rest of them."
    )
    waiting = Finding(message=message, output=None if failure else screen_of(exam, run))
    return Verdict(standing="manual", findings=(waiting, *failure))


def _untested(exam: Exam, suite: _Suite, untested: Sequence[str], some_shown: bool) -> Finding:
    here = (Location(file=suite.program.path, line=1),)
    if not some_shown:
        message = (
            "Your tests notice none of the faults that were planted in your classes. A test must "
            "assert or print what a method returns."
        )
        return Finding(message=message, frames=here, output=screen_of(exam, suite.plain))
    never = [
        name.removesuffix(" saying yes")
        for name in untested
        if name.replace("yes", "no") in untested and name.endswith("yes")
    ]
    rest = [name for name in untested if name.partition(" saying")[0] not in never]
    listed = ", or ".join([*([f"any answer of {', '.join(never)}"] if never else []), *rest])
    advice = "Assert or print what each method returns."
    if any("saying" in name for name in untested):
        advice = (
            "Try each question on a hand where it should say yes, and on one where it "
            "should say no."
        )
    return Finding(
        message=f"Your tests never show {listed}. A fault there went unnoticed. {advice}",
        frames=here,
    )
