"""What each misconception predicts of the three-card results."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from pokergrade.assignments.spec import Diagnoser
from pokergrade.assignments.three_card.conversation import find_conversation
from pokergrade.assignments.three_card.results import expected_answer, result_answers
from pokergrade.causes.tree import Node
from pokergrade.checks.code import Code
from pokergrade.checks.exam import Exam
from pokergrade.checks.hands import MOST_NAMED_HANDS, UNASKED
from pokergrade.checks.misconceptions import (
    FailingCategory,
    Fit,
    HandAnswers,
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
    with_missing_returns,
)
from pokergrade.poker.cards import Hand, codes
from pokergrade.poker.naming import NOBODY, as_accepted, charged_to
from pokergrade.poker.oracle import Category, CategoryTests, Mask, Numbers, Oracle, Traits
from pokergrade.poker.three_card import RESULTS, ThreeCard
from pokergrade.poker.tiers import Batch
from pokergrade.result import Finding, Verdict
from pokergrade.runner.calls import call
from pokergrade.runner.program import Program
from pokergrade.runner.student import Student

_UNSORTED = "assumes_sorted"
# Each result, with a weaker one whose test its hands pass too.
_OVERLAPS = (
    (ThreeCard.STRAIGHT_FLUSH, ThreeCard.FLUSH),
    (ThreeCard.STRAIGHT_FLUSH, ThreeCard.STRAIGHT),
    (ThreeCard.ROYAL_STRAIGHT_FLUSH, ThreeCard.STRAIGHT_FLUSH),
    (ThreeCard.ROYAL_STRAIGHT_FLUSH, ThreeCard.FLUSH),
    (ThreeCard.ROYAL_STRAIGHT_FLUSH, ThreeCard.STRAIGHT),
    (ThreeCard.THREE_OF_A_KIND, ThreeCard.ONE_PAIR),
)


def _answers(exam: Exam, method: str | None = None) -> HandAnswers | None:
    found = result_answers(exam)
    if isinstance(found, Verdict):
        return None
    hands, right, numbers = diagnosed_hands(found.tiers)
    oracle = exam.rubric.oracle
    given = _as_charged(oracle, Batch(hands, right, {}), found.meanings[numbers])
    answered = np.asarray(given <= ThreeCard.NOTHING)
    return HandAnswers(hands, right, given, answered, failed=~answered & (numbers != UNASKED))


def _marks(
    exam: Exam, copy: Student, method: str | None, hands: Sequence[Hand]
) -> Iterable[list[str]]:
    if method:
        return (copy.marks([call(method, *hand)]) for hand in hands)
    conversation = exam.once(find_conversation)
    if isinstance(conversation, Verdict) or conversation.trial.runs.lingered:
        return []
    cases = [conversation.trial.dialogue.case(hand) for hand in hands]
    runs = Program(copy, conversation.program.path).run(cases, stop_at_overrun=True)
    return ([each.text for each in run.pieces if each.kind == "mark"] for run in runs)


def _gather(exam: Exam, failing: set[Category]) -> list[FailingCategory]:
    if not (answers := _answers(exam)):
        return []
    oracle, right, given = exam.rubric.oracle, answers.right, answers.given
    swept = len(answers.hands) > MOST_NAMED_HANDS
    fits = with_missing_returns(exam, _fits(exam, answers)) if swept else []
    gathered = []
    for result in (each for each in RESULTS if each in failing):
        never_given = not ((right == result) & (given == result)).any()
        own = (charged_to(oracle, right, given) == result) | ((right == result) & never_given)
        own_fits = [each for each in fits if (each.hands & own).any()]
        gathered.append(FailingCategory(result, answers, own_fits))
    return gathered


def _as_charged(oracle: Oracle, batch: Batch, results: Numbers) -> Numbers:
    """The results, with each that costs nothing made right."""
    given = as_accepted(oracle, batch, results)
    return np.where(charged_to(oracle, batch.category, given) == NOBODY, batch.category, given)


def _fits(exam: Exam, answers: HandAnswers) -> list[Fit]:
    """The misconceptions that account for the wrong results."""
    oracle, batch = exam.rubric.oracle, Batch(answers.hands, answers.right, {})
    overlaps = [each for each in _OVERLAPS if not _is_tested_first(exam.once(Code), *each)]
    # A student may have written only the course's results, or all of them.
    written = dict.fromkeys([oracle, Oracle(oracle.game, oracle.with_royal.rules)])
    predictions = (
        replace(each, answers=_as_charged(oracle, batch, each.answers))
        for course in written
        for each in _predictions(course, answers, overlaps)
    )
    fits = fit(answers, predictions, np.zeros(len(answers.hands), bool))
    if any(each.id == _UNSORTED for each in fits):
        # Code that takes the cards to be in order has no reason to compare the first and the last.
        fits = [replace(it, id=_UNSORTED) if it.id == "pair_ends_missed" else it for it in fits]
    unexplained = answers.wrong & ~np.logical_or.reduce(
        [each.hands for each in fits], initial=False
    )
    # A broken test for a flush or a straight also hides the results that are built from it.
    shaky = any(
        unexplained[answers.right == part].mean() > 0.2
        for part in (ThreeCard.FLUSH, ThreeCard.STRAIGHT)
    )
    built = (ThreeCard.STRAIGHT_FLUSH, ThreeCard.ROYAL_STRAIGHT_FLUSH)
    return [each for each in fits if not (shaky and each.about in built)]


def _is_tested_first(code: Code, stronger: ThreeCard, weaker: ThreeCard) -> bool:
    """Whether the code plainly tests for the weaker result only where the stronger has failed."""

    def precedes(first: Node, later: Node) -> bool:
        choice = first.parent
        rest = [*choice.parts[2:], *(choice.following if choice.parts[1].jumps else ())]
        return any(later in each.nodes for each in rest)

    tests, others = code.tests_for(stronger), code.tests_for(weaker)
    return bool(others) and all(any(precedes(it, later) for it in tests) for later in others)


def _built_from(traits: Traits, straight: Mask, flush: Mask) -> list[CategoryTests]:
    """A mistaken test may feed all the results that need it, or just some."""
    plain: CategoryTests = {ThreeCard.FLUSH: flush, ThreeCard.STRAIGHT: straight}
    both: CategoryTests = {ThreeCard.STRAIGHT_FLUSH: straight & flush}
    royal: CategoryTests = {ThreeCard.ROYAL_STRAIGHT_FLUSH: straight & flush & traits.royal_ranks}
    return [plain | both | royal, plain | both, plain, both]


def _predictions(
    oracle: Oracle, answers: HandAnswers, overlaps: Sequence[tuple[ThreeCard, ThreeCard]]
) -> Iterator[Prediction]:
    hands = answers.hands
    traits = Traits(hands, oracle)
    right = oracle.game.tests(traits)

    def first_match(tests: CategoryTests) -> Numbers:
        return oracle.game.first_match({k: test for k, test in tests.items() if oracle.asks_for(k)})

    def predict(name: str, changed: CategoryTests, about: ThreeCard | None = None) -> Prediction:
        return Prediction(name, first_match(right | changed), about)

    for stronger, weaker in overlaps:
        order = [each for each in RESULTS if each is not weaker]
        order.insert(order.index(stronger), weaker)
        yield Prediction(
            "check_order", first_match({each: right[each] for each in order}), stronger
        )
    for name, constant in constant_tests(traits):
        for changed in _built_from(traits, constant, traits.flush)[:2]:
            yield predict(name, changed, ThreeCard.STRAIGHT)
        for changed in _built_from(traits, traits.straight, constant)[:2]:
            yield predict(name, changed, ThreeCard.FLUSH)
        yield from (predict(name, {result: constant}, result) for result in RESULTS)
    for name, without_best in mistaken_straight_flushes(traits):
        yield predict(name, {ThreeCard.STRAIGHT_FLUSH: without_best})
    if oracle.rules.ace == "low":
        royal = np.where(traits.ace_high & traits.flush, oracle.game.royal, answers.right)
        yield Prediction("ace_taken_high", royal)
    for name, straight in mistaken_straights(traits):
        yield from (
            predict(name, changed) for changed in _built_from(traits, straight, traits.flush)
        )
    # Sorting the cards' numbers sorts them by suit first, so the ranks are still out of order.
    by_number = np.sort(hands, axis=1) % 13
    looks_sorted = np.asarray((np.diff(by_number.astype(int), axis=1) > 0).all(axis=1))
    for straight in (looks_sorted, looks_sorted | traits.ace_high):
        yield predict(_UNSORTED, {ThreeCard.STRAIGHT: straight & traits.straight})
    for name, flush in mistaken_flushes(traits):
        yield from (
            predict(name, changed) for changed in _built_from(traits, traits.straight, flush)
        )
    for name, test in mistaken_royals(traits):
        yield predict(name, {ThreeCard.ROYAL_STRAIGHT_FLUSH: test})
    pairs = np.asarray(answers.right == ThreeCard.ONE_PAIR)
    for name, pair in mistaken_positions(traits, pairs, answers.wrong):
        yield predict(name, {ThreeCard.ONE_PAIR: pair})
    first, ends, last = (hands[:, a] % 13 == hands[:, b] % 13 for a, b in combinations(range(3), 2))
    yield predict("pair_ends_missed", {ThreeCard.ONE_PAIR: first | last})
    for pair in (first | ends, ends | last, first, ends, last):
        yield predict("pair_not_compared", {ThreeCard.ONE_PAIR: pair})
    equal = [hands[:, one] == hands[:, other] for one, other in combinations(range(3), 2)]
    for compared in (*combinations(equal, 2), *combinations(equal, 1)):
        yield predict(
            "duplicates_missed", {ThreeCard.ILLEGAL_INPUT: np.logical_or.reduce(compared)}
        )
    yield predict("duplicates_missed", {ThreeCard.ILLEGAL_INPUT: np.logical_and.reduce(equal)})
    yield predict("same_rank_is_duplicate", {ThreeCard.ILLEGAL_INPUT: right[ThreeCard.ONE_PAIR]})
    yield from (predict("rank_suit_swapped", changed) for changed in _swapped(oracle, traits))


def _swapped(oracle: Oracle, traits: Traits) -> Iterator[CategoryTests]:
    """Matching suits taken for matching ranks, and the other way round."""
    hands, suits, ranks = traits.hands, traits.suit_pairs, traits.rank_pairs
    matching: CategoryTests = {ThreeCard.THREE_OF_A_KIND: suits == 3, ThreeCard.ONE_PAIR: suits > 0}
    run = Traits(hands // 13, oracle).straight
    never = np.zeros(len(hands), bool)
    flushes: CategoryTests = {
        ThreeCard.FLUSH: ranks == 3,
        ThreeCard.STRAIGHT_FLUSH: never,
        ThreeCard.ROYAL_STRAIGHT_FLUSH: never,
    }
    yield matching
    yield {ThreeCard.THREE_OF_A_KIND: matching[ThreeCard.THREE_OF_A_KIND]}
    yield matching | flushes | {ThreeCard.STRAIGHT: run}
    yield (
        matching | flushes | {ThreeCard.STRAIGHT: run, ThreeCard.STRAIGHT_FLUSH: run & (ranks == 3)}
    )


def _example(exam: Exam, failing: FailingCategory, found: Fit) -> Finding:
    """A hand of the result that the message speaks of is the best to show."""
    own = found.hands & (failing.answers.right == found.about)
    hand = example_hand(exam.rubric, failing.answers, own if own.any() else found.hands)
    answers = result_answers(exam)
    assert not isinstance(answers, Verdict)
    expected = expected_answer(exam.rubric.oracle, hand)
    finding = answers.asker.replay(hand, "").finding
    return finding.model_copy(update={"cards": codes(hand), "expected": expected})


DIAGNOSER = Diagnoser(
    gather=_gather,
    example=_example,
    # One function gives every result, so none is named and all share its state.
    culprit=lambda exam, result: "Your code",
    blames_shared_state=lambda exam, result, hand: True,
    answers=_answers,
    marks=_marks,
)
