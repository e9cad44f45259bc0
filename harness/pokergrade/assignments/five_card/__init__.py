"""Five-card poker: `Card`, `Deck` and `PokerHand`."""

import re

from pokergrade.assignments.five_card.card import check_card
from pokergrade.assignments.five_card.classifier import check_naming
from pokergrade.assignments.five_card.deck import check_deck, games
from pokergrade.assignments.five_card.diagnosing import DIAGNOSER
from pokergrade.assignments.five_card.dropped import check_with_dropped
from pokergrade.assignments.five_card.invalid_input import check_invalid_input
from pokergrade.assignments.five_card.own_tests import check_own_tests
from pokergrade.assignments.five_card.program import check_dealing_program
from pokergrade.assignments.five_card.properties import drawn_pairs
from pokergrade.assignments.five_card.shuffle import check_shuffle
from pokergrade.assignments.five_card.symptoms import charged_to_shuffle, symptoms
from pokergrade.assignments.spec import SHARED_CHECKS, AssignmentSpec, Likelihood
from pokergrade.checks.exam import Check, Exam
from pokergrade.intake import Submission, plain_name
from pokergrade.poker.assignments import Assignment
from pokergrade.poker.five_card import QUESTIONS
from pokergrade.result import Verdict
from pokergrade.rubric import Criterion, Rubric
from pokergrade.rubric.options import CategoryOptions

_OWN_WORDS = re.compile(r"\b(PokerHand|is_?(full_?house|two_?pair))\b", re.I)


def _recognise(submission: Submission) -> Likelihood:
    """A submission with no code at all is taken to be for this assignment."""
    names = {plain_name(source.path) for source in submission.sources}
    classes = any(_OWN_WORDS.search(source.text) for source in submission.sources)
    if classes or names & {"card", "deck", "pokerhand"} or not names:
        return Likelihood.LIKELY
    return Likelihood.UNLIKELY


def _check_category(exam: Exam, criterion: Criterion) -> Verdict:
    check = check_naming if exam.student.job.binding.has_classifier else check_with_dropped
    return check(exam, criterion)


def _prepare(rubric: Rubric, seed: int) -> None:
    games(seed)
    drawn_pairs(rubric.oracle, rubric.named_hands, seed)


FIVE_CARD = AssignmentSpec(
    name=Assignment.FIVE_CARD,
    checks={
        "card": Check(check_card, "A card keeps its rank and suit, prints, and compares"),
        "deck": Check(
            check_deck,
            "A deck deals each card once, counts down, and shares nothing with another deck",
        ),
        "shuffle": Check(check_shuffle, "The same cards, with every order equally likely"),
        "own_tests": Check(
            check_own_tests, "Your tests notice each broken method", judges_tests=True
        ),
        "invalid_input": Check(check_invalid_input, "Each misuse above is refused"),
        **{
            question.id: Check(
                _check_category,
                f"Says yes to {question.phrase}, and no to every lower hand",
                CategoryOptions,
            )
            for question in QUESTIONS
        },
        "program": Check(
            check_dealing_program, "Deals two hands, and prints the category and cards of each"
        ),
        **SHARED_CHECKS,
    },
    diagnoser=DIAGNOSER,
    recognise=_recognise,
    symptoms=symptoms,
    recharge=charged_to_shuffle,
    steps=(["card"], ["deck"], ["shuffle"], [question.id for question in QUESTIONS], ["program"]),
    prepare=_prepare,
)
