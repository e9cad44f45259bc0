"""Gathers each failing category's answers, with the misconceptions that fit them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pokergrade.assignments.five_card.categories import five_card_answers
from pokergrade.assignments.five_card.misconceptions import ROOTS_FIRST, five_card_fits
from pokergrade.assignments.three_card.categories import three_card_answers
from pokergrade.assignments.three_card.misconceptions import three_card_fits
from pokergrade.checks.diagnosis.fitting import Answers, Fit
from pokergrade.checks.exam import Exam
from pokergrade.checks.survey import Answered
from pokergrade.poker.categories import RESULTS, Category, Three
from pokergrade.poker.oracle import Numbers
from pokergrade.result import Verdict
from pokergrade.runner.questions import NO, YES

_NAMED_HANDS = 1000
"""Fewer hands than this are the first tier alone, which is too little to diagnose from."""


@dataclass(frozen=True)
class Case:
    """One category's answers, and what accounts for the wrong ones."""

    category: Category
    answers: Answers
    fits: Sequence[Fit]


def _joined(answered: Sequence[Answered]) -> tuple[Numbers, Numbers, Numbers]:
    """The hands, their categories and their answers, in the first two tiers."""
    parts = [(batch.hands, batch.category, answers) for batch, answers in answered[:2]]
    hands, categories, answers = map(np.concatenate, zip(*parts, strict=True))
    return hands, categories, answers


def five_cases(exam: Exam, failing: set[Category]) -> dict[Category, Case]:
    found = exam.once(five_card_answers)
    hands, categories, replies = _joined(found.survey.answered)
    answers = {
        question: Answers(
            hands.astype(np.uint8),
            (categories == question).astype(np.uint8),
            (replies[:, question + 1] == YES).astype(np.uint8),
            np.isin(replies[:, question + 1], (YES, NO)),
        )
        for question in ROOTS_FIRST
        if any(each is question for each in failing) and question + 1 not in found.halted
    }
    fits = five_card_fits(answers) if answers and len(hands) > _NAMED_HANDS else {}
    return {each: Case(each, answers[each], fits.get(each, ())) for each in answers}


def three_cases(exam: Exam, failing: set[Category]) -> dict[Category, Case]:
    found = three_card_answers(exam)
    if isinstance(found, Verdict):
        return {}
    hands, right, numbers = _joined(found.survey.answered)
    given = found.meanings[numbers]
    answers = Answers(hands.astype(np.uint8), right, given, np.asarray(given <= Three.NOTHING))
    fits = three_card_fits(answers) if len(hands) > _NAMED_HANDS else []
    charged = np.minimum(np.minimum(right, given), RESULTS[-1])
    cases: dict[Category, Case] = {}
    for result in (each for each in RESULTS if each in failing):
        never_given = not ((right == result) & (given == result)).any()
        own = (charged == result) | ((right == result) & never_given)
        cases[result] = Case(result, answers, [each for each in fits if (each.hands & own).any()])
    return cases
