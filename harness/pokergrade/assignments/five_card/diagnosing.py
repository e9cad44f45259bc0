"""Fits the misconceptions of the nine questions to one classifier, where a course has that."""

from dataclasses import replace

import numpy as np

from pokergrade.assignments.five_card.classifier import name_alone, naming_finding
from pokergrade.assignments.five_card.misconceptions import DIAGNOSER as OF_QUESTIONS
from pokergrade.assignments.five_card.naming import CLAIM, NO_NAME, UNREAD, charges
from pokergrade.assignments.five_card.questions import question_answers
from pokergrade.assignments.spec import Diagnoser
from pokergrade.checks.exam import Exam
from pokergrade.checks.failures import name_of
from pokergrade.checks.misconceptions import (
    FailingCategory,
    Fit,
    HandAnswers,
    diagnosed_hands,
    example_hand,
)
from pokergrade.poker.cards import Hand
from pokergrade.poker.five_card import QUESTIONS, FiveCard
from pokergrade.poker.oracle import Category
from pokergrade.result import Finding


def _gather(exam: Exam, failing: set[Category]) -> list[FailingCategory]:
    """A faulty test for a flush costs the pairs that it takes, so each fit follows its charges."""
    if not exam.student.job.binding.has_classifier:
        return list(OF_QUESTIONS.gather(exam, failing))
    answers = _claims(exam)
    categories, claims = answers.right, answers.given
    charged = charges(exam.rubric.oracle, categories, claims)
    first = np.unique(np.minimum(categories, claims)[categories != claims]).tolist()
    mistaken: set[Category] = {
        it for it in QUESTIONS if it in first and exam.rubric.oracle.asks_for(it)
    }
    fits = [
        replace(fit, about=each.category if fit.about is None else fit.about)
        for each in OF_QUESTIONS.gather(exam, mistaken)
        for fit in each.fits
    ]
    found = []
    for category in sorted(failing):
        own = [replace(fit, hands=fit.hands & (charged == category)) for fit in fits]
        found.append(FailingCategory(category, answers, [it for it in own if it.hands.any()]))
    return found


def _claims(exam: Exam) -> HandAnswers:
    hands, categories, rows = diagnosed_hands(exam.once(question_answers).tiers)
    claims = rows[:, CLAIM]
    return HandAnswers(hands, categories, claims, claims < UNREAD, claims == NO_NAME)


def _answers(exam: Exam, method: str | None) -> HandAnswers | None:
    return _claims(exam) if method == "category" else OF_QUESTIONS.answers(exam, method)


def _example(exam: Exam, failing: FailingCategory, found: Fit) -> Finding:
    if not exam.student.job.binding.has_classifier:
        return OF_QUESTIONS.example(exam, failing, found)
    answers = failing.answers
    hand = example_hand(exam.rubric, answers, found.hands)
    claim = answers.given[found.hands & (answers.hands == hand).all(axis=1)][0]
    return naming_finding(exam, hand, FiveCard(claim).label, "")


def _is_right_alone(exam: Exam, category: Category, hand: Hand) -> bool:
    if not exam.student.job.binding.has_classifier:
        return OF_QUESTIONS.blames_shared_state(exam, category, hand)
    return len(hand) == 5 and name_alone(exam, hand)[1] == exam.rubric.oracle.category_of(hand)


DIAGNOSER = Diagnoser(
    gather=_gather,
    example=_example,
    culprit=lambda exam, category: f"`{name_of(exam.student, category.id)}`",
    blames_shared_state=_is_right_alone,
    answers=_answers,
    marks=OF_QUESTIONS.marks,
    inspect=OF_QUESTIONS.inspect,
)
