"""Tells which steps of the handout are left, when the work is unfinished."""

from collections.abc import Mapping

from pokergrade.assignments.table import ASSIGNMENTS
from pokergrade.checks.exam import Exam
from pokergrade.result import Kind, Verdict


def steps_left(exam: Exam, verdicts: Mapping[str, Verdict]) -> tuple[tuple[str, ...], ...]:
    """The failing criteria of each step. There are none unless some step is partly unwritten."""
    failing = [each for each in exam.criteria if verdicts[each.id].findings]
    steps = [
        tuple(each.id for each in failing if each.check in checks)
        for checks in ASSIGNMENTS[exam.rubric.assignment].steps
    ]
    kinds = {each.kind for step in steps for name in step for each in verdicts[name].findings}
    return tuple(filter(None, steps)) if Kind.NOT_DONE in kinds else ()
