"""Picks the hands that show a misconception, or what failing hands have in common."""

import numpy as np

from pokergrade.assignments.three_card.categories import three_card_answers
from pokergrade.checks.diagnosis.fitting import Fit
from pokergrade.checks.diagnosis.likeness import in_common, nearest
from pokergrade.checks.exam import Exam
from pokergrade.checks.failures import spell, written_at
from pokergrade.grading.diagnosis.cases import Case
from pokergrade.poker.cards import codes, parse_hand
from pokergrade.poker.cases import plainness
from pokergrade.poker.categories import Five, Three
from pokergrade.poker.oracle import Mask, categorise
from pokergrade.result import Finding, Verdict
from pokergrade.runner.calls import call


def marked(finding: Finding, case: Case) -> Finding:
    """With the misconception behind it, or else with what its hands have in common."""
    answers = case.answers
    if len(finding.cards) != answers.hands.shape[1] or finding.diagnosis:
        return finding
    hand = parse_hand(" ".join(finding.cards))
    rows = np.flatnonzero((answers.hands == hand).all(axis=1))
    if not len(rows):
        return finding
    row, alike = rows[0], answers.right == answers.right[rows[0]]
    if cause := next((each.id for each in case.fits if each.hands[row]), None):
        return finding.model_copy(update={"diagnosis": cause})
    passing = alike & answers.answered & ~answers.wrong
    failing = alike & (answers.wrong if answers.answered[row] else _raised(case))
    for each in case.fits:
        failing = failing & ~each.hands
    if not failing[row] or not passing.any():
        return finding
    neighbour = nearest(hand, answers.hands[passing])
    likeness = (
        in_common(answers.hands[failing], answers.hands[passing]) if failing.sum() > 2 else None
    )
    return finding.model_copy(update={"likeness": likeness, "neighbour": codes(neighbour or ())})


def _raised(case: Case) -> Mask:
    """The hands that were asked and got no answer."""
    asked = categorise(case.answers.hands) >= (
        case.category if isinstance(case.category, Five) else 0
    )
    return np.asarray(asked & ~case.answers.answered)


def example(exam: Exam, case: Case, fit: Fit) -> Finding:
    """The plainest hand that shows a misconception, and the method to look at."""
    answers, rows = case.answers, np.flatnonzero(fit.hands)
    count = len(rows)
    if isinstance(fit.about, Three) and (answers.right[rows] == fit.about).any():
        rows = rows[answers.right[rows] == fit.about]
    named = rows[rows < len(exam.rubric.hands)]
    row = named[0] if len(named) else rows[plainness(answers.hands[rows]).argmin()]
    hand, student = tuple(answers.hands[row].tolist()), exam.student
    counts = {"cards": codes(hand), "failed": count, "tried": count}
    if isinstance(case.category, Five):
        expected, given = ("yes", "no") if answers.right[row] else ("no", "yes")
        asking, frames = (
            spell(student, call(case.category.id, 0)),
            written_at(student, case.category.id),
        )
        return Finding(
            message="",
            call=asking,
            expected=expected,
            given=given,
            frames=frames,
        ).model_copy(update=counts)
    found = three_card_answers(exam)
    assert not isinstance(found, Verdict)
    right = Three(int(answers.right[row]))
    expected = "none of the results" if right is Three.NOTHING else right.label
    return found.asker.evidence(hand, "").model_copy(update={**counts, "expected": expected})
