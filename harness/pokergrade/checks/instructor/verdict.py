"""Makes a verdict of an instructor's tests. Each test function is one group."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pokergrade.checks.exam import Exam
from pokergrade.checks.failures import depends_on_case, describe
from pokergrade.checks.instructor.pytest_process import (
    FailedRequest,
    Forwarder,
    Message,
    running_tests,
)
from pokergrade.result import (
    Finding,
    Group,
    Kind,
    Location,
    Output,
    Sentence,
    Standing,
    Verdict,
    joined,
)
from pokergrade.rubric import Criterion
from pokergrade.rubric.options import PytestOptions
from pokergrade.runner.objects import Objects, OutOfReach, objects_of

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_TAUTOLOGY = re.compile(r"\n \+ +(?:where|and) +(.+) = \1$", re.M)
_EXPLANATION = re.compile(r"^assert ", re.M)
_FOR_A_PERSON = "A person marks this."
_NOT_YOURS = "This is not your doing. Tell your instructor."


@dataclass
class _Test:
    title: str
    tried: int = 0
    failed: int = 0
    finding: Finding | None = None
    standing: Standing = "scored"
    cut_short: bool = False


def check_tests(exam: Exam, criterion: Criterion) -> Verdict:
    """The tests run beside the grader. Only their calls go to the student's code."""
    options = criterion.options
    assert isinstance(options, PytestOptions)
    exam.student.restart()
    objects = objects_of(exam.student, exam.layout)
    forwarder = Forwarder(objects, exam.student.limits.call_seconds)
    tests: dict[str, _Test] = {}
    test, finished = _Test(""), False
    with running_tests(options, exam.seed) as (messages, reply):
        for message in messages:
            if "ask" in message:
                reply(forwarder.answer(message))
            elif "begin" in message:
                if tests.get(message["begin"]) is not test:
                    forwarder.begin()
                test = tests.setdefault(message["begin"], _Test(message["title"]))
            elif "finished" in message:
                finished = message["finished"] in (0, 1)
            elif forwarder.halt or not message["skipped"]:
                test.tried += 1
                test.failed += bool(forwarder.halt or message["failure"])
                if test.failed and not test.finding:
                    _explain(test, message["failure"], forwarder, exam, objects, options.file)
    exam.student.restart()
    if not finished:
        why = Sentence("The tests in `{file}` stopped early.", file=Path(options.file).name)
        return Verdict(standing="error", findings=(_unclear(why, _NOT_YOURS),))
    return _verdict([test for test in tests.values() if test.tried], exam)


def _verdict(tests: Sequence[_Test], exam: Exam) -> Verdict:
    if not tests:
        message = "Every test was skipped, so a person marks this."
        return Verdict(standing="manual", findings=(_unclear(message),))
    findings = tuple(dict.fromkeys(_counted(test) for test in tests if test.finding))
    standings = {test.standing for test in tests}
    standing: Standing = "scored"
    if standings & {"error", "manual"}:
        standing = "error" if "error" in standings else "manual"
    elif all(test.finding in exam.student.project.causes for test in tests):
        standing = "blocked"
    judged = [test for test in tests if test.standing == "scored"]
    return Verdict(
        standing=standing,
        tried=f"{len(tests)} test{'s' * (len(tests) != 1)} of your instructor's",
        groups=tuple(
            Group(name=each.title, tried=each.tried, failed=each.failed) for each in judged
        ),
        findings=findings,
        cut_short=any(test.cut_short for test in tests),
    )


def _counted(test: _Test) -> Finding:
    assert test.finding
    if test.tried == 1 or not test.finding.call:
        return test.finding
    return test.finding.model_copy(update={"failed": test.failed, "tried": test.tried})


def _explain(
    test: _Test,
    failure: Message | None,
    forwarder: Forwarder,
    exam: Exam,
    objects: Objects,
    file: str,
) -> None:
    if isinstance(forwarder.halt, OutOfReach):
        message = Sentence(
            "The test “{title}” uses {what}, which the grader cannot reach in this submission.",
            title=test.title,
            what=str(forwarder.halt),
        )
        test.standing, test.finding = "manual", _unclear(message, _FOR_A_PERSON)
    elif isinstance(forwarder.halt, TimeoutError):
        message = Sentence(
            "The test “{title}” did not finish: your code is slow, or never gives the "
            "answer that the test waits for.",
            title=test.title,
        )
        test.standing, test.finding = "manual", _unclear(message, _FOR_A_PERSON)
        test.cut_short = True
    elif forwarder.halt:
        test.finding = _of_failure(test, forwarder.halt, exam, objects)
    elif failure and failure["failure"] is not None:
        test.finding = _of_failure(test, forwarder.failures[failure["failure"]], exam, objects)
    elif failure and failure["mistake"]:
        name, line = Path(file).name, failure["line"]
        message = Sentence(
            "The test “{title}” has a mistake ({at}): {error}.",
            title=test.title,
            at=Location(file=name, line=line) if line else Sentence("`{file}`", file=name),
            error=_ADDRESS.sub("", failure["text"])[:500].rstrip("."),
        )
        test.standing, test.finding = "error", _unclear(message, _NOT_YOURS)
    elif failure:
        test.finding = _of_answer(test, failure, objects)


def _of_failure(test: _Test, failed: FailedRequest, exam: Exam, objects: Objects) -> Finding:
    here = _written_at(objects, failed.name)
    name = f"`{failed.name}`" if failed.name else "Your code"
    about = f"the test “{test.title}”"
    found = describe(exam.student, failed.error.failure, name, about, here, lambda: None)
    if not depends_on_case(failed.error.failure):
        return found
    return found.model_copy(update={"call": failed.said, "output": failed.error.output})


def _of_answer(test: _Test, failure: Message, objects: Objects) -> Finding:
    """What comes before pytest's own account of an `assert` is the instructor's message."""
    text = _TAUTOLOGY.sub("", _ADDRESS.sub("", failure["text"][:2000]))
    own, *account = _EXPLANATION.split(text, maxsplit=1)
    own = " ".join(own.split()) if account else ""
    *steps, (said, name, value) = failure["steps"] or [("", "", "")]
    return Finding(
        message=joined(Sentence("The test “{title}” failed.", title=test.title), own),
        steps=tuple(
            f"{step}  # {gave}" if gave not in ("", "None") else step for step, _, gave in steps
        ),
        call=said or None,
        given=value or None,
        frames=_written_at(objects, name),
        output=Output(text=f"assert {account[0]}" if account else text, label="The test says"),
    )


def _unclear(*parts: Sentence | str) -> Finding:
    return Finding(message=joined(*parts), kind=Kind.UNCLEAR)


def _written_at(objects: Objects, name: str) -> tuple[Location, ...]:
    return (found,) if name and (found := objects.definition(name)) else ()
