"""Judges the questions on the hands of a category that the course lacks."""

import numpy as np

from pokergrade.assignments.five_card.questions import ask_afresh, check_question, question_answers
from pokergrade.checks.exam import Exam
from pokergrade.checks.failures import spell, written_at
from pokergrade.checks.misconceptions import diagnosed_hands
from pokergrade.poker.cards import codes
from pokergrade.poker.five_card import FiveCard
from pokergrade.poker.naming import names_for
from pokergrade.poker.oracle import Category
from pokergrade.poker.tiers import Batch
from pokergrade.result import Finding, Group, Sentence, Verdict
from pokergrade.rubric import Criterion
from pokergrade.runner.batches import NO, YES
from pokergrade.runner.calls import call

_MOST_HANDS = 500


def check_with_dropped(exam: Exam, criterion: Criterion) -> Verdict:
    """Without a criterion for it, a straight flush must still be found as something that it is.

    Only a question that is right about all else is judged on it, so that one fault costs once.
    """
    verdict, question = check_question(exam, criterion), FiveCard[criterion.check.upper()]
    oracle = exam.rubric.oracle
    for dropped in () if verdict.findings else sorted(oracle.without, reverse=True):
        if oracle.counted_as(dropped) is question and (found := _unfound(exam, dropped, question)):
            groups = (*verdict.groups, Group(name=dropped.phrase, failed=1))
            return verdict.model_copy(update={"groups": groups, "findings": (found,)})
    return verdict


def _unfound(exam: Exam, dropped: Category, question: FiveCard) -> Finding | None:
    """A hand to which the question says no, and no other question that fits it says yes."""
    hands, categories, replies = diagnosed_hands(exam.once(question_answers).tiers)
    hands = hands[(categories == dropped) & (replies[:, dropped + 1] != YES)][:_MOST_HANDS]
    fitting = np.array(sorted(names_for(exam.rubric.oracle, dropped)))
    # A hand is asked the questions down to the category that its batch gives it.
    batch = Batch(hands, np.full(len(hands), fitting[-1]), {})
    if not len(hands) or (answers := ask_afresh(exam, batch)) is None:
        return None
    unfound = (answers[:, question + 1] == NO) & (answers[:, fitting + 1] != YES).all(axis=1)
    if not unfound.any():
        return None
    message = Sentence(
        "`{name}` said no to {dropped}. This course does not set such a hand apart, so it counts "
        "as {category}.",
        name=exam.student.project.name(question.id),
        dropped=dropped.phrase,
        category=question.phrase,
    )
    return Finding(
        message=message,
        method=question.id,
        cards=codes(batch.hand(int(unfound.argmax()))),
        call=spell(exam.student, call(question.id, 0)),
        expected="yes",
        given="no",
        frames=written_at(exam.student, question.id),
        failed=int(unfound.sum()),
        tried=len(hands),
    )
