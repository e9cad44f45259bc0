"""The check of each of the seven three-card results."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np

from pokergrade.assignments.three_card.asking import (
    DRAWS_AGAIN,
    NO_ANSWER,
    ClassifyAsker,
    ProgramAsker,
    ResultAsker,
)
from pokergrade.assignments.three_card.conversation import find_conversation
from pokergrade.assignments.three_card.reading import MISNAMED, SILENT, UNCLEAR
from pokergrade.assignments.three_card.written import results_written
from pokergrade.checks.exam import Exam, stopped
from pokergrade.checks.failures import depends_on_case
from pokergrade.checks.hands import (
    FAILED,
    RIGHT,
    UNASKED,
    WRONG,
    GroupCounts,
    Miss,
    SecondTier,
    TierAnswers,
    ask_tiers,
)
from pokergrade.checks.misconceptions import SHARED_STATE
from pokergrade.poker.cards import Hand, codes
from pokergrade.poker.naming import NOBODY, as_accepted, charged_to
from pokergrade.poker.oracle import Mask, Numbers, Oracle
from pokergrade.poker.three_card import RESULTS, ThreeCard, program_sweep
from pokergrade.poker.tiers import Batch
from pokergrade.result import Finding, Group, Kind, Sentence, Standing, Verdict, joined
from pokergrade.rubric import Criterion

_LEAST_SKILL = 1 / 3
"""How much more often than on other hands some result must be given on its own."""


@dataclass(frozen=True)
class ResultAnswers:
    """All that the seven checks share."""

    oracle: Oracle
    asker: ResultAsker
    tiers: TierAnswers
    meanings: Numbers
    """The result that each numbered answer stands for."""
    among_others: Mask
    """The numbered answers that claim later results as well."""

    @classmethod
    def of(
        cls, exam: Exam, asker: ResultAsker, second: SecondTier | None = None
    ) -> "ResultAnswers":
        """Ask every tier."""
        return cls.read(exam.rubric.oracle, asker, ask_tiers(exam, asker, second=second))

    @classmethod
    def read(cls, oracle: Oracle, asker: ResultAsker, tiers: TierAnswers) -> "ResultAnswers":
        """Read every answer so far, by how the words were used in the tiers."""
        meanings = asker.index.meanings([*tiers.batches, *tiers.own.values()])
        return cls(oracle, asker, tiers, *meanings)

    def given(self, batch: Batch, rows: Numbers) -> Numbers:
        """The result given for each hand, which is the right one if the course accepts its name."""
        return as_accepted(self.oracle, batch, self.meanings[rows])

    @cached_property
    def guessed(self) -> bool:
        """Whether the answers have hardly anything to do with the hands."""
        right = np.concatenate(
            [batch.category[rows != UNASKED] for batch, rows in self.tiers.batches]
        )
        given = np.concatenate(
            [self.meanings[rows[rows != UNASKED]] for _, rows in self.tiers.batches]
        )
        skills = [
            np.mean(given[right == each] == each) - np.mean(given[right != each] == each)
            for each in ThreeCard
            if 0 < np.count_nonzero(right == each) < len(right)
        ]
        return bool(max(skills, default=1) < _LEAST_SKILL)


def through_classify(exam: Exam) -> ResultAnswers | None:
    """None when there is no such function, or the program is judged as it names no result.

    A rubric's binding makes the function part of the assignment. The program then stands in only
    for one that runs, and may print its result in place of returning it.
    """
    bound = "classify" in exam.student.job.binding.functions
    if not (bound or exam.student.project.answers_calls):
        return None
    answers = ResultAnswers.of(exam, ClassifyAsker(exam))
    if not answers.asker.hopeless(first := answers.tiers.batches[0]):
        return answers
    if not bound:
        return None
    runs = bool((first[1] > NO_ANSWER).any())
    return None if runs and not isinstance(exam.once(find_conversation), Verdict) else answers


def through_program(exam: Exam) -> ResultAnswers | Verdict:
    """A verdict when the program cannot be asked."""
    conversation = exam.once(find_conversation)
    if isinstance(conversation, Verdict):
        return conversation
    return ResultAnswers.of(
        exam, ProgramAsker(exam, conversation), _program_tier(exam.rubric.oracle, exam.seed)
    )


@cache
def _program_tier(oracle: Oracle, seed: int) -> SecondTier:
    tried = "{count:,} runs of the program, with every set of ranks"
    return SecondTier(Batch.of(oracle, program_sweep(seed)), tried)


def result_answers(exam: Exam) -> ResultAnswers | Verdict:
    """From `classify` where it serves, and otherwise from the program."""
    return exam.once(through_classify) or exam.once(through_program)


def check_result(exam: Exam, criterion: Criterion) -> Verdict:
    """A wrong answer is charged to whichever of the right and the given result is tested first."""
    answers = result_answers(exam)
    if isinstance(answers, Verdict):
        return answers
    verdict = _judge(exam, criterion, answers)
    the_rest = filter(answers.oracle.asks_for, RESULTS[1:])
    names_the_rest = set(answers.meanings.tolist()).issuperset(the_rest)
    if criterion.check == RESULTS[0].id and verdict.standing == "forfeit" and names_the_rest:
        # The program may turn duplicates away before it calls `classify`.
        by_program = exam.once(through_program)
        if isinstance(by_program, ResultAnswers) and by_program is not answers:
            second = _judge(exam, criterion, by_program)
            return verdict if second.findings and second.standing != "manual" else second
    return verdict


def _judge(exam: Exam, criterion: Criterion, answers: ResultAnswers) -> Verdict:
    result = ThreeCard[criterion.check.upper()]
    asker, answered = answers.asker, answers.tiers.of(criterion)
    halts = np.array(sorted(asker.halted), np.uint8)
    if len(own := halts[charged_to(answers.oracle, halts, np.full_like(halts, SILENT)) == result]):
        return stopped("forfeit", asker.halted[int(own[0])])
    outcomes = [(batch, _outcomes(batch, rows, answers, result)) for batch, rows in answered]
    counts = GroupCounts(exam.rubric, criterion, outcomes)
    findings = [
        _finding(exam, answers, miss, int(answered[miss.place[0]][1][miss.place[1]]))
        for miss in counts.misses()
    ]
    meant = np.concatenate(
        [answers.given(batch, rows)[batch.category == result] for batch, rows in answered]
    )
    wrong = [
        answers.meanings[rows[outcome > RIGHT]]
        for (_, rows), (_, outcome) in zip(answered, outcomes, strict=True)
    ]
    standing: Standing = "scored"
    groups: list[Group] = []
    if UNCLEAR in np.concatenate(wrong):
        standing = "manual"
    elif result not in meant:
        standing = (
            "blocked" if findings and findings[0] in exam.student.project.causes else "forfeit"
        )
        unwritten = result not in answers.meanings and result not in exam.once(results_written)
        if unwritten and (meant <= ThreeCard.NOTHING).all():
            message = Sentence("Your code does not test for {result} yet.", result=result.phrase)
            findings = [Finding(message=message, kind=Kind.NOT_DONE)]
        findings = findings or [_never_given(answers, result)]
    elif answers.guessed and any(miss.side == "no" for miss in counts.misses()):
        standing = "forfeit"
    else:
        groups = counts.groups(partial(_measure, exam, answers, result))
        if answers.among_others.any():
            groups, several = _with_several_results(exam, criterion, answers, groups)
            findings += several
    return Verdict(
        standing=standing,
        tried=answers.tiers.tried,
        groups=tuple(groups),
        promise_broken=counts.accepts_a_lower_category(),
        findings=tuple(findings),
        notes=tuple(_wrong_at_no_cost(exam, criterion, answers)),
        cut_short=answers.tiers.cut_short,
    )


def _wrong_at_no_cost(
    exam: Exam, criterion: Criterion, answers: ResultAnswers
) -> Iterator[Finding]:
    """A wrong claim of a result that the course lacks is told once, beside the last result."""
    oracle = answers.oracle
    if criterion.check != max(filter(oracle.asks_for, RESULTS)).id:
        return
    for batch, rows in answers.tiers.batches:
        given = answers.given(batch, rows)
        free = (given != batch.category) & (charged_to(oracle, batch.category, given) == NOBODY)
        for row in np.flatnonzero(free)[:1]:
            right = oracle.category_of(hand := batch.hand(row))
            message = Sentence(
                "Your code took {about} for {taken}. That costs nothing, because the assignment "
                "does not ask for {taken}.",
                about=right.phrase,
                taken=ThreeCard(given[row]).phrase,
            )
            finding = answers.asker.replay(hand, right.phrase).finding.saying(message)
            yield finding.model_copy(update={"kind": Kind.ADVICE, "cards": codes(hand)})
            return


def _with_several_results(
    exam: Exam, criterion: Criterion, answers: ResultAnswers, groups: list[Group]
) -> tuple[list[Group], list[Finding]]:
    """The right result among others costs half of what a wrong one would: its test is right."""
    result = ThreeCard[criterion.check.upper()]
    outcomes = [
        (batch, _outcomes(batch, rows, answers, result, alone=True))
        for batch, rows in answers.tiers.of(criterion)
    ]
    counts = GroupCounts(exam.rubric, criterion, outcomes)
    strict = counts.groups(partial(_measure, exam, answers, result, alone=True))
    if [each.failed for each in strict] == [each.failed for each in groups]:
        return groups, []
    halved = [
        each.model_copy(update={"part": ((each.part or 0) + (lenient.part or 0)) / 2 or None})
        for each, lenient in zip(strict, groups, strict=True)
    ]
    hand = next(
        batch.hand(int(row))
        for batch, rows in answers.tiers.of(criterion)
        for row in np.flatnonzero(_among_others(batch, rows, answers, result))
    )
    message = Sentence("Your code gives more than one result for {about}.", about=result.phrase)
    finding = answers.asker.replay(hand, result.phrase).finding.saying(message)
    evidence = {"cards": codes(hand), "expected": result.label, "diagnosis": "several_results"}
    return halved, [finding.model_copy(update=evidence)]


def _measure(
    exam: Exam, answers: ResultAnswers, result: ThreeCard, batch: Batch, *, alone: bool = False
) -> Numbers | None:
    """Hands that an earlier result takes are left out, or guessing would look mostly right."""
    asker, seconds = answers.asker, exam.rubric.limits.hand_milliseconds / 1000
    if (rows := asker.ask(batch, seconds, must_finish=False)) is None:
        return None
    if rows.max() >= len(answers.meanings):
        answers = ResultAnswers.read(answers.oracle, asker, answers.tiers)
    given = answers.given(batch, rows)
    counted = (charged_to(answers.oracle, batch.category, given) >= result) & (given != UNCLEAR)
    return np.where(counted, _outcomes(batch, rows, answers, result, alone=alone), UNASKED)


def expected_answer(oracle: Oracle, hand: Hand) -> str:
    """What a finding says that a hand should get."""
    result = oracle.counted_as(oracle.category_of(hand))
    return "none of the results" if result is ThreeCard.NOTHING else result.label


def _among_others(batch: Batch, rows: Numbers, answers: ResultAnswers, result: ThreeCard) -> Mask:
    right = (batch.category == result) & (answers.given(batch, rows) == result)
    return np.asarray(right & answers.among_others[rows])


def _outcomes(
    batch: Batch, rows: Numbers, answers: ResultAnswers, result: ThreeCard, *, alone: bool = False
) -> Numbers:
    """With `alone`, the right result is wrong too if others are claimed beside it."""
    charged = charged_to(answers.oracle, batch.category, answers.given(batch, rows)) == result
    if alone:
        charged |= _among_others(batch, rows, answers, result)
    tests = [rows == UNASKED, ~charged, rows == NO_ANSWER]
    return np.select(tests, [UNASKED, RIGHT, FAILED], WRONG).astype(np.uint8)


def _finding(exam: Exam, answers: ResultAnswers, miss: Miss, number: int) -> Finding:
    replay = answers.asker.replay(miss.hand, miss.about)
    finding = replay.finding
    if replay.failure and not depends_on_case(replay.failure):
        return finding
    if not (miss.outcome == FAILED and replay.failure):
        kind, message = _wrong_answer(answers, miss, number)
        finding = finding.model_copy(update={"sentence": message, "kind": kind})
    if miss.outcome == WRONG and _differs_alone(exam, answers, miss, number):
        message = Sentence(
            "The answer for {about} changes once other hands have been asked.", about=miss.about
        )
        finding = finding.saying(message).model_copy(
            update={"diagnosis": SHARED_STATE, "given": None}
        )
    evidence = {
        "cards": codes(miss.hand),
        "expected": expected_answer(exam.rubric.oracle, miss.hand),
        "failed": miss.failed,
        "tried": miss.tried,
    }
    return finding.model_copy(update=evidence)


def _wrong_answer(answers: ResultAnswers, miss: Miss, number: int) -> tuple[Kind, Sentence | str]:
    meant = int(answers.meanings[number])
    if miss.outcome == FAILED:
        return Kind.WRONG, Sentence("There was no answer for {about}.", about=miss.about)
    if answers.asker.index.said[number] == DRAWS_AGAIN:
        return (
            Kind.UNCLEAR,
            "The program never keeps a duplicate card, so a person should read how it handles one.",
        )
    if meant == UNCLEAR:
        return Kind.UNCLEAR, Sentence(
            "The grader cannot be sure what the answer for {about} means, so a person should "
            "read it.",
            about=miss.about,
        )
    taken = "a five-card hand" if meant == MISNAMED else ThreeCard(meant).phrase
    took = Sentence("Your code took {about} for {taken}.", about=miss.about, taken=taken)
    return Kind.WRONG, joined(took, miss.elsewhere)


def _differs_alone(exam: Exam, answers: ResultAnswers, miss: Miss, number: int) -> bool:
    """Whether `classify` answers otherwise in a new process."""
    if answers.asker.by_program:
        return False
    exam.student.restart()
    alone = answers.asker.ask(Batch.of(exam.rubric.oracle, [miss.hand]), 1, must_finish=True)
    if alone is None or alone[0] <= NO_ANSWER:
        return False
    now, before = (answers.asker.index.said[each] for each in (alone[0], number))
    return (now.result, now.either_way, now.words) != (
        before.result,
        before.either_way,
        before.words,
    )


def _never_given(answers: ResultAnswers, result: ThreeCard) -> Finding:
    batch, rows = answers.tiers.batches[0]
    hand = batch.hand(int(np.argmax((batch.category == result) * (1 + (rows != UNASKED)))))
    message = Sentence(
        "Your code never finds {result}: an earlier result takes all its hands.",
        result=result.phrase,
    )
    finding = answers.asker.replay(hand, result.phrase).finding.saying(message)
    return finding.model_copy(update={"cards": codes(hand), "expected": result.label})
