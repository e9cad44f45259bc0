"""How edited copies of the five-card classes and program are screened for a cure."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pokergrade.assignments.five_card.asking import QuestionAsker, asker_for, wrong_answers
from pokergrade.assignments.five_card.card import card_verdict, check_card
from pokergrade.assignments.five_card.dealing import deals_in_one_order, new_deck
from pokergrade.assignments.five_card.deck import check_deck, deck_verdict
from pokergrade.assignments.five_card.invalid_input import check_invalid_input
from pokergrade.assignments.five_card.naming import CLAIM, charges
from pokergrade.assignments.five_card.program import check_dealing_program
from pokergrade.assignments.five_card.questions import question_answers
from pokergrade.assignments.five_card.shuffle import check_shuffle, shuffle_verdict
from pokergrade.checks.exam import Exam
from pokergrade.checks.failures import written_at
from pokergrade.checks.symptoms import MistakesOf, Symptom, on_check, on_hands
from pokergrade.poker.five_card import QUESTIONS
from pokergrade.poker.oracle import Mask, Numbers
from pokergrade.poker.tiers import Batch, sweep
from pokergrade.result import Kind, Location, Verdict
from pokergrade.rubric import Criterion
from pokergrade.runner.batches import BUILDING
from pokergrade.runner.student import Student

_CARD = ("card", "default_card", "rank", "suit", "text", "equal")
_DECK = ("deck", "deal", "size", "is_empty")
_HAND = ("card", "rank", "suit", "hand", "add")
_QUESTIONS = tuple(each.id for each in QUESTIONS)
_OF_THE_CLASSES = (
    card_verdict,
    new_deck,
    deals_in_one_order,
    deck_verdict,
    shuffle_verdict,
    question_answers,
)
_SAMPLE = 200


def symptoms(exam: Exam, failing: Sequence[Criterion]) -> Iterator[Symptom]:
    """Each comes before those that it may cause. Python's slower checks afford fewer edits."""
    is_python = exam.layout.language == "python"
    by_check = {each.check: each for each in failing}
    if card := by_check.get("card"):
        yield on_check(exam, card, check_card, 60, ops=_CARD)
    if deck := by_check.get("deck"):
        yield on_check(exam, deck, check_deck, 60, ops=_DECK)
    questions = [each for each in failing if each.check in _QUESTIONS]
    if questions and (symptom := _on_hands(exam, questions)):
        yield symptom if exam.once(card_verdict).findings else replace(symptom, unmixed=_CARD)
    if shuffle := by_check.get("shuffle"):
        most = 14 if is_python else 40
        yield on_check(exam, shuffle, check_shuffle, most, ops=["shuffle"], unchanged=[new_deck])
    if invalid := by_check.get("invalid_input"):
        yield on_check(exam, invalid, check_invalid_input, 30, ops=("card", "add", "deal"))
    if program := by_check.get("program"):
        yield on_check(
            exam,
            program,
            check_dealing_program,
            16 if is_python else 30,
            sound=(*_CARD, *_DECK, "shuffle", "add", *_QUESTIONS),
            unchanged=_OF_THE_CLASSES,
        )


def _on_hands(exam: Exam, failing: Sequence[Criterion]) -> Symptom | None:
    found = exam.once(question_answers)
    asked = [
        (batch, _mistakes(exam, batch, rows, list(found.halted)))
        for batch, rows in found.tiers.batches
    ]
    if len(asked) == 1:
        # The check stopped early, so whatever failed may fail on any other hand.
        rest = sweep(exam.rubric.oracle, exam.seed)
        asked.append((rest, np.tile(asked[0][1].any(axis=0), (len(rest.hands), 1))))

    def mistakes_in(student: Student, few: Batch) -> MistakesOf:
        return partial(_ask, exam, asker_for(student))

    ops = [*_HAND, *(each.check for each in failing)]
    return on_hands(exam, failing, asked, mistakes_in, ops=ops, sample=_SAMPLE)


def _ask(exam: Exam, asker: QuestionAsker, batch: Batch) -> Mask:
    rows = asker.ask(batch, exam.rubric.limits.call_seconds, must_finish=True)
    assert rows is not None
    return _mistakes(exam, batch, rows, list(asker.halted))


def _mistakes(exam: Exam, batch: Batch, rows: Numbers, halted: Sequence[int]) -> Mask:
    """A question that was set aside is wrong on every hand."""
    wrong, columns = wrong_answers(batch, rows), np.arange(len(QUESTIONS))
    if exam.student.job.binding.has_classifier:
        wrong = charges(exam.rubric.oracle, batch.category, rows[:, CLAIM])[:, None] == columns
    return np.asarray(wrong | np.isin(columns + 1, halted) | (BUILDING in halted))


def charged_to_shuffle(
    exam: Exam, verdicts: Mapping[str, Verdict], at: Location, cured: Mapping[str, Verdict]
) -> dict[str, Verdict]:
    """The verdicts that change when a new deck shuffles itself, and its shuffle overruns.

    The cause is `at` a line whose edit gave the verdicts `cured`. Deck is judged on that copy.
    """
    ids = {each.check: each.id for each in exam.criteria if each.id in cured}
    in_shuffle = any(
        (each.file, each.function) == (at.file, at.function)
        for each in written_at(exam.student, "shuffle")
    )
    if not (in_shuffle and ids.keys() >= {"deck", "shuffle"}):
        return {}
    deck, shuffle = ids["deck"], ids["shuffle"]
    if any(each.kind not in (Kind.CRASHED, Kind.RAISED) for each in verdicts[deck].findings):
        return {}
    return {
        deck: cured[deck],
        shuffle: verdicts[shuffle].model_copy(update={"standing": "forfeit"}),
    }
