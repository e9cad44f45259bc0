"""What each misconception predicts of the nine five-card questions."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

import numpy as np

from pokergrade.assignments.five_card.questions import question_answers, unanswering
from pokergrade.assignments.spec import Diagnoser
from pokergrade.checks.exam import Exam
from pokergrade.checks.failures import spell, written_at
from pokergrade.checks.hands import MOST_NAMED_HANDS
from pokergrade.checks.misconceptions import (
    FailingCategory,
    Fit,
    HandAnswers,
    MistakenTests,
    Prediction,
    constant_tests,
    diagnosed_hands,
    example_hand,
    fit,
    mistaken_flushes,
    mistaken_positions,
    mistaken_royals,
    mistaken_straight_flushes,
    mistaken_straights,
    mistakes,
    with_missing_returns,
)
from pokergrade.poker.cards import Hand, codes
from pokergrade.poker.five_card import QUESTIONS, FiveCard
from pokergrade.poker.oracle import Category, Mask, Traits
from pokergrade.result import Finding
from pokergrade.runner.batches import NO, YES
from pokergrade.runner.calls import Call, building, call
from pokergrade.runner.student import Student

_MATCHING = (
    FiveCard.FOUR_OF_A_KIND,
    FiveCard.FULL_HOUSE,
    FiveCard.THREE_OF_A_KIND,
    FiveCard.TWO_PAIR,
    FiveCard.ONE_PAIR,
)
_ROOTS_FIRST = (
    *_MATCHING,
    FiveCard.FLUSH,
    FiveCard.STRAIGHT,
    FiveCard.STRAIGHT_FLUSH,
    FiveCard.ROYAL_FLUSH,
)
"""A question comes after those that it is usually built from."""


def _gather(exam: Exam, failing: set[Category]) -> list[FailingCategory]:
    asked = {each: _answers(exam, each.id) for each in _ROOTS_FIRST if each in failing}
    answers = {question: own for question, own in asked.items() if own}
    hands = diagnosed_hands(exam.once(question_answers).tiers)[0]
    swept = len(hands) > MOST_NAMED_HANDS
    fits = _fits(Traits(hands, exam.rubric.oracle), answers) if swept else {}
    return [
        FailingCategory(each, answers[each], with_missing_returns(exam, fits.get(each, ())))
        for each in answers
    ]


def _answers(exam: Exam, method: str | None) -> HandAnswers | None:
    found = exam.once(question_answers)
    question = next((each for each in QUESTIONS if each.id == method), None)
    if question is None or question + 1 in found.halted:
        return None
    hands, categories, replies = diagnosed_hands(found.tiers)
    answered = np.isin(replies[:, question + 1], (YES, NO))
    return HandAnswers(
        hands,
        right=(categories == question).astype(np.uint8),
        given=(replies[:, question + 1] == YES).astype(np.uint8),
        answered=answered,
        failed=(categories >= question) & ~answered,
    )


def _marks(
    exam: Exam, copy: Student, method: str | None, hands: Sequence[Hand]
) -> Iterator[list[str]]:
    return (copy.marks(_calls(exam, method, hand)) for hand in hands)


def _calls(exam: Exam, method: str | None, hand: Hand) -> list[Call]:
    """The better questions are asked first, as one of them may sort the hand."""
    if method == "category":
        asked = [method]
    else:
        failing = unanswering(exam)
        earlier = takewhile(lambda each: each.id != method, QUESTIONS)
        asked = [*(each.id for each in earlier if each not in failing), str(method)]
    return [*building(hand), *(call(op, 0) for op in asked)]


def _fits(traits: Traits, answers: dict[FiveCard, HandAnswers]) -> dict[FiveCard, list[Fit]]:
    """What follows from a fault found earlier is put down to it, and not diagnosed again."""
    found: dict[FiveCard, list[Fit]] = {}
    for question, own in answers.items():
        explained, follows = np.zeros(len(traits.hands), bool), []
        for prediction in _consequences(traits, question, found):
            hands = mistakes(own, prediction) & ~explained
            if 2 * np.count_nonzero(hands & own.wrong) > np.count_nonzero(hands):
                follows.append(Fit(prediction.id, hands & own.wrong, prediction.about))
                explained |= follows[-1].hands
        predictions = (
            Prediction(name, says_yes.astype(np.uint8), question)
            for name, says_yes in _mistaken_tests(traits, question, own)
        )
        found[question] = [*follows, *fit(own, predictions, explained)]
    return found


def _mistaken_tests(traits: Traits, question: FiveCard, answers: HandAnswers) -> MistakenTests:
    yield from constant_tests(traits)
    if question in _MATCHING:
        yield from mistaken_positions(traits, np.asarray(answers.right == 1), answers.wrong)
        yield from (("rank_suit_swapped", each) for each in _counting_suits(traits, question))
    if question is FiveCard.FULL_HOUSE:
        yield "pair_inside_trips", np.isin(traits.category, (question, FiveCard.THREE_OF_A_KIND))
    if question is FiveCard.FLUSH:
        yield from mistaken_flushes(traits)
    if question is FiveCard.STRAIGHT:
        yield from mistaken_straights(traits)
    if question is FiveCard.STRAIGHT_FLUSH:
        yield from mistaken_straight_flushes(traits)
        yield from ((name, each & traits.flush) for name, each in mistaken_straights(traits))
        yield from ((name, each & traits.straight) for name, each in mistaken_flushes(traits))
    if question is FiveCard.ROYAL_FLUSH:
        yield from mistaken_royals(traits)
        yield from ((name, each & traits.royal_ranks) for name, each in mistaken_flushes(traits))


def _counting_suits(traits: Traits, question: FiveCard) -> list[Mask]:
    """Asking for exactly so many of a suit, or for at least so many."""
    counts = (traits.hands[:, :, None] // 13 == np.arange(4)).sum(axis=1)
    second, most = np.sort(counts, axis=1)[:, -2:].T
    twos = np.count_nonzero(counts == 2, axis=1)
    return {
        FiveCard.FOUR_OF_A_KIND: [most == 4, most >= 4],
        FiveCard.FULL_HOUSE: [(most == 3) & (second == 2)],
        FiveCard.THREE_OF_A_KIND: [most == 3, most >= 3, (most == 3) & (second == 1)],
        FiveCard.TWO_PAIR: [twos == 2, second >= 2],
        FiveCard.ONE_PAIR: [twos == 1, twos >= 1, (most == 2) & (twos == 1)],
    }[question]


def _consequences(
    traits: Traits, question: FiveCard, found: dict[FiveCard, list[Fit]]
) -> Iterator[Prediction]:
    """What a question gets wrong if it relies on one whose fault is known."""
    for root, fits in found.items():
        for each in fits:
            for says_yes in _built_on(traits, question, root, each.id):
                if question is FiveCard.ROYAL_FLUSH:
                    says_yes = says_yes & traits.royal_ranks
                yield Prediction(each.id, says_yes.astype(np.uint8), each.about)


def _built_on(traits: Traits, question: FiveCard, root: FiveCard, fault: str) -> Iterator[Mask]:
    """The hands that a question may accept, when it uses the faulty test of `root`."""
    if fault == "rank_suit_swapped" and question not in _MATCHING:
        yield np.zeros(len(traits.hands), bool)
    elif question <= FiveCard.STRAIGHT_FLUSH and root not in _MATCHING:
        if root is not FiveCard.STRAIGHT:
            flushes = (*constant_tests(traits), *mistaken_flushes(traits))
            yield from (flush & traits.straight for name, flush in flushes if name == fault)
        if root is not FiveCard.FLUSH:
            straights = (*constant_tests(traits), *mistaken_straights(traits))
            yield from (straight & traits.flush for name, straight in straights if name == fault)


def _example(exam: Exam, failing: FailingCategory, found: Fit) -> Finding:
    hand, op = example_hand(exam.rubric, failing.answers, found.hands), failing.category.id
    right = exam.rubric.oracle.category_of(hand) is failing.category
    return Finding(
        message="",
        method=op,
        cards=codes(hand),
        call=spell(exam.student, call(op, 0)),
        expected="yes" if right else "no",
        given="no" if right else "yes",
        frames=written_at(exam.student, op),
    )


def _is_right_alone(exam: Exam, question: Category, hand: Hand) -> bool:
    """Counts may also pile up from one question to the next."""
    if len(hand) != exam.rubric.assignment.hand_size:
        return False
    exam.student.reload()
    run = exam.student.run([*building(hand), call(question.id, 0)])
    return not run.failure and run.values[-1] == (exam.rubric.oracle.category_of(hand) is question)


DIAGNOSER = Diagnoser(
    gather=_gather,
    example=_example,
    culprit=lambda exam, question: f"`{exam.student.project.name(question.id)}`",
    blames_shared_state=_is_right_alone,
    answers=_answers,
    marks=_marks,
    inspect=lambda exam, method, hand: exam.student.inspect(_calls(exam, method, hand)),
)
