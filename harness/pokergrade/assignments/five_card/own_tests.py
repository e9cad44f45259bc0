"""The check of the student's own tests: do they notice a fault that is planted in the classes?"""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from pokergrade.assignments.five_card.card import card_verdict
from pokergrade.assignments.five_card.deck import deck_verdict
from pokergrade.assignments.five_card.questions import question_answers
from pokergrade.assignments.five_card.rigging import muted
from pokergrade.assignments.five_card.unwritten import placeholder, unwritten
from pokergrade.checks.exam import Exam, stopped
from pokergrade.checks.failures import written_at
from pokergrade.checks.programs import failed_run, screen_of
from pokergrade.intake.matching import is_test, stripped_code
from pokergrade.poker.cards import FULL_DECK
from pokergrade.poker.five_card import QUESTIONS
from pokergrade.result import Finding, Group, Kind, Location, Sentence, Verdict, joined
from pokergrade.rubric import Criterion
from pokergrade.runner.batches import BUILDING
from pokergrade.runner.program import Case, Program, Transcript
from pokergrade.runner.project import BuildFailed
from pokergrade.runner.replies import Blocked, Overran

Fault = tuple[str, int]
"""An operation, and what is done to its answer."""
SAYS_NO, SAYS_YES, SPOILT = 1, 2, 3
_FAULT_HIDING = (("yes", SAYS_NO), ("no", SAYS_YES))
"""Each answer of a question, with the fault that keeps it from being given."""
_NO_FAULT = ("card", 0)
_IDLE_FAULT = ("hand", SAYS_YES)
"""Nothing acts on this one, so tests that notice it vary for some other reason."""
_ENTERS = ("",) * 200
_CHOICES = (*"1234567890", "y", "yes", "a", "all")
"""What is typed at a menu, one choice to a run."""
_OTHER_DEALS = tuple(card * 17 % 52 for card in FULL_DECK)
_MOST_FILES = 5
_WRITES_A_FILE = re.compile(r"""fstream\w|open\([^)]*["'][wa][bt+]*["']|write_text\(|filename=""")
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
    answer: str | None = None
    """What a question or the classifier must be seen to say. None for a class."""
    optional: bool = False
    """True for what has lost points already. It counts only if it is shown."""
    unwritten: Finding | None = None

    @property
    def name(self) -> str:
        """The name of its group."""
        if self.answer:
            return f"`{self.subject}` saying {self.answer}"
        return f"anything about `{self.subject}`"


class _Suite:
    """One file of tests under one input, and how it runs with no fault planted."""

    def __init__(self, program: Program, lines: tuple[str, ...]) -> None:
        self.program = program
        self.case = Case(lines, fault=_NO_FAULT)
        [self.plain] = program.run([self.case])
        self.prompts = bool(self.plain.count("typed"))
        self.used = {piece.text for piece in self.plain.pieces if piece.kind == "enter"}
        # Where an endless run is cut off depends on the machine, and each takes long.
        self.steady = not isinstance(self.plain.failure, Overran)

    def shows(self, goals: Sequence[_Goal]) -> set[str]:
        """The goals that it shows. A control run comes last, as one run may affect the next."""
        if not self.steady:
            return set()
        shown = {goal.name for goal in goals if any(map(self._notices, goal.faults))}
        self.steady = not shown or not self._differs(self._run(_IDLE_FAULT))
        return shown if self.steady else set()

    def _notices(self, fault: Fault) -> bool:
        # Reading an attribute is not a call, so it leaves no mark in the plain run.
        if self.program.exhausted or fault[0] not in {*self.used, "rank", "suit"}:
            return False
        run = self._run(fault)
        if fault[0] == "deal" and "add" in self.used and _errors(run) > _errors(self.plain):
            # It may be the hand, and no test, that refuses a card which is dealt twice.
            [run] = self.program.run([replace(self.case, deals=_OTHER_DEALS)])
        return self._differs(run)

    def _run(self, fault: Fault) -> Transcript:
        return self.program.run([replace(self.case, fault=fault)])[0]

    def _differs(self, run: Transcript) -> bool:
        return _outcome(run) != _outcome(self.plain)


def _errors(run: Transcript) -> int:
    """How often it crashed or raised, failed asserts aside."""
    events = (piece.text for piece in run.pieces if piece.kind == "test")
    return bool(run.failure) + sum(bool(re.search("(?<!Assertion)Error$", it)) for it in events)


def _outcome(run: Transcript) -> Hashable:
    tests = tuple(piece.text for piece in run.pieces if piece.kind == "test")
    return run.screen(), tests, run.status, run.failure


