"""Makes a verdict of some trials, each of which is one group of a criterion."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from pokergrade.checks.exam import Exam
from pokergrade.checks.failures import finding_of
from pokergrade.result import Finding, Group, Standing, Verdict
from pokergrade.runner.student import CallFailed

Trial = Callable[[Exam], Iterable[Finding]]
"""Yields what it finds wrong. A call that fails is a finding too, and needs no handling."""


def findings_of(exam: Exam, trial: Trial) -> Iterator[Finding]:
    """What one trial finds."""
    try:
        yield from trial(exam)
    except CallFailed as stumble:
        yield finding_of(exam.student, stumble.run)


def judge(exam: Exam, tried: str, trials: Mapping[str, Trial]) -> Verdict:
    """Run each trial. The keys name the groups."""
    found = {name: list(findings_of(exam, trial)) for name, trial in trials.items()}
    groups = tuple(Group(name=name, failed=int(bool(each))) for name, each in found.items())
    findings = tuple(dict.fromkeys(finding for each in found.values() for finding in each))
    blocked = all(found.values()) and findings[0] in exam.student.project.causes
    standing: Standing = "blocked" if blocked else "scored"
    return Verdict(standing=standing, tried=tried, groups=groups, findings=findings)
