"""What a check is, what it is given, and how it makes a verdict of some trials."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from pokergrade.checks.failures import finding_of
from pokergrade.intake import Layout
from pokergrade.result import Finding, Group, Standing, Verdict
from pokergrade.rubric import Criterion, Rubric
from pokergrade.rubric.options import Options
from pokergrade.rubric.section import Section
from pokergrade.runner.student import CallFailed, Student

T = TypeVar("T")


@dataclass(frozen=True)
class Exam:
    """One submission, under some of a rubric's criteria."""

    student: Student
    layout: Layout
    rubric: Rubric
    criteria: Sequence[Criterion]
    seed: int
    exhaustive: bool
    cores: int
    _done: dict[Callable[["Exam"], Any], Any] = field(default_factory=dict)

    def once(self, work: Callable[["Exam"], T]) -> T:
        """The result of work that several checks share."""
        if work not in self._done:
            self._done[work] = work(self)
        result: T = self._done[work]
        return result

    def of_copy(self, student: Student, unchanged: Iterable[Callable[["Exam"], Any]]) -> "Exam":
        """The exam of an edited copy. Work that the edit cannot affect is not done again."""
        done = {work: self._done[work] for work in unchanged if work in self._done}
        return replace(self, student=student, _done=done)

    def asks_for(self, *ops: str) -> bool:
        """Whether the course has all of these operations."""
        return not any(op in self.rubric.omit for op in ops)


@dataclass(frozen=True)
class Check:
    """One way to judge a criterion."""

    run: Callable[[Exam, Criterion], Verdict]
    demand: str
    """What the kit tells students that it asks."""
    options: type[Section] = Options
    runs_code: bool = True
    judges_tests: bool = False
    """Whether it judges the student's tests, of which more is asked once more of the code works."""


Trial = Callable[[Exam], Iterable[Finding]]
"""Yields what it finds wrong. A call that fails is a finding too, and needs no handling."""


def judge(exam: Exam, tried: str, trials: Mapping[str, Trial]) -> Verdict:
    """Run each trial. The keys name the groups."""
    found = {name: list(_findings_of(exam, trial)) for name, trial in trials.items()}
    verdict = verdict_of(found, tried)
    if all(found.values()) and verdict.findings[0] in exam.student.project.causes:
        return verdict_of(found, tried, "blocked")
    return verdict


def verdict_of(
    found: Mapping[str, Sequence[Finding]], tried: str, standing: Standing = "scored"
) -> Verdict:
    """A group for each key, which fails if it has findings. Those that read alike are told once."""
    distinct: dict[str, Finding] = {}
    for finding in (finding for findings in found.values() for finding in findings):
        distinct.setdefault(repr(finding.model_dump()), finding)
    groups = tuple(Group(name=name, failed=int(bool(each))) for name, each in found.items())
    return Verdict(standing=standing, tried=tried, groups=groups, findings=tuple(distinct.values()))


def stopped(standing: Standing, finding: Finding) -> Verdict:
    """The verdict of a check that could not go on, with the one reason."""
    return Verdict(standing=standing, findings=(finding,))


def _findings_of(exam: Exam, trial: Trial) -> Iterator[Finding]:
    try:
        yield from trial(exam)
    except CallFailed as failed:
        yield finding_of(exam.student, failed.run)
