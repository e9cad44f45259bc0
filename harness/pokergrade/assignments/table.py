"""Every check, by the name that a rubric gives it."""

from collections.abc import Callable

from pokergrade.assignments.five_card.card import check_card
from pokergrade.assignments.five_card.categories import check_question
from pokergrade.assignments.five_card.deck import check_deck
from pokergrade.assignments.five_card.invalid_input import check_invalid_input
from pokergrade.assignments.five_card.own_tests import check_own_tests
from pokergrade.assignments.five_card.program import check_dealing_program
from pokergrade.assignments.five_card.shuffle import check_shuffle
from pokergrade.assignments.three_card.categories import check_result
from pokergrade.assignments.three_card.program import check_naming_program
from pokergrade.checks.exam import Exam
from pokergrade.checks.files import check_files
from pokergrade.checks.instructor import check_tests
from pokergrade.checks.style import STYLE
from pokergrade.poker.assignments import Assignment
from pokergrade.poker.categories import QUESTIONS, RESULTS
from pokergrade.result import Finding, Verdict
from pokergrade.rubric import Criterion

Check = Callable[[Exam, Criterion], Verdict]


def _by_a_person(exam: Exam, criterion: Criterion) -> Verdict:
    return Verdict(standing="manual", findings=(Finding(message="A person marks this."),))


def _style(exam: Exam, criterion: Criterion) -> Verdict:
    return STYLE[criterion.check](exam.layout, criterion.options)


_SHARED: dict[str, Check] = {
    "files": check_files,
    "manual": _by_a_person,
    "pytest": check_tests,
    **dict.fromkeys(STYLE, _style),
}

CHECKS: dict[Assignment, dict[str, Check]] = {
    Assignment.FIVE_CARD: {
        "card": check_card,
        "deck": check_deck,
        "shuffle": check_shuffle,
        **{question.id: check_question for question in QUESTIONS},
        "program": check_dealing_program,
        "own_tests": check_own_tests,
        "invalid_input": check_invalid_input,
        **_SHARED,
    },
    Assignment.THREE_CARD: {
        **{result.id: check_result for result in RESULTS},
        "program": check_naming_program,
        **_SHARED,
    },
}