def check_own_tests(exam: Exam, criterion: Criterion) -> Verdict:
    """A fault is noticed when the outcome or output changes, so any way of testing will do."""
    layout = exam.layout
    sources = [
        each for each in layout.sources if is_test(each.path) and each.path not in layout.untouched
    ]
    runnable = exam.student.project.programs(tests=True)
    paths = [each.path for each in sources if each.path in runnable]
    if not paths:
        return stopped("forfeit", _no_tests(exam))
    # A scratch program beside the real tests can only add to what they earn.
    real = [path for path in paths if path not in layout.scratch] or paths
    spare = [path for path in paths if path not in real]
    code = "".join(stripped_code(each) for each in sources if each.path not in spare)
    goals, own_fault = _goals(exam, code)
    try:
        suites, noticed = _try_files(exam, real[:_MOST_FILES], goals)
    except BuildFailed as unbuilt:
        return stopped("blocked", unbuilt.cause)
    for path in spare[:_MOST_FILES]:
        if left := [goal for goal in goals if goal.faults and goal.name not in noticed]:
            with suppress(BuildFailed):
                noticed |= _try_files(exam, [path], left)[1]
    counted = [goal for goal in goals if goal.name in noticed or not goal.optional]
    untested = [goal for goal in counted if goal.name not in noticed and not goal.unwritten]
    not_done = [goal.unwritten for goal in counted if goal.unwritten and goal.name not in noticed]
    planted = sum(len(goal.faults) for goal in goals)
    verdict = Verdict(
        tried=f"your tests, with {planted} faults planted one at a time",
        groups=tuple(Group(name=it.name, failed=int(it.name not in noticed)) for it in counted),
        findings=tuple(map(_not_earned, not_done[:1])),
        notes=() if own_fault else tuple(_failing_checks(suites)),
        printed=screen_of(exam, suites[0].plain),
    )
    if counted and not untested:
        return verdict
    # With no question to test yet, little is at stake in tests that stop at unwritten work.
    just_begun = not_done and not exam.once(question_answers).sound
    if not just_begun and (unjudged := _unjudged(exam, suites, noticed, own_fault)):
        return unjudged
    if not just_begun and (unreached := _unreached(exam, suites, untested, noticed, code)):
        return stopped("manual", unreached)
    if not counted:
        message = "Tests are judged on methods that work, and none does yet."
        return stopped("blocked", Finding(message=message))
    gaps = _untested(exam, suites[0], untested, bool(noticed))
    return verdict.model_copy(update={"findings": (*verdict.findings, gaps)})


def _try_files(
    exam: Exam, paths: Sequence[str], goals: Sequence[_Goal]
) -> tuple[list[_Suite], set[str]]:
    """Each run of the tests, and the goals that they show. Each choice of a menu is tried."""
    suites: list[_Suite] = []
    noticed: set[str] = set()
    for path in paths:
        program, seen = Program(exam.student, path, tests=True, muted=exam.once(muted)), set()
        for lines in (_ENTERS, *((choice, *_ENTERS) for choice in _CHOICES)):
            suite = _Suite(program, lines)
            printed = tuple(piece for piece in suite.plain.pieces if piece.kind != "typed")
            if printed not in seen:
                seen.add(printed)
                suites.append(suite)
                noticed |= suite.shows([goal for goal in goals if goal.name not in noticed])
            done = all(goal.name in noticed for goal in goals if goal.faults)
            if done or not (suite.prompts and suite.steady) or program.exhausted:
                break
    return suites, noticed


def _not_earned(cause: Finding) -> Finding:
    return cause.saying(joined("Tests earn nothing for what is not written.", cause.sentence))


def _no_tests(exam: Exam) -> Finding:
    files = (f"`{each.path}`" for each in exam.layout.starter if is_test(each.path))
    place = "a cell" if exam.layout.notebook.styled else next(files, None)
    where = Sentence(" in {place}", place=place) if place else ""
    message = Sentence("There are no tests to run. Write them{where}.", where=where)
    return Finding(message=message, kind=Kind.NOT_DONE)


def _goals(exam: Exam, code: str) -> tuple[list[_Goal], bool]:
    """What tests should show, and whether any method has a fault of its own.

    A method that is wrong already is left out, if the tests so much as name it.
    """
    name, found = exam.student.project.name, exam.once(question_answers)
    asked = {
        each.check for each in exam.rubric.criteria if not each.hidden or each in exam.criteria
    }
    goals, own_fault, classifier = [], False, exam.student.job.binding.has_classifier
    questions = [each for each in QUESTIONS if exam.rubric.oracle.asks_for(each)]
    for question in (each for each in questions if each in found.sound or each.id in asked):
        sound, halted = question in found.sound, {BUILDING, question + 1} & set(found.halted)
        own_fault |= not sound
        op = "category" if classifier else question.id
        cause = None if sound or halted else unwritten(exam, op)
        named = question.id in code or name(op).removesuffix("()") in code
        excused = not sound and not cause and named
        hiding = [(question.label.lower(), question + 1)] if classifier else _FAULT_HIDING
        goals += [
            _Goal(name(op), [(op, fault)] * sound, answer, excused, cause)
            for answer, fault in hiding
        ]
    reader = next(filter(exam.asks_for, ("rank", *_OF_CLASSES["card"])), "card")
    for maker, verdict, op in (("card", card_verdict, reader), ("deck", deck_verdict, "deal")):
        faulty = bool(exam.once(verdict).findings)
        own_fault |= faulty
        cause = unwritten(exam, op) if faulty and maker in asked else None
        ops = [each for each in _OF_CLASSES[maker] if exam.asks_for(each)]
        faults = [(each, SPOILT) for each in ops if not placeholder(exam, each)]
        # A course's cards may be plain values, with no function of the student's to test.
        written = not exam.student.job.binding.text or (
            maker in asked and any(written_at(exam.student, each) for each in ops)
        )
        optional = (faulty or not (ops and written)) and not cause
        subject = name(maker).removesuffix("()")
        goals.append(_Goal(subject, faults, optional=optional, unwritten=cause))
    return goals, own_fault


def _failing_checks(suites: Sequence[_Suite]) -> Iterator[Finding]:
    """Lines that fail although the classes are right. At a prompt, our input may be to blame."""
    for tests in (each for each in suites if not each.prompts):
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


def _unjudged(
    exam: Exam, suites: Sequence[_Suite], noticed: set[str], own_fault: bool
) -> Verdict | None:
    """The verdict on tests that are blocked, or do not run steadily to their end."""
    unbuilt = any(exam.once(each).standing == "blocked" for each in (card_verdict, deck_verdict))
    for each in suites:
        if isinstance(failure := each.plain.failure, Blocked):
            if failure.cause.kind is Kind.NOT_DONE:
                continue
            if unbuilt:
                # Tests that need a class which cannot be loaded or built are blocked with it.
                return stopped("blocked", failure.cause)
        # What we type at a prompt may itself make the tests fail or spin.
        failed = not each.prompts if failure else not each.steady
        if failed or each.program.exhausted:
            begun = bool(each.used) and (own_fault or not each.steady)
            return _unfinished(exam, each, judged=bool(noticed) or begun)
    return None


def _may_be_called(exam: Exam, code: str, op: str) -> bool:
    """True also for what is not defined as a method, as no call to it may be seen."""
    name = exam.student.project.name(op).removesuffix("()")
    defined = any(each.function == name for each in written_at(exam.student, op))
    if op in exam.student.job.binding.functions:
        # It may be a free function, whose call follows no dot.
        return not defined or f"{name}(" in code
    return not defined or bool(re.search(rf"(\.|->|::){re.escape(name)}\b", code))


def _unreached(
    exam: Exam, suites: Sequence[_Suite], untested: Sequence[_Goal], noticed: set[str], code: str
) -> Finding | None:
    """Tests may wait at a prompt, report to a file, or use a method that takes no fault."""
    used = {op for each in suites for op in each.used}
    ops = (op for goal in untested for op, _ in goal.faults if goal.answer or op == "deal")
    message: Sentence | str
    if op := next((op for op in ops if op not in used and _may_be_called(exam, code, op)), None):
        message = Sentence(
            "The tests may call `{name}`, but the grader never saw them do so. A person should "
            "read them.",
            name=exam.student.project.name(op),
        )
    elif not noticed and any(each.prompts for each in suites):
        message = "The grader could not get past the tests' prompts, so a person should run them."
    elif _WRITES_A_FILE.search(code):
        message = "The tests write to a file, which the grader does not read, so a person should."
    else:
        return None
    return Finding(message=message, kind=Kind.UNCLEAR, output=screen_of(exam, suites[0].plain))


def _unfinished(exam: Exam, tests: _Suite, *, judged: bool) -> Verdict:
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


def _untested(exam: Exam, tests: _Suite, untested: Sequence[_Goal], some_shown: bool) -> Finding:
    here = (Location(file=tests.program.path, line=1),)
    if not some_shown:
        message = (
            "Your tests notice none of the faults that were planted in your classes. A test must "
            "assert or print what a method returns."
        )
        return Finding(message=message, frames=here, output=screen_of(exam, tests.plain))
    unshown = Counter(goal.subject for goal in untested if goal.answer)
    classifier = exam.student.job.binding.has_classifier
    never = [it for it, count in unshown.items() if count == len(_FAULT_HIDING) and not classifier]
    gaps = [goal.name for goal in untested if goal.subject not in never]
    if never:
        gaps.insert(0, "any answer of " + ", ".join(f"`{subject}`" for subject in never))
    advice = "Assert or print what each method returns."
    if unshown and classifier:
        advice = "Try it on a hand of each category."
    elif unshown:
        advice = (
            "Try each question on a hand where it should say yes, and on one where it should "
            "say no."
        )
    missed = Sentence(
        "Your tests never show {gaps}. A fault there went unnoticed.", gaps=", or ".join(gaps)
    )
    return Finding(message=joined(missed, advice), frames=here)
